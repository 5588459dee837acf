import { REGION_BYTES } from '../kernel/token-layout.ts';
import type { EncodedText } from './encoded-text.ts';
import { ParsedText, type TextInput } from './parsed-text.ts';
import type { Encoding } from './tokens/encodings.ts';

export { ENCODINGS, type Encoding } from './tokens/encodings.ts';

/**
 * Counts exactly the tokens that OpenAI's tiktoken gives, without producing token ids. Special tokens such as
 * `<|endoftext|>` are ordinary text. The encoding's tables load on the first count.
 */
export function createTokenCounter(encoding: Encoding): (text: TextInput) => number {
  const tableName = `${encoding}.bin`;
  const isO200k = encoding === 'o200k_base';
  const countTokens = (utf8: EncodedText): number => {
    const { kernel, address, length } = utf8;
    const region = kernel.loadTable(tableName, REGION_BYTES);
    return kernel.functions.countTokens(address, length, utf8.classifyBytes(), region, isO200k, kernel.scratchAddress);
  };
  return (text) => ParsedText.from(text).withUtf8(countTokens);
}
