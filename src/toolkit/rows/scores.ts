import { CleanerError } from '../../core/errors.ts';
import { getFieldByPath } from '../../util/field-path.ts';
import { asNumber, type JsonObject } from './json-values.ts';

const NUMERAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

/** Converts a value to a score. Numeric strings are accepted, because every CSV cell is a string. */
export function parseScore(value: unknown): number | undefined {
  if (typeof value === 'string') return NUMERAL.test(value.trim()) ? Number(value) : undefined;
  return typeof value === 'boolean' ? Number(value) : asNumber(value);
}

/** Detects a field that no row has, so that a misspelled name fails the run and does not empty the dataset. */
export class FieldPresenceCheck {
  readonly #unseen: Set<string>;

  constructor(fields: Iterable<string>) {
    this.#unseen = new Set(fields);
  }

  get isComplete(): boolean {
    return this.#unseen.size === 0;
  }

  observeRow(row: JsonObject): void {
    if (this.isComplete) return;
    for (const field of this.#unseen) if ((getFieldByPath(row, field) ?? null) !== null) this.#unseen.delete(field);
  }

  assertAllPresent(advice = 'Check the name, or score the file first.'): void {
    if (this.isComplete) return;
    const fields = [...this.#unseen].join(', ');
    throw new CleanerError('FIELD_MISSING', `No row has a value for ${fields}. ${advice}`);
  }
}

/** Rounds half to even, as Python does. */
export function roundTo(value: number, decimals: number): number {
  const scaled = value * 10 ** decimals;
  const rounded = Math.round(scaled);
  return (rounded - scaled === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded) / 10 ** decimals;
}
