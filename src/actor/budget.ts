import { type BillableCounts, LIST_PRICES } from '../pipeline/runtime.ts';
import { EVENT_NAMES, type Pricing } from './platform.ts';

/** Apify's own event for each dataset row. It is on by default, and the publisher should remove it. */
export const ROW_EVENT = 'apify-default-dataset-item';

/** Integer arithmetic, so that rounding cannot exceed the limit. */
const toNanodollars = (usd: number): number => Math.round(usd * 1e9);

export const FREE_PRICING: Pricing = { prices: {}, limitUsd: Infinity, chargedCounts: {} };

export const getEventPrices = ({ prices }: Pricing): BillableCounts => ({
  records: prices[EVENT_NAMES.records] ?? LIST_PRICES.records,
  chunks: prices[EVENT_NAMES.chunks] ?? LIST_PRICES.chunks,
});

/** The remainder of the maximum charge. A replay spends it again from the first record. */
export class Budget {
  readonly #recordCost: number;
  readonly #chunkCost: number;
  #remaining: number;

  constructor({ prices, limitUsd, chargedCounts }: Pricing) {
    const getEventCost = (event: string): number => toNanodollars(prices[event] ?? 0);
    this.#recordCost = getEventCost(EVENT_NAMES.records) + getEventCost(ROW_EVENT);
    this.#chunkCost = getEventCost(EVENT_NAMES.chunks) + getEventCost(ROW_EVENT);
    const ownEvents = [...Object.values(EVENT_NAMES), ROW_EVENT];
    const fees = Object.entries(chargedCounts).reduce(
      (sum, [event, count]) => (ownEvents.includes(event) ? sum : sum + getEventCost(event) * count),
      0,
    );
    // The platform aborts a run that reaches its limit, so one record's price stays unspent.
    this.#remaining = toNanodollars(limitUsd) - fees - (this.#recordCost || this.#chunkCost);
  }

  canAfford(records: number, chunks: number): boolean {
    const getEventCost = this.#computeCost(records, chunks);
    return getEventCost === 0 || getEventCost <= this.#remaining;
  }

  spend(records: number, chunks: number): void {
    this.#remaining -= this.#computeCost(records, chunks);
  }

  #computeCost(records: number, chunks: number): number {
    return records * this.#recordCost + chunks * this.#chunkCost;
  }
}
