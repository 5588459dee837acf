import type { ProseReader } from './prose.ts';
import { SIMILAR_LANGUAGES, type SimilarLanguage } from './similar-languages.ts';

export interface Prediction {
  language: string;
  /** The probability that `language` is correct, from 0 to 1. */
  confidence: number;
}

export interface Classification extends Prediction {
  /** The other language of a similar pair, such as `ms` for `id`. */
  alternative: Prediction | undefined;
}

const SIMILAR_BY_LANGUAGE = new Map(
  SIMILAR_LANGUAGES.flatMap(({ confusedWith }) => confusedWith).map((language) => [
    language,
    SIMILAR_LANGUAGES.filter(({ confusedWith }) => confusedWith.includes(language)),
  ]),
);

/** Chooses between `topLanguage` and the similar languages that the n-gram model confuses with it. */
export function disambiguateSimilarLanguages(
  topLanguage: string,
  topConfidence: number,
  scriptConfidence: number,
  prose: ProseReader,
): Classification {
  const confidence = topConfidence * scriptConfidence;
  const candidates = SIMILAR_BY_LANGUAGE.get(topLanguage);
  if (candidates === undefined) return { language: topLanguage, confidence, alternative: undefined };

  const text = prose.toString();
  const logOdds = candidates.map((similar) => computeLogOdds(similar, text, prose.wordCount));
  const maxLogOdds = Math.max(...logOdds);
  const similar = candidates[logOdds.indexOf(maxLogOdds)];
  const probability = 1 / (1 + Math.exp(-maxLogOdds));
  // Uncertainty among the `confusedWith` languages is not evidence against the similar language.
  const groupConfidence = similar.confusedWith.length > 1 ? scriptConfidence : confidence;
  const similarPrediction = { language: similar.language, confidence: groupConfidence * probability };
  const topPrediction = {
    language: topLanguage === 'no' ? 'nb' : topLanguage,
    confidence: confidence * (1 - probability),
  };
  const [first, alternative] = maxLogOdds > 0 ? [similarPrediction, topPrediction] : [topPrediction, similarPrediction];
  return { language: first.language, confidence: first.confidence, alternative };
}

/** The log-odds of `similar.language` against the language that it is confused with. */
function computeLogOdds(similar: SimilarLanguage, prose: string, wordCount: number): number {
  const netMarkerCount = countMatches(similar.markers, prose) - countMatches(similar.counterMarkers, prose);
  return similar.bias + (similar.wordWeight ?? 0) * wordCount + similar.markerWeight * netMarkerCount;
}

function countMatches(pattern: RegExp | undefined, prose: string): number {
  let matchCount = 0;
  while (pattern?.test(prose)) matchCount++;
  return matchCount;
}
