// Repairs UTF-8 that was decoded as Latin-1 or Windows-1252. Correct text can be valid UTF-8 by chance (`Fuß“`,
// `IRMÃ”`, `café »`), so a sequence is repaired only if it is implausible as text or its context is mojibake too.
import { isUtf8 } from 'node:buffer';
import { findCode } from '../markdown/code.ts';
import { replaceOutsideRanges } from '../markdown/ranges.ts';
import type { ParsedText } from '../parsed-text.ts';

/** The Windows-1252 characters of the bytes 0x80 to 0x9F. */
const WINDOWS_1252_CHARACTERS = new TextDecoder('windows-1252').decode(
  Uint8Array.from({ length: 0x20 }, (_, index) => 0x80 + index),
);
export const LEAD = String.raw`[\xc2-\xf4]`;
export const CONTINUATION = String.raw`[\x80-\xbf${WINDOWS_1252_CHARACTERS}]`;
const SEQUENCE = String.raw`[\xc2-\xdf]${CONTINUATION}|[\xe0-\xef]${CONTINUATION}{2}|[\xf0-\xf4]${CONTINUATION}{3}`;
const SEQUENCE_RUN = new RegExp(`(?:${SEQUENCE}){1,4096}`, 'g');

/** The continuation characters that can follow a letter in correct text: closing punctuation, and a few letters. */
const PLAUSIBLE = String.raw`\xa0\xad«»‹›‘’“”…–—®™©°¹²³·•†‡ŠšŽž`;
/** Each alternative matches at the start of a run of sequences that correct text does not contain. */
const IMPLAUSIBLE_RUN = new RegExp(
  [
    // A C1 control other than NEL.
    String.raw`(?:.|[\xe0-\xf4].|[\xf0-\xf4]..)[\x80-\x84\x86-\x9f]`,
    // Two sequences in a row, except in upper-case Czech.
    `(?:${SEQUENCE}){2}(?<![ÁÉÍÚÝ][ŠŽ][ÁÉÍÚÝ][ŠŽ])`,
    // The lead bytes of punctuation, symbols, the BOM and emoji, other than at the end of a quotation.
    String.raw`[âïð](?!\xa0»|(?<=\p{L}.)[’”][’”…–—»])`,
    // An upper-case letter inside a lower-case word.
    String.raw`(?<=\p{Ll})[Â-ÖØ-Þ]`,
    // The lead bytes of Latin-1, other than at the end of an upper-case word or as a quoted letter.
    String.raw`(?<!\p{Lu}|[«‹“‘„]\xa0?)[ÂÃ]`,
    // A Latin letter in the middle of a lower-case word, and the most common accented letters anywhere.
    String.raw`[ÂÃÄÅ][^’…–—\xa0]\p{Ll}|Ã[©\xad]`,
    // The lead bytes of Latin letters, before a character that does not follow a letter.
    `(?:[ÂÃÄÅá]|á.)[^${PLAUSIBLE}](?<=${CONTINUATION})`,
  ].join('|'),
  'yu',
);
const C1_CONTROL = /[\x80-\x9f]/;
const NON_ASCII = /[\x80-\uffff]/;

/** Returns the text with one layer of mojibake repaired. */
export function repairMojibake(parsed: ParsedText): string {
  const { text } = parsed;
  if (!containsImplausibleRun(text)) return text;
  const repairedProse = replaceOutsideRanges(text, findCode(text, parsed.blocks), repairProse);
  // Code may quote mojibake on purpose, so it is repaired only if the whole text was decoded wrongly.
  if (repairedProse !== text && isAllMojibake(text)) return text.replace(SEQUENCE_RUN, decodeRun);
  // C1 controls are removed next, also from code, which would make these sequences unrecoverable.
  return repairedProse !== text
    ? repairedProse
    : text.replace(SEQUENCE_RUN, (run) => (C1_CONTROL.test(run) ? decodeRun(run) : run));
}

function repairProse(prose: string): string {
  return prose.replace(/[^\n]+/g, (line) => {
    if (!containsImplausibleRun(line)) return line;
    const repairsAll = isAllMojibake(line);
    return line.replace(SEQUENCE_RUN, (run, offset) =>
      repairsAll || isImplausibleRun(line, offset) ? decodeRun(run) : run,
    );
  });
}

export function containsImplausibleRun(text: string): boolean {
  return text.matchAll(SEQUENCE_RUN).some(({ index }) => isImplausibleRun(text, index));
}

function isImplausibleRun(text: string, offset: number): boolean {
  IMPLAUSIBLE_RUN.lastIndex = offset;
  return IMPLAUSIBLE_RUN.test(text);
}

/** Whether every character outside ASCII is part of a UTF-8 sequence. */
function isAllMojibake(text: string): boolean {
  return !NON_ASCII.test(text.replace(SEQUENCE_RUN, ''));
}

/** Overlong forms and encoded surrogates are not valid UTF-8, and stay as they are. */
function decodeRun(run: string): string {
  const bytes = Buffer.from(Array.from(run, getByte));
  return isUtf8(bytes) ? bytes.toString() : run;
}

function getByte(character: string): number {
  return character <= '\xff' ? character.charCodeAt(0) : 0x80 + WINDOWS_1252_CHARACTERS.indexOf(character);
}
