import { type Classification, disambiguateSimilarLanguages, type Prediction } from './disambiguate.ts';
import type { LanguageModel } from './model.ts';
import { OpenSetCheck } from './open-set.ts';
import type { ProseReader } from './prose.ts';
import { HAN, HIRAGANA, KATAKANA, LATIN, OTHER_SCRIPT, SCRIPTS } from './scripts.ts';

/** Text in other scripts often contains Latin terms; the reverse is rare. */
const LATIN_WORD_WEIGHT = 0.5;
/** Han text with at least this ratio of kana is Japanese. */
const MIN_KANA_RATIO = 0.1;
/** For Han text without kana, `1 - confidence` falls by a factor of e per this many words. */
const HAN_CONFIDENCE_SCALE = 4;
/** A score difference of this value times the square root of the n-gram count is one unit of log-odds. */
const POINTS_PER_LOG_ODDS = 25;
/** The mean n-gram score at which a language is as likely as an unsupported one. */
const UNKNOWN_LANGUAGE_SCORE = 20;
/** Compensates for the lower coverage of a word list, compared with eld's n-grams. */
const WORD_LIST_WEIGHT = 1.3;
/** Predictions below this confidence are discarded. */
const MIN_CONFIDENCE = 0.1;
/** Fewer distinct n-grams indicate one repeated word. */
const MIN_NGRAMS = 4;
const NEGLIGIBLE_LOG_ODDS = -10;

export interface CheckedClassification extends Classification {
  /** See `Fit.shortfall`. */
  shortfall: number;
}

/** Classifies the words in a `ProseReader`: by script, then by n-gram scores, then by the markers of similar
 * languages. The confidence is reduced where the words fit an unsupported language better. */
export class LanguageClassifier {
  readonly #model: LanguageModel;
  readonly #prose: ProseReader;
  /** Language indexes by script index. */
  readonly #candidates: Int32Array[];
  readonly #openSetCheck: OpenSetCheck;
  readonly #weights: Float64Array;

  constructor(model: LanguageModel, prose: ProseReader) {
    const { languages, eldLanguageCount } = model.header;
    this.#model = model;
    this.#prose = prose;
    this.#openSetCheck = new OpenSetCheck(model, prose);
    // Kurdish has two indexes: eld's Sorani in Arabic script, then our word list of Kurmanji in Latin script.
    this.#candidates = SCRIPTS.map((script, index) =>
      Int32Array.from(script.languages, (code) =>
        index === LATIN ? languages.lastIndexOf(code) : languages.indexOf(code),
      ),
    );
    this.#weights = Float64Array.from(languages, (_, index) => (index < eldLanguageCount ? 1 : WORD_LIST_WEIGHT));
  }

  /** Returns undefined for an unsupported script, and for words that match no language. */
  classify(): CheckedClassification | undefined {
    const kanaCount = this.#countWordsByScript();
    const words = this.#model.wordsByScript;
    let script = LATIN;
    let total = 0;
    for (let other = 0; other <= OTHER_SCRIPT; other++) {
      total += words[other];
      if (words[other] > words[script]) script = other;
    }
    if (script === OTHER_SCRIPT) return undefined;

    const best = script === HAN ? predictHanLanguage(words[HAN], kanaCount) : this.#predictLanguage(script);
    if (best === undefined || best.confidence < MIN_CONFIDENCE) return undefined;
    const scriptRatio = words[script] / total;
    const scriptConfidence = scriptRatio === 1 ? 1 : 1 / (1 + (1 / scriptRatio - 1) ** 4);
    const classification = disambiguateSimilarLanguages(best.language, best.confidence, scriptConfidence, this.#prose);
    const languageIndex = this.#candidates[script][SCRIPTS[script].languages.indexOf(best.language)];
    const { probability, shortfall } = this.#openSetCheck.measureFit(classification.language, languageIndex, script);
    classification.confidence *= probability;
    if (classification.alternative) classification.alternative.confidence *= probability;
    const { language, confidence, alternative } = classification;
    return confidence < MIN_CONFIDENCE ? undefined : { language, confidence, alternative, shortfall };
  }

  /** Fills `wordsByScript`, with kana counted as Han. Returns the weighted count of kana words. */
  #countWordsByScript(): number {
    this.#model.kernel.functions.countWordsByScript();
    const words = this.#model.wordsByScript;
    const kanaCount = words[HIRAGANA] + words[KATAKANA];
    words[HAN] += kanaCount;
    words[HIRAGANA] = words[KATAKANA] = 0;
    words[LATIN] *= LATIN_WORD_WEIGHT;
    return kanaCount;
  }

  #predictLanguage(script: number): Prediction | undefined {
    const candidates = this.#candidates[script];
    if (candidates.length === 1) return { language: SCRIPTS[script].languages[0], confidence: 1 };
    const ngramCount = this.#model.kernel.functions.scoreWords(script);
    if (ngramCount < MIN_NGRAMS) return undefined;
    const { scores, header } = this.#model;
    const weights = this.#weights;
    let best = 0;
    let topScore = -1;
    for (let index = 0; index < candidates.length; index++) {
      const score = scores[candidates[index]] * weights[candidates[index]];
      if (score > topScore) {
        best = candidates[index];
        topScore = score;
      }
    }
    const scale = 1 / (POINTS_PER_LOG_ODDS * Math.sqrt(ngramCount));
    let odds = Math.exp((UNKNOWN_LANGUAGE_SCORE * ngramCount - topScore) * scale);
    for (let index = 0; index < candidates.length; index++) {
      const logOdds = (scores[candidates[index]] * weights[candidates[index]] - topScore) * scale;
      if (logOdds > NEGLIGIBLE_LOG_ODDS) odds += Math.exp(logOdds);
    }
    return { language: header.languages[best], confidence: 1 / odds };
  }
}

function predictHanLanguage(words: number, kanaCount: number): Prediction {
  if (kanaCount >= MIN_KANA_RATIO * words) return { language: 'ja', confidence: 1 };
  return { language: 'zh', confidence: 1 - Math.exp(-words / HAN_CONFIDENCE_SCALE) };
}
