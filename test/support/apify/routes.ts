import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Ajv } from 'ajv';
import { ROOT, readJson } from '../cli.ts';
import { decodeBody } from './storage.ts';

const MAX_PUSH_BYTES = 5_000_000;
const KEYS_PER_PAGE = 1000;
const KEPT_RECORDS = ['SUMMARY', 'CHECKPOINT'];

const DATASET_SCHEMA = readJson(join(ROOT, '.actor/dataset_schema.json'));
const isValidRow = new Ajv({ allowUnionTypes: true }).compile(DATASET_SCHEMA.fields);

export class ApiError extends Error {
  readonly status: number;
  readonly type: string;

  constructor(status: number, type: string, message = type) {
    super(message);
    this.status = status;
    this.type = type;
  }
}

function requireFound(value) {
  if (!value) throw new ApiError(404, 'record-not-found');
  return value;
}

/** `run` is undefined for a request with the user's own token. */
function requireAccess(storage, run) {
  if (run && !run.mayAccess(storage)) throw new ApiError(403, 'insufficient-permissions');
  return storage;
}

const data = (value, status = 200) => ({ status, body: JSON.stringify({ data: value }) });
const parseBody = ({ body, headers }) => JSON.parse(decodeBody(body, headers['content-encoding']).toString());
const getDataset = ({ apify, id, run }) => requireAccess(requireFound(apify.findDataset(id)), run);
const getStore = ({ apify, id, run }) => requireAccess(requireFound(apify.findStore(id)), run);
const getRun = ({ apify, id }) => requireFound(apify.runs.get(id));

function listItems(request) {
  const { query } = request;
  const dataset = getDataset(request);
  const offset = Number(query.get('offset'));
  const limit = Number(query.get('limit') ?? dataset.length);
  const fields = query.get('fields')?.split(',');
  const isClean = ['1', 'true'].includes(query.get('clean'));
  let lines = dataset.slice(
    offset,
    Math.max(offset, Math.min(offset + limit, dataset.getVisibleCount(request.apify.now()))),
  );
  if (fields || isClean) {
    lines = lines.map((line) => {
      const item = JSON.parse(line);
      const keys = (fields ?? Object.keys(item)).filter((key) => key in item && !(isClean && key.startsWith('#')));
      return JSON.stringify(Object.fromEntries(keys.map((key) => [key, item[key]])));
    });
  }
  if (isClean) lines = lines.filter((line) => line !== '{}');
  const isJsonl = query.get('format') === 'jsonl' && !request.apify.options.ignoresItemFormat;
  return {
    body: isJsonl ? lines.map((line) => `${line}\n`).join('') : `[${lines.join()}]`,
    isCompressible: true,
    headers: {
      'content-type': `application/${isJsonl ? 'jsonl' : 'json'}; charset=utf-8`,
      'x-apify-pagination-total': dataset.getItemCount(request.apify.now()),
      'x-apify-pagination-offset': offset,
      'x-apify-pagination-limit': limit,
      'x-apify-pagination-desc': 'false',
    },
  };
}

function pushItems(request) {
  if (request.run?.options.discardsOutputs) return { status: 201, body: '{}' };
  const json = decodeBody(request.body, request.headers['content-encoding']);
  if (json.length > MAX_PUSH_BYTES) throw new ApiError(413, 'request-too-large');
  const items = [JSON.parse(json.toString())].flat();
  if (items.some((item) => item?.constructor !== Object)) throw new ApiError(400, 'invalid-item');
  if (!items.every((item) => isValidRow(item))) throw new ApiError(400, 'schema-validation-error');
  const isHalved = request.fault === 'halve';
  const { countLagMs, itemLagMs } = request.apify.options;
  const now = request.apify.now();
  getDataset(request).push(isHalved ? items.slice(0, items.length >> 1) : items, now + countLagMs, now + itemLagMs);
  if (isHalved) throw new ApiError(500, 'internal-error');
  return { status: 201, body: '{}' };
}

function listKeys(request) {
  const after = request.query.get('exclusiveStartKey') ?? '';
  const rest = getStore(request)
    .keys()
    .filter((key) => key > after);
  const page = rest.slice(0, KEYS_PER_PAGE);
  const isTruncated = page.length < rest.length;
  return data({
    items: page.map((key) => ({ key })),
    isTruncated,
    nextExclusiveStartKey: isTruncated ? page.at(-1) : null,
  });
}

function readRecord(request) {
  const { bytes, type, encoding } = requireFound(getStore(request).records.get(request.key));
  if (encoding && request.headers['accept-encoding']?.includes(encoding))
    return { body: bytes, headers: { 'content-type': type, 'content-encoding': encoding } };
  return { body: decodeBody(bytes, encoding), headers: { 'content-type': type } };
}

function writeRecord(request) {
  const { key, body, headers, run } = request;
  if (!/^[\w!.'()-]{1,256}$/.test(key)) throw new ApiError(400, 'invalid-record-key');
  const store = getStore(request);
  const type = headers['content-type'];
  if (store !== run?.store || !run.options.discardsOutputs || KEPT_RECORDS.includes(key))
    store.records.set(key, { bytes: body, type, encoding: headers['content-encoding'] });
  return { status: 201, body: '{}' };
}

function removeRecord(request) {
  getStore(request).records.delete(request.key);
  return { status: 204, body: '' };
}

function findOrCreateStore({ apify, query, run }) {
  const name = query.get('name');
  return data({ id: requireAccess(apify.findStore(`~${name}`) ?? apify.addStore({}, name), run).id, name }, 201);
}

function charge(request) {
  const run = getRun(request);
  const { eventName, count } = parseBody(request);
  if (!run.options.prices?.[eventName] || !Number.isInteger(count) || count < 1)
    throw new ApiError(400, 'invalid-charge');
  run.charge(eventName, count, request.headers['idempotency-key']);
  return { status: 201, body: '{}' };
}

function setStatus(request) {
  const run = getRun(request);
  const { statusMessage, isStatusMessageTerminal } = parseBody(request);
  run.messages.push({ text: statusMessage, isTerminal: isStatusMessageTerminal === true });
  return data(run.describe());
}

function reboot(request) {
  getRun(request).restart();
  return data({});
}

async function waitForRun(run, query: URLSearchParams) {
  const seconds = Math.min(60, Number(query.get('waitForFinish')));
  if (seconds > 0 && run.finished) await Promise.race([run.finished, sleep(seconds * 1000, null, { ref: false })]);
  return run.describe();
}

async function startRun(request) {
  const { apify, id, query } = request;
  const input = parseBody(request);
  const stubActor = apify.otherActors.get(id);
  if (!stubActor) {
    const problems = await apify.validateInput(input);
    if (problems.length > 0) throw new ApiError(400, 'invalid-input', problems.join('; '));
  }
  const [memoryMb, timeoutSecs, maxChargeUsd] = ['memory', 'timeout', 'maxTotalChargeUsd'].map((name) =>
    Number(query.get(name)),
  );
  const options = Object.fromEntries(
    Object.entries({ memoryMb, timeoutSecs, maxChargeUsd }).filter(([, value]) => value),
  );
  const run = stubActor ? apify.addFinishedRun(stubActor(input)) : apify.start(input, options);
  return data(await waitForRun(run, query), 201);
}

function describeDataset(request) {
  const dataset = getDataset(request);
  return data({ id: dataset.id, name: dataset.name, itemCount: dataset.getItemCount(request.apify.now()) });
}

/** Method, path below /v2, kind of call, requests a second for one resource, handler. */
export const ROUTES = [
  ['GET', '/datasets/:id', 'storage', 60, describeDataset],
  ['GET', '/datasets/:id/items', 'items', 60, listItems],
  ['POST', '/datasets/:id/items', 'push', 400, pushItems],
  ['POST', '/key-value-stores', 'storage', 60, findOrCreateStore],
  ['GET', '/key-value-stores/:id', 'storage', 60, (request) => data({ id: getStore(request).id })],
  ['GET', '/key-value-stores/:id/keys', 'keys', 60, listKeys],
  ['GET', '/key-value-stores/:id/records/:key', 'read', 200, readRecord],
  ['PUT', '/key-value-stores/:id/records/:key', 'write', 200, writeRecord],
  ['DELETE', '/key-value-stores/:id/records/:key', 'remove', 200, removeRecord],
  ['POST', '/actors/:id/runs', 'run', 60, startRun],
  ['GET', '/actor-runs/:id', 'run', 60, async (request) => data(await waitForRun(getRun(request), request.query))],
  ['PUT', '/actor-runs/:id', 'status', 60, setStatus],
  ['POST', '/actor-runs/:id/charge', 'charge', 60, charge],
  ['POST', '/actor-runs/:id/reboot', 'reboot', 60, reboot],
].map(([method, path, kind, perSecond, handle]) => ({
  method,
  pattern: new RegExp(`^/v2${path.replace(/:(\w+)/g, '(?<$1>[^/]+)')}$`),
  kind,
  perSecond,
  handle,
}));
