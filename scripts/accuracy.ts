// Usage: npm run check:accuracy -- DIR [TOPIC...]
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AccuracyResult } from './accuracy/support.ts';

const TOPICS = [
  'normalization',
  'duplicates',
  'language',
  'pii',
  'quality',
  'tokens',
  'chunks',
  'retrieval',
  'boilerplate',
  'manifest',
  'formats',
  'html',
  'toolkit',
];
/** These download a model and take minutes, so they run only when named. */
const OPTIONAL_TOPICS = ['embeddings'];

const [dataDirectory, ...chosen] = process.argv.slice(2);
if (!dataDirectory || !existsSync(join(dataDirectory, 'crawl.jsonl.gz'))) {
  console.error(
    `Usage: npm run check:accuracy -- DIR [${[...TOPICS, ...OPTIONAL_TOPICS].join('|')}]...\nDIR must hold the data that docs/accuracy.md lists.`,
  );
  process.exit(2);
}

console.log('| What | Measured | Target | Met |\n|---|---|---|---|');
for (const topic of chosen.length > 0 ? chosen : TOPICS) {
  const results: AccuracyResult[] = await (await import(`./accuracy/${topic}.ts`)).measure(dataDirectory);
  for (const { description, measuredValue, target, met } of results) {
    console.log(
      `| ${description} | ${measuredValue} | ${target} | ${met === undefined ? 'not run' : met ? 'yes' : 'NO'} |`,
    );
    if (met === false) process.exitCode = 1;
  }
}
