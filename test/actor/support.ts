import assert from 'node:assert/strict';
import { after } from 'node:test';
import { Apify } from '../support/apify.ts';

/** Starts one mock API for all the tests of a file. */
export async function startSharedApify() {
  const apify = await Apify.start();
  after(() => apify[Symbol.asyncDispose]());
  return apify;
}

/** Every generated page has such a URL and heading. */
const assertNoContent = (run) => assert.doesNotMatch(run.log + JSON.stringify(run.messages), /example\.com|Part 0/);

export function assertSucceeded(run) {
  assertNoContent(run);
  assert.equal(run.status, 'SUCCEEDED', run.log);
}

/** Asserts that the run failed, and that its terminal status message starts with `code`. */
export function assertFailed(run, code: string) {
  assertNoContent(run);
  assert.equal(run.status, 'FAILED', run.log);
  assert.deepEqual([run.message.split(':')[0], run.messages.at(-1).isTerminal], [code, true], run.log);
}

export const getChargedCounts = (run) => [
  run.getChargedCount('record-processed'),
  run.getChargedCount('chunk-written'),
];
