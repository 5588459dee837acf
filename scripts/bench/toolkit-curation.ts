import { toJsonl } from '../toolkit-datasets.ts';
import { type BenchCase, createCase } from './toolkit-case.ts';

const BENCHMARK = Array.from({ length: 1000 }, (_, item) => ({
  text: `A ferry takes ${item} cars across the bay each morning and ${item + 7} each evening. How many cross in a week?`,
}));

export const CURATION_CASES: BenchCase[] = [
  createCase('convert', 'convert data.jsonl out.jsonl --from sharegpt --to chatml', { input: 'sharegpt' }),
  createCase('filter', 'filter data.jsonl -o out.jsonl --min-ifd 0.3', { input: 'scored' }),
  createCase('select', 'select data.jsonl -o out.jsonl --top 20% --sort-by _rm_score', { input: 'scored' }),
  createCase('mix', 'mix data.jsonl:0.5 data.jsonl:0.5 -o out.jsonl'),
  createCase('check-turns', 'check-turns data.jsonl'),
  createCase('score-verbosity', 'score-verbosity data.jsonl -o out.jsonl'),
  createCase('repair', 'repair data.jsonl -o out.jsonl'),
  createCase('redact-pii', 'redact-pii data.jsonl -o out.jsonl'),
  createCase('preflight', 'preflight data.jsonl --framework trl'),
  createCase('decontaminate', 'decontaminate data.jsonl -o out.jsonl --benchmark-file own=eval.jsonl --no-progress', {
    files: { 'eval.jsonl': toJsonl(BENCHMARK) },
  }),
];
