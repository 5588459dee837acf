import { asNumber, type JsonObject } from '../../rows/json-values.ts';

export interface MixedColumn {
  /** A path such as `meta.grade` or `messages[].content`. */
  field: string;
  /** The first type and its line, then the second and its line. */
  first_type: string;
  first_line: number;
  type: string;
  line: number;
}

interface Column {
  key: string;
  path: string;
  type?: string;
  line: number;
  isMixed: boolean;
  children: Map<string, Column>;
  /** The children that the previous object had, by position. Most objects of a column have the same keys. */
  recentChildren: (Column | undefined)[];
}

/** Bounds the memory when keys are data, as in a map from ids to scores. */
const MAX_COLUMNS = 10_000;
const ITEMS = '[]';

const createColumn = (key: string, path: string): Column => ({
  key,
  path,
  type: undefined,
  line: 0,
  isMixed: false,
  children: new Map(),
  recentChildren: [],
});

/** Finds the fields, nested ones too, whose type changes from row to row. Null fits every type. */
export class ColumnTypes {
  readonly #root = createColumn('', '');
  /** Whether the latest row had a new column or type, or a column beyond `MAX_COLUMNS`. Other rows change nothing. */
  wasChanged = false;
  #columnCount = 0;
  #newMixedColumns: MixedColumn[] = [];

  /** The fields that this row is the first to mix. */
  add(row: JsonObject, line: number): MixedColumn[] {
    if (this.#newMixedColumns.length > 0) this.#newMixedColumns = [];
    this.wasChanged = false;
    this.#visit(this.#root, row, line);
    return this.#newMixedColumns;
  }

  #visit(column: Column | undefined, value: unknown, line: number): void {
    if (value === null || column === undefined || column.isMixed) return;
    const type = getJsonType(value);
    if (column.type !== type) this.wasChanged = true;
    if (column.type === undefined) {
      column.type = type;
      column.line = line;
    } else if (column.type !== type) {
      column.isMixed = true;
      this.#newMixedColumns.push({ field: column.path, first_type: column.type, first_line: column.line, type, line });
      return;
    }
    if (type === 'array') {
      const items = this.#getOrCreateChild(column, ITEMS);
      for (const item of value as unknown[]) this.#visit(items, item, line);
    } else if (type === 'object') {
      const { recentChildren } = column;
      let position = 0;
      for (const key in value as JsonObject) {
        if (recentChildren[position]?.key !== key) recentChildren[position] = this.#getOrCreateChild(column, key);
        this.#visit(recentChildren[position++], (value as JsonObject)[key], line);
      }
    }
  }

  #getOrCreateChild(parent: Column, key: string): Column | undefined {
    let child = parent.children.get(key);
    if (child === undefined) this.wasChanged = true;
    if (child === undefined && this.#columnCount++ < MAX_COLUMNS) {
      child = createColumn(key, key === ITEMS || parent === this.#root ? parent.path + key : `${parent.path}.${key}`);
      parent.children.set(key, child);
    }
    return child;
  }
}

function getJsonType(value: unknown): string {
  if (typeof value === 'string') return 'string';
  if (typeof value !== 'object') return typeof value;
  return Array.isArray(value) ? 'array' : asNumber(value) === undefined ? 'object' : 'number';
}
