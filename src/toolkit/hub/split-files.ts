import { json } from 'node:stream/consumers';
import { CleanerError } from '../../core/errors.ts';
import { HttpStatusError, startDownload } from '../../io/sources/download.ts';
import {
  createRequestOptions,
  type Hub,
  MAX_LISTING_BYTES,
  PUBLIC_HUB,
  PUBLIC_VIEWER,
} from '../../io/sources/hub-client.ts';
import { createInputError } from '../options/checks.ts';
import { isJsonObject, type JsonObject } from '../rows/json-values.ts';

export interface SplitFiles {
  config: string;
  urls: string[];
  /** The Hub exports only the first 5 GB of a large dataset. */
  isPartial: boolean;
}

/** Lists the Parquet export of one split, from the dataset viewer or, on a mirror without one, from the Hub's API. */
export async function listSplitFiles(
  hub: Hub,
  dataset: string,
  config: string | undefined,
  split: string,
): Promise<SplitFiles> {
  const viewer = hub.endpoint === PUBLIC_HUB ? PUBLIC_VIEWER : hub.endpoint;
  const listing = await fetchJson(hub, `${viewer}/parquet?dataset=${encodeURIComponent(dataset)}`);
  let files =
    isJsonObject(listing) && Array.isArray(listing.parquet_files)
      ? parseViewerListing(listing, config, split)
      : undefined;
  if (!files) {
    const name = config ?? 'default';
    const path = `${dataset}/parquet/${encodeURIComponent(name)}/${encodeURIComponent(split)}`;
    const urls = await fetchJson(hub, `${hub.endpoint}/api/datasets/${path}`);
    if (!Array.isArray(urls) || urls.length === 0) {
      const advice = 'Check its name, config and split. A private or gated dataset needs HF_TOKEN.';
      throw new CleanerError('SOURCE_NOT_FOUND', `The Hub has no Parquet export of ${dataset}. ${advice}`);
    }
    files = {
      config: name,
      urls: urls.map(String),
      isPartial: urls.some(isPartialFile) || (await hasPartialDirectory(hub, dataset, name, split)),
    };
  }
  // A mirror's listing may still name the public Hub.
  const toMirrorUrl = (url: string): string =>
    url.startsWith(`${PUBLIC_HUB}/`) ? hub.endpoint + url.slice(PUBLIC_HUB.length) : url;
  return { ...files, urls: files.urls.map(toMirrorUrl) };
}

/** The Hub stores a partial split in the directory `partial-SPLIT`. */
const isPartialFile = (url: string): boolean => /\/partial-[^/]+\/[^/]+$/.test(url);

/** The URLs of the Hub's own API hide the directory name, so this lists the export's branch. */
async function hasPartialDirectory(hub: Hub, dataset: string, config: string, split: string): Promise<boolean> {
  const entries = await fetchJson(
    hub,
    `${hub.endpoint}/api/datasets/${dataset}/tree/refs%2Fconvert%2Fparquet/${encodeURIComponent(config)}`,
  );
  return Array.isArray(entries) && entries.some((entry) => entry?.path === `${config}/partial-${split}`);
}

function parseViewerListing(listing: JsonObject, requestedConfig: string | undefined, split: string): SplitFiles {
  const getEntries = (key: string): JsonObject[] =>
    Array.isArray(listing[key]) ? listing[key].filter(isJsonObject) : [];
  const ready = getEntries('parquet_files');
  const unready = [...getEntries('pending'), ...getEntries('failed')];
  const listDistinctValues = (list: JsonObject[], key: string): string[] => [
    ...new Set(list.flatMap((entry) => (entry[key] ? String(entry[key]) : []))),
  ];

  const configs = listDistinctValues([...ready, ...unready], 'config');
  const config = requestedConfig ?? (configs.length === 1 ? configs[0] : 'default');
  const isUnready = (entry: JsonObject): boolean => entry.config === config && (entry.split ?? split) === split;
  if (ready.length === 0 || unready.some(isUnready)) {
    throw new CleanerError('DOWNLOAD_FAILED', "The Hub's Parquet export of this dataset is pending or has failed.");
  }
  if (!configs.includes(config)) throw createInputError(`Name one of the dataset's configs: ${configs.join(', ')}.`);
  const configFiles = ready.filter((file) => file.config === config);
  const urls = configFiles.filter((file) => file.split === split).map((file) => String(file.url));
  if (urls.length === 0)
    throw createInputError(
      `There is no split ${split}. The splits are: ${listDistinctValues(configFiles, 'split').join(', ')}.`,
    );
  // The listing's flag is set if any config is partial. It decides only if no file's URL shows which one.
  const isUnattributed = listing.partial === true && !ready.some((file) => isPartialFile(String(file.url)));
  return { config, urls, isPartial: isUnattributed || urls.some(isPartialFile) };
}

/** Returns undefined if the listing does not exist, or is private and no token was sent. */
async function fetchJson(hub: Hub, url: string): Promise<unknown> {
  try {
    await using download = await startDownload(url, { ...createRequestOptions(hub, url), maxBytes: MAX_LISTING_BYTES });
    return await json(download.bytes);
  } catch (error) {
    const isNotFound = error instanceof HttpStatusError && [400, 401, 403, 404, 501].includes(error.status);
    if (isNotFound || error instanceof SyntaxError) return undefined;
    throw error;
  }
}
