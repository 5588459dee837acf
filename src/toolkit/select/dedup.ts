import type { Row } from '../../core/source.ts';
import { assertDistinctPaths } from '../../io/sinks/output-file.ts';
import type { JsonHash } from '../../kernel/json-hasher.ts';
import { ensureCapacity } from '../../util/columns.ts';
import type { Params } from '../operation.ts';
import {
  boolean,
  choice,
  integer,
  nonEmptyText,
  noOp,
  number,
  optional,
  text,
  toggle,
  unsupported,
  withDefault,
} from '../options/declare-option.ts';
import { transformOptions } from '../options/shared-options.ts';
import { type Issue, IssueLog } from '../reports/issue-log.ts';
import { createRowHasher, JsonHashInterner } from '../rows/key-hash.ts';
import { DEDUP_TARGETS, type DedupTarget, hashExactKey, KEY_FIELDS } from '../rows/row-keys.ts';
import { defineRowMapper, getRowValue, LIGHT_MAPPER_BYTES, type MapRow } from '../rows/row-mapper.ts';
import type { ParsedRow } from '../rows/row-reader.ts';
import {
  openOutput,
  type TransformOptions,
  transformBatches,
  transformOnThreads,
  UNCHANGED,
  withFields,
} from '../rows/row-writer.ts';

const NO_STATE = 'dedup keeps no state between runs. To deduplicate against earlier rows, merge the files first.';

export const dedupOptions = {
  ...transformOptions,
  by: optional(
    choice(DEDUP_TARGETS),
    "compare the whole row (the default), the system and user turns, or the assistant's",
    { valueName: 'part' },
  ),
  normalized: toggle('treat every run of whitespace as one space'),
  near: toggle('also drop near duplicates', { aliases: ['near-dedup'] }),
  nearThreshold: withDefault(number({ min: 0.1, max: 1 }), 0.8, 'minimum Jaccard similarity of five-word shingles', {
    valueName: 'fraction',
    aliases: ['near-dedup-threshold'],
    requires: 'near',
  }),
  keepVariants: withDefault(boolean(), true, 'with --near, keep rows that differ in a number, an answer or a passage'),
  rejectedLog: optional(nonEmptyText(), 'write the dropped rows here, each with the line of the row that it matched', {
    valueName: 'file',
    role: 'output',
  }),
  nearDedupShingleSize: unsupported(
    integer(),
    'The shingle size is part of the MinHash signature. Use --near-threshold to tune the match.',
    5,
  ),
  nearDedupNumHashes: unsupported(integer(), 'The MinHash signature has a fixed length.', 128),
  stateDb: unsupported(text(), NO_STATE),
  checkpoint: unsupported(text(), NO_STATE),
  resume: unsupported(boolean(), NO_STATE),
  checkpointEvery: noOp(integer()),
  strategy: noOp(text()),
};

/** A last pass over the remaining rows, such as an embedding model. Returns the line that each duplicates, if any. */
export type SemanticPass = (rows: ParsedRow[]) => Promise<(number | undefined)[]>;

export interface DedupReport {
  by: DedupTarget;
  normalized: boolean;
  strategy: 'memory';
  total_rows: number;
  kept_rows: number;
  dropped_rows: number;
  duplicate_rows: number;
  /** With `near`, the kept rows that are similar to an earlier row but are not copies of it. */
  variant_rows?: number;
  invalid_json_rows: number;
  /** Rows with no prompt or answer to compare. They are kept. */
  extraction_error_rows: number;
  error_counts_by_reason: Record<string, number>;
  duplicate_examples: Issue[];
}

type DedupParams = Params<typeof dedupOptions> & TransformOptions;

export const rowMapper = defineRowMapper(
  import.meta.url,
  ({ by = 'record', normalized, near }: DedupParams): MapRow<JsonHash | undefined> =>
    by === 'record' && !near ? createRowHasher(normalized) : (row) => hashExactKey(row, by, normalized),
  LIGHT_MAPPER_BYTES,
);

/** Keeps the first row of each group of duplicates, as its original bytes. */
export async function dedupRows(params: DedupParams, findSemanticDuplicates?: SemanticPass): Promise<DedupReport> {
  const { input, output, by = 'record', normalized } = params;
  assertDistinctPaths([input], [output, params.rejectedLog]);
  using nearDuplicates = params.near
    ? new (await import('./near-duplicates.ts')).NearDuplicateFinder(by, params.nearThreshold, params.keepVariants)
    : undefined;
  await using rejectedFile =
    params.rejectedLog === undefined ? undefined : await openOutput(params.rejectedLog, [input]);
  const keys = new JsonHashInterner();
  /** For each key, the line of the first row of its group. */
  let firstLines = new Float64Array(1024);
  const duplicates = new IssueLog();
  let keylessCount = 0;

  const rejectRow = (row: Row, reason: string, firstLine: number): void => {
    duplicates.add(row.line, reason);
    rejectedFile?.writeLine(
      withFields(
        { ...row, value: getRowValue(row) },
        {
          _rejection_reason: reason,
          _rejected_by: 'dedup',
          _line: row.line,
          _duplicate_of_line: firstLine,
        },
      ),
    );
  };
  const isFirst = (keyHash: JsonHash | undefined, row: Row): boolean => {
    if (keyHash === undefined) {
      keylessCount++;
      return true;
    }
    const keyCount = keys.size;
    const keyIndex = keys.add(keyHash);
    if (keyIndex === keyCount) {
      firstLines = ensureCapacity(firstLines, keys.size);
      const matchedLine = nearDuplicates?.addRow(getRowValue(row), row.line);
      firstLines[keyIndex] = matchedLine ?? row.line;
      if (matchedLine === undefined) return true;
    }
    rejectRow(row, keyIndex === keyCount ? 'near_duplicate' : 'duplicate', firstLines[keyIndex]);
    return false;
  };
  const selectedFields = nearDuplicates || rejectedFile ? undefined : KEY_FIELDS;
  // Near duplicates are found on the main thread, which would have to parse the rows of a worker again.
  const workers = params.workers ?? (nearDuplicates ? 1 : undefined);
  const { total, invalid, written } = findSemanticDuplicates
    ? await transformBatches(input, output, params, async (batch) => {
        const rows = batch.filter((row) => isFirst(hashExactKey(row, by, normalized), row));
        const matchedLines = await findSemanticDuplicates(rows);
        return rows.map((row, index) => {
          const matchedLine = matchedLines[index];
          return matchedLine === undefined ? row.json : void rejectRow(row, 'semantic_duplicate', matchedLine);
        });
      })
    : await transformOnThreads(rowMapper, { ...params, selectedFields, workers }, (keyHash, row) =>
        isFirst(keyHash, row) ? UNCHANGED : undefined,
      );
  await rejectedFile?.commit();

  const dropped = total - invalid - written;
  return {
    by,
    normalized,
    strategy: 'memory',
    total_rows: total,
    kept_rows: written,
    dropped_rows: dropped,
    duplicate_rows: dropped,
    variant_rows: nearDuplicates?.variantCount,
    invalid_json_rows: invalid,
    extraction_error_rows: keylessCount,
    error_counts_by_reason: {
      ...duplicates.counts,
      ...(invalid > 0 && { invalid_json: invalid }),
      ...(keylessCount > 0 && { messages_missing_or_invalid: keylessCount }),
    },
    duplicate_examples: duplicates.examples,
  };
}
