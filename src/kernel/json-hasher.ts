import { MAX_BYTES_PER_CODE_UNIT } from '../util/utf8.ts';
import { HASH_ADDRESS } from './json-layout.ts';
import { DEFAULT_CAPACITY, JsonScanner } from './json-scanner.ts';

/** 96 bits of a hash as six UTF-16 code units, which a structured clone copies faster than an array. */
export type JsonHash = string;

const UNLIMITED_DEPTH = -1;

let sharedScanner: JsonScanner | undefined;

/** A large input gets an instance of its own, so that its memory is freed afterwards. */
function getScanner(byteCount: number): JsonScanner {
  sharedScanner ??= new JsonScanner(DEFAULT_CAPACITY);
  return byteCount <= DEFAULT_CAPACITY ? sharedScanner : new JsonScanner(byteCount);
}

function readHash({ words }: JsonScanner): JsonHash {
  const first = words[HASH_ADDRESS / 4];
  const second = words[HASH_ADDRESS / 4 + 1];
  const third = words[HASH_ADDRESS / 4 + 2];
  return String.fromCharCode(first, first >>> 16, second, second >>> 16, third, third >>> 16);
}

/**
 * Returns a hash that is equal for two values if they are the same JSON, ignoring key order. It is never stored.
 * With `collapsesWhitespace`, string values are trimmed and each run of whitespace in them counts as one space.
 */
export function hashJsonValue(value: object, collapsesWhitespace = false): JsonHash {
  const json = JSON.stringify(value);
  const mayBeLarge = json.length * MAX_BYTES_PER_CODE_UNIT > DEFAULT_CAPACITY;
  const scanner = getScanner(mayBeLarge ? Buffer.byteLength(json) : 0);
  scanner.scanInput(scanner.bytes.write(json, scanner.inputAddress), UNLIMITED_DEPTH, 0);
  scanner.functions.hashTape(scanner.tapeAddress, scanner.textAddress, collapsesWhitespace);
  return readHash(scanner);
}

/**
 * Returns `hashJsonValue` of an object without parsing it. Returns undefined if `json` is not an object within
 * `maxDepth`, is above 256 kB, or has a repeated key or a number such as `1e3`, which only parsing can normalize.
 */
export function hashJsonBytes(json: Uint8Array, maxDepth: number, collapsesWhitespace = false): JsonHash | undefined {
  if (json.length > DEFAULT_CAPACITY) return undefined;
  const scanner = getScanner(json.length);
  const isHashed =
    scanner.scanObject(json, maxDepth, 0) &&
    scanner.functions.hashTape(scanner.tapeAddress, scanner.textAddress, collapsesWhitespace);
  return isHashed ? readHash(scanner) : undefined;
}
