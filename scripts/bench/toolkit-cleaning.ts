import { type BenchCase, createCase } from './toolkit-case.ts';

export const CLEANING_CASES: BenchCase[] = [
  createCase('scan', 'scan data.jsonl', { hasPythonWorkers: true, maxMegabytes: 10 }),
  createCase('fix', 'fix data.jsonl -o out.jsonl', { hasPythonWorkers: true }),
  createCase('fix cp_portable', 'fix data.jsonl -o out.jsonl --preset cp_portable', { hasPythonWorkers: true }),
  createCase('fix security_scan', 'fix data.jsonl -o out.jsonl --preset security_scan', { hasPythonWorkers: true }),
  createCase('fix pii_scan', 'fix data.jsonl -o out.jsonl --preset pii_scan', { hasPythonWorkers: true }),
  createCase('validate', 'validate data.jsonl --schema basic_sft'),
  createCase('dedup', 'dedup data.jsonl -o out.jsonl'),
  createCase('dedup by prompt', 'dedup data.jsonl -o out.jsonl --by prompt --normalized'),
  createCase('dedup near', 'dedup data.jsonl -o out.jsonl --near-dedup', { maxMegabytes: 10 }),
  createCase('stats', 'stats data.jsonl', { hasPythonWorkers: true, maxMegabytes: 5 }),
  createCase('report', 'report data.jsonl', { hasPythonWorkers: true, maxMegabytes: 5 }),
  createCase('compare', 'compare data.jsonl data.jsonl --from-jsonl', { hasPythonWorkers: true, maxMegabytes: 2 }),
  createCase('sample', 'sample data.jsonl -o out.jsonl -n 500 --seed 42'),
  createCase('audit', 'audit data.jsonl --outdir out -n 200 --seed 42 --stratify source'),
  createCase('shard', 'shard data.jsonl --outdir out'),
  createCase('shard gzip', 'shard data.jsonl --outdir out --gzip'),
  createCase('manifest', 'manifest in -o out.json', { before: ['shard', 'data.jsonl', '--outdir', 'in'] }),
  createCase('merge', 'merge data.jsonl -o out.jsonl'),
  createCase('merge dedup', 'merge data.jsonl -o out.jsonl --dedup'),
  createCase('split', 'split data.jsonl -o out'),
];
