import type { ParsedText } from '../parsed-text.ts';
import { PhraseSets } from './phrase-sets.ts';
import { readSentences } from './sentences.ts';
import type { StockPhrases } from './stock-phrases.ts';

/** Measures how much of a text's prose consists of sentences with stock phrases. */
export class PhraseCoverage {
  readonly #maxWordWeight: number;
  readonly #phrases: PhraseSets<'required' | 'all'>;

  constructor({ required, supporting, maxWordWeight }: StockPhrases) {
    this.#maxWordWeight = maxWordWeight;
    this.#phrases = new PhraseSets({ required: [required], all: [required, supporting] });
  }

  /** `minWordCount` is a lower bound of the prose's word count, with which most texts need no sentence splitting. */
  exceedsRatio(parsed: ParsedText, minWordCount: number, maxRatio: number): boolean {
    if (this.#phrases.countMatchedWords(parsed).all * this.#maxWordWeight <= maxRatio * minWordCount) return false;
    let wordCount = 0;
    let coveredCount = 0;
    let hasRequired = false;
    for (const { kind, words } of readSentences(parsed)) {
      if (kind === 'verbatim') continue;
      const counts = this.#phrases.countMatchedWords(words);
      wordCount += words.wordCount;
      coveredCount += Math.min(words.wordCount, counts.all * this.#maxWordWeight);
      hasRequired ||= counts.required > 0;
    }
    return hasRequired && coveredCount > maxRatio * wordCount;
  }
}
