import assert from 'node:assert/strict';
import { test } from 'node:test';
import { computeRetryDelayMs, retryWithBackoff } from '../../src/util/retry.ts';

const policy = { maxAttempts: 3, initialDelayMs: 0, isRetryable: (error) => error.message !== 'permanent' };

test('an operation is repeated until it succeeds, fails permanently or reaches maxAttempts', async () => {
  const succeedOnThird = async (attempt) => (attempt < 3 ? assert.fail('transient') : attempt);
  assert.equal(await retryWithBackoff(succeedOnThird, policy), 3);
  const alwaysFail = async (attempt) => assert.fail(`attempt ${attempt}`);
  await assert.rejects(retryWithBackoff(alwaysFail, policy), /attempt 3/);
  const failPermanently = async (attempt) => assert.fail(attempt === 1 ? 'permanent' : 'repeated');
  await assert.rejects(retryWithBackoff(failPermanently, policy), /permanent/);
});

test('the delay doubles, follows a longer Retry-After, and is capped', (context) => {
  context.mock.timers.enable({ apis: ['Date'], now: Date.parse('2026-01-01T00:00:00Z') });
  const cases = [
    [1, undefined, 250],
    [4, null, 2000],
    [20, undefined, 60_000],
    [1, '3', 3000],
    [4, '1', 2000],
    [1, '86400', 60_000],
    [1, 'Thu, 01 Jan 2026 00:00:07 GMT', 7000],
    [1, 'Wed, 31 Dec 2025 00:00:00 GMT', 250],
    [1, 'soon', 250],
  ];
  for (const [failureCount, retryAfter, expected] of cases) {
    assert.equal(computeRetryDelayMs(failureCount, 250, retryAfter), expected, `${failureCount}, ${retryAfter}`);
  }
});

test('an abort signal ends the delay with its reason', async () => {
  const controller = new AbortController();
  const operation = async () => {
    setImmediate(() => controller.abort(new Error('interrupted')));
    throw new Error('transient');
  };
  const options = { ...policy, getRetryAfter: () => '60', signal: controller.signal };
  await assert.rejects(retryWithBackoff(operation, options), /interrupted/);
});
