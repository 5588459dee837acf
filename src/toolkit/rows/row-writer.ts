import type { Row } from '../../core/source.ts';
import { CLOSE_BRACE, QUOTE } from '../../io/formats/json-bytes.ts';
import { parseRowExactly } from '../../io/row.ts';
import { assertDistinctPaths, OutputFile, writeFileAtomically } from '../../io/sinks/output-file.ts';
import type { JsonObject } from './json-values.ts';
import type { RowMapper } from './row-mapper.ts';
import { type ParsedRow, type ReaderOptions, RowReader } from './row-reader.ts';

/**
 * The result for one row: bytes are written unchanged, an object is serialized (read it with `exactNumbers`), and
 * `undefined` drops the row.
 */
export type RowOutput = Uint8Array | JsonObject | undefined;

export interface TransformCounts {
  /** Rows read, including invalid lines. */
  total: number;
  invalid: number;
  written: number;
}

/** Opens an output, unless it is one of the inputs. */
export async function openOutput(output: string, inputs: string[]): Promise<OutputFile> {
  assertDistinctPaths(inputs, [output]);
  return OutputFile.openForRows(output);
}

export async function writeJsonFile(path: string, value: unknown): Promise<void> {
  await writeFileAtomically(path, `${JSON.stringify(value, null, 2)}\n`);
}

/**
 * A changed row in a form that is cheap to send between threads: its new JSON text, or, starting with a comma, the
 * members and the brace that replace its closing brace. The empty string keeps the row's bytes.
 */
export type RowEdit = string;

export const UNCHANGED: RowEdit = '';

/** Appends `fields` to the row's own bytes. Fields that it already has are replaced in place. */
export function createFieldsEdit(row: ParsedRow, fields: JsonObject): RowEdit {
  const names = Object.keys(fields);
  if (names.length === 0) return UNCHANGED;
  if (names.some((name) => Object.hasOwn(row.value, name)) || !row.json.includes(QUOTE)) {
    return JSON.stringify({ ...(parseRowExactly(row) as JsonObject), ...fields });
  }
  return `,${JSON.stringify(fields).slice(1)}`;
}

const getUnclosedBytes = ({ json }: Row): Buffer => json.subarray(0, json.lastIndexOf(CLOSE_BRACE));

export function writeEditedRow(file: OutputFile, row: Row, edit: RowEdit): void {
  if (edit[0] === ',') file.write(getUnclosedBytes(row));
  file.writeLine(edit || row.json);
}

/** Returns the row's bytes after `createFieldsEdit`. */
export const withFields = (row: ParsedRow, fields: JsonObject): Buffer =>
  applyEdit(row, createFieldsEdit(row, fields)) as Buffer;

export function applyEdit(row: Row, edit: RowEdit | undefined): Buffer | undefined {
  if (edit === undefined) return undefined;
  if (edit === UNCHANGED) return row.json;
  return edit[0] === ',' ? Buffer.concat([getUnclosedBytes(row), Buffer.from(edit)]) : Buffer.from(edit);
}

export interface TransformOptions extends ReaderOptions {
  /** Runs after the last row. If it throws, the output file is not created. */
  beforeCommit?: (counts: TransformCounts) => void | Promise<void>;
}

/** Streams `input` to `output` through `mapper`. `collect` gets the results in order, and returns undefined to drop a row. */
export function transformOnThreads<Config extends TransformOptions & { input: string; output: string }, Result>(
  mapper: RowMapper<Config, Result>,
  config: NoInfer<Config> & TransformOptions,
  collect: (result: Result, row: Row) => RowEdit | undefined,
): Promise<TransformCounts> {
  return runTransform(config.input, config.output, config, (reader, writer) =>
    reader.forEachResult(mapper, config, (result, row) => writer.writeEdit(row, collect(result, row)), writer.drain),
  );
}

/** Streams `input` to `output` through an asynchronous `transform`, such as a model. */
export function transformBatches(
  input: string,
  output: string,
  options: TransformOptions,
  transform: (rows: ParsedRow[]) => Promise<RowOutput[]>,
): Promise<TransformCounts> {
  return runTransform(input, output, options, async (reader, writer) => {
    for await (const rows of reader.readBatches()) {
      for (const row of await transform(rows)) writer.writeRow(row);
      await writer.drain();
    }
  });
}

interface RowWriter {
  writeRow(row: RowOutput): void;
  writeEdit(row: Row, edit: RowEdit | undefined): void;
  drain(): Promise<void>;
}

async function runTransform(
  input: string,
  output: string,
  options: TransformOptions,
  copy: (reader: RowReader, writer: RowWriter) => Promise<void>,
): Promise<TransformCounts> {
  await using reader = await RowReader.open(input, options);
  await using file = await openOutput(output, [input]);
  let written = 0;
  await copy(reader, {
    writeRow(row) {
      if (row === undefined) return;
      file.writeLine(row instanceof Uint8Array ? row : JSON.stringify(row));
      written++;
    },
    writeEdit(row, edit) {
      if (edit === undefined) return;
      writeEditedRow(file, row, edit);
      written++;
    },
    drain: () => file.drain(),
  });
  const counts = { total: reader.totalRows, invalid: reader.invalidRows, written };
  await options.beforeCommit?.(counts);
  await file.commit();
  return counts;
}
