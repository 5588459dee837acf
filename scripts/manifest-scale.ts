// Plans up to 500,000 items against as many entries through the command, and checks its memory and how its time grows.
// Usage: node scripts/manifest-scale.ts [items]
import { execFileSync } from 'node:child_process';
import { mkdtempDisposable, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { OutputFile } from '../src/io/sinks/output-file.ts';
import type { ManifestSummary } from '../src/manifest/run.ts';

const CLI = join(import.meta.dirname, '../src/cli.ts');
const REPORT_USAGE = `data:text/javascript,process.on('exit', () => console.log(JSON.stringify(process.resourceUsage())))`;
const MAX_MEGABYTES = 600;
/** A fourfold input may cost this much more for each item. */
const MAX_SLOWDOWN = 1.5;

interface Page {
  path: string;
  words: string;
}

/** Page n in the second week. Memory use peaks when every key and every content is new. */
const SECOND_WEEKS: Record<string, (n: number) => Page> = {
  'a tenth edited': (n) => ({ path: `old/${n}`, words: `${n % 10 === 0 ? 'edited' : 'first'} ${n}` }),
  'all moved': (n) => ({ path: `new/${n}`, words: `first ${n}` }),
  'all replaced': (n) => ({ path: `new/${n}`, words: `second ${n}` }),
};

await using directory = await mkdtempDisposable(join(tmpdir(), 'manifest-scale-'));

async function measurePlan(name: string, itemCount: number, getPage: (n: number) => Page, flags: string[]) {
  const [input, outdir] = [join(directory.path, 'crawl.jsonl'), join(directory.path, name)];
  await using file = await OutputFile.open(input);
  for (let n = 0; n < itemCount; n++) {
    const { path, words } = getPage(n);
    const url = `https://docs.example.com/en/latest/reference/components/${path}/configuration-options`;
    file.writeLine(JSON.stringify({ url, text: `The ${words} edition of this page. `.repeat(8) }));
  }
  await file.commit();
  const command = [CLI, 'clean', input, '--outdir', outdir, '--mode', 'manifest', ...flags];
  const output = execFileSync(process.execPath, ['--import', REPORT_USAGE, ...command], { encoding: 'utf8' });
  const usage: NodeJS.ResourceUsage = JSON.parse(output.trimEnd().split('\n').at(-1) ?? '');
  const { actions }: ManifestSummary = JSON.parse(await readFile(join(outdir, 'SUMMARY.json'), 'utf8'));
  return { actions, megabytes: (usage.maxRSS * 1024) / 1e6, seconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6 };
}

const maxItemCount = Number(process.argv[2] ?? 500_000);
const secondsPerItem = new Map<string, number>();
for (const itemCount of [Math.round(maxItemCount / 4), maxItemCount]) {
  await measurePlan('first', itemCount, (n) => ({ path: `old/${n}`, words: `first ${n}` }), []);
  const previous = join(directory.path, 'first/NEXT_MANIFEST.jsonl');
  const flags = ['--previous-manifest', previous, '--complete-snapshot', '--max-delete-share', '1'];
  for (const [week, getPage] of Object.entries(SECOND_WEEKS)) {
    const { actions, megabytes, seconds } = await measurePlan('second', itemCount, getPage, flags);
    const slowdown = seconds / itemCount / secondsPerItem.getOrInsert(week, seconds / itemCount);
    const isMet = megabytes < MAX_MEGABYTES && slowdown <= MAX_SLOWDOWN;
    if (!isMet) process.exitCode = 1;
    console.log(
      `${itemCount} items, ${week}: ${actions.upsert} upserts, ${actions.delete} deletes, ${megabytes.toFixed(0)} MB, ` +
        `${seconds.toFixed(1)} s of CPU, ${slowdown.toFixed(2)} times the smaller run's cost an item${isMet ? '' : ' MISSED'}`,
    );
  }
}
