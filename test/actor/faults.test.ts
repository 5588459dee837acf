import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { openScenario } from './fault-schedules.ts';

describe('a run with injected faults ends with the rows, files and charges of a fault-free one', {
  concurrency: 2,
}, () => {
  test('chunks, through lost responses, half a push, a kill after a charge and a migration', async () => {
    await using scenario = await openScenario('chunks');
    const faults = [
      { kind: 'items', nth: 2, fault: 'halve' },
      { kind: 'push', nth: 1, fault: 'halve' },
      { kind: 'push', nth: 2, fault: 'lose-response' },
      { kind: 'charge', nth: 1, fault: 'lose-response' },
      { kind: 'charge', nth: 4, fault: 'kill-after-and-wait' },
      { kind: 'write', key: 'chunks.jsonl', fault: 'migrate' },
      { kind: 'write', key: 'SUMMARY', fault: 429 },
    ];
    assert.equal((await scenario.check(faults)).length, faults.length);
  });

  test('an export in several parts, under a seeded schedule', async () => {
    await using scenario = await openScenario('several parts');
    assert.deepEqual(scenario.baseline.summary.exports.slice(0, 2), ['cleaned-001.jsonl', 'cleaned-002.jsonl']);
    assert.ok((await scenario.check(8)).some(({ fault }) => `${fault}`.startsWith('kill')));
  });

  test('a manifest under a budget, with a kill just after the named store is updated', async () => {
    await using scenario = await openScenario('manifest budget');
    const faults = [
      { kind: 'read', key: 'MANIFEST-', fault: 'halve' },
      { kind: 'write', key: 'LATEST', fault: 'kill-after' },
    ];
    assert.equal((await scenario.check(faults)).length, faults.length);
  });

  test('a run that is killed after adding to the duplicate index does not match itself', async () => {
    await using scenario = await openScenario('index');
    assert.ok(scenario.baseline.rows.some((row) => row.duplicate_of_run));
    assert.equal((await scenario.check([{ kind: 'write', key: 'segment-', fault: 'kill-after' }])).length, 1);
  });
});
