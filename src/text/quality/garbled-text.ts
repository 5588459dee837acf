// Detects text that cannot be repaired: a wrong encoding, replacement characters, or glyph ids from a PDF extractor.
import { DEFAULT_THRESHOLDS } from './thresholds.ts';

/** What Windows-1252 has at bytes 0x80 to 0x9F, apart from quotes, dashes, the bullet and the ellipsis. */
const CP1252_RARE = '\\x80-\\x9f€‚ƒ†‡ˆ‰Š‹ŒŽ˜™š›œžŸ';
const CP1252_CONTINUATION = `${CP1252_RARE}„…‘’“”•–—\\xa0-\\xbf`;
const LATIN1_LETTER = 'À-ÖØ-öø-ÿ';
const LATIN1_SYMBOL = '¢-©¬®-±´-¸¼-¾×÷';
const CP1251_CONTINUATION = 'ЂЃѓЉЊЌЋЏђљњќћџЎўЈҐЁЄЇІіґёєјЅѕї‚†‡€‰‹›™¤¦§©¬®°±µ¶·№';
/** The most frequent results of decoding UTF-8 kana as Shift JIS, and UTF-8 Chinese as GBK. */
const CJK_MOJIBAKE = '縺繧繝鐨鍦鏄銆锛鎴鍜鈥锟';

const GARBLED_SEQUENCE = new RegExp(
  [
    // A single private-use character is usually an icon or a bullet.
    '\\ufffd{1,64}|[\\ue000-\\uf8ff]{3,64}',
    // Glyph ids from pdfminer, Docling and pypdf.
    '\\(cid:\\d{1,5}\\)|(?:GLYPH|glyph)(?:<[^<>\\n]{1,80}>|&lt;[^&\\n]{1,80}&gt;)|(?:/(?:G|g|gid|uni)[\\dA-F]{2,5}){3,64}',
    // UTF-8 decoded as Windows-1252, Windows-1251, Mac Roman, code page 437, Shift JIS or GBK.
    `[ÃÂÐÑ][${CP1252_RARE}¡-ª¬-º¼-¿]|[à-ð][${CP1252_RARE}¤-©¸¹][${CP1252_CONTINUATION}]|â€`,
    `(?:Р[${CP1251_CONTINUATION}]|С[ЂЃЊЋЏ‚†‡€‰‹]){2,64}|вЂ`,
    `√[©®†°¢£§•ß™´≠±≥¥∂∫ºü]|‚Ä|├[⌐ñ╝╢║│¡í▒ºá¿]|[${CJK_MOJIBAKE}]`,
    // Another legacy encoding decoded as Windows-1252. No Western language has such a run of non-ASCII characters.
    `(?<first>[${LATIN1_LETTER}])(?!\\k<first>|.\\k<first>)[${LATIN1_LETTER}${LATIN1_SYMBOL}¡ª²³¹º¿]{4,64}`,
    `(?:[‚ƒ][!-~¡-ÿ${CP1252_RARE}]){2,64}|(?:[¤-»][@-Z^-~¡-ÿ][¤-Æ][¡-ÿ]){2,64}`,
    '(?<=[a-z]{2})[³¹¿±¶¼¾](?=[a-z])',
  ].join('|'),
  'g',
);

/** A garbled sequence makes the word around it unreadable, so it counts as this many more characters. */
const WORD_PENALTY = 4;
/** Below this weight, a text is not garbled whatever its length: one short sequence may be deliberate. */
const MIN_GARBLED_WEIGHT = 10;

/** Apart from glyph ids, every garbled sequence has one of these characters. The kernel counts them as a prefilter. */
export const SUSPECT_CHARACTER = new RegExp(
  `[\\ufffd\\ue000-\\uf8ff${CP1252_RARE}${LATIN1_SYMBOL}${CP1251_CONTINUATION}${CJK_MOJIBAKE}ÃÂÐÑ³¹¿√├]`,
);
/** Suspect only after another non-ASCII character. */
export const SUSPECT_IN_RUN = /[ªº¡²À-ÿ]/;
export const MAX_WEIGHT_PER_SUSPECT = 7;

/** Whether garbled sequences are over `maxRatio` of `text`. Code is not skipped, and Markdown has no effect. */
export function isGarbled(text: string, maxRatio = DEFAULT_THRESHOLDS.maxGarbledRatio): boolean {
  let weight = 0;
  for (const [sequence] of text.matchAll(GARBLED_SEQUENCE)) weight += sequence.length + WORD_PENALTY;
  return weight >= MIN_GARBLED_WEIGHT && Math.min(weight, text.length) > maxRatio * text.length;
}
