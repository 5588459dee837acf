import type { Row } from '../../core/source.ts';
import { parseRow } from '../../io/row.ts';
import { createRowParser, type ParseSettings } from '../../io/row-parser.ts';
import { type PackedRows, unpackRows } from '../../util/map-on-threads.ts';
import { isJsonObject, type JsonObject } from './json-values.ts';

/** A row with its original bytes (`json`), its `line` and its parsed `value`. */
export interface ParsedRow extends Row {
  value: JsonObject;
}

/** Called on any thread, in any order, and possibly twice for a row. `Result` must survive a structured clone. */
export interface MapRow<Result> {
  (row: ParsedRow): Result;
  /** Returns the same result without parsing. Must return undefined if `row` is invalid, and may for any other row. */
  mapBytes?(row: Row): Result | undefined;
}

/** The per-row part of an operation. The module at `moduleUrl` must export it as `rowMapper`. */
export interface RowMapper<Config, Result> {
  moduleUrl: string;
  /** Called once per thread. `config` is cloned without its functions. */
  create(config: Config): MapRow<Result> | Promise<MapRow<Result>>;
  /** The input size above which a second thread saves more time than its start-up and JIT compilation take. */
  minThreadedBytes: number;
}

/** Values of `minThreadedBytes`, for a mapper that costs about as much as parsing and for one that costs much more. */
export const LIGHT_MAPPER_BYTES: number = 96 * 1024 * 1024;
const HEAVY_MAPPER_BYTES = 16 * 1024 * 1024;

export const defineRowMapper = <Config, Result>(
  moduleUrl: string,
  create: RowMapper<Config, Result>['create'],
  minThreadedBytes: number = HEAVY_MAPPER_BYTES,
): RowMapper<Config, Result> => ({ moduleUrl, create, minThreadedBytes });

/** Returns the value of a row that `forEachResult` visits, and parses it only if it was mapped in advance. */
export const getRowValue = (row: Row | ParsedRow): JsonObject =>
  'value' in row ? row.value : (parseRow(row) as JsonObject);

/** The thread pool loads this file, from the sources or from the build. */
export const WORKER_URL: string = import.meta.url;

export interface WorkerSettings extends ParseSettings {
  moduleUrl: string;
  config: unknown;
}

/** Stops at a row that is invalid or throws. The main thread maps the rest, and so reports errors in input order. */
export function mapValidPrefix<Result>(rows: Row[], parse: (row: Row) => unknown, mapRow: MapRow<Result>): Result[] {
  const results: Result[] = [];
  try {
    for (const row of rows) {
      const result = mapRow.mapBytes?.(row);
      if (result !== undefined) {
        results.push(result);
        continue;
      }
      const value = parse(row);
      if (!isJsonObject(value)) break;
      results.push(mapRow({ json: row.json, line: row.line, value }));
    }
  } catch {}
  return results;
}

async function createBatchMapper(settings: WorkerSettings): Promise<(rows: Row[]) => unknown[]> {
  const parse = createRowParser(settings);
  const mapRow = await (await import(settings.moduleUrl)).rowMapper.create(settings.config);
  return (rows) => mapValidPrefix(rows, parse, mapRow);
}

let batchMapper: ReturnType<typeof createBatchMapper> | undefined;

export default async function runTask(task: PackedRows): Promise<unknown[]> {
  batchMapper ??= createBatchMapper(process.getBuiltinModule('node:worker_threads').workerData);
  return (await batchMapper)(unpackRows(task));
}
