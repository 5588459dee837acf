// One kernel pass decides which of the rules' regular expressions can match a text. scripts/build/rule-triggers.ts
// compiles those expressions to its table.
import { findCandidateLines } from '../../text/pii/candidate-lines.ts';

export const URL_FLAG = 1;
export const ENCODING_FLAG = 2;
export const WHITESPACE_FLAG = 4;
export const API_FLAG = 8;
export const FILLER_FLAG = 16;
/** This bit and those above it stand for the signatures of programming languages, in order. */
export const FIRST_SIGNATURE_FLAG = 32;

const ALL_FLAGS = -1;
/** Several rules read the texts of a row in turn, so results are cached by text length, which needs no hashing. */
const CACHE_SLOT_COUNT = 128;
const MAX_CACHED_LENGTH = 64 * 1024;
const cachedTexts = new Array<string>(CACHE_SLOT_COUNT).fill('');
const cachedFlags = new Int32Array(CACHE_SLOT_COUNT);

function scanText(text: string, flags: number): number {
  let foundFlags = 0;
  for (const line of findCandidateLines(text, flags, 'rule-triggers.bin')) foundFlags |= line.flags;
  return foundFlags;
}

/** Returns the subset of `flags` whose expressions may match `text`. The others cannot match. */
export function findTextFlags(text: string, flags: number): number {
  if (text.length > MAX_CACHED_LENGTH) return scanText(text, flags);
  const slot = text.length % CACHE_SLOT_COUNT;
  if (cachedTexts[slot] !== text) {
    cachedFlags[slot] = scanText(text, ALL_FLAGS);
    cachedTexts[slot] = text;
  }
  return cachedFlags[slot] & flags;
}
