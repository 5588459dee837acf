// Text extracted from HTML often loses the space between a value and the next label ("0958Fax:"). A value may therefore
// touch a word, but not other letters and digits, which would make it part of a hash or an identifier.
import { testAt } from './regexp.ts';

const CAMEL_CASE_TAIL = '(?:[A-Z][a-z]{1,24}){0,3}';
/** A capitalized word may stand between two numbers. Any other word touches no digit on its far side. */
const WORD_AFTER = String.raw`(?![a-fA-F]{1,24}(?![a-zA-Z]))(?:[A-Z][a-z]{2,24}${CAMEL_CASE_TAIL}(?![a-zA-Z])|(?:[a-z]{3,24}${CAMEL_CASE_TAIL}|[A-Z]{3,24})(?![a-zA-Z\d]))|E-[mM]ail`;
const WORD_BEFORE = String.raw`(?:(?<![a-zA-Z])[A-Z][a-z]{2,24}${CAMEL_CASE_TAIL}|(?<![a-zA-Z\d])(?:[a-z]{2,24}${CAMEL_CASE_TAIL}|[A-Z]{2,24}))(?<!(?<![a-zA-Z])[a-fA-F]{1,24})`;

const TOKEN_AFTER = new RegExp(String.raw`(?=[a-zA-Z\d])(?!${WORD_AFTER})`, 'y');
// The suffix of a DOI is arbitrary, and often has the layout of another kind of number.
const DOI_PREFIX = String.raw`(?<![\d.])10\.\d{4,9}/[\w./():-]{0,96}`;
const TOKEN_BEFORE = new RegExp(String.raw`(?<=[a-zA-Z\d])(?<!${WORD_BEFORE})|(?<=${DOI_PREFIX})`, 'y');

/** Whether letters or digits other than a whole word follow `offset`. Hexadecimal letters are no word. */
export function continuesToken(text: string, offset: number): boolean {
  return testAt(TOKEN_AFTER, text, offset);
}

/** Whether letters or digits other than a whole word, or the start of a DOI, precede `offset`. Hexadecimal letters are no word. */
export function isInsideToken(text: string, offset: number): boolean {
  return testAt(TOKEN_BEFORE, text, offset);
}
