import { ensureCapacity } from '../util/columns.ts';

/** Pages from one template fill a bucket, so only this many of its first and of its latest members are candidates. */
const MAX_BUCKET_CANDIDATES = 32;
const SLOT_BYTES = 8;
const INITIAL_SLOT_COUNT = 2 ** 10;
/** Below this many slots a table grows in large steps, which saves time. From here on small steps save memory. */
const LARGE_SLOT_COUNT = 2 ** 18;
const SMALL_TABLE = { maxLoadFactor: 0.6, growthFactor: 4 };
const LARGE_TABLE = { maxLoadFactor: 0.85, growthFactor: 1.2 };
/** Address space only. The operating system commits the pages that are used. */
const MAX_BYTES_PER_BAND = 2 ** 31;
/** The memory that one entry takes in one band of a large table, at the lowest load factor. */
export const MAX_BYTES_PER_BAND_ENTRY = (SLOT_BYTES * LARGE_TABLE.growthFactor) / LARGE_TABLE.maxLoadFactor;

/**
 * For each band, a hash table from 32-bit keys to lists of entries. The caller writes a record's key for each band to
 * `keys` and calls `findBuckets`. It may then collect the members of those buckets, and add one entry to them.
 */
export class BandBuckets {
  readonly keys: Int32Array;
  /** The tables, one after another. They grow in place, so that no discarded copy waits for the garbage collector. */
  readonly #memory: ArrayBuffer;
  /** Pairs of a key and a list. A list is 0 if empty, `entry + 1` for one entry, or `~offset` of a node. */
  #slots: Int32Array;
  /** The number of elements of `#slots` per band. */
  #tableLength = 0;
  #remainingEntryCount = 0;
  /** For each band, the offset in `#slots` of the bucket of its key, or of the empty slot for it. */
  readonly #bucketOffsets: Float64Array;
  readonly #lists: Int32Array;
  /** Pairs of an entry and the list of the entries before it. Most buckets have one entry, and so no node. */
  #nodes = new Int32Array(256);
  #nodesLength = 0;
  /** For each band and each key of more than `MAX_BUCKET_CANDIDATES` entries, the list of its first ones. */
  readonly #firstEntries: Map<number, number>[];
  #entryCount = 0;

  constructor(bandCount = 1) {
    this.keys = new Int32Array(bandCount);
    this.#bucketOffsets = new Float64Array(bandCount);
    this.#lists = new Int32Array(bandCount);
    this.#firstEntries = Array.from({ length: bandCount }, () => new Map());
    this.#memory = new ArrayBuffer(0, { maxByteLength: bandCount * MAX_BYTES_PER_BAND });
    this.#slots = new Int32Array(this.#memory);
    this.#resizeTables(INITIAL_SLOT_COUNT);
  }

  /** Returns true if any bucket has a member. */
  findBuckets(): boolean {
    const { keys } = this;
    const slots = this.#slots;
    const offsets = this.#bucketOffsets;
    const lists = this.#lists;
    const tableLength = this.#tableLength;
    for (let band = 0; band < keys.length; band++)
      offsets[band] = band * tableLength + getHomeOffset(keys[band], tableLength);
    // With no branch between the loads, the processor waits for the cache misses of all bands at once.
    for (let band = 0; band < keys.length; band++) lists[band] = slots[offsets[band] + 1];
    let hasMembers = false;
    for (let band = 0; band < keys.length; band++) {
      if (lists[band] === 0) continue;
      const offset = findSlot(slots, band * tableLength, tableLength, keys[band]);
      offsets[band] = offset;
      lists[band] = slots[offset + 1];
      if (lists[band] !== 0) hasMembers = true;
    }
    return hasMembers;
  }

  /** Like `findBuckets`, with one band. */
  findBucket(key: number): boolean {
    this.keys[0] = key;
    return this.findBuckets();
  }

  /** Returns the latest and then the first members of each bucket, latest first. An entry may occur several times. */
  collectCandidates(): number[] {
    const candidates: number[] = [];
    for (let band = 0; band < this.keys.length; band++) {
      const hasMore = this.#visitList(this.#lists[band], candidates);
      if (hasMore) this.#visitList(this.#firstEntries[band].get(this.keys[band]) as number, candidates);
    }
    return candidates;
  }

  /** Entries must be added in ascending order, each after its own call of `findBuckets`. */
  addEntry(entry: number): void {
    const { keys } = this;
    const slots = this.#slots;
    for (let band = 0; band < keys.length; band++) {
      const offset = this.#bucketOffsets[band];
      slots[offset] = keys[band];
      slots[offset + 1] = this.#lists[band] === 0 ? entry + 1 : this.#prependNode(band, entry);
    }
    this.#entryCount++;
    if (--this.#remainingEntryCount === 0) {
      const slotCount = this.#tableLength / 2;
      this.#resizeTables(Math.ceil(slotCount * getGrowthPolicy(slotCount).growthFactor));
    }
  }

  /** Returns the band's list with `entry` at its head. */
  #prependNode(band: number, entry: number): number {
    const list = this.#lists[band];
    const offset = this.#nodesLength;
    this.#nodesLength += 2;
    this.#nodes = ensureCapacity(this.#nodes, this.#nodesLength);
    this.#nodes[offset] = entry;
    this.#nodes[offset + 1] = list;
    const firstEntries = this.#firstEntries[band];
    if (!firstEntries.has(this.keys[band]) && this.#visitList(~offset)) firstEntries.set(this.keys[band], list);
    return ~offset;
  }

  /** Visits up to `MAX_BUCKET_CANDIDATES` entries of `list`, latest first. Returns true if entries remain. */
  #visitList(list: number, visited?: number[]): boolean {
    let remaining = list;
    for (let count = 0; count < MAX_BUCKET_CANDIDATES && remaining !== 0; count++) {
      visited?.push(remaining > 0 ? remaining - 1 : this.#nodes[~remaining]);
      remaining = remaining > 0 ? 0 : this.#nodes[~remaining + 1];
    }
    return remaining !== 0;
  }

  #resizeTables(slotCount: number): void {
    const oldLength = this.#tableLength;
    const tableLength = 2 * slotCount;
    const byteLength = this.keys.length * slotCount * SLOT_BYTES;
    // The copy of one old table lies after the new ones, so that shrinking the buffer releases it.
    this.#memory.resize(byteLength + (oldLength / 2) * SLOT_BYTES);
    const slots = this.#slots;
    const oldTable = new Int32Array(this.#memory, byteLength);
    // From the last band on, a new table overlaps only old tables that have been read.
    for (let band = this.keys.length - 1; band >= 0; band--) {
      slots.copyWithin(byteLength / 4, band * oldLength, (band + 1) * oldLength);
      slots.fill(0, band * tableLength, (band + 1) * tableLength);
      insertSlots(oldTable, slots, band * tableLength, tableLength);
    }
    this.#memory.resize(byteLength);
    this.#tableLength = tableLength;
    this.#remainingEntryCount = Math.floor(slotCount * getGrowthPolicy(slotCount).maxLoadFactor) - this.#entryCount;
  }
}

const getGrowthPolicy = (slotCount: number): typeof SMALL_TABLE =>
  slotCount < LARGE_SLOT_COUNT ? SMALL_TABLE : LARGE_TABLE;

/** Scales the key to `tableLength`, which need not be a power of two. */
const getHomeOffset = (key: number, tableLength: number): number => ((key >>> 0) * 2 ** -32 * tableLength) & ~1;

/** Returns the offset of the slot that holds `key`, or else of the empty slot for it. */
function findSlot(slots: Int32Array, tableStart: number, tableLength: number, key: number): number {
  let offset = tableStart + getHomeOffset(key, tableLength);
  while (slots[offset + 1] !== 0 && slots[offset] !== key) {
    offset += 2;
    if (offset === tableStart + tableLength) offset = tableStart;
  }
  return offset;
}

function insertSlots(oldTable: Int32Array, slots: Int32Array, tableStart: number, tableLength: number): void {
  for (let oldOffset = 0; oldOffset < oldTable.length; oldOffset += 2) {
    if (oldTable[oldOffset + 1] === 0) continue;
    const offset = findSlot(slots, tableStart, tableLength, oldTable[oldOffset]);
    slots[offset] = oldTable[oldOffset];
    slots[offset + 1] = oldTable[oldOffset + 1];
  }
}
