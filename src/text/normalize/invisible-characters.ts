// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are what this module removes

/** The kernel searches for these, and for lone surrogates. */
export const AFFECTED_CHARACTER = /[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff\udb40]/;
const LINE_END = /[\r\v\f\x85]/g;
/** A terminal's color and cursor codes are removed whole, or `[32m` would remain. */
const INVISIBLE = /\x1b\[[\d;:?]{0,64}[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff]/g;
/** Group 1 is a flag emoji, whose tags spell a subdivision code such as `gbsct`. */
const TAG_CHARACTERS =
  /(\u{1f3f4}[\u{e0061}-\u{e007a}]{2}[\u{e0030}-\u{e0039}\u{e0061}-\u{e007a}]{1,4}\u{e007f})|[\u{e0000}-\u{e007f}]+/gu;
const BIDI_CONTROL = /[\u202a-\u202e\u2066-\u2069]/g;
/** An override, the text that it applies to, and its terminator. */
const BIDI_OVERRIDE = /[\u202d\u202e]([^\n\u202a-\u202e]*)\u202c?/g;
const RIGHT_TO_LEFT_LETTER = /[\u05d0-\u08c9\ufb1d-\ufdfc\ufe70-\ufefc]/;

/** Converts every line end to a line feed and lone surrogates to U+FFFD, and removes invisible characters. */
export function removeInvisibleCharacters(text: string): string {
  let output = text.toWellFormed().replace(LINE_END, '\n').replace(INVISIBLE, '');
  if (output.includes('\udb40')) output = output.replace(TAG_CHARACTERS, '$1');
  if (output.search(BIDI_CONTROL) === -1) return output;
  // Right-to-left text needs its embeddings and isolates. In other text they can only disguise the order.
  return RIGHT_TO_LEFT_LETTER.test(output) ? output.replace(BIDI_OVERRIDE, '$1') : output.replace(BIDI_CONTROL, '');
}
