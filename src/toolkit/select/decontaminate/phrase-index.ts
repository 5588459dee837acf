const FILTER_BITS = 18;

/** Shorter phrases, such as the operands of a sum, occur by chance. */
const MIN_DISTINCTIVE_WORDS = 4;
/** Allows labels such as "Options: (A)" between the phrases of an item. */
const MAX_GAP_WORDS = 6;

/**
 * Indexes items that are shorter than an n-gram. An item matches if the row contains all its phrases: in any order
 * if one of them is distinctive, and otherwise in order and within `MAX_GAP_WORDS`.
 */
export class PhraseIndex {
  /** Items by the hash of the first words of their first phrase. */
  readonly #itemsByPrefix = new Map<number, number[]>();
  readonly #filter = new Uint8Array(1 << FILTER_BITS);
  /** Each item's phrases; where their order does not matter, longest first. */
  readonly #items: Uint32Array[][];

  /** Each item needs a phrase of at least one word. */
  constructor(items: Uint32Array[][]) {
    this.#items = items.map((itemPhrases) => {
      const phrases = itemPhrases.filter(({ length }) => length > 0);
      return phrases.some(isDistinctive) ? phrases.sort((a, b) => b.length - a.length) : phrases;
    });
    this.#items.forEach(([first], item) => {
      const key = hashPrefix(first[0], first[1] ?? 0);
      this.#filter[key] = 1;
      this.#itemsByPrefix.getOrInsert(key, []).push(item);
    });
  }

  /** Returns the index of an item that the row contains. */
  find(row: Uint32Array): number | undefined {
    if (this.#items.length === 0) return undefined;
    let checkedItems: Set<number> | undefined;
    for (let offset = 0; offset < row.length; offset++) {
      for (let length = 1; length <= 2 && offset + length <= row.length; length++) {
        const key = hashPrefix(row[offset], length === 1 ? 0 : row[offset + 1]);
        if (this.#filter[key] === 0) continue;
        for (const item of this.#itemsByPrefix.get(key) as number[]) {
          const phrases = this.#items[item];
          if (!matchesAt(row, offset, phrases[0]) || checkedItems?.has(item)) continue;
          const isUnordered = isDistinctive(phrases[0]);
          if (
            isUnordered
              ? phrases.every((phrase) => containsPhrase(row, phrase))
              : matchesSequenceAt(row, offset, phrases)
          )
            return item;
          if (isUnordered) checkedItems = (checkedItems ?? new Set<number>()).add(item);
        }
      }
    }
    return undefined;
  }
}

const hashPrefix = (first: number, second: number): number => (first + Math.imul(second, 31)) >>> (32 - FILTER_BITS);

const isDistinctive = ({ length }: Uint32Array): boolean => length >= MIN_DISTINCTIVE_WORDS;

function matchesAt(row: Uint32Array, offset: number, phrase: Uint32Array): boolean {
  if (offset + phrase.length > row.length) return false;
  for (let word = 0; word < phrase.length; word++) if (row[offset + word] !== phrase[word]) return false;
  return true;
}

function containsPhrase(row: Uint32Array, phrase: Uint32Array): boolean {
  let offset = row.indexOf(phrase[0]);
  while (offset !== -1 && !matchesAt(row, offset, phrase)) offset = row.indexOf(phrase[0], offset + 1);
  return offset !== -1;
}

function matchesSequenceAt(row: Uint32Array, start: number, phrases: Uint32Array[]): boolean {
  let offset = start;
  return phrases.every((phrase) => {
    for (const last = offset + MAX_GAP_WORDS; !matchesAt(row, offset, phrase); offset++)
      if (offset === last) return false;
    offset += phrase.length;
    return true;
  });
}
