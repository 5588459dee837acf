// Email addresses that are spelled out against harvesters: info [at] example [dot] com.
import { testAt } from './regexp.ts';
import { restoreOffsets, rewriteText } from './rewritten-text.ts';
import { EMAIL } from './scan-flags.ts';
import type { PiiSpan, ValueFinder } from './types.ts';

const spellInBrackets = (words: string): string => String.raw` ?[[({<] ?(?:${words}) ?[\])}>] ?`;
export const BRACKETED_AT = spellInBrackets('at|AT|ät|@');
export const SPELLED_DOT = `(?:${spellInBrackets('dot|DOT|punkt|\\.')}| (?:dot|DOT) )`;
export const COMMON_DOMAIN = '(?:com|org|net|edu|gov|io|co|de|fr|uk|ca|ch|nl|ru|au)(?![a-z])';
/** Without brackets, "at" is part of an address only if a spelled dot and a common top-level domain follow. */
const PLAIN_AT = String.raw` (?:at|AT) (?=(?:[\w.-]{1,63}${SPELLED_DOT})+${COMMON_DOMAIN})`;
const SPELLED_SYMBOL = new RegExp(String.raw`(?<=\w)(?:(${BRACKETED_AT}|${PLAIN_AT})|${SPELLED_DOT})(?=\w)`, 'g');

// "Look at example dot com" is a sentence. These are the signs that a word before a plain "at" is a local part.
const PLAIN_LOCAL_PART = /[A-Za-z][a-z]* at /y;
const LOCAL_PART_CUE =
  /(?:(?<=(?:mail|contact|write|reach|send|address)[^\n.]{0,24} |[<:] ?)(?!(?:us|me|him|her|them|you|it|is|are|team|page|form|site) )|(?=(?:info|admin|support|sales|security|hello|office|webmaster) ))/iy;

export function scanSpelledEmails(text: string, spans: PiiSpan[], findValues: ValueFinder): void {
  const rewritten = rewriteText(text, SPELLED_SYMBOL, ([, at]) => (at ? '@' : '.'));
  if (!rewritten) return;
  for (const span of restoreOffsets(rewritten, findValues(rewritten.text, EMAIL))) {
    if (!testAt(PLAIN_LOCAL_PART, text, span.start) || testAt(LOCAL_PART_CUE, text, span.start)) spans.push(span);
  }
}
