import { computeWordHashes, ParsedText } from '../../../text/parsed-text.ts';
import type { Benchmark } from './items.ts';
import { NgramIndex } from './ngram-index.ts';
import { PhraseIndex } from './phrase-index.ts';

export interface BenchmarkMatch {
  benchmark: string;
  /** The item's id, or else its line number in the benchmark file. */
  item: string;
  /** The fraction of the item's words that the row contains. */
  coverage: number;
}

/** An item with fewer words, choices included, would match ordinary text. */
const MIN_ITEM_WORDS = 3;

/** Deleting punctuation joins words (`don't`, `1,000`, `has_key`), where replacing it splits them. */
const PUNCTUATION = /[\p{P}\p{S}]/gu;
const PUNCTUATION_INSIDE_WORD = /[^\s\p{P}\p{S}][\p{P}\p{S}]+[^\s\p{P}\p{S}]/u;

/** Finds the benchmark item that a text contains. */
export class BenchmarkMatcher {
  /** The number of n-grams in each benchmark. */
  readonly ngramCounts = new Map<string, number>();
  /** Items with fewer than `MIN_ITEM_WORDS` words. */
  uncheckedItems = 0;
  readonly #n: number;
  readonly #minCoverage: number;
  readonly #ngramItems: { benchmark: string; item: string; words: Uint32Array }[] = [];
  readonly #phraseItems: { benchmark: string; item: string; phrases: Uint32Array[] }[] = [];
  readonly #ngrams: NgramIndex;
  readonly #phrases: PhraseIndex;

  constructor(benchmarks: Benchmark[], n: number, minCoverage: number) {
    this.#n = n;
    this.#minCoverage = minCoverage;
    for (const { name, items } of benchmarks) {
      let ngrams = 0;
      for (const { id, text, choices = [] } of items) {
        const parts = [text, ...choices];
        const words = this.#addItem(name, id, parts);
        if (words === 0) this.uncheckedItems++;
        ngrams += Math.max(0, words - n + 1);
        const joinsWords = (words < n ? parts : [text]).some((part) => PUNCTUATION_INSIDE_WORD.test(part));
        if (joinsWords) this.#addItem(name, id, parts, (part) => part.replace(PUNCTUATION, ''));
      }
      this.ngramCounts.set(name, ngrams);
    }
    this.#ngrams = new NgramIndex(
      this.#ngramItems.map(({ words }) => words),
      n,
    );
    this.#phrases = new PhraseIndex(this.#phraseItems.map(({ phrases }) => phrases));
  }

  /** Returns the matching item with the highest coverage. */
  match(text: string): BenchmarkMatch | undefined {
    const row = new ParsedText(text).wordHashes;
    let best: BenchmarkMatch | undefined;
    let bestWords = 0;
    for (const { text: index, coveredWords, isDistinctive } of this.#ngrams.findOverlaps(row)) {
      const { benchmark, item, words } = this.#ngramItems[index];
      const coverage = coveredWords / words.length;
      const isOnlyCommonNgram = !isDistinctive && coveredWords < 2 * this.#n && this.#minCoverage > 0;
      if (coverage < 1 && (coverage <= this.#minCoverage || isOnlyCommonNgram)) continue;
      if (best && (coverage - best.coverage || coveredWords - bestWords) <= 0) continue;
      best = { benchmark, item, coverage };
      bestWords = coveredWords;
    }
    const phraseItemIndex = best?.coverage === 1 ? undefined : this.#phrases.find(row);
    if (phraseItemIndex === undefined) return best;
    return {
      benchmark: this.#phraseItems[phraseItemIndex].benchmark,
      item: this.#phraseItems[phraseItemIndex].item,
      coverage: 1,
    };
  }

  /** Indexes an item after `normalize`. Returns its question's word count, or 0 if the item is too short to match. */
  #addItem(
    benchmark: string,
    item: string,
    [question, ...choices]: string[],
    normalize = (part: string): string => part,
  ): number {
    const words = computeWordHashes(normalize(question));
    if (words.length >= this.#n) {
      this.#ngramItems.push({ benchmark, item, words });
      return words.length;
    }
    const phrases = [words, ...choices.map((choice) => computeWordHashes(normalize(choice)))];
    if (phrases.reduce((total, phrase) => total + phrase.length, 0) < MIN_ITEM_WORDS) return 0;
    this.#phraseItems.push({ benchmark, item, phrases });
    return Math.max(1, words.length);
  }
}
