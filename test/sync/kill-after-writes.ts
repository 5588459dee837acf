// Preloaded into a command. Sends it SIGKILL when the database clients have completed KILL_AFTER_WRITES writes.
import { createRequire } from 'node:module';
import { DatabaseSync } from 'node:sqlite';
import { MergeInsertBuilder } from '@lancedb/lancedb';
import { Client } from 'pg';

const require = createRequire(import.meta.resolve('@lancedb/lancedb'));
let remainingCount = Number(process.env.KILL_AFTER_WRITES);

function countWrite() {
  if (--remainingCount === 0) process.kill(process.pid, 'SIGKILL');
}

function countCalls(prototype, methodName, isWrite = (_argument) => true) {
  const method = prototype[methodName];
  prototype[methodName] = function (...args) {
    const result = method.apply(this, args);
    if (!isWrite(args[0])) return result;
    if (result instanceof Promise) return result.finally(countWrite);
    countWrite();
    return result;
  };
}

countCalls(Client.prototype, 'query', (sql) => /^(INSERT|DELETE|ALTER)/.test(sql));
countCalls(DatabaseSync.prototype, 'exec', (sql) => /^(COMMIT|VACUUM)/.test(sql));
countCalls(MergeInsertBuilder.prototype, 'execute');
countCalls(require('./connection.js').LocalConnection.prototype, 'createEmptyTable');
for (const name of ['add', 'delete', 'addColumns', 'alterColumns', 'dropColumns'])
  countCalls(require('./table.js').LocalTable.prototype, name);
