import { once } from 'node:events';
import { createServer } from 'node:http';
import { parquetWriteBuffer } from 'hyparquet-writer';

export function encodeParquet(rows) {
  const columnData = Object.keys(rows[0]).map((name) => ({ name, data: rows.map((row) => row[name]) }));
  return Buffer.from(parquetWriteBuffer({ columnData }));
}

/**
 * A stand-in for the Hugging Face Hub on loopback. `routes` maps a path with its query to Parquet bytes, a JSON
 * value, or a function of the request and response.
 */
export async function startMockHub(routes = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    const path = decodeURIComponent(request.url);
    requests.push({ path, authorization: request.headers.authorization });
    const route = routes[path];
    if (typeof route === 'function') return route(request, response);
    response.statusCode = route === undefined ? 404 : 200;
    response.end(Buffer.isBuffer(route) ? route : JSON.stringify(route ?? { error: 'Not found' }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, routes, requests, [Symbol.asyncDispose]: () => server[Symbol.asyncDispose]() };
}

export const ITEMS = {
  gsm8k: {
    question:
      "A baker's oven holds 1,200 rolls. She bakes 3 full batches before noon and sells half. How many rolls are left?",
    answer: '#### 1800',
  },
  humaneval: {
    task_id: 'HumanEval/7',
    prompt:
      'def count_long_words(words: List[str], limit: int) -> int:\n    """Count the words longer than limit."""\n',
    canonical_solution: '    return 0\n',
  },
  mmlu: {
    question: 'Brass is an alloy of',
    subject: 'chemistry',
    choices: ['tin and lead', 'copper and zinc', 'iron', 'gold'],
    answer: 1,
  },
  arc: {
    id: 'Made_1',
    question: 'Which tool would a student use to measure how much rain fell overnight?',
    choices: { text: ['a gauge', 'a scale'], label: ['A', 'B'] },
    answerKey: 'A',
  },
};

/** The four benchmarks at their published paths and in their published layouts, with items of our own. */
export function createBenchmarkRoutes() {
  const testSplit = (dataset, config) => `/datasets/${dataset}/resolve/main/${config}/test-00000-of-00001.parquet`;
  const easy = {
    ...ITEMS.arc,
    id: 'Made_2',
    question: 'What do bees carry from flower to flower as they feed in spring?',
  };
  return {
    [testSplit('cais/mmlu', 'all')]: encodeParquet([ITEMS.mmlu]),
    [testSplit('openai/openai_humaneval', 'openai_humaneval')]: encodeParquet([ITEMS.humaneval]),
    [testSplit('openai/gsm8k', 'main')]: encodeParquet([ITEMS.gsm8k]),
    [testSplit('allenai/ai2_arc', 'ARC-Challenge')]: encodeParquet([ITEMS.arc]),
    [testSplit('allenai/ai2_arc', 'ARC-Easy')]: encodeParquet([easy]),
  };
}

/** Publishes one split of a dataset as the viewer lists it, a file for each list of rows. */
export function publishDataset(hub, dataset, files, { config = 'default', split = 'train', ...rest } = {}) {
  hub.routes[`/parquet?dataset=${dataset}`] ??= { parquet_files: [], pending: [], failed: [], partial: false };
  const listing = Object.assign(hub.routes[`/parquet?dataset=${dataset}`], rest);
  files.forEach((rows, index) => {
    const path = `/datasets/${dataset}/resolve/refs/convert/parquet/${config}/${split}/000${index}.parquet`;
    hub.routes[path] = encodeParquet(rows);
    listing.parquet_files.push({ dataset, config, split, url: hub.url + path, size: hub.routes[path].length });
  });
}
