import type { Command } from 'commander';
import { type CleanOptions, LOCAL_OPTIONS, OPTIONS } from '../../pipeline/options.ts';
import type { QueueOptions } from '../../queue/coordinator.ts';
import { describeSummary } from '../../run/describe-summary.ts';
import { cleanFiles } from '../../run/local.ts';
import { ROWS_FILE } from '../../run/local-runtime.ts';
import type { Summary } from '../../run/run-mode.ts';
import { formatCount } from '../../util/format-number.ts';
import { EXIT_STOPPED_EARLY } from '../exit-codes.ts';
import { addExamples, parseNumber } from '../flags.ts';
import { stopOnInterrupt } from '../interrupts.ts';
import { addOptionFlags } from '../option-flags.ts';
import { ProgressLine } from '../progress.ts';
import { INPUT_FLAG, type RunFlags, resolveRunArguments, STAGE_FLAG } from '../run-arguments.ts';

export function define(command: Command): void {
  command
    .argument(
      '[files...]',
      'JSONL, JSON, CSV, XLSX, Parquet, WARC, Markdown, text or HTML (also .gz and .zst): files, directories, quoted globs, URLs, s3://, hf://, or -. None: the bundled sample',
    )
    .requiredOption('--outdir <dir>', 'Directory or s3:// prefix for the results.')
    .addOption(INPUT_FLAG);
  const { stages: _, ...localOptions } = LOCAL_OPTIONS;
  addOptionFlags(command, { ...OPTIONS, ...localOptions });
  command
    .addOption(STAGE_FLAG)
    .option('--queue <url>', 'Spread the run over `cleanllm worker` processes, through this redis:// URL.')
    .option('--queue-timeout <seconds>', 'Longest wait for the server or for a worker. (default: 30)', parseNumber)
    .option(
      '--shard-bytes <number>',
      'On a queue, the most bytes of plain JSONL in one task. (default: 64 MB)',
      parseNumber,
    );
  addExamples(command, [
    'clean --outdir out',
    'clean crawl.jsonl.gz --outdir out --preset website-content-crawler --pii mask --chunking',
    'clean tickets.csv --outdir out --text-fields subject,body --languages en,de',
  ]).action(runClean);
}

async function runClean(fileArguments: string[], { outdir, ...flags }: RunFlags & { outdir: string }): Promise<void> {
  const { files, options } = await resolveRunArguments(fileArguments, flags);
  const summary = await ('queue' in options
    ? cleanOnQueue(files, outdir, options as QueueOptions)
    : cleanLocally(files, outdir, options));
  if (summary.stop_reason) process.exitCode = EXIT_STOPPED_EARLY;
  const names = [ROWS_FILE, ...summary.exports, 'SUMMARY.json'].map((name) => name.replace(/-\d+(?=\.)/, '-*'));
  const results = `Results in ${outdir.replace(/\/?$/, '/')}: ${[...new Set(names)].join(', ')}`;
  process.stdout.write(`${[...describeSummary(summary), results].join('\n')}\n`);
}

async function cleanLocally(files: string[], outdir: string, options: CleanOptions): Promise<Summary> {
  using line = new ProgressLine();
  return await cleanFiles(files, outdir, {
    ...options,
    signal: stopOnInterrupt(),
    onPartialResults({ records_read: read }) {
      line[Symbol.dispose]();
      process.stdout.write(
        `The ${formatCount(read)} records before the error are in ${outdir.replace(/\/?$/, '/')}.\n`,
      );
    },
    onProgress: ({ recordsRead, fraction }) =>
      line.show(
        () => `${formatCount(recordsRead)} records${fraction === undefined ? '' : `, ${Math.floor(fraction * 100)}%`}`,
      ),
  });
}

async function cleanOnQueue(files: string[], outdir: string, options: QueueOptions): Promise<Summary> {
  const { cleanFilesOnQueue } = await import('../../queue/coordinator.ts');
  using line = new ProgressLine();
  return await cleanFilesOnQueue(files, outdir, {
    ...options,
    onProgress: ({ phase, tasksDone, tasks, rows, workers }) =>
      line.show(
        () =>
          `${phase}: ${tasksDone} of ${tasks} tasks done, ${formatCount(rows)} records in those under way, ${workers} workers`,
      ),
  });
}
