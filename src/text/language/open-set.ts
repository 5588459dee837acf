// The n-gram model only ranks our languages against each other. These checks ask whether a text fits the winner at all.
import { READ_SENTENCES } from '../../kernel/language-layout.ts';
import { EXPECTED_FUNCTION_WORD_RATE, EXPECTED_NGRAM_COVERAGE } from './expected-rates.ts';
import { FUNCTION_WORDS } from './function-words.ts';
import type { LanguageModel } from './model.ts';
import { createProfile } from './profiles.ts';
import type { ProseReader } from './prose.ts';
import { LATIN } from './scripts.ts';

/** How many of `total` observations were typical of the language. */
export interface Observations {
  matched: number;
  total: number;
}

/** How well a text fits one language. */
export interface Fit {
  /** The probability that the text is not in an unsupported language. */
  probability: number;
  /** The largest shortfall of a rate, as a multiple of its tolerance. It does not allow for sampling error. */
  shortfall: number;
}

/** The relative shortfall against the expected rate at which a long text has even odds of being in the language. */
const TOLERANCES = {
  latinNgrams: 0.22,
  // An n-gram is two letters, so nearly all are known.
  cyrillicNgrams: 0.07,
  wordListNgrams: 0.32,
  functionWords: 0.55,
};
/** The subject of a short text affects its rates more. At this many observations, that variance has doubled. */
const REFERENCE_COUNT = 100;
/** How many binomial standard errors are tolerated as well, squared. */
const SAMPLING_VARIANCE_FACTOR = 5;
/** The log-odds of a text that has exactly the expected rate. */
const MAX_LOG_ODDS = 9;
/** Loanwords and quotations give up to this fraction of foreign words. */
const MAX_FOREIGN_WORD_RATE = 0.025;
const LOG_ODDS_PER_FOREIGN_WORD = 4;
/** Vowel points, which Hebrew and Arabic usually omit, and joiners. */
const OPTIONAL_MARKS = /[\u0591-\u05c7\u064b-\u065f\u0670\u200c\u200d]/g;

export class OpenSetCheck {
  readonly #model: LanguageModel;
  readonly #prose: ProseReader;
  readonly #englishIndex: number;
  /** The address of each language's profile. */
  readonly #profiles = new Map<string, number>();
  readonly #createProfile = (language: string): number => createProfile(this.#model, language);
  readonly #functionWords = new Map<string, Set<string>>();

  constructor(model: LanguageModel, prose: ProseReader) {
    this.#model = model;
    this.#prose = prose;
    this.#englishIndex = model.header.languages.indexOf('en');
  }

  /** The fit of the reader's words in `script` to `language`, whose n-grams are those of `languageIndex`. */
  measureFit(language: string, languageIndex: number, script: number): Fit {
    let logOdds = this.#testForeignWords(language, script);
    let maxShortfall = logOdds < MAX_LOG_ODDS ? Number.POSITIVE_INFINITY : 0;
    const addTest = ({ matched, total }: Observations, expectedRate: number, tolerance: number): void => {
      if (total === 0) return;
      const shortfall = 1 - matched / total / expectedRate;
      const samplingVariance = (SAMPLING_VARIANCE_FACTOR * (1 - expectedRate)) / expectedRate;
      const variance = tolerance ** 2 + (tolerance ** 2 * REFERENCE_COUNT + samplingVariance) / total;
      logOdds = Math.min(logOdds, MAX_LOG_ODDS * (1 - shortfall / Math.sqrt(variance)));
      maxShortfall = Math.max(maxShortfall, shortfall / tolerance);
    };
    // The expected rates are those of sentences. English is exempt, since its technical text is largely jargon.
    const hasRates = this.#prose.mode === READ_SENTENCES && language !== 'en';
    const expectedCoverage = hasRates && EXPECTED_NGRAM_COVERAGE[language];
    if (expectedCoverage) {
      const tolerance = this.#getNgramTolerance(languageIndex, script);
      addTest(this.countKnownNgrams(languageIndex, script), expectedCoverage, tolerance);
    }
    const expectedRate = hasRates && EXPECTED_FUNCTION_WORD_RATE[language];
    if (expectedRate) addTest(this.countFunctionWords(language, script), expectedRate, TOLERANCES.functionWords);
    return { probability: 1 / (1 + Math.exp(-logOdds)), shortfall: maxShortfall };
  }

  #getNgramTolerance(languageIndex: number, script: number): number {
    if (languageIndex >= this.#model.header.eldLanguageCount) return TOLERANCES.wordListNgrams;
    return script === LATIN ? TOLERANCES.latinNgrams : TOLERANCES.cyrillicNgrams;
  }

  /** Counts the n-grams that the model has for `languageIndex`. Names, list items and English terms are no evidence. */
  countKnownNgrams(languageIndex: number, script: number): Observations {
    const { kernel, observations } = this.#model;
    kernel.functions.countKnownNgrams(script, languageIndex, this.#englishIndex);
    return { matched: observations[0], total: observations[1] };
  }

  countFunctionWords(language: string, script: number): Observations {
    const functionWords = this.#functionWords.getOrInsertComputed(
      language,
      () => new Set(FUNCTION_WORDS[language].split(/\s+/)),
    );
    const { getWordScript } = this.#model.kernel.functions;
    const words = this.#prose
      .toString()
      .replace(OPTIONAL_MARKS, '')
      .slice(1, -1)
      .split(' ')
      .filter((_, index) => getWordScript(index) === script);
    return { matched: words.filter((word) => functionWords.has(word)).length, total: words.length };
  }

  /** Returns log-odds from the number of words, other than names and list items, that are foreign to `language` or to its alphabet. */
  #testForeignWords(language: string, script: number): number {
    const profile = this.#profiles.getOrInsertComputed(language, this.#createProfile);
    if (profile === 0) return MAX_LOG_ODDS;
    const { kernel, observations } = this.#model;
    kernel.functions.countForeignWords(script, profile);
    const foreignCount = observations[0];
    const totalWeight = observations[1];
    return MAX_LOG_ODDS - LOG_ODDS_PER_FOREIGN_WORD * Math.max(0, foreignCount - MAX_FOREIGN_WORD_RATE * totalWeight);
  }
}
