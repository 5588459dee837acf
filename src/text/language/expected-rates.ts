// Written by scripts/calibrate-language.ts. Run it again after a change to a word list.

/** The fraction of n-grams that the model knows, in ordinary text of each language. */
// biome-ignore format: generated
export const EXPECTED_NGRAM_COVERAGE: Readonly<Record<string, number | undefined>> = {
  az: 0.87, be: 0.99, bg: 0.99, bs: 0.8, ca: 0.85, cs: 0.8, cy: 0.39, da: 0.86, de: 0.91, en: 0.91,
  eo: 0.41, es: 0.85, et: 0.82, eu: 0.68, fi: 0.82, fr: 0.89, ga: 0.47, hr: 0.84, hu: 0.66, id: 0.82,
  is: 0.84, it: 0.92, ku: 0.45, la: 0.42, lg: 0.29, lt: 0.83, lv: 0.82, mi: 0.59, ms: 0.86, nb: 0.83,
  nl: 0.82, nn: 0.82, pl: 0.78, pt: 0.89, ro: 0.84, ru: 0.98, sk: 0.81, sl: 0.85, sn: 0.29, so: 0.4,
  sq: 0.88, sr: 0.99, st: 0.52, sv: 0.8, sw: 0.42, tl: 0.85, tn: 0.59, tr: 0.81, ts: 0.52, uk: 0.98,
  vi: 0.93, xh: 0.26, yo: 0.83, zu: 0.28,
};

/** The fraction of words that are in `FUNCTION_WORDS`. */
// biome-ignore format: generated
export const EXPECTED_FUNCTION_WORD_RATE: Readonly<Record<string, number | undefined>> = {
  af: 0.44, ar: 0.19, bn: 0.24, fa: 0.32, he: 0.12, hi: 0.34, kk: 0.1, mk: 0.3, mn: 0.16, mr: 0.16,
  ur: 0.32,
};
