import xxhash from 'xxhash-wasm';
import type { EncodedText } from './encoded-text.ts';
import { ParsedText, type TextInput } from './parsed-text.ts';

const { h64ToString } = await xxhash();

/** 128 bits of the text's UTF-8: XXH64 with the seeds 0 and 1. Saved in indexes, so it must not change. */
export function hash128(text: TextInput): Uint32Array {
  return ParsedText.from(text).withUtf8(hashUtf8);
}

function hashUtf8({ kernel: { functions, int32s, scratchAddress }, address, length }: EncodedText): Uint32Array {
  functions.hashText(address, length, scratchAddress);
  const hash = new Uint32Array(4);
  for (let index = 0; index < 4; index++) hash[index] = int32s[scratchAddress / 4 + index];
  return hash;
}

/** The first `digits` (up to 32) hexadecimal digits of the same hash, for ids. */
export function hashHex(text: string, digits: number): string {
  const first = h64ToString(text, 0n);
  return (digits > first.length ? first + h64ToString(text, 1n) : first).slice(0, digits);
}
