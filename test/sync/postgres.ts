import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempDisposableSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client, escapeIdentifier } from 'pg';
import { sortByItemKey } from './support.ts';

const NOBODY = 65534;

async function findFreePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function runQuery(url, sql) {
  const client = new Client(url);
  await client.connect();
  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

/** Starts a server on loopback, which stops when the process exits. Its programs are in POSTGRES_BIN or on the PATH. */
export async function startPostgres() {
  const directory = mkdtempDisposableSync(join(tmpdir(), 'cleanllm-postgres-'));
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(directory.path, NOBODY, NOBODY);
  const runProgram = (name, ...args) =>
    execFileSync(join(process.env.POSTGRES_BIN ?? '', name), ['-D', 'data', ...args], { cwd: directory.path, ...user });
  const port = await findFreePort();
  runProgram('initdb', '--username=test', '--auth=trust', '--encoding=UTF8', '--no-locale', '--no-sync');
  runProgram('pg_ctl', '-l', 'log', '-o', `-h 127.0.0.1 -p ${port} -k '' -F`, 'start');
  process.on('exit', () => {
    runProgram('pg_ctl', '-m', 'immediate', 'stop');
    directory.remove();
  });
  const serverUrl = `postgres://test:secret@127.0.0.1:${port}`;
  let databaseCount = 0;

  /** Creates an empty database, with the interface of `createLanceTarget`. */
  return async function createPostgresTarget() {
    const name = `target_${++databaseCount}`;
    await runQuery(`${serverUrl}/postgres`, `CREATE DATABASE ${name}`);
    const url = `${serverUrl}/${name}`;
    const listTables = async () =>
      (await runQuery(url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1")).map(
        ({ tablename }) => tablename,
      );
    return {
      url,
      runQuery: (sql) => runQuery(url, sql),
      async readRows(table = 'chunks') {
        if (!(await listTables()).includes(table)) return [];
        const rows = await runQuery(url, `SELECT * FROM ${escapeIdentifier(table)}`);
        return sortByItemKey(rows.map((row) => ({ ...row, vector: JSON.parse(row.vector)?.map(Math.fround) })));
      },
      /** `xmin` is the transaction that last wrote a row. */
      getVersion: async () =>
        Array.fromAsync(await listTables(), async (table) => [
          table,
          await runQuery(url, `SELECT xmin::text, count(*) FROM ${escapeIdentifier(table)} GROUP BY 1 ORDER BY 1`),
        ]),
      createForeignTable: () => runQuery(url, "CREATE TABLE chunks AS SELECT 'mine' AS text"),
      dropTable: () => runQuery(url, 'DROP TABLE chunks'),
    };
  };
}
