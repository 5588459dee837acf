import type { Row } from '../../core/source.ts';
import { MAX_NESTING, parseRow } from '../../io/row.ts';
import { hashJsonBytes, hashJsonValue, type JsonHash } from '../../kernel/json-hasher.ts';
import { HashInterner } from '../../util/hash-interner.ts';
import type { MapRow } from './row-mapper.ts';

/** Returns a hash of a valid row that ignores key order, layout and escapes. */
export const hashRow = (row: Row, collapsesWhitespace = false): JsonHash =>
  hashJsonBytes(row.json, MAX_NESTING, collapsesWhitespace) ??
  hashJsonValue(parseRow(row) as object, collapsesWhitespace);

/** Returns a row mapper for `hashRow`. */
export const createRowHasher = (collapsesWhitespace = false): MapRow<JsonHash> =>
  Object.assign((row: Row) => hashRow(row, collapsesWhitespace), {
    mapBytes: ({ json }: Row) => hashJsonBytes(json, MAX_NESTING, collapsesWhitespace),
  });

const hashWords = new Uint32Array(3);

/** The result is valid until the next call. */
function unpackHash(hash: JsonHash): Uint32Array {
  for (let word = 0; word < hashWords.length; word++)
    hashWords[word] = hash.charCodeAt(2 * word) | (hash.charCodeAt(2 * word + 1) << 16);
  return hashWords;
}

export class JsonHashInterner extends HashInterner<JsonHash> {
  constructor() {
    super(unpackHash);
  }
}
