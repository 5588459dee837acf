import { SIGNATURE_LENGTH } from '../text/minhash.ts';
import type { Fingerprint } from './fingerprint.ts';

// An encoded record is a multiple of 4 bytes, little-endian: these 32-bit words, then the signature if there is one,
// the digest, and the id and URL in UTF-8. Parts of a saved index, version 2, are sequences of such records.
const BYTE_LENGTH = 0;
const FLAGS = 1;
const POSITION = 2;
const VARIANT_KEY = 3;
const DIGEST_LENGTH = 4;
const ID_BYTES = 5;
const URL_BYTES = 6;
const HASH = 7;
const HASH_WORDS = 4;
const HEADER_WORDS = HASH + HASH_WORDS;
const SIGNATURE_WORDS = SIGNATURE_LENGTH / 2;
const KEPT = 1;
const HAS_SIGNATURE = 2;

/** Where records are written. An entry's offset in `buffer` must be a multiple of 4. */
export interface RecordTarget {
  readonly buffer: Buffer;
  reserveEntry(byteLength: number): number;
}

/** Encodes records in place. */
export class RecordWriter {
  readonly #target: RecordTarget;
  #bytes: Buffer | undefined;
  #words = new Uint32Array() as Uint32Array;
  #lanes = new Uint16Array() as Uint16Array;

  constructor(target: RecordTarget) {
    this.#target = target;
  }

  /** `variantKey` is `Comparison.variantKey` if the record is a variant, else 0. */
  writeRecord(fingerprint: Fingerprint, position: number, kept: boolean, variantKey: number): void {
    const { hash, signature, digest, id, url } = fingerprint;
    const idBytes = id ? Buffer.byteLength(id) : 0;
    const urlBytes = url ? Buffer.byteLength(url) : 0;
    const digestOffset = HEADER_WORDS + (signature ? SIGNATURE_WORDS : 0);
    const labelOffset = digestOffset + (digest?.length ?? 0);
    const wordCount = labelOffset + ((idBytes + urlBytes + 3) >>> 2);
    const start = this.#target.reserveEntry(4 * wordCount) >>> 2;
    const bytes = this.#target.buffer;
    if (bytes !== this.#bytes) {
      this.#bytes = bytes;
      this.#words = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length >>> 2);
      this.#lanes = new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length >>> 1);
    }
    const words = this.#words;
    words[start + wordCount - 1] = 0;
    words[start + BYTE_LENGTH] = 4 * wordCount;
    words[start + FLAGS] = (kept ? KEPT : 0) | (signature ? HAS_SIGNATURE : 0);
    words[start + POSITION] = position;
    words[start + VARIANT_KEY] = variantKey;
    words[start + DIGEST_LENGTH] = labelOffset - digestOffset;
    words[start + ID_BYTES] = idBytes;
    words[start + URL_BYTES] = urlBytes;
    for (let word = 0; word < HASH_WORDS; word++) words[start + HASH + word] = hash[word];
    if (signature) this.#lanes.set(signature, 2 * (start + HEADER_WORDS));
    if (digest) words.set(digest, start + digestOffset);
    if (id) bytes.write(id, 4 * (start + labelOffset));
    if (url) bytes.write(url, 4 * (start + labelOffset) + idBytes);
  }
}

const pooledTarget = {
  buffer: Buffer.alloc(0) as Buffer,
  reserveEntry(byteLength: number): number {
    this.buffer = Buffer.allocUnsafe(byteLength);
    return 0;
  },
};
const pooledWriter = new RecordWriter(pooledTarget);

export function encodeRecord(fingerprint: Fingerprint, position: number, kept: boolean): Buffer {
  pooledWriter.writeRecord(fingerprint, position, kept, 0);
  return pooledTarget.buffer;
}

/** A view of an encoded record. Its arrays are views too, and are created on first use. */
export class StoredRecord implements Fingerprint {
  readonly words: Uint32Array;
  #lanePairs: Int32Array | undefined;

  constructor(words: Uint32Array) {
    this.words = words;
  }

  /** `bytes` must be aligned to 4 bytes. */
  static fromBytes({ buffer, byteOffset, length }: Uint8Array): StoredRecord {
    return new StoredRecord(new Uint32Array(buffer, byteOffset, length / 4));
  }

  get position(): number {
    return this.words[POSITION];
  }

  get kept(): boolean {
    return (this.words[FLAGS] & KEPT) !== 0;
  }

  get variantKey(): number {
    return this.words[VARIANT_KEY] | 0;
  }

  get hash(): Uint32Array {
    return this.words.subarray(HASH, HEADER_WORDS);
  }

  get signature(): Uint16Array | undefined {
    const { buffer, byteOffset } = this.words;
    if (this.#digestOffset === HEADER_WORDS) return undefined;
    return new Uint16Array(buffer, byteOffset + 4 * HEADER_WORDS, SIGNATURE_LENGTH);
  }

  /** The signature as `estimateSimilarity` reads it. The record must have one. */
  get lanePairs(): Int32Array {
    this.#lanePairs ??= new Int32Array(this.words.buffer, this.words.byteOffset + 4 * HEADER_WORDS, SIGNATURE_WORDS);
    return this.#lanePairs;
  }

  get digest(): Uint32Array | undefined {
    const length = this.words[DIGEST_LENGTH];
    return length === 0 ? undefined : this.words.subarray(this.#digestOffset, this.#digestOffset + length);
  }

  get id(): string | null {
    return this.#decodeLabel(0, this.words[ID_BYTES]);
  }

  get url(): string | null {
    return this.#decodeLabel(this.words[ID_BYTES], this.words[URL_BYTES]);
  }

  hasHash(hash: Uint32Array): boolean {
    for (let word = 0; word < HASH_WORDS; word++) if (this.words[HASH + word] !== hash[word]) return false;
    return true;
  }

  get #digestOffset(): number {
    return HEADER_WORDS + (this.words[FLAGS] & HAS_SIGNATURE ? SIGNATURE_WORDS : 0);
  }

  #decodeLabel(offset: number, byteLength: number): string | null {
    if (byteLength === 0) return null;
    const { buffer, byteOffset } = this.words;
    const start = byteOffset + 4 * (this.#digestOffset + this.words[DIGEST_LENGTH]) + offset;
    return Buffer.from(buffer, start, byteLength).toString();
  }
}

/** Splits concatenated records. */
export function* splitRecords(bytes: Buffer): Generator<Buffer> {
  for (let offset = 0; offset < bytes.length; offset += bytes.readUInt32LE(offset)) {
    yield bytes.subarray(offset, offset + bytes.readUInt32LE(offset));
  }
}
