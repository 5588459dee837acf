import { continuesToken, isInsideToken } from './boundaries.ts';
import { isSubtraction } from './quantities.ts';
import { matchAt, testAt } from './regexp.ts';
import type { PiiSpan } from './types.ts';

export const SSN_CUE =
  /(?<![a-z])(?:ssns?|ss ?#|social[ _-]?security|soc\.? sec|seguro social|社会安全|社會安全|社会保障|사회보장)(?![a-z]|\])/i;

export const CANDIDATE = /(?<!\d[-.]?)\d{3}([- .]?)\d\d\1\d{4}(?![-.]?\d)/g;
export const HYPHENATED = /(?!000)\d{3}-(?!00)\d\d-(?!0000)/y;
const AFTER_CUE = new RegExp(String.raw`(?<=${SSN_CUE.source}[^\d\n[]{0,32}\n{0,2})`, 'iy');
export const BEFORE_CUE = new RegExp(String.raw` (?:is (?:my|his|her|their|the) |\()${SSN_CUE.source}`, 'iy');

/** Finds US Social Security numbers: with hyphens anywhere, and in other layouts beside a cue word. */
export function scanSsns(text: string, spans: PiiSpan[]): void {
  for (let match = matchAt(CANDIDATE, text, 0); match; match = CANDIDATE.exec(text)) {
    const [start, end] = [match.index, CANDIDATE.lastIndex];
    if (isInsideToken(text, start) || continuesToken(text, end)) continue;
    const hasCue = testAt(AFTER_CUE, text, start) || testAt(BEFORE_CUE, text, end);
    if (hasCue || (testAt(HYPHENATED, text, start) && !isSubtraction(text, start, end)))
      spans.push({ type: 'ssn', start, end });
  }
}
