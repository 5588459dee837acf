import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createIsolatedEnv, createTempDirectory, ROOT, toJsonl } from './cli.ts';
import { createNearCopy, generateText } from './generated-text.ts';

export async function findFreePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

export const waitForOutput = (stream, pattern) =>
  new Promise((resolve) => {
    stream.on('data', (text) => pattern.test(text) && resolve());
  });

/** A Redis server of the test's own on loopback, which saves nothing, with its workers. */
export class Cluster {
  workers = [];
  #server;

  static async start(workers = 0, flags = []) {
    const cluster = new Cluster();
    cluster.port = await findFreePort();
    cluster.flags = ['--queue', `redis://127.0.0.1:${cluster.port}`, ...flags];
    await cluster.startServer();
    await Promise.all(Array.from({ length: workers }, () => cluster.addWorker()));
    return cluster;
  }

  async startServer() {
    const args = ['--bind', '127.0.0.1', '--port', `${this.port}`, '--save', ''];
    this.#server = spawn(process.env.REDIS_SERVER ?? 'redis-server', args, { cwd: createTempDirectory() });
    await Promise.race([
      waitForOutput(this.#server.stdout, /Ready to accept/),
      once(this.#server, 'exit').then(() => Promise.reject(new Error('Redis did not start'))),
    ]);
  }

  async killServer() {
    if (this.#server.kill('SIGKILL')) await once(this.#server, 'exit');
  }

  async addWorker(env = {}) {
    const args = [join(ROOT, 'src/cli.ts'), 'worker', ...this.flags];
    const child = spawn(process.execPath, args, { env: createIsolatedEnv(env), stdio: ['ignore', 'inherit', 'pipe'] });
    this.workers.push(child);
    await waitForOutput(child.stderr, /Waiting for tasks/);
    return child;
  }

  async [Symbol.asyncDispose]() {
    for (const worker of this.workers) worker.kill('SIGKILL');
    await this.killServer();
  }
}

/** Every file of an output directory, by name. */
export const listOutputFiles = (directory) =>
  Object.fromEntries(
    readdirSync(directory)
      .filter((name) => !name.startsWith('.'))
      .map((name) => [name, readFileSync(join(directory, name))]),
  );

/** The names of the files that are missing from one directory or differ. */
export function diffDirectories(expectedDirectory, actualDirectory) {
  const [expected, actual] = [listOutputFiles(expectedDirectory), listOutputFiles(actualDirectory)];
  return Object.keys({ ...expected, ...actual }).filter(
    (name) => !(actual[name] && expected[name]?.equals(actual[name])),
  );
}

/** Copies of both kinds across shards, full buckets, repeated ids and chunks, and records that are filtered or empty. */
export function generateQueuePages(pageCount = 2400) {
  const texts = [];
  for (let i = 0; i < pageCount; i++) {
    const kinds = [
      () => `${generateText(0, 200)} ${generateText(i, 25)}`,
      () => createNearCopy(texts[i >> 1]),
      () => texts[i >> 2],
      () => `# Shared\n\n${generateText(1, 90)}\n\n# Own\n\n${generateText(i, 200)} n${i}@example.com`,
      () => (i % 3 ? `Die Bücherei öffnet am Tag ${i} um neun Uhr und schließt am Abend.` : ''),
    ];
    texts.push(kinds[i % 5]());
  }
  return toJsonl(texts.map((markdown, i) => ({ url: `https://example.com/${i % 1000}`, markdown })));
}
