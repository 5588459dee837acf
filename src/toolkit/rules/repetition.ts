import type { EncodedText } from '../../text/encoded-text.ts';
import { ParsedText, type TextInput } from '../../text/parsed-text.ts';

const GRAM_WORDS = 4;

/** Leaves the words in the kernel's scratch memory. */
function splitWords(utf8: EncodedText): number {
  const { functions, scratchAddress } = utf8.kernel;
  return functions.splitOnWhitespace(utf8.address, utf8.length, utf8.classifyBytes(), scratchAddress);
}

/**
 * Words end only at whitespace, so that a line of code is not split into identifiers. In scripts written without
 * spaces, each character is a word.
 */
export const countWords = (text: TextInput): number => ParsedText.from(text).withUtf8(splitWords);

interface Repetition {
  words: number;
  /** The fraction of distinct 4-grams that occur more than once. */
  repetition: number;
}

function measureEncodedText(utf8: EncodedText): Repetition {
  const { functions, scratchAddress } = utf8.kernel;
  const words = splitWords(utf8);
  return {
    words,
    repetition: words > GRAM_WORDS ? functions.measureRepeatedGrams(utf8.address, scratchAddress, words) : 0,
  };
}

export const measureRepetition = (text: TextInput): Repetition => ParsedText.from(text).withUtf8(measureEncodedText);
