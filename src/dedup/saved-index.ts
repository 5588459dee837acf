import { hash } from 'node:crypto';
import { CleanerError } from '../core/errors.ts';
import type { Store } from '../io/store.ts';
import type { JsonObject } from '../util/json.ts';
import type { DuplicateIndex } from './duplicate-index.ts';
import { migratePart } from './part-version-1.ts';
import { splitRecords } from './record-encoding.ts';

const FORMAT = 'llm-dataset-cleaner/duplicate-index';
const FORMAT_VERSION = 2;
const PART_BYTES = 8 * 1024 * 1024;
const MARKER_KEY = /^segment-(?<run>.+)-(?<records>\d+)\.json$/;
const PART_KEY = /^part-(?<run>.+)-\d+\.bin$/;

export interface SegmentHeader {
  run: string;
  /** One more than the highest that the run saw, so that no clock decides the order. */
  sequence: number;
  settings: JsonObject;
  context: JsonObject;
  /** What identifies a repeat of a local run: hashes of its output directory and of its first `rowCount` rows. */
  identity?: { outputHash: string; rowCount: number; inputHash: string };
  /** The runs that this one repeated. Their segments are ignored, and then removed. */
  supersedes?: string[];
}

/** The records that one run added. Its marker is written last, so a segment is either complete or invisible. */
export interface Segment extends SegmentHeader {
  parts: { key: string; sha256: string }[];
  formatVersion: number;
  recordCount: number;
}

export const createIndexError = (problem: string): CleanerError =>
  new CleanerError('INVALID_INDEX', `the duplicate index ${problem}`);

const getRecordCount = (markerKey: string): number => Number(MARKER_KEY.exec(markerKey)?.groups?.records);

/** Returns the key of each run's marker. A resumed run leaves two markers, and the larger segment contains the other. */
export async function listSegments(store: Store): Promise<string[]> {
  const keys = (await store.keys()).filter((key) => MARKER_KEY.test(key));
  keys.sort((a, b) => getRecordCount(a) - getRecordCount(b));
  return [...new Map(keys.map((key) => [MARKER_KEY.exec(key)?.groups?.run, key])).values()].sort();
}

/** Returns the segments that no other supersedes, oldest first. */
export async function readSegments(store: Store, keys: string[]): Promise<Segment[]> {
  const segments = await Array.fromAsync(keys, async (key) => parseMarker(key, await readStoreRecord(store, key)));
  const supersededRuns = new Set(segments.flatMap(({ supersedes = [] }) => supersedes));
  return segments.filter(({ run }) => !supersededRuns.has(run)).sort((a, b) => a.sequence - b.sequence);
}

/** Yields the encoded records of each part. */
export async function* readParts(store: Store, { parts, formatVersion }: Segment): AsyncGenerator<Iterable<Buffer>> {
  for (const { key, sha256 } of parts) {
    const part = await readStoreRecord(store, key);
    if (hash('sha256', part) !== sha256) throw createIndexError(`has a damaged record, ${key}`);
    yield formatVersion === 1 ? migratePart(part) : splitRecords(part);
  }
}

/** No key is shared with another run, so concurrent runs cannot overwrite each other's records. */
export async function writeSegment(store: Store, header: SegmentHeader, index: DuplicateIndex): Promise<void> {
  const parts: Segment['parts'] = [];
  let recordCount = 0;
  for (const block of index.readNewRecords(PART_BYTES)) {
    recordCount += block.recordCount;
    const key = `part-${header.run}-${recordCount}.bin`;
    await store.write(key, block.bytes);
    parts.push({ key, sha256: hash('sha256', block.bytes) });
  }
  if (recordCount === 0) return;
  const segment = { ...header, parts };
  const marker = { format: FORMAT, version: FORMAT_VERSION, sha256: hash('sha256', JSON.stringify(segment)), segment };
  await store.write(`segment-${header.run}-${recordCount}.json`, Buffer.from(JSON.stringify(marker)));
  // The run is complete by now. Files that remain are ignored, and the next repeat removes them.
  if (header.supersedes) await removeRuns(store, header.supersedes).catch(() => {});
}

/** Markers go first, so that an interruption leaves no marker without its parts. */
async function removeRuns(store: Store, runs: string[]): Promise<void> {
  const keys = await store.keys();
  for (const pattern of [MARKER_KEY, PART_KEY]) {
    for (const key of keys) if (runs.includes(pattern.exec(key)?.groups?.run ?? '')) await store.remove(key);
  }
}

function parseMarker(key: string, bytes: Buffer): Segment {
  let marker: { format?: string; version: number; sha256?: string; segment: Segment } | undefined;
  try {
    marker = JSON.parse(bytes.toString());
  } catch {}
  if (marker?.format !== FORMAT) throw createIndexError(`has a damaged record, ${key}`);
  if (marker.version !== 1 && marker.version !== FORMAT_VERSION) {
    throw createIndexError(`has a format version that this release cannot read, in ${key}`);
  }
  if (marker.sha256 !== hash('sha256', JSON.stringify(marker.segment ?? null))) {
    throw createIndexError(`has a damaged record, ${key}`);
  }
  return { ...marker.segment, formatVersion: marker.version, recordCount: getRecordCount(key) };
}

async function readStoreRecord(store: Store, key: string): Promise<Buffer> {
  const stream = await store.read(key);
  if (!stream) throw createIndexError(`lacks its record ${key}`);
  return Buffer.concat(await stream.toArray());
}
