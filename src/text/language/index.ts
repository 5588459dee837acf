import { MAX_PROSE_LENGTH, READ_EVERYTHING, READ_LABELS, READ_SENTENCES } from '../../kernel/language-layout.ts';
import { ParsedText, type TextInput } from '../parsed-text.ts';
import { type CheckedClassification, LanguageClassifier } from './classifier.ts';
import { resolveLanguageCode } from './codes.ts';
import type { Classification, Prediction } from './disambiguate.ts';
import { LanguageModel } from './model.ts';
import { ProseReader } from './prose.ts';

export interface Detection {
  /** An ISO 639-1 code. Null for a text of under about five words, or in an unsupported language. */
  language: string | null;
  /** The probability that the label is correct, from 0 to 1. */
  confidence: number | null;
  /** The other language of a similar pair, such as `ms` for `id`. Used by the filter, and not written to rows. */
  alternative?: Prediction;
}

const MIN_WORDS = 5;
/** Tried in order, until one yields `minWords`. */
const READ_MODES: readonly { mode: number; minWords: number }[] = [
  { mode: READ_SENTENCES, minWords: 10 },
  { mode: READ_LABELS, minWords: MIN_WORDS },
  { mode: READ_EVERYTHING, minWords: MIN_WORDS },
];
const MIN_LENGTH_FOR_SAMPLING = 700;
const SAMPLE_LENGTH = 100;
/** Starts the second sample after the middle of `MAX_PROSE_LENGTH`, so that a leading notice cannot fill both samples. */
const SAMPLE_DISTANCE = 1000;
const MIN_SAMPLE_CONFIDENCE = 0.95;
/** Samples are too short to reject a language, so a poorer fit than this is decided on all the prose. */
const MAX_SAMPLE_SHORTFALL = 0.6;

/** Languages whose texts often contain no marker that distinguishes them from the other one of their pair. */
const AMBIGUOUS_LANGUAGES = new Set(['ms', 'id', 'hr', 'bs']);
const MIN_UNAMBIGUOUS_RATIO = 0.999;

class Detector {
  readonly #model = new LanguageModel();
  readonly #prose = new ProseReader(this.#model);
  readonly #classifier = new LanguageClassifier(this.#model, this.#prose);

  detect(parsed: ParsedText): Classification | undefined {
    this.#prose.open(parsed);
    return (
      (parsed.text.length > MIN_LENGTH_FOR_SAMPLING ? this.#classifySamples() : undefined) ?? this.#classifyAllProse()
    );
  }

  /** The fast path: most pages are in one language, so two short samples with the same confident label suffice. */
  #classifySamples(): Classification | undefined {
    this.#prose.restart(READ_SENTENCES);
    const first = this.#classifyNextSample();
    if (first === undefined) return undefined;
    this.#prose.skipAhead(SAMPLE_DISTANCE);
    const second = this.#classifyNextSample();
    if (second?.language !== first.language) return undefined;
    if ((first.shortfall + second.shortfall) / 2 > MAX_SAMPLE_SHORTFALL) return undefined;
    const errorProbability = 1 - second.confidence;
    first.confidence = 1 - (1 - first.confidence) * errorProbability;
    if (first.alternative) first.alternative.confidence *= errorProbability;
    return first;
  }

  #classifyNextSample(): CheckedClassification | undefined {
    if (this.#prose.read(SAMPLE_LENGTH) < MIN_WORDS) return undefined;
    const classification = this.#classifier.classify();
    return classification !== undefined && classification.confidence >= MIN_SAMPLE_CONFIDENCE
      ? classification
      : undefined;
  }

  #classifyAllProse(): Classification | undefined {
    for (const { mode, minWords } of READ_MODES) {
      this.#prose.restart(mode);
      const weightedWordCount = this.#prose.read(MAX_PROSE_LENGTH);
      if (weightedWordCount >= minWords || !this.#prose.hasSkippedText) {
        return weightedWordCount >= MIN_WORDS ? this.#classifier.classify() : undefined;
      }
    }
    return undefined;
  }
}

let detector: Detector | undefined;

/** The language of the first 2,000 characters of a text's prose. The first call loads the model. */
export function detectLanguage(text: TextInput): Detection {
  detector ??= new Detector();
  const classification = detector.detect(ParsedText.from(text));
  if (classification === undefined) return { language: null, confidence: null };
  const { language, confidence, alternative } = classification;
  return { language, confidence: Math.round(confidence * 1000) / 1000, alternative };
}

/** Returns a predicate that is true for the records to keep. With no `codes`, it is always true. */
export function createLanguageFilter(codes: string[], minConfidence: number): (detection: Detection) => boolean {
  if (codes.length === 0) return () => true;
  const allowed = new Set(codes.flatMap(resolveLanguageCode));
  return ({ language, confidence, alternative }) => {
    if (language === null || confidence === null) return false;
    if (alternative === undefined) return allowed.has(language) && confidence >= minConfidence;
    const pairConfidence = confidence + alternative.confidence;
    const isAmbiguous =
      AMBIGUOUS_LANGUAGES.has(language) &&
      AMBIGUOUS_LANGUAGES.has(alternative.language) &&
      confidence < MIN_UNAMBIGUOUS_RATIO * pairConfidence;
    const isPairAllowed = isAmbiguous
      ? allowed.has(language) || allowed.has(alternative.language)
      : allowed.has(language) && allowed.has(alternative.language);
    return isPairAllowed ? pairConfidence >= minConfidence : allowed.has(language) && confidence >= minConfidence;
  };
}
