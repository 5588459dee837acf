import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { crc32, createBrotliCompress } from 'node:zlib';
import { CleanerError } from '../core/errors.ts';
import type { Store } from '../io/store.ts';
import { waitBeforeRetry } from '../util/retry.ts';
import {
  type ApiClient,
  apiPath,
  compressBrotli,
  FAST_BROTLI,
  ignoreStatuses,
  RETRY_POLICY,
  retryRequest,
  wrapError,
} from './api-client.ts';
import { getContentType } from './platform.ts';

interface KeyPage {
  data: { items: { key: string }[]; isTruncated: boolean; nextExclusiveStartKey?: string };
}

export function createApiStore(api: ApiClient, id: string): Store {
  const getRecordPath = (key: string): string => apiPath`/key-value-stores/${id}/records/${key}`;
  return {
    async keys() {
      const keys: string[] = [];
      let exclusiveStartKey: string | undefined;
      do {
        const { data } = await api.requestWithRetry<KeyPage>(apiPath`/key-value-stores/${id}/keys`, {
          params: { exclusiveStartKey },
        });
        keys.push(...data.items.map(({ key }) => key));
        exclusiveStartKey = data.isTruncated ? data.nextExclusiveStartKey : undefined;
      } while (exclusiveStartKey);
      return keys;
    },

    async read(key) {
      const onError = wrapError('DOWNLOAD_FAILED', 'a record could not be read from its store');
      const open = async (): Promise<Readable> => (await api.requestStream(getRecordPath(key))).body;
      const body = await retryRequest(open).catch(ignoreStatuses(404)).catch(onError);
      return body && Readable.from(readWithResume(body, open, onError), { objectMode: false });
    },

    async write(key, content) {
      const headers = { 'content-type': getContentType(key), 'content-encoding': 'br' };
      await retryRequest(async () => {
        if (!('path' in content))
          return api.requestOnce(getRecordPath(key), { method: 'PUT', headers, data: await compressBrotli(content) });
        const file = createReadStream(content.path, { highWaterMark: 1 << 20 });
        const data = pipeline(file, createBrotliCompress(FAST_BROTLI), () => {});
        return api.requestOnce(getRecordPath(key), { method: 'PUT', headers, data }).finally(() => data.destroy());
      }).catch(wrapError('OUTPUT_FAILED', `the record ${key} could not be saved`));
    },

    async remove(key) {
      await api.requestWithRetry(getRecordPath(key), { method: 'DELETE' }).catch(ignoreStatuses(404));
    },
  };
}

/** After a connection error, requests the record again and resumes if the CRC-32 of the consumed bytes matches. */
async function* readWithResume(
  firstBody: Readable,
  open: () => Promise<Readable>,
  onError: (error: unknown) => never,
): AsyncGenerator<Buffer> {
  const consumed = { length: 0, digest: 0 };
  const changedError = new CleanerError('DOWNLOAD_FAILED', 'a record changed while it was read from its store');
  for (let attempt = 1; ; attempt++) {
    let bytesToSkip = consumed.length;
    let skippedDigest = 0;
    try {
      for await (const bytes of (attempt === 1 ? firstBody : await open()) as AsyncIterable<Buffer>) {
        const newBytes = bytes.subarray(bytesToSkip);
        if (bytesToSkip > 0) {
          skippedDigest = crc32(bytes.subarray(0, bytesToSkip), skippedDigest);
          bytesToSkip = Math.max(0, bytesToSkip - bytes.length);
          if (bytesToSkip === 0 && skippedDigest !== consumed.digest) throw changedError;
        }
        if (newBytes.length === 0) continue;
        consumed.length += newBytes.length;
        consumed.digest = crc32(newBytes, consumed.digest);
        yield newBytes;
      }
      if (bytesToSkip > 0) throw changedError;
      return;
    } catch (error) {
      await waitBeforeRetry(error, attempt, RETRY_POLICY).catch(onError);
    }
  }
}
