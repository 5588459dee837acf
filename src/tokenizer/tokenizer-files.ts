// Reads the files of a model's tokenizer from a directory, the cache or the Hugging Face Hub.
import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { CleanerError } from '../core/errors.ts';
import { writeFileAtomically } from '../io/sinks/output-file.ts';
import { HttpStatusError, startDownload } from '../io/sources/download.ts';
import { createRequestOptions, resolveHubEndpoint } from '../io/sources/hub-client.ts';
import { isObject, type JsonObject } from '../util/json.ts';
import { HUB_MODEL_ID, isHubOffline } from './hub-model.ts';

const TOKENIZER_FILE = 'tokenizer.json';
const CONFIG_FILES = ['special_tokens_map.json', 'tokenizer_config.json'];
const TEMPLATE_FILE = 'chat_template.jinja';

export interface TokenizerFiles {
  /** The content of tokenizer.json. */
  definition: JsonObject;
  /** The content of tokenizer_config.json, with the special tokens and `chat_template` of the separate files. */
  config: JsonObject;
}

export const createTokenizerError = (name: string, problem: string): CleanerError =>
  new CleanerError('MODEL_UNAVAILABLE', `The tokenizer ${name} ${problem}`);

const isDirectory = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** Downloads the tokenizer if necessary, and returns a name for it that is valid in any working directory. */
export async function resolveModelTokenizer(name: string): Promise<string> {
  if (isDirectory(name)) return resolve(name);
  await downloadToCache(name);
  return name;
}

/** `name` is a directory or, if no such directory exists, a Hub id. */
export async function readTokenizerFiles(name: string): Promise<TokenizerFiles> {
  const directory = isDirectory(name) ? name : await downloadToCache(name);
  const readText = async (file: string): Promise<string | undefined> =>
    existsSync(join(directory, file)) ? readFile(join(directory, file), 'utf8') : undefined;
  const readObject = async (file: string): Promise<JsonObject | undefined> => {
    try {
      const text = await readText(file);
      const value = text === undefined ? undefined : JSON.parse(text);
      if (value === undefined || isObject(value)) return value;
    } catch {
      // Reported below.
    }
    throw createTokenizerError(name, `has a ${file} that is unreadable or not a JSON object.`);
  };
  const definition = await readObject(TOKENIZER_FILE);
  if (!definition) throw createTokenizerError(name, `has no ${TOKENIZER_FILE}.`);
  const config = Object.assign({}, ...(await Promise.all(CONFIG_FILES.map(readObject))));
  config.chat_template = (await readText(TEMPLATE_FILE)) ?? config.chat_template;
  return { definition, config };
}

/** tokenizer.json is written last, so its presence marks a complete cache entry. */
async function downloadToCache(id: string): Promise<string> {
  if (!HUB_MODEL_ID.test(id) || existsSync(id)) {
    throw new CleanerError(
      'INVALID_INPUT',
      `tokenizer: ${id} is not o200k_base, cl100k_base, a directory or a Hugging Face model id.`,
    );
  }
  const directory = join(homedir(), '.cleanllm', 'tokenizers', id);
  if (existsSync(join(directory, TOKENIZER_FILE))) return directory;
  if (isHubOffline()) throw createTokenizerError(id, 'is not cached, and HF_HUB_OFFLINE is set.');
  const definition = await downloadFile(id, TOKENIZER_FILE);
  if (!definition) throw createTokenizerError(id, `was not found: the Hub has no ${TOKENIZER_FILE} under that id.`);
  for (const file of [...CONFIG_FILES, TEMPLATE_FILE]) {
    const content = await downloadFile(id, file);
    if (content) await writeFileAtomically(join(directory, file), content);
  }
  await writeFileAtomically(join(directory, TOKENIZER_FILE), definition);
  return directory;
}

/** Returns undefined when the repository has no such file. */
async function downloadFile(id: string, file: string): Promise<Buffer | undefined> {
  const hub = { endpoint: resolveHubEndpoint(undefined), token: process.env.HF_TOKEN };
  const url = `${hub.endpoint}/${id}/resolve/main/${file}`;
  try {
    await using download = await startDownload(url, createRequestOptions(hub, url));
    return await buffer(download.bytes);
  } catch (error) {
    if (!(error instanceof CleanerError)) throw error;
    const status = error instanceof HttpStatusError ? error.status : undefined;
    if (status === 404) return undefined;
    const isDenied = status === 401 || status === 403;
    const cause = isDenied ? `HTTP ${status}. Check the id; a gated or private model needs HF_TOKEN` : error.detail;
    throw createTokenizerError(id, `could not be downloaded: ${cause}.`);
  }
}
