import * as layout from '../../kernel/phrase-layout.ts';
import type { EncodedText } from '../encoded-text.ts';
import { ParsedText } from '../parsed-text.ts';

let instanceCount = 0;

/**
 * Finds the phrases of several sets in a text's words, so letter case, punctuation and the spaces in Chinese or Japanese
 * have no effect. A set is one or more lists. Commas separate the patterns of a list, and spaces the slots of a pattern.
 * In a slot, `a|b` matches either word, `a|` makes `a` optional, and a hyphen joins the words of one alternative.
 */
export class PhraseSets<Name extends string> {
  readonly #lists: Record<Name, string[]>;
  readonly #names: Name[];
  readonly #zeroCounts: Record<Name, number>;
  readonly #regionName = `phrases-${instanceCount++}`;
  /** Built on first use. */
  #table: Int32Array | undefined;

  constructor(lists: Record<Name, string[]>) {
    this.#lists = lists;
    this.#names = Object.keys(lists) as Name[];
    if (this.#names.length > layout.MAX_SET_COUNT) throw new RangeError('The number of sets exceeds MAX_SET_COUNT.');
    this.#zeroCounts = Object.fromEntries(this.#names.map((name) => [name, 0])) as Record<Name, number>;
  }

  /** For each set, the number of words inside a phrase. Matches are leftmost-longest and do not overlap. */
  countMatchedWords(text: ParsedText): Readonly<Record<Name, number>> {
    this.#table ??= buildTable(Object.values(this.#lists));
    return text.withUtf8(this.#countInUtf8);
  }

  readonly #countInUtf8 = ({ kernel, hashesAddress, wordCount }: EncodedText): Record<Name, number> => {
    const { functions, int32s, scratchAddress } = kernel;
    const table = this.#table as Int32Array;
    const address = kernel.reserveRegion(this.#regionName, table.byteLength);
    if (int32s[address / 4 + layout.SLOT_MASK] === 0) int32s.set(table, address / 4);
    let sets = functions.countPhraseWords(hashesAddress, wordCount, address, scratchAddress);
    if (sets === 0) return this.#zeroCounts;
    const counts = { ...this.#zeroCounts };
    for (; sets !== 0; sets &= sets - 1) {
      const index = 31 - Math.clz32(sets & -sets);
      counts[this.#names[index]] = int32s[scratchAddress / 4 + index];
    }
    return counts;
  };
}

/** See kernel/phrase-layout.ts. */
function buildTable(sets: string[][]): Int32Array {
  const filter = new Int32Array(layout.FILTER_LENGTH);
  const prefixes = new Map<number, number>();
  sets.forEach((lists, setIndex) => {
    for (const phrase of lists.flatMap((list) => expandedLists.getOrInsertComputed(list, expandList))) {
      filter[phrase[0] & (layout.FILTER_LENGTH - 1)] |= phrase.length > 1 ? 1 << phrase[1] : -1;
      let hash = 0;
      for (let index = 0; index < phrase.length; index++) {
        hash = (Math.imul(hash, layout.HASH_MULTIPLIER) + phrase[index]) | 0;
        prefixes.set(hash, (prefixes.get(hash) ?? 0) | (index === phrase.length - 1 ? 1 << setIndex : 0));
      }
    }
  });
  const slotMask = (2 << (32 - Math.clz32(prefixes.size))) - 1;
  const table = new Int32Array(layout.SLOTS + 2 * (slotMask + 1));
  table.set(filter);
  table[layout.SLOT_MASK] = slotMask;
  prefixes.forEach((completeSets, hash) => {
    let index = hash & slotMask;
    while (table[layout.SLOTS + 2 * index + 1] !== 0) index = (index + 1) & slotMask;
    table[layout.SLOTS + 2 * index] = hash;
    table[layout.SLOTS + 2 * index + 1] = completeSets | layout.OCCUPIED;
  });
  return table;
}

/** Words that stand for the separators, so that one call hashes a whole list. */
const SEPARATOR_WORDS: Record<string, string> = { ',': ' 0pattern ', ' ': ' 0slot ', '|': ' 0or ' };
const [PATTERN_END, SLOT_END, ALTERNATIVE_END] = new ParsedText('0pattern 0slot 0or').wordHashes;
const expandedLists = new Map<string, number[][]>();

/** The word hashes of every phrase that a pattern of `list` matches. */
function expandList(list: string): number[][] {
  const { wordHashes } = new ParsedText(`${list},`.replace(/,\s*|[ |]/g, (match) => SEPARATOR_WORDS[match[0]]));
  const phrases: number[][] = [];
  let prefixes: number[][] = [[]];
  let alternatives: number[][] = [[]];
  for (const word of wordHashes) {
    if (word === ALTERNATIVE_END) {
      alternatives.push([]);
    } else if (word !== SLOT_END && word !== PATTERN_END) {
      alternatives[alternatives.length - 1].push(word | 0);
    } else {
      prefixes = prefixes.flatMap((prefix) => alternatives.map((words) => prefix.concat(words)));
      alternatives = [[]];
    }
    if (word === PATTERN_END) {
      phrases.push(...prefixes);
      prefixes = [[]];
    }
  }
  return phrases;
}
