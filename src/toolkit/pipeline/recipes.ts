// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are a pipeline's variables

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFileAtomically } from '../../io/sinks/output-file.ts';
import { PII_TYPES } from '../../text/pii/types.ts';
import type { GateRule } from '../inspect/gate.ts';
import { checkChoice, createInputError } from '../options/checks.ts';

export const RECIPE_KINDS = ['pipeline', 'gate', 'bundle'] as const;

export interface Recipe {
  name: string;
  kind: (typeof RECIPE_KINDS)[number];
  description: string;
  /** The content of each file, by file name. */
  files: Record<string, string>;
}

const INPUT = '${input_path}';
const SCHEMA = 'cp_sft_v1';
const inOutdir = (path: string): string => `\${outdir}/${path}`;
const formatJson = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

const formatPipeline = (...steps: [type: string, params: object][]): string =>
  formatJson({
    version: 1,
    input_path: INPUT,
    outdir: '${outdir}',
    steps: steps.map(([type, params]) => ({ name: type, type, params })),
  });

const createSampleParams = (input: string, num_rows: number): object => ({
  input,
  num_rows,
  seed: 42,
  stratify: 'source,difficulty_bucket',
  schema: SCHEMA,
});
const createStatsStep = (input: string): [string, object] => [
  'stats',
  { input, schema: SCHEMA, report_json: inOutdir('reports/stats.json') },
];
const MANIFEST_STEP: [string, object] = ['manifest', { input: '${outdir}', output: inOutdir('manifest.json') }];

function formatCleaningPipeline(preset: string): string {
  const [fixed, unique] = [inOutdir('fixed.jsonl'), inOutdir('dedup.jsonl')];
  return formatPipeline(
    ['fix', { input: INPUT, output: fixed, preset, report_json: inOutdir('reports/fix_report.json') }],
    ['validate', { input: fixed, schema: SCHEMA }],
    [
      'dedup',
      {
        input: fixed,
        output: unique,
        by: 'prompt',
        normalized: true,
        report_json: inOutdir('reports/dedup_report.json'),
      },
    ],
    createStatsStep(unique),
    ['audit', { ...createSampleParams(unique, 200), outdir: inOutdir('audit_bundle') }],
    MANIFEST_STEP,
  );
}

const formatGateRules = (
  mode: string,
  ...rules: [name: string, metric: string, op: GateRule['op'], value: number, severity?: 'warn'][]
): string =>
  formatJson({
    version: 1,
    mode,
    rules: rules.map(([name, metric, op, value, severity]) => ({ name, metric, op, value, severity })),
  });

const STATS_GATE = formatGateRules(
  'stats',
  ['every_line_parses', 'invalid_json_rows', '==', 0],
  ['enough_rows', 'valid_json_rows', '>=', 1000],
  ['few_rows_break_the_schema', 'schema_counts.invalid_schema_rows', '<=', 50, 'warn'],
);

const createKeyCoverageRule = (key: string): [string, string, '<=', number] => [
  `no_more_rows_lack_${key}`,
  `key_coverage_diff.${key}.missing_count.delta`,
  '<=',
  0,
];

const COMPARE_GATE = formatGateRules(
  'compare',
  ['no_new_broken_lines', 'counts_diff.invalid_json_rows.delta', '<=', 0],
  ['no_rows_lost', 'counts_diff.valid_json_rows.delta', '>=', 0],
  createKeyCoverageRule('source'),
);

const BUNDLE_README = `# Cleaning a competitive-programming set

Clean, check and sample the set, then test its profile:

\`\`\`sh
cleanllm run --config pipeline.json --set input_path=data.jsonl --set outdir=out/v2
cleanllm gate --stats out/v2/reports/stats.json --rules gate_stats.json
\`\`\`

To see that it is no worse than the version before:

\`\`\`sh
cleanllm compare out/v1/reports/stats.json out/v2/reports/stats.json --report-json compare.json
cleanllm gate --compare compare.json --rules gate_compare.json
\`\`\`

The limits in the two gate files are a starting point. Set them to suit your data.
`;

const createSingleFileRecipe = (name: string, kind: Recipe['kind'], description: string, text: string): Recipe => ({
  name,
  kind,
  description,
  files: { [`${name}.json`]: text },
});

const createFileStep = (type: string, input: string, name: string, params: object = {}): object => ({
  type,
  params: { input, output: inOutdir(`${name}.jsonl`), ...params, report_json: inOutdir(`reports/${type}.json`) },
});

const createPreflightStep = (set: string): object => ({
  name: `preflight_${set}`,
  type: 'preflight',
  params: {
    input: inOutdir(`data_${set}.jsonl`),
    framework: '${vars.framework}',
    tokenizer: '${vars.tokenizer}',
    report_json: inOutdir(`reports/preflight_${set}.json`),
  },
});

const FINETUNE_PIPELINE = formatJson({
  version: 1,
  input_path: INPUT,
  outdir: '${outdir}',
  // Without `url`: code and tool calls need their URLs.
  vars: { pii_types: PII_TYPES.join(), benchmark_files: [], ratio: 0.95, framework: 'trl', tokenizer: 'o200k_base' },
  steps: [
    createFileStep('convert', INPUT, 'converted', { to: 'chatml' }),
    createFileStep('repair', inOutdir('converted.jsonl'), 'repaired'),
    createFileStep('dedup', inOutdir('repaired.jsonl'), 'unique', { near: true }),
    createFileStep('redact-pii', inOutdir('unique.jsonl'), 'redacted', { pii_types: '${vars.pii_types}' }),
    createFileStep('decontaminate', inOutdir('redacted.jsonl'), 'data', { benchmark_files: '${vars.benchmark_files}' }),
    {
      type: 'split',
      params: {
        input: inOutdir('data.jsonl'),
        outdir: '${outdir}',
        ratio: '${vars.ratio}',
        report_json: inOutdir('reports/split.json'),
      },
    },
    createPreflightStep('train'),
    createPreflightStep('val'),
  ],
});

export const RECIPES: readonly Recipe[] = [
  createSingleFileRecipe(
    'finetune_pipeline',
    'pipeline',
    'Convert, repair, deduplicate, redact, decontaminate, split and check an SFT, preference or KTO set.',
    FINETUNE_PIPELINE,
  ),
  createSingleFileRecipe(
    'cp_pipeline_basic',
    'pipeline',
    'Redact unportable C++, validate, deduplicate, profile and audit.',
    formatCleaningPipeline('cpp17_clean'),
  ),
  createSingleFileRecipe(
    'cp_pipeline_cp_portable',
    'pipeline',
    'The same, but rows with unportable C++ are dropped.',
    formatCleaningPipeline('cp_portable'),
  ),
  createSingleFileRecipe(
    'cp_pipeline_fast_audit',
    'pipeline',
    'Profile, sample and audit a set without changing it.',
    formatPipeline(
      createStatsStep(INPUT),
      ['sample', { ...createSampleParams(INPUT, 100), output: inOutdir('audit_sample.jsonl') }],
      ['audit', { ...createSampleParams(INPUT, 100), outdir: inOutdir('audit_bundle') }],
      MANIFEST_STEP,
    ),
  ),
  createSingleFileRecipe(
    'gate_stats_basic',
    'gate',
    'Every line parses and there are at least 1,000 rows.',
    STATS_GATE,
  ),
  createSingleFileRecipe(
    'gate_compare_basic',
    'gate',
    'A new version loses no rows and gains no broken lines.',
    COMPARE_GATE,
  ),
  createSingleFileRecipe(
    'gate_compare_strict',
    'gate',
    'A new version fits its schema no worse and loses no keys.',
    formatGateRules(
      'compare',
      ['no_valid_rows_lost', 'schema_counts_diff.valid_schema_rows.delta', '>=', 0],
      ['no_new_invalid_rows', 'schema_counts_diff.invalid_schema_rows.delta', '<=', 0],
      ...['source', 'problem_id', 'difficulty_bucket'].map(createKeyCoverageRule),
    ),
  ),
  {
    name: 'cp_bundle',
    kind: 'bundle',
    description: 'The portable pipeline, both basic gates and a guide.',
    files: {
      'pipeline.json': formatCleaningPipeline('cp_portable'),
      'gate_stats.json': STATS_GATE,
      'gate_compare.json': COMPARE_GATE,
      'RECIPES_README.md': BUNDLE_README,
    },
  },
];

export function getRecipe(name: string): Recipe {
  // Python cleanllm's documentation has the long name, and its program the short one.
  const canonicalName = name === 'cp_pipeline_portable' ? 'cp_pipeline_cp_portable' : name;
  checkChoice(
    'The recipe',
    canonicalName,
    RECIPES.map((recipe) => recipe.name),
  );
  return RECIPES.find((recipe) => recipe.name === canonicalName) as Recipe;
}

export interface WriteRecipeOptions {
  /** The file to write. A bundle needs `outdir` instead. */
  out?: string;
  outdir?: string;
  /** Replace existing files whose content differs. */
  overwrite?: boolean;
}

/** Returns the paths written. */
export async function writeRecipe(
  name: string,
  { out: file, outdir, overwrite }: WriteRecipeOptions,
): Promise<string[]> {
  const { kind, files } = getRecipe(name);
  if (kind === 'bundle' ? file || !outdir : !file === !outdir) {
    throw createInputError(
      kind === 'bundle' ? `${name} is several files, so it needs --outdir.` : 'Give one of --out and --outdir.',
    );
  }
  const targets = Object.entries(files).map(([fileName, text]) => [file ?? join(outdir as string, fileName), text]);
  for (const [path, text] of overwrite || file === '-' ? [] : targets) {
    const existingText = await readFile(path, 'utf8').catch(() => text);
    if (existingText !== text)
      throw createInputError(`${path} exists with different content. Use --overwrite to replace it.`);
  }
  for (const [path, text] of targets) await writeFileAtomically(path, text);
  return targets.map(([path]) => path);
}
