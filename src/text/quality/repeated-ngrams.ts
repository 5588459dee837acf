import type { ParsedText } from '../parsed-text.ts';
import { readSentences } from './sentences.ts';

const MIN_WORD_COUNT = 30;

/** Whether over `maxRatio` of the text's words end an 8-word sequence of prose that occurred before. */
export function hasRepeatedNgrams(parsed: ParsedText, proseSize: number, maxRatio: number): boolean {
  const maxRepeats = maxRatio * parsed.wordCount;
  if (parsed.wordCount < MIN_WORD_COUNT || proseSize <= maxRepeats) return false;
  // The count over all words is an upper bound, and rules out nearly every text.
  const mayExceed = parsed.withUtf8(({ kernel, hashesAddress, wordCount }) =>
    kernel.functions.exceedsRepeatCount(hashesAddress, wordCount, maxRepeats, kernel.scratchAddress),
  );
  if (!mayExceed) return false;
  const proseWords = Uint32Array.from(
    readSentences(parsed).flatMap(({ kind, words }) => (kind === 'verbatim' ? [] : words.wordHashes)),
  );
  return parsed.withUtf8(({ kernel: { functions, int32s, scratchAddress } }) => {
    int32s.set(proseWords, scratchAddress / 4);
    const bitsAddress = scratchAddress + proseWords.byteLength;
    return functions.exceedsRepeatCount(scratchAddress, proseWords.length, maxRepeats, bitsAddress) !== 0;
  });
}
