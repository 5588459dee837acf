/** Features are integers from 0 to `FEATURE_LEVELS - 1`. */
export const FEATURE_LEVELS = 32;
/** The row stride of `FeatureTable.values`. */
export const MAX_FEATURE_COUNT = 128;

/** One row of quantized features per text block. The writes to row 0 define `names`; other rows follow its order. */
export class FeatureTable {
  readonly values: Uint8Array;
  readonly rowCount: number;
  readonly names: string[] = [];
  #offset = 0;

  constructor(rowCount: number) {
    this.rowCount = rowCount;
    this.values = new Uint8Array(rowCount * MAX_FEATURE_COUNT);
  }

  /** Moves the write position to `column` of `row`. */
  seekCell(row: number, column: number): void {
    this.#offset = row * MAX_FEATURE_COUNT + column;
  }

  /** Copies the columns from `firstColumn` on from the row above `row`. */
  copyPreviousRow(row: number, firstColumn: number): void {
    const end = row * MAX_FEATURE_COUNT + this.names.length;
    for (let offset = row * MAX_FEATURE_COUNT + firstColumn; offset < end; offset++)
      this.values[offset] = this.values[offset - MAX_FEATURE_COUNT];
  }

  addLevel(name: string, level: number): void {
    if (this.#offset < MAX_FEATURE_COUNT) this.names[this.#offset] = name;
    this.values[this.#offset++] = level < FEATURE_LEVELS ? level : FEATURE_LEVELS - 1;
  }

  addFlag(name: string, isSet: boolean): void {
    this.addLevel(name, isSet ? 1 : 0);
  }

  /** Adds `part / whole`, which should be from 0 to 1. Level 0 means that `part` is 0. */
  addRatio(name: string, part: number, whole: number): void {
    this.addLevel(name, quantizeRatio(part, whole));
  }

  /** Adds a non-negative integer on a logarithmic scale, two levels per doubling. */
  addCount(name: string, count: number): void {
    const exponent = 31 - Math.clz32(count);
    this.addLevel(name, count < 2 ? count : 2 * exponent + ((count >>> (exponent - 1)) & 1));
  }
}

export const quantizeRatio = (part: number, whole: number): number =>
  part > 0 ? Math.min((1 + ((FEATURE_LEVELS - 2) * part) / whole) | 0, FEATURE_LEVELS - 1) : 0;
