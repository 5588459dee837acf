import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as library from '../../src/index.ts';
import { toJsonl } from '../support/cli.ts';
import { createChatRow, createWorkspace } from './fixtures.ts';

/** About 700 kB, so that most batches go to the worker. The invalid line and the mixed column come late. */
const rows = Array.from({ length: 3000 }, (_, index) =>
  createChatRow(
    `Question ${index % 2500} from ann${index}@mail.org?`,
    `Sure! ${'One  word. '.repeat(index % 20)}Done.`,
    {
      id: `r${index % 2900}`,
      ...(index > 1500 && { grade: index < 2700 ? index : 'high' }),
    },
  ),
);
const { input, output, text } = createWorkspace(`${toJsonl(rows.slice(0, 2000))}oops\n${toJsonl(rows.slice(2000))}`);

const OPERATIONS = {
  fix: (options) => library.fixJsonl(input, output, options),
  repair: (options) => library.repairJsonl(input, output, options),
  'redact-pii': (options) => library.redactPiiJsonl(input, output, { ...options, mode: 'flag' }),
  dedup: (options) => library.dedupJsonl(input, output, { ...options, by: 'code' }),
  convert: (options) => library.convertJsonl(input, output, { ...options, to: 'sharegpt' }),
  preflight: (options) => library.preflightJsonl(input, { ...options, framework: 'trl' }),
  stats: (options) => library.statsJsonl(input, { ...options, tokens: false, language: false }),
};

for (const [name, run] of Object.entries(OPERATIONS)) {
  test(`${name} gives the same output and report on one thread and on two`, async () => {
    const runWith = async (workers) => [
      await run({ workers, ...(!['fix', 'stats'].includes(name) && { skipInvalid: true }) }),
      text(),
    ];
    assert.deepEqual(await runWith(2), await runWith(1));
  });
}

test('on threads, an invalid line fails the run with its number', async () => {
  await assert.rejects(OPERATIONS.repair({ workers: 2 }), /line 2001 is not valid JSON/);
});
