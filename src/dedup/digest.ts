import { CONTEXT_LENGTH } from '../kernel/digest-layout.ts';
import { type EncodedText, loadCharacterTable } from '../text/encoded-text.ts';
import { ParsedText, type TextInput } from '../text/parsed-text.ts';
import { allocatePooledArray } from '../text/pooled-array.ts';
import { findDateRanges } from './dates.ts';
import { loadSignificantWords } from './significant-words.ts';

/** A longer heading without links is usually a whole text that has lost its line breaks. */
const MAX_HEADING_BYTES = 300;
/** The kernel keeps this many zeros before the word hashes. */
const SCRATCH_PADDING = 4;
const NO_HEADING = { start: 0, end: 0 };

/** Returns the byte range of the first heading, or an empty range. */
function findFirstHeading(parsed: ParsedText): { start: number; end: number } {
  const { text } = parsed;
  if (!text.includes('\n') && !text.includes('#')) return NO_HEADING;
  const heading = parsed.blocks.find(({ kind }) => kind === 'heading');
  if (!heading) return NO_HEADING;
  const start = Buffer.byteLength(text.slice(0, heading.start));
  const length = Buffer.byteLength(text.slice(heading.start, heading.end));
  return length > MAX_HEADING_BYTES && !heading.title.includes('](') ? NO_HEADING : { start, end: start + length };
}

/** Returns a copy of `prefix` with the section of `text` appended. */
function appendSection(prefix: Uint32Array, text: ParsedText, utf8: EncodedText, isBarePrompt: boolean): Uint32Array {
  const heading = findFirstHeading(text);
  const dateRanges = findDateRanges(utf8);
  const { kernel, wordCount } = utf8;
  const { int32s } = kernel;
  const datesIndex = kernel.scratchAddress / 4;
  const scratchIndex = datesIndex + dateRanges.length + 1;
  const outputIndex = scratchIndex + wordCount + SCRATCH_PADDING;
  for (let index = 0; index < dateRanges.length; index++) int32s[datesIndex + index] = dateRanges[index];
  int32s[scratchIndex - 1] = -1;
  const length = kernel.functions.writeDigestSection(
    utf8.address,
    utf8.length,
    loadCharacterTable(kernel),
    utf8.findWords(),
    wordCount,
    loadSignificantWords(kernel),
    4 * datesIndex,
    heading.start,
    heading.end,
    isBarePrompt,
    4 * scratchIndex,
    4 * outputIndex,
  );
  const digest = allocatePooledArray(Uint32Array, prefix.length + length);
  // Most digests are too short to repay a view and a call of `set`.
  for (let index = 0; index < prefix.length; index++) digest[index] = prefix[index];
  for (let index = 0; index < length; index++) digest[prefix.length + index] = int32s[outputIndex + index];
  return digest;
}

const NO_CONTEXT = new Uint32Array(CONTEXT_LENGTH);

/**
 * Returns the digest of `sections`; see kernel/digest-layout.ts. Only records with equal `contextHash` are copies.
 * With `isBarePrompt`, one replaced word near either end makes a variant, since no answer shows that the question differs.
 */
export function computeDigest(
  sections: readonly TextInput[],
  contextHash?: Uint32Array,
  isBarePrompt = false,
): Uint32Array {
  let digest = contextHash?.subarray(0, CONTEXT_LENGTH) ?? NO_CONTEXT;
  for (const section of sections) {
    const text = ParsedText.from(section);
    digest = text.withUtf8((utf8) => appendSection(digest, text, utf8, isBarePrompt));
  }
  return digest;
}
