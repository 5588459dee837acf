// The code pages of Central European languages and Turkish differ from Windows-1252 in a few letters, so their text
// is not garbled when it is read as that. It has letter sequences that no Western language has.

const FOREIGN_SEQUENCE = new RegExp(
  [
    // Czech ě and ř, and č before a vowel in Czech, Slovak, Croatian and Slovene.
    '[bdmnptv]ì[a-zšž]|ø[íáì]|[íáì]ø|[pP]ø[ie]|[èÈ][aeiouíá]',
    // Polish ł, ą and ż, Slovak ľ and ť, and Romanian ş.
    String.raw`\p{L}{2}[³¹¿¾]\p{Ll}|\p{L}\x9d|(?<![\dNn.])º[a-z]`,
    // Turkish ı, ş and ğ. Icelandic has neither ü nor ç.
    String.raw`[ýþð]\p{L}{0,8}[üç]|[üç]\p{L}{0,8}[ýþð]|ý\p{L}{1,2}ý`,
  ].join('|'),
  'u',
);
/** A Western text can quote a few names that were misread before it was written. */
const MIN_WORD_COUNT = 2;
const MIN_WORD_FRACTION = 0.05;

/** Whether the non-ASCII `words` of a text that was decoded as Windows-1252 are Windows-1250 or Windows-1254. */
export function isOtherLatinCodePage(words: string[]): boolean {
  const minCount = Math.max(MIN_WORD_COUNT, MIN_WORD_FRACTION * words.length);
  const isFrequent = (pattern: RegExp): boolean => words.filter((word) => pattern.test(word)).length >= minCount;
  // Hungarian ő becomes õ. That precedes e in Portuguese, and Estonian has no acute accent.
  return isFrequent(FOREIGN_SEQUENCE) || (isFrequent(/õ(?!e)/) && isFrequent(/á/) && isFrequent(/é/));
}
