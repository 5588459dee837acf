import { setTimeout as sleep } from 'node:timers/promises';
import { type ApiClient, apiPath, compressBrotli, retryRequest, wrapError } from './api-client.ts';
import { getTotalItemCount, POLL_INTERVAL_MS, SETTLE_MS } from './dataset-lag.ts';

/** The API limits a request body to 5 MB. */
export const MAX_REQUEST_BYTES = 4_800_000;

const PUSH_HEADERS = { 'content-type': 'application/json; charset=utf-8', 'content-encoding': 'br' };

/** Appends `rows` at index `offset`. After an ambiguous failure, skips the rows that the dataset already holds. */
export async function appendRows(
  api: ApiClient,
  id: string,
  rows: Buffer[],
  offset: number,
  mayBeCommitted: boolean,
): Promise<void> {
  const itemsPath = apiPath`/datasets/${id}/items`;
  let committedCount = 0;
  /** The rows from `committedCount` up to this index were sent without a successful response. */
  let sentCount = mayBeCommitted ? rows.length : 0;

  async function pushNextRows(isOutcomeUnknown: boolean): Promise<void> {
    if (isOutcomeUnknown && sentCount > committedCount) {
      committedCount = (await waitForRowCount(api, itemsPath, offset + committedCount, offset + sentCount)) - offset;
      sentCount = committedCount;
      if (committedCount === rows.length) return;
    }
    const { body, count } = fillRequestBuffer(rows, committedCount);
    sentCount = committedCount + count;
    await api.requestOnce(itemsPath, { method: 'POST', headers: PUSH_HEADERS, data: await compressBrotli(body) });
    committedCount = sentCount;
  }

  while (committedCount < rows.length) {
    const isRecovery = sentCount > committedCount;
    await retryRequest((isRetry) => pushNextRows(isRetry || isRecovery)).catch(
      wrapError('OUTPUT_FAILED', 'rows could not be added to the dataset'),
    );
  }
}

/**
 * Returns the dataset's row count, which is known to lie from `minCount` to `maxCount`. The items and the count both
 * lag, so it polls them until either reaches `maxCount` or neither has changed for twice the settle time.
 */
async function waitForRowCount(api: ApiClient, itemsPath: string, minCount: number, maxCount: number): Promise<number> {
  let rowCount = minCount;
  let changedAt = Date.now();
  while (true) {
    const requestedAt = Date.now();
    const params = { offset: rowCount, limit: maxCount - rowCount, fields: 'record_type' };
    const response = await api.requestOnce<unknown[]>(itemsPath, { params });
    const observedCount = Math.max(rowCount + response.body.length, getTotalItemCount(response));
    if (observedCount >= maxCount) return maxCount;
    if (observedCount > rowCount) [rowCount, changedAt] = [observedCount, Date.now()];
    else if (requestedAt - changedAt >= 2 * SETTLE_MS) return rowCount;
    await sleep(POLL_INTERVAL_MS);
  }
}

/** Shared by all pushes, which are sequential. */
const requestBuffer = Buffer.allocUnsafeSlow(MAX_REQUEST_BYTES);

function fillRequestBuffer(rows: Buffer[], from: number): { body: Buffer; count: number } {
  let length = 0;
  let next = from;
  for (; next < rows.length; next++) {
    const end = length + 1 + rows[next].length;
    if (end >= MAX_REQUEST_BYTES) break;
    requestBuffer.set(rows[next], length + 1);
    requestBuffer.write(next === from ? '[' : ',', length);
    length = end;
  }
  if (next === from) throw new RangeError(`Row ${from} exceeds MAX_REQUEST_BYTES (${MAX_REQUEST_BYTES}).`);
  return { body: requestBuffer.subarray(0, length + requestBuffer.write(']', length)), count: next - from };
}
