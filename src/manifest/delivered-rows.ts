import { deflateSync, inflateSync } from 'node:zlib';
import { ensureCapacity } from '../util/columns.ts';
import { ACTION_BY_STATE, ITEM_STATES, type ItemState } from './states.ts';

/**
 * The last row of each item that the stopped plans of this run wrote after their input ended. A dataset is append-only,
 * so a resurrected run neither repeats nor withdraws these. Item ids follow from the input order, so a replay has the same.
 */
export class DeliveredRows {
  /** By item id: 1 plus the index of the row's state in `ITEM_STATES`, or 0 without a row. */
  #stateCodes: Uint8Array;

  constructor(serialized: string | undefined) {
    this.#stateCodes = serialized
      ? new Uint8Array(inflateSync(Uint8Array.fromBase64(serialized)))
      : new Uint8Array(1024);
  }

  /** Whether `item` has a row with the same effect as one in `state`. */
  has(item: number, state: ItemState): boolean {
    const delivered: ItemState | undefined = ITEM_STATES[this.#stateCodes[item] - 1];
    return delivered !== undefined && ACTION_BY_STATE[delivered] === ACTION_BY_STATE[state];
  }

  add(item: number, state: ItemState): void {
    this.#stateCodes = ensureCapacity(this.#stateCodes, item + 1);
    this.#stateCodes[item] = ITEM_STATES.indexOf(state) + 1;
  }

  serialize(): string {
    return deflateSync(this.#stateCodes).toBase64();
  }
}
