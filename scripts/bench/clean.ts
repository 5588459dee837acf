// Times cleaning through each entry point beside its peers: whole processes, pinned to the same cores, in one run. Linux only.
import { mkdtempDisposableSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import o200k from 'js-tiktoken/ranks/o200k_base';
import { diffDirectories } from '../../test/support/queue.ts';
import {
  type Corpus,
  createCorpusLoaders,
  generateEqualPages,
  generateShortRecords,
  readPages,
  writeCorpus,
} from './corpora.ts';
import { EntryPoints } from './entry-points.ts';
import { timeLongRuns, timeTemplates } from './hard-inputs.ts';
import { CORES, compareTimings, PRINT_PEAK_FLAG, printHeader, printRow, type Timing, timeCommand } from './timing.ts';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    python: { type: 'string', default: process.env.PYTHON },
    repeats: { type: 'string', default: '3' },
    only: { type: 'string', default: 'peers,datatrove,features,cores,latency,memory,runs,templates' },
    corpora: { type: 'string', default: 'sample,corpus,short,cjk,tenfold' },
  },
});
if (positionals.length !== 1) {
  console.error(`Build first. Usage: npm run bench:clean -- CORPUS.jsonl[.gz] [--python VENV/bin/python] [--repeats 3]
  [--only peers,datatrove,features,cores,latency,memory,runs,templates] [--corpora sample,corpus,short,cjk,tenfold]
Each line of the corpus has its text under "markdown" or "text". The environment has scripts/bench/peers/requirements.txt.`);
  process.exit(2);
}

using tempDirectory = mkdtempDisposableSync(join(tmpdir(), 'cleanllm-bench-'));
const pages = await readPages(positionals[0]);
const corpora = createCorpusLoaders(positionals[0], pages, tempDirectory.path);
const corpusNames = flags.corpora.split(',');
const entryPoints = new EntryPoints(tempDirectory.path);
const ranks = join(tempDirectory.path, 'o200k_base.tiktoken');
writeFileSync(
  ranks,
  o200k.bpe_ranks
    .split(' ')
    .slice(2)
    .map((token, rank) => `${token} ${rank}\n`)
    .join(''),
);

const getRepeatCount = ({ megabytes }: Corpus): number => (megabytes > 300 ? 1 : Number(flags.repeats));
const formatSeconds = (value: number): string => value.toFixed(2);
const formatPeerTiming = (peer: Timing | undefined, ours: Timing): string =>
  peer ? `${formatSeconds(peer.wall)} (${(peer.wall / ours.wall).toFixed(1)}×)` : 'not run';
const peer = (name: string): string => join(import.meta.dirname, 'peers', name);
const createPythonPeerRun = (script: string, { file }: Corpus): (() => Promise<Timing>) | undefined =>
  flags.python
    ? () =>
        timeCommand([flags.python as string, peer(script), file, entryPoints.getEmptyPath(), ranks], 1, {
          HF_HUB_OFFLINE: '1',
          TIKTOKEN_CACHE_DIR: '',
        })
    : undefined;

const ENTRY_POINTS = ['timeCommand', 'timeLibrary', 'timeActor'] as const;
const FEATURES = {
  'Default clean': {},
  'Chunking and masking': { chunking: true, pii: 'mask' },
  'The RAG options': { chunking: true, stripLinks: true, embeddingText: true, chunkDedup: true },
  'Without keepVariants': { keepVariants: false },
  'Removing boilerplate': { removeBoilerplate: true },
  'Saving a duplicate index': { dedupIndexStoreName: 'bench' },
  Estimate: { mode: 'estimate' },
  'Manifest, first run': { mode: 'manifest' },
  'Manifest with chunking': { mode: 'manifest', chunking: true },
};

const SECTIONS: Record<string, () => Promise<void>> = {
  async peers() {
    printHeader(
      'Input',
      'Records',
      'MB',
      'Command',
      'Library',
      'Actor (CPU)',
      'gpt-tokenizer, counting only',
      'Compiled Python libraries',
    );
    for (const name of corpusNames) {
      const corpus = await corpora[name]();
      if (corpus.records === 0) continue;
      const { command, library, actor, counting, compiled } = await compareTimings(getRepeatCount(corpus), {
        command: () => entryPoints.timeCommand(corpus),
        library: () => entryPoints.timeLibrary(corpus),
        actor: () => entryPoints.timeActor(corpus),
        counting: () => timeCommand([process.execPath, peer('gpt-tokenizer.ts'), corpus.file]),
        compiled: createPythonPeerRun('compiled.py', corpus),
      });
      const ours = [command.wall, library.wall, actor.cpu].map(formatSeconds);
      printRow(
        corpus.name,
        corpus.records,
        corpus.megabytes.toFixed(1),
        ...ours,
        formatPeerTiming(counting, command),
        formatPeerTiming(compiled, command),
      );
    }
  },

  async datatrove() {
    const corpus = await corpora.corpus();
    const { command, datatrove } = await compareTimings(1, {
      command: () => entryPoints.timeCommand(corpus),
      datatrove: createPythonPeerRun('with-datatrove.py', corpus),
    });
    printHeader('Command', 'datatrove');
    printRow(formatSeconds(command.wall), formatPeerTiming(datatrove, command));
  },

  async features() {
    const corpus = await corpora.corpus();
    printHeader('Work on the corpus', 'Command', 'Library', 'Actor (CPU)', 'Command against default');
    // All runs are interleaved, so that a slow period cannot affect the default alone.
    const runs = Object.entries(FEATURES).flatMap(([name, input]) =>
      ENTRY_POINTS.map((entryPoint) => [`${name}/${entryPoint}`, () => entryPoints[entryPoint](corpus, input)]),
    );
    const times = await compareTimings<string>(getRepeatCount(corpus), Object.fromEntries(runs));
    for (const name of Object.keys(FEATURES)) {
      const [command, library, actor] = ENTRY_POINTS.map((entryPoint) => times[`${name}/${entryPoint}`]);
      const againstDefault = command.wall / times['Default clean/timeCommand'].wall;
      printRow(name, ...[command.wall, library.wall, actor.cpu, againstDefault].map(formatSeconds));
    }
  },

  async cores() {
    if (CORES.length < 2) return;
    printHeader('Input', 'One core', 'Two cores', 'Times faster', 'Files that differ');
    for (const name of corpusNames.filter((name) => ['corpus', 'short', 'tenfold'].includes(name))) {
      const corpus = await corpora[name]();
      const { one, two } = await compareTimings(getRepeatCount(corpus), {
        one: () => entryPoints.timeCommand(corpus, {}, 1, entryPoints.getEmptyPath('one')),
        two: () => entryPoints.timeCommand(corpus, {}, 2, entryPoints.getEmptyPath('two')),
      });
      const different = diffDirectories(join(tempDirectory.path, 'one'), join(tempDirectory.path, 'two'));
      if (different.length > 0) process.exitCode = 1;
      printRow(
        corpus.name,
        ...[one.wall, two.wall, one.wall / two.wall].map(formatSeconds),
        different.join(', ') || 'none',
      );
    }
  },

  async latency() {
    const corpus = await corpora.corpus();
    const { quick: withoutLatency, slow: withLatency } = await compareTimings(getRepeatCount(corpus), {
      quick: () => entryPoints.timeActor(corpus),
      slow: () => entryPoints.timeActor(corpus, {}, 100),
    });
    printHeader('Actor without latency', 'With 100 ms on every request');
    printRow(formatSeconds(withoutLatency.wall), formatSeconds(withLatency.wall));
  },

  async memory() {
    printHeader('Pages of 3,600 characters', "The Actor's peak, MB", 'Seconds');
    for (const count of [100_000, 500_000]) {
      const { peakMb, wall } = await entryPoints.timeActor(
        await writeCorpus(tempDirectory.path, 'Pages', generateEqualPages(pages, count)),
      );
      printRow(count, Math.round(peakMb), formatSeconds(wall));
    }
    printHeader('3 million short records with one index', "The command's peak, MB", 'Seconds');
    const index = entryPoints.getEmptyPath('index');
    const seedsByRun = { 'First run': 1, 'The same records again': 1, 'Other records': 2 };
    for (const [run, [name, seed]] of Object.entries(seedsByRun).entries()) {
      const corpus = await writeCorpus(tempDirectory.path, 'Lines', generateShortRecords(pages, 3_000_000, seed));
      // A run into the same output directory would supersede the earlier one instead of loading it.
      const outdir = entryPoints.getEmptyPath(`out-${run}`);
      const { peakMb, wall } = await entryPoints.timeCommand(corpus, { index }, CORES.length, outdir, {
        NODE_OPTIONS: PRINT_PEAK_FLAG,
      });
      rmSync(outdir, { recursive: true });
      printRow(name, Math.round(peakMb), formatSeconds(wall));
    }
  },

  runs: timeLongRuns,
  templates: () => timeTemplates(pages, entryPoints, tempDirectory.path),
};

console.log(`Seconds on one core of ${cpus()[0].model}, Node ${process.version}; the median of ${flags.repeats}.`);
for (const name of flags.only.split(',')) await SECTIONS[name]();
