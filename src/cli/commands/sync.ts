import type { Command } from 'commander';
import { LOCAL_OPTIONS, OPTIONS } from '../../pipeline/options.ts';
import { EXCLUDED_OPTIONS, SYNC_OPTIONS } from '../../sync/options.ts';
import { runSync } from '../../sync/run.ts';
import { describeSyncSummary, type SyncProgress, type SyncSummary } from '../../sync/summary.ts';
import { formatCount } from '../../util/format-number.ts';
import { omitKeys } from '../../util/json.ts';
import { EXIT_STOPPED_EARLY } from '../exit-codes.ts';
import { addExamples } from '../flags.ts';
import { stopOnInterrupt } from '../interrupts.ts';
import { addOptionFlags } from '../option-flags.ts';
import { ProgressLine } from '../progress.ts';
import { INPUT_FLAG, type RunFlags, resolveRunArguments, STAGE_FLAG } from '../run-arguments.ts';

const PHASE_LABELS = { planning: 'records read', embedding: 'chunks embedded', writing: 'rows written' };

export function define(command: Command): void {
  command
    .argument('[files...]', 'Any input of clean: files, directories, quoted globs, URLs, s3://, hf://, or -')
    .requiredOption('--to <target>', 'A directory for an embedded LanceDB, or a postgres:// URL for pgvector.')
    .addOption(INPUT_FLAG);
  const { stages: _, ...cleanOptions } = { ...OPTIONS, ...LOCAL_OPTIONS };
  addOptionFlags(command, {
    ...SYNC_OPTIONS,
    ...(omitKeys(cleanOptions, ...EXCLUDED_OPTIONS, ...Object.keys(SYNC_OPTIONS)) as typeof OPTIONS),
    stripLinks: OPTIONS.stripLinks.unwrap().default(true).describe(`${OPTIONS.stripLinks.description}`),
    embeddingText: OPTIONS.embeddingText.unwrap().default(true).describe("Embed each chunk's title and headings too."),
    tokenizer: OPTIONS.tokenizer.unwrap().optional().describe("The tokenizer of the endpoint's model."),
  });
  command.addOption(STAGE_FLAG);
  addExamples(command, [
    'sync docs/ --to ./index',
    'sync crawl.jsonl --to postgres://localhost/rag --complete-snapshot --pii mask',
    'sync docs/ --to ./index --embedding-url https://api.openai.com/v1 --embedding-model text-embedding-3-small',
  ]).action(runCommand);
}

async function runCommand(fileArguments: string[], { to, ...flags }: RunFlags & { to: string }): Promise<void> {
  const { files, options } = await resolveRunArguments(fileArguments, flags);
  const summary = await syncWithProgress(files, to, options);
  if (summary.status === 'stopped' || summary.plan.stop_reason) process.exitCode = EXIT_STOPPED_EARLY;
  process.stdout.write(`${describeSyncSummary(summary).join('\n')}\n`);
}

async function syncWithProgress(files: string[], to: string, options: object): Promise<SyncSummary> {
  using line = new ProgressLine();
  const describeProgress = createProgressFormatter();
  return await runSync(files, to, {
    ...options,
    signal: stopOnInterrupt(),
    onProgress(progress) {
      const description = describeProgress(progress, performance.now());
      line.show(() => description);
    },
  });
}

/** The time left is extrapolated from the rate since the phase's first report. */
export function createProgressFormatter(): (progress: SyncProgress, timeMs: number) => string {
  let first: { phase: string; fraction: number; timeMs: number } | undefined;
  return ({ phase, count, fraction }, timeMs) => {
    const label = `${formatCount(count)} ${PHASE_LABELS[phase]}`;
    if (fraction === undefined) return label;
    if (first?.phase !== phase) first = { phase, fraction, timeMs };
    const seconds = Math.ceil(((timeMs - first.timeMs) * (1 - fraction)) / (fraction - first.fraction) / 1000);
    const percentage = `${label}, ${Math.floor(fraction * 100)}%`;
    if (!Number.isFinite(seconds)) return percentage;
    return `${percentage}, ${seconds < 100 ? `${seconds} s` : `${formatCount(Math.round(seconds / 60))} min`} left`;
  };
}
