import { StoredRecord } from './record-encoding.ts';

const SLOT_COUNT = 4096;
/** A record that does not fit in the rest of the buffer starts a new one, and the cache is emptied. */
const BUFFER_BYTES = { first: 256 * 1024, later: 8 * 1024 * 1024 };

/** A direct-mapped cache of records. The candidates in a full bucket are read again for each new record. */
export class RecordCache {
  readonly #readBytes: (entry: number) => Uint8Array;
  readonly #entries = new Float64Array(SLOT_COUNT).fill(-1);
  readonly #records = new Array<StoredRecord | undefined>(SLOT_COUNT).fill(undefined);
  /** Records are copied here, because a view of a shared buffer would keep all of that buffer alive. */
  #buffer = new ArrayBuffer(BUFFER_BYTES.first);
  #bytes = new Uint8Array(this.#buffer);
  #usedBytes = 0;

  /** The result of `readBytes` needs to be valid only until its next call. */
  constructor(readBytes: (entry: number) => Uint8Array) {
    this.#readBytes = readBytes;
  }

  get(entry: number): StoredRecord {
    const slot = entry % SLOT_COUNT;
    if (this.#entries[slot] === entry) return this.#records[slot] as StoredRecord;
    const bytes = this.#readBytes(entry);
    if (this.#usedBytes + bytes.length > this.#bytes.length) {
      this.#entries.fill(-1);
      this.#records.fill(undefined);
      this.#buffer = new ArrayBuffer(Math.max(BUFFER_BYTES.later, 4 * bytes.length));
      this.#bytes = new Uint8Array(this.#buffer);
      this.#usedBytes = 0;
    }
    this.#bytes.set(bytes, this.#usedBytes);
    const record = new StoredRecord(new Uint32Array(this.#buffer, this.#usedBytes, bytes.length / 4));
    this.#usedBytes += bytes.length;
    this.#entries[slot] = entry;
    this.#records[slot] = record;
    return record;
  }
}
