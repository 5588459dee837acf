import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { CleanerError } from '../core/errors.ts';
import type { Row, Source } from '../core/source.ts';
import { PeekableStream } from '../io/byte-stream.ts';
import { splitJsonDocument } from '../io/formats/json-document.ts';
import { splitJsonLines } from '../io/formats/jsonl.ts';
import { CHECKED_ROW_COUNT } from '../pipeline/input/field-check.ts';
import { waitBeforeRetry } from '../util/retry.ts';
import { type ApiClient, type ApiResponse, apiPath, RETRY_POLICY, wrapError } from './api-client.ts';
import { getTotalItemCount, LATE_ITEM_TIMEOUT_MS, POLL_INTERVAL_MS, SETTLE_MS } from './dataset-lag.ts';

const PAGE_ROWS = 2000;

interface Page extends Disposable {
  start: number;
  end: number;
  requestedAt: number;
  response: Promise<ApiResponse<Readable>>;
}

/**
 * Streams the pages of a dataset and prefetches the next one. After a connection error, reading resumes at the current
 * offset. An empty page is the end only once the offset has reached a settled item count.
 */
export class DatasetSource implements Source {
  readonly ref: string;
  readonly format = 'dataset';
  readonly #api: ApiClient;
  readonly #itemsPath: string;
  readonly #fieldsParameter: string | undefined;
  /** From this time on, the count includes every item that was written before this run started. */
  readonly #settledAt: number;
  #itemCount: number;
  #offset = 0;

  constructor(api: ApiClient, dataset: { id: string; itemCount?: number }, runStartedAt: number, fields?: string[]) {
    const topLevelFields = fields && [...new Set(fields.flatMap((field) => [field, field.split('.')[0]]))];
    this.ref = `dataset:${dataset.id}`;
    this.#api = api;
    this.#itemsPath = apiPath`/datasets/${dataset.id}/items`;
    this.#fieldsParameter = topLevelFields?.some((field) => field.includes(',')) ? undefined : topLevelFields?.join();
    this.#settledAt = runStartedAt + SETTLE_MS;
    this.#itemCount = dataset.itemCount ?? 0;
  }

  async *readRows(): AsyncGenerator<Row[]> {
    this.#offset = 0;
    let nextPage: Page | undefined;
    let failureCount = 0;
    let stalledSince: number | undefined;
    try {
      while (true) {
        if (nextPage?.start !== this.#offset) nextPage?.[Symbol.dispose]();
        using page = nextPage?.start === this.#offset ? nextPage : this.#requestPage(this.#offset);
        nextPage = page.end < this.#itemCount && !stalledSince ? this.#requestPage(page.end) : undefined;
        try {
          const response = await page.response;
          this.#itemCount = Math.max(this.#itemCount, getTotalItemCount(response));
          for await (const rows of splitItems(response)) {
            [failureCount, stalledSince] = [0, undefined];
            yield rows.map(({ json }) => ({ json, line: ++this.#offset }));
          }
        } catch (error) {
          await waitBeforeRetry(error, ++failureCount, RETRY_POLICY).catch(
            wrapError('DOWNLOAD_FAILED', `the dataset could not be read beyond row ${this.#offset}`),
          );
          continue;
        }
        if (this.#offset > page.start) continue;
        if (this.#offset >= this.#itemCount && page.requestedAt >= this.#settledAt) return;
        stalledSince ??= Date.now();
        if (page.requestedAt - stalledSince > LATE_ITEM_TIMEOUT_MS) throw this.#createShortReadError();
        await sleep(POLL_INTERVAL_MS);
      }
    } finally {
      nextPage?.[Symbol.dispose]();
    }
  }

  getProgress(): number | undefined {
    return this.#itemCount > 0 ? Math.min(1, this.#offset / this.#itemCount) : undefined;
  }

  async [Symbol.asyncDispose](): Promise<void> {}

  #requestPage(start: number): Page {
    // The first rows are requested with all fields, so that FIELD_MISSING can list the available ones.
    const params =
      start < CHECKED_ROW_COUNT
        ? { limit: CHECKED_ROW_COUNT - start }
        : { limit: PAGE_ROWS, fields: this.#fieldsParameter };
    const response = this.#api.requestStream(this.#itemsPath, { format: 'jsonl', offset: start, ...params });
    // The error of a prefetched page is thrown when `response` is awaited.
    const opened = response.catch(() => undefined);
    return {
      start,
      end: start + params.limit,
      requestedAt: Date.now(),
      response,
      [Symbol.dispose]: () => void opened.then((stream) => stream?.body.destroy()),
    };
  }

  #createShortReadError(): CleanerError {
    return new CleanerError(
      'DOWNLOAD_FAILED',
      `the dataset has ${this.#itemCount} items, but the API returned only ${this.#offset} ` +
        `within ${LATE_ITEM_TIMEOUT_MS / 1000} s`,
    );
  }
}

/** Apify's local runtime ignores `format=jsonl` and responds with a JSON array. */
const splitItems = ({ body, headers }: ApiResponse<Readable>): AsyncIterable<Row[]> =>
  /^application\/json\s*(;|$)/i.test(`${headers['content-type']}`)
    ? splitJsonDocument(new PeekableStream(body), { format: 'json', shape: 'array' })
    : splitJsonLines(body);
