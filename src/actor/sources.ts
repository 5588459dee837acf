import { Actor } from 'apify';
import { CleanerError, type ErrorCode } from '../core/errors.ts';
import type { Source } from '../core/source.ts';
import { tryOrUndefined } from '../io/file-errors.ts';
import { createStreamSource, openUrlSource, type SourceOptions } from '../io/sources/open-source.ts';
import type { Store } from '../io/store.ts';
import { getRequiredFields } from '../pipeline/input/presets.ts';
import type { Storage } from '../run/run-mode.ts';
import { openSample } from '../run/sample.ts';
import { type ActorInput, hasExplicitSource } from './input.ts';
import { AccessDeniedError, type Platform } from './platform.ts';
import { lockStore } from './store-lock.ts';

const GRANT_ADVICE = 'The Actor has limited permissions, so the input must name the storage itself.';
const OWN_STORE_ADVICE = 'With limited permissions the Actor can use only stores that it created. Choose a new name.';

/** For each input field that names a storage: its error code, and the advice for an HTTP 403. */
const STORAGE_FIELDS = {
  datasetId: [
    'SOURCE_NOT_FOUND',
    `${GRANT_ADVICE} In an integration, set datasetId to {{resource.defaultDatasetId}}; the payload grants no access.`,
  ],
  datasetIds: ['SOURCE_NOT_FOUND', GRANT_ADVICE],
  keyValueStoreId: ['SOURCE_NOT_FOUND', GRANT_ADVICE],
  previousManifestKeyValueStoreId: ['INVALID_MANIFEST', GRANT_ADVICE],
  manifestStoreName: ['INVALID_MANIFEST', OWN_STORE_ADVICE],
  dedupIndexStoreName: ['INVALID_INDEX', OWN_STORE_ADVICE],
} satisfies Record<string, [ErrorCode, string]>;

/** Awaits the storage that `field` names, and reports a missing or forbidden one as an error in that field. */
async function requireStorage<Opened>(
  field: keyof typeof STORAGE_FIELDS,
  opening: Promise<Opened | undefined>,
): Promise<Opened> {
  const [code, advice] = STORAGE_FIELDS[field];
  const storage = await opening.catch((error) => {
    if (!(error instanceof AccessDeniedError)) throw error;
    throw new CleanerError(code, `${field}: access to the storage was denied (HTTP 403). ${advice}`);
  });
  if (storage) return storage;
  throw new CleanerError(code, `${field}: no such storage exists. Unnamed storages expire, often after seven days.`);
}

/** Downloaded in addition to the fields in use, so that a warning can name one that the text has moved to. */
const OTHER_TEXT_FIELDS = ['content', 'body'];
const RECORD_PATH = /^\/v2\/key-value-stores\/([\w~.-]+)\/records\/([^/]+)$/;

export const isSample = (input: ActorInput): boolean => !hasExplicitSource(input);

export async function openActorSources(input: ActorInput, platform: Platform, maxBytes: number): Promise<Source[]> {
  const { datasetId, datasetIds = [], uploadedFile, keyValueStoreId, keyValueStoreKey, sourceUrl, encoding } = input;
  const expectedFields = getRequiredFields(input);
  const options = { encoding, maxBytes, expectedFields, ignoresOtherFields: true };
  if (sourceUrl) return [await openUrlSource(sourceUrl, options)];
  if (uploadedFile) return [await openUploadedFile(uploadedFile, platform, options)];
  if (keyValueStoreId && keyValueStoreKey) {
    const store = await requireStorage('keyValueStoreId', platform.findStore(keyValueStoreId));
    return [createRecordSource(store, keyValueStoreId, keyValueStoreKey, options)];
  }
  if (isSample(input)) return [openSample()];
  return Array.fromAsync(new Set([datasetId ?? [], datasetIds].flat()), async (id) => {
    const open = await requireStorage(id === datasetId ? 'datasetId' : 'datasetIds', platform.openDataset(id));
    return open(expectedFields && [...expectedFields, ...OTHER_TEXT_FIELDS]);
  });
}

function createRecordSource(store: Store, storeId: string, key: string, options: SourceOptions): Source {
  const read = async () =>
    (await store.read(key)) ??
    Promise.reject(new CleanerError('SOURCE_NOT_FOUND', 'the key-value store has no record under the given key'));
  return createStreamSource(`key-value-store:${storeId}/${key}`, read, { ...options, name: key });
}

/**
 * Console uploads the file to a key-value store and passes the record's URL. It is read through the API client, which
 * has the run's token. A store that the run may not open, and any other URL, is downloaded without the token.
 */
async function openUploadedFile(location: string, platform: Platform, options: SourceOptions): Promise<Source> {
  const { origin, pathname } = new URL(location);
  const apiOrigins = [Actor.config.get('apiPublicBaseUrl'), Actor.config.get('apiBaseUrl')].map(
    (url) => URL.parse(`${url}`)?.origin,
  );
  const [, storeId, encodedKey] = (apiOrigins.includes(origin) && RECORD_PATH.exec(pathname)) || [];
  const key = encodedKey && tryOrUndefined(() => decodeURIComponent(encodedKey));
  if (storeId && key) {
    const store = await platform.findStore(storeId).catch((error) => {
      if (!(error instanceof AccessDeniedError)) throw error;
    });
    if (store) return createRecordSource(store, storeId, key, options);
  }
  return openUrlSource(location, { ...options, allowDocument: true });
}

export async function openStorage(input: ActorInput, platform: Platform): Promise<Storage> {
  const {
    dedupIndexStoreName: indexName,
    manifestStoreName,
    previousManifestKeyValueStoreId: previousId,
    previousManifestKey,
  } = input;
  if (input.mode === 'clean' && indexName) {
    const opening = input.dedupIndexReadOnly ? platform.findStore(indexName) : platform.findOrCreateStore(indexName);
    return { index: await requireStorage('dedupIndexStoreName', opening) };
  }
  if (input.mode !== 'manifest') return {};
  if (manifestStoreName) {
    const named = await requireStorage('manifestStoreName', platform.findOrCreateStore(manifestStoreName));
    return { named, lockNamed: () => lockStore(named, platform.runId), previousKey: previousManifestKey };
  }
  if (!previousId) return {};
  const store = await requireStorage('previousManifestKeyValueStoreId', platform.findStore(previousId));
  return { previous: { store, key: previousManifestKey ?? 'NEXT_MANIFEST.jsonl' } };
}
