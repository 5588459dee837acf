// Converts the rows of a plan to the records to upsert and the ids to delete.
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { splitJsonLines } from '../io/formats/jsonl.ts';
import { parseRowExactly } from '../io/row.ts';
import { OutputFile } from '../io/sinks/output-file.ts';
import type { Entry } from '../manifest/format.ts';
import type { ManifestRow, ManifestSummary } from '../manifest/run.ts';
import { ROWS_FILE } from '../run/local-runtime.ts';
import { hashHex } from '../text/hash.ts';
import { BATCH_ROW_COUNT, type ChunkRecord, RECORD_COLUMNS, type VectorStore } from './stores/vector-store.ts';

const UPSERTS_FILE = 'upserts.jsonl';
const ID_DIGITS = 32;
/** A batch may grow to this size to keep the chunks of one page in one commit. */
const MAX_BATCH_ROW_COUNT = 4 * BATCH_ROW_COUNT;
/** Matches each escape in JSON text. The group is unset for NUL and for a lone surrogate, which PostgreSQL rejects. */
const JSON_ESCAPE = /\\(?:u0000|ud[89a-f][\da-f]{2}|(.))/g;

export interface Upsert {
  record: ChunkRecord;
  /** Whether the table has a vector for the record's content. */
  isReusable: boolean;
}

export interface Changes {
  upsertCount: number;
  deletedIds: string[];
  /** The upserts are on disk, and can be read more than once. */
  readUpserts(): AsyncGenerator<Upsert[]>;
}

/** With `retainedRowStore`, its rows that the plan leaves alone are upserts too, and no vector is reusable. */
export async function collectChanges(
  directory: string,
  summary: ManifestSummary,
  retainedRowStore: VectorStore | undefined,
): Promise<Changes> {
  await using file = await OutputFile.open(join(directory, UPSERTS_FILE));
  let upsertCount = 0;
  const addUpsert = (upsert: Upsert): void => {
    file.writeLine(JSON.stringify(upsert));
    upsertCount++;
  };
  const deletedIds: string[] = [];
  const changedIds = new Set<string>();
  for await (const row of readJsonLines<ManifestRow>(join(directory, ROWS_FILE))) {
    if (row.action !== 'upsert' && row.action !== 'delete') continue;
    // JSON text distinguishes lone surrogates, which UTF-8 does not.
    const id = hashHex(JSON.stringify(row.item_key), ID_DIGITS);
    if (retainedRowStore) changedIds.add(id);
    if (row.action === 'delete') deletedIds.push(id);
    else addUpsert({ record: createRecord(id, row, summary), isReusable: row.embedding_reusable && !retainedRowStore });
  }
  for await (const records of retainedRowStore?.readRecords(RECORD_COLUMNS) ?? []) {
    for (const record of records) if (!changedIds.has(record.id)) addUpsert({ record, isReusable: false });
  }
  await file.commit();
  return { upsertCount, deletedIds, readUpserts: () => readUpsertBatches(file.path) };
}

export async function* readJsonLines<Value>(path: string): AsyncGenerator<Value> {
  for await (const rows of splitJsonLines(createReadStream(path))) {
    for (const row of rows) yield parseRowExactly(row) as Value;
  }
}

async function* readUpsertBatches(path: string): AsyncGenerator<Upsert[]> {
  let batch: Upsert[] = [];
  const getSourceId = ({ record }: Upsert): string => (JSON.parse(record.manifest_entry) as Entry).source_id;
  for await (const upsert of readJsonLines<Upsert>(path)) {
    const isFull = batch.length >= BATCH_ROW_COUNT && getSourceId(upsert) !== getSourceId(batch[batch.length - 1]);
    if (isFull || batch.length >= MAX_BATCH_ROW_COUNT) {
      yield batch;
      batch = [];
    }
    batch.push(upsert);
  }
  if (batch.length > 0) yield batch;
}

function createRecord(id: string, row: ManifestRow, summary: ManifestSummary): ChunkRecord {
  const { item_key, source_id, content_hash, metadata_hash, chars, url, title } = row;
  const entry: Entry = {
    item_key,
    source_id,
    content_hash,
    metadata_hash,
    chars,
    scope: row.manifest_scope,
    parser_version: summary.parser_version ?? '',
    chunker_version: summary.chunker_version ?? '',
  };
  const text = row.text as string;
  return {
    id,
    item_key: toStorableText(item_key),
    text: toStorableText(text),
    url: url && toStorableText(url),
    title: title && toStorableText(title),
    heading_path: (row.heading_path ?? []).map(toStorableText),
    content_hash,
    fields: JSON.stringify(row.fields ?? {}).replace(JSON_ESCAPE, (match, other) => (other ? match : '\ufffd')),
    embedding_text: toStorableText(row.embedding_text ?? text),
    manifest_entry: JSON.stringify(entry),
  };
}

const toStorableText = (text: string): string => text.toWellFormed().replaceAll('\0', '\ufffd');
