/** The default limit of each ratio. A `max` limit of 1 or a `min` limit of 0 turns its rule off. */
export const DEFAULT_THRESHOLDS = {
  minAlphaRatio: 0.6,
  maxSymbolRatio: 0.25,
  maxDigitRatio: 0.3,
  maxRepeatedLineRatio: 0.3,
  maxRepeatedNgramRatio: 0.6,
  maxPlaceholderRatio: 0.3,
  maxCookieRatio: 0.3,
  maxGarbledRatio: 0.05,
  maxLinkRatio: 0.8,
};

export type QualityThresholds = typeof DEFAULT_THRESHOLDS;
