import type { Row } from '../core/source.ts';
import { JsonParser } from '../kernel/json-parser.ts';
import { MAX_NESTING, parseNumber, parseNumberExactly, parseRow, parseRowExactly } from './row.ts';

export interface ParseSettings {
  /** Keeps numbers such as `1.0` as raw JSON values. Required when rows are edited and serialized again. */
  exactNumbers?: boolean;
  /** The only field paths that the caller reads. Rows are still validated, but `value` may omit all other fields. */
  selectedFields?: string[];
}

/** Returns a function with the results and errors of `parseRow`, or of `parseRowExactly` with `exactNumbers`. */
export function createRowParser({ exactNumbers, selectedFields }: ParseSettings): (row: Row) => unknown {
  const parser = new JsonParser({
    maxDepth: MAX_NESTING,
    parseNumber: exactNumbers ? parseNumberExactly : parseNumber,
    selectedKeys: selectedFields?.flatMap((path) => [path, path.split('.')[0]]),
  });
  const parseAnyRow = exactNumbers ? parseRowExactly : parseRow;
  return (row) => parser.parseObject(row.json) ?? parseAnyRow(row);
}
