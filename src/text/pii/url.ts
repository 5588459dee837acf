import { matchAt, testAt } from './regexp.ts';
import type { PiiSpan } from './types.ts';

const START = String.raw`(?:https?|s?ftp):\\?/\\?/(?=[\p{L}\d]|\[[\da-f]{0,4}:)|(?<![\w.@-])www\.(?=[\p{L}\d-]{1,63}\.\p{L})`;
// These scripts continue without a space, so their letters belong to a URL only at the start of a path segment or parameter.
const UNSPACED = String.raw`[\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
// Markdown and JSON escape these with a backslash.
const ESCAPED_PUNCTUATION = String.raw`\\{1,2}(?:[_*~#&+=!?.\/\-]|u00[23][\da-fA-F])`;
const BODY = String.raw`(?:[^\s\(\)\[\]\{\}<>"\x60\|\\“”‘’«»\u3000-\u303f\uff01-\uff65${UNSPACED}]+|${ESCAPED_PUNCTUATION}|(?<=[\/=#_\-])[${UNSPACED}&&[\p{L}\p{M}]]+){0,64}`;
const OPENING_BRACKETS = '([{';
const CLOSING_BRACKETS = ')]}';
const TRAILING_PUNCTUATION = `.,;:!?'*_~…،؛؟۔।॥։።፣\\${OPENING_BRACKETS}`;

// A host name has no apostrophe, so that of a possessive or a Turkish suffix ends the URL.
const HOST_BEFORE_APOSTROPHE = /[\w.-]{0,253}\w(?::\d{1,5})?(?='(?![^\s/]{0,64}@))/y;

/** Created on first use, since parsing Unicode properties is slow and `clean` does not look for URLs. */
let patterns: { start: RegExp; body: RegExp } | undefined;

export function scanUrls(text: string, spans: PiiSpan[]): void {
  patterns ??= { start: new RegExp(START, 'giu'), body: new RegExp(BODY, 'vy') };
  let end = 0;
  for (let match = matchAt(patterns.start, text, 0); match; match = matchAt(patterns.start, text, end)) {
    const bodyStart = match.index + match[0].length;
    end = findUrlEnd(patterns.body, text, bodyStart);
    if (end > bodyStart) spans.push({ type: 'url', start: match.index, end });
  }
}

/** Excludes the closing bracket of a Markdown link and the punctuation of the sentence. */
function findUrlEnd(bodyPattern: RegExp, text: string, bodyStart: number): number {
  if (testAt(HOST_BEFORE_APOSTROPHE, text, bodyStart)) return HOST_BEFORE_APOSTROPHE.lastIndex;
  let end = bodyStart;
  for (let depth = 0; ; end++) {
    end += matchAt(bodyPattern, text, end)?.[0].length ?? 0;
    if (OPENING_BRACKETS.includes(text[end])) depth++;
    else if (!CLOSING_BRACKETS.includes(text[end]) || --depth < 0) break;
  }
  while (end > bodyStart && TRAILING_PUNCTUATION.includes(text[end - 1])) end--;
  return end;
}
