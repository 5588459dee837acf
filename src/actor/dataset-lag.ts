import type { ApiResponse } from './api-client.ts';

/** Apify documents that a dataset's count trails its writes by up to 5 s. Its items are eventually consistent too. */
const COUNT_LAG_MS = Number(process.env.DATASET_LAG_MS ?? 5000);

/** This long after a write, the dataset's count includes it. */
export const SETTLE_MS = COUNT_LAG_MS * 1.2;
/** How long to wait for items that the count includes but the API does not return yet. */
export const LATE_ITEM_TIMEOUT_MS = COUNT_LAG_MS * 12;
export const POLL_INTERVAL_MS = COUNT_LAG_MS / 5;

export const getTotalItemCount = ({ headers }: ApiResponse<unknown>): number =>
  Number(headers['x-apify-pagination-total']) || 0;
