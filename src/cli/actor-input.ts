import { readFile } from 'node:fs/promises';
import { CleanerError } from '../core/errors.ts';
import { createReadError } from '../io/file-errors.ts';
import { isObject, type JsonObject } from '../util/json.ts';

/** Platform storages that the command cannot reach, each with what stands in for it. */
const LOCAL_EQUIVALENTS = {
  datasetId: 'files',
  datasetIds: 'files',
  uploadedFile: 'files',
  keyValueStoreId: 'files',
  keyValueStoreKey: 'files',
  payload: 'files',
  previousManifestKeyValueStoreId: 'previousManifest',
  manifestStoreName: 'manifestStore',
  dedupIndexStoreName: 'index',
};

/** Lays the command line over a file of the Actor's own input. */
export async function mergeActorInput(
  path: string,
  files: string[],
  flags: JsonObject,
): Promise<{ files: string[]; options: JsonObject }> {
  const { sourceUrl, ...options } = { ...(await readInput(path)), ...flags };
  const sources = files.length === 0 && typeof sourceUrl === 'string' && sourceUrl !== '' ? [sourceUrl] : files;
  const problems: string[] = [];
  for (const [name, equivalent] of Object.entries(LOCAL_EQUIVALENTS)) {
    const isReplaced = equivalent === 'files' ? sources.length > 0 : options[equivalent];
    const remedy = equivalent === 'files' ? 'a file' : `--${equivalent.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
    if ([options[name]].flat().some(Boolean) && !isReplaced)
      problems.push(`${name}: names a storage on Apify; give ${remedy} in its place`);
    delete options[name];
  }
  // The file stands for the store and the key together.
  if (options.previousManifest && !flags.previousManifestKey) delete options.previousManifestKey;
  if (problems.length > 0) throw new CleanerError('INVALID_INPUT', problems.join('; '));
  return { files: sources, options };
}

async function readInput(path: string): Promise<JsonObject> {
  const bytes = await readFile(path).catch((error) => Promise.reject(createReadError(error, path)));
  try {
    const input: unknown = JSON.parse(new TextDecoder().decode(bytes));
    if (isObject(input)) return input;
  } catch {}
  throw new CleanerError('INVALID_INPUT', `${path} is not a JSON object in UTF-8`);
}
