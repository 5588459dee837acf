import type { EncodedText } from './encoded-text.ts';
import type { ParsedText } from './parsed-text.ts';

export interface SerializedText {
  /** The UTF-8 bytes of `JSON.stringify(text)`. */
  json: Uint8Array;
  codePointCount: number;
}

function serializeUtf8({ kernel, address, length }: EncodedText): SerializedText {
  const { scratchAddress } = kernel;
  const start = scratchAddress + 4;
  const end = kernel.functions.writeJsonString(address, length, scratchAddress) >>> 0;
  const json = Buffer.allocUnsafe(end - start);
  kernel.bytes.copy(json, 0, start, end);
  return { json, codePointCount: kernel.int32s[scratchAddress / 4] };
}

/** Serializes a text from its UTF-8 encoding, so that it is escaped and encoded once for all outputs. */
export function serializeText(parsed: ParsedText): SerializedText {
  const serialized = parsed.withUtf8(serializeUtf8);
  // UTF-8 cannot hold a lone surrogate, and JSON has an escape for it.
  if (!parsed.text.isWellFormed()) serialized.json = Buffer.from(JSON.stringify(parsed.text));
  return serialized;
}

export const parseSerializedText = (json: Uint8Array): string => JSON.parse(new TextDecoder().decode(json));
