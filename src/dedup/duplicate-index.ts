import { AppendLog } from '../io/append-log.ts';
import { NOT_FOUND } from '../util/hash-table.ts';
import { BandBuckets, MAX_BYTES_PER_BAND_ENTRY } from './band-buckets.ts';
import { computeBandLayout } from './bands.ts';
import { CandidateIndex } from './candidate-index.ts';
import { type Decision, type DedupOptions, DuplicateClassifier } from './duplicate-classifier.ts';
import type { Fingerprint } from './fingerprint.ts';
import { createMatch, type IndexedRecord, type Match } from './match.ts';
import { isSamePage, PageVersions } from './page-versions.ts';
import { RecordCache } from './record-cache.ts';
import { RecordWriter, StoredRecord } from './record-encoding.ts';

/** The tables of hashes and of pages, and the per-entry columns while they grow. */
const MAX_BYTES_PER_ENTRY = 2 * MAX_BYTES_PER_BAND_ENTRY + 2 * 14;

/** Returns an upper bound on the memory that each record takes in a large `DuplicateIndex`. */
export const estimateBytesPerRecord = ({ nearDedup, nearDupThreshold }: DedupOptions): number =>
  MAX_BYTES_PER_ENTRY + (nearDedup ? computeBandLayout(nearDupThreshold).bands * MAX_BYTES_PER_BAND_ENTRY : 0);

/** Consecutive encoded records. */
export interface RecordBlock {
  bytes: Buffer;
  recordCount: number;
}

/**
 * The records of a run, and of earlier runs. Only hash tables are in memory: hashes, signatures, digests and labels are
 * in a temporary file, and are read for candidates. Exact copies get no entry.
 */
export class DuplicateIndex implements Disposable {
  readonly #log: AppendLog;
  readonly #writer: RecordWriter;
  readonly #records: RecordCache;
  readonly #classifier: DuplicateClassifier;
  /** Keyed by the first word of the hash. */
  readonly #entriesByHash: BandBuckets | undefined;
  readonly #candidates: CandidateIndex | undefined;
  readonly #versions: PageVersions | undefined;
  readonly #earlierRuns: { run: string; endEntry: number }[] = [];
  #earlierEntryCount = 0;
  /** The hash that was searched for last, if no entry has been added since, and the latest entry that has it. */
  #currentHash: Uint32Array | undefined;
  #currentHashEntry = NOT_FOUND;

  /** With `keepsUpdates`, a changed page with the id or URL of an earlier run's page is no duplicate of that run. */
  constructor(options: DedupOptions, spoolDirectory: string, { keepsUpdates = false } = {}) {
    this.#log = new AppendLog(spoolDirectory);
    this.#writer = new RecordWriter(this.#log);
    this.#records = new RecordCache((entry) => this.#log.readEntries(entry, entry + 1));
    this.#classifier = new DuplicateClassifier(options.nearDupThreshold, this.#records);
    if (options.exactDedup) this.#entriesByHash = new BandBuckets();
    if (options.nearDedup) this.#candidates = new CandidateIndex(options.nearDupThreshold);
    if (keepsUpdates) this.#versions = new PageVersions(this.#records, this.#getRun);
  }

  /** Reads neither the signature nor the digest. If it returns true, `classifyRecord` and `addRecord` do not either. */
  isExactCopy(record: Fingerprint): boolean {
    const entry = this.#findEqualHash(record.hash);
    if (entry === NOT_FOUND) return false;
    // An edit that was reverted is a change too, because the user's index holds the version in between.
    return entry >= this.#earlierEntryCount || !this.#versions?.isOldVersion(record, entry);
  }

  classifyRecord(record: Fingerprint): Decision {
    if (this.isExactCopy(record)) return this.#classifier.classifyExactCopy(this.#currentHashEntry);
    const { signature } = record;
    const candidates = signature && this.#candidates?.findCandidates(signature);
    if (!signature || !candidates) return undefined;
    const similarEntries = this.#classifier.verifyCandidates(signature, candidates);
    if (similarEntries.length === 0) return undefined;
    const decision = this.#classifier.classifySimilar(record, similarEntries);
    if (!decision?.reason || decision.entry >= this.#earlierEntryCount) return decision;
    const isUpdate =
      this.#currentHashEntry !== NOT_FOUND ||
      [decision, ...similarEntries].some(({ entry }) => this.#isOtherVersion(record, entry));
    return isUpdate ? this.#classifier.classifySimilar(record, similarEntries, this.#earlierEntryCount) : decision;
  }

  /** Adds a record with the decision that `classifyRecord` returned for it. */
  addRecord(record: Fingerprint, position: number, kept: boolean, decision: Decision): void {
    if (decision?.reason === 'EXACT_DUPLICATE' || !(this.#entriesByHash || this.#candidates)) return;
    const entry = this.#addEntry(record);
    this.#writer.writeRecord(record, position, kept, kept && decision && !decision.reason ? decision.variantKey : 0);
    this.#classifier.recordDecision(entry, decision, kept);
  }

  describeDecision(decision: Decision): Match | undefined {
    return createMatch(decision, this.#describeEntry);
  }

  /** Adds the encoded records of an earlier run. Runs are added oldest first, before any record of this run. */
  async addEarlierRun(run: string, parts: AsyncIterable<Iterable<Buffer>>): Promise<void> {
    for await (const part of parts) for (const bytes of part) this.#addEarlierRecord(bytes);
    this.#earlierEntryCount = this.#log.entryCount;
    this.#earlierRuns.push({ run, endEntry: this.#earlierEntryCount });
  }

  /** Yields the records of this run. A block ends with the record that brings it to `minBytes`. */
  *readNewRecords(minBytes: number): Generator<RecordBlock> {
    const log = this.#log;
    for (let first = this.#earlierEntryCount, end = first + 1; end <= log.entryCount; end++) {
      if (end < log.entryCount && log.getByteLength(first, end) < minBytes) continue;
      yield { bytes: log.readEntries(first, end), recordCount: end - first };
      first = end;
    }
  }

  [Symbol.dispose](): void {
    this.#log[Symbol.dispose]();
  }

  #findEqualHash(hash: Uint32Array): number {
    if (hash !== this.#currentHash) {
      this.#currentHash = hash;
      const candidates = this.#entriesByHash?.findBucket(hash[0]) ? this.#entriesByHash.collectCandidates() : undefined;
      this.#currentHashEntry = candidates?.find((entry) => this.#records.get(entry).hasHash(hash)) ?? NOT_FOUND;
    }
    return this.#currentHashEntry;
  }

  /** Adds the next entry to the tables, and returns it. The caller appends its record to the log. */
  #addEntry({ hash, signature }: Fingerprint): number {
    const entry = this.#log.entryCount;
    if (hash !== this.#currentHash) this.#entriesByHash?.findBucket(hash[0]);
    this.#entriesByHash?.addEntry(entry);
    this.#currentHash = undefined;
    if (signature) this.#candidates?.add(entry, signature);
    return entry;
  }

  #addEarlierRecord(bytes: Buffer): void {
    const record = StoredRecord.fromBytes(bytes);
    // A near duplicate finds its group again, so that its exact copies name the group's first record.
    const decision = record.kept ? undefined : this.classifyRecord(record);
    if (decision?.reason === 'EXACT_DUPLICATE') return;
    const entry = this.#addEntry(record);
    this.#log.appendBytes(bytes);
    this.#classifier.recordDecision(entry, decision, record.kept);
    this.#classifier.addVariant(entry, record.variantKey);
    if (record.kept) this.#versions?.addKeptEntry(record, entry);
  }

  /** Whether `entry` is an earlier run's version of the same page, with another text. */
  #isOtherVersion(record: Fingerprint, entry: number): boolean {
    if (!this.#versions || entry >= this.#earlierEntryCount) return false;
    const earlier = this.#records.get(entry);
    return isSamePage(record, earlier) && !earlier.hasHash(record.hash);
  }

  readonly #getRun = (entry: number): string | undefined =>
    this.#earlierRuns.find(({ endEntry }) => entry < endEntry)?.run;

  readonly #describeEntry = (entry: number): IndexedRecord => {
    const { position, id, url, kept } = this.#records.get(entry);
    return { position, id, url, kept, run: this.#getRun(entry) };
  };
}
