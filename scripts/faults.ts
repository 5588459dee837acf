/**
 * Runs the Actor against the mock API with seeded faults, then with a range of budgets: npm run check:faults -- [SCHEDULES]
 * [FIRST_SEED]
 */
import { checkBudget } from '../test/actor/budgets.ts';
import { openScenario, SCENARIOS } from '../test/actor/fault-schedules.ts';
import { Apify } from '../test/support/apify.ts';

const BUDGET_COUNT = 24;
const [scheduleCount = 200, firstSeed = 0] = process.argv.slice(2).map(Number);
const names = Object.keys(SCENARIOS);
const seeds = Array.from({ length: scheduleCount }, (_, index) => firstSeed + index);
const injectedCounts: Record<string, number> = {};
let failureCount = 0;

async function runSchedules(name: string, scenarioSeeds: number[]): Promise<void> {
  await using scenario = await openScenario(name);
  for (const seed of scenarioSeeds) {
    try {
      const faults = await scenario.check(seed);
      for (const { fault } of faults) injectedCounts[fault] = (injectedCounts[fault] ?? 0) + 1;
      console.log(`ok ${seed} (${name}): ${faults.map(({ fault, at }) => `${fault} at ${at}`).join(', ')}`);
    } catch (error) {
      failureCount++;
      console.log(`FAILED ${seed} (${name}): ${error.message}`);
    }
  }
}

// Scenarios run concurrently, because a run with faults spends much of its time in retry delays.
const byScenario = Map.groupBy(seeds, (seed) => names[seed % names.length]);
await Promise.all([...byScenario].map(([name, scenarioSeeds]) => runSchedules(name, scenarioSeeds)));
console.log(`${scheduleCount - failureCount} of ${scheduleCount} schedules passed. Injected faults:`, injectedCounts);
process.exitCode = failureCount > 0 ? 1 : 0;

await using apify = await Apify.start();
for (let step = 0; step < BUDGET_COUNT; step++)
  await checkBudget(apify, (10 + step * step * 11) / 100_000, step % 2 === 1);
console.log(`${BUDGET_COUNT} budgets passed.`);
