// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are a pipeline's variables
import { collectStrings } from '../../src/toolkit/rows/json-values.ts';
import type { Difference, Explanation, ParityCase } from './case.ts';

const CHATS = /-chat$/;
const TOOL_SETS = '(?:tools|agent)-chat';
const splitArguments = (line: string): string[] => line.split(' ');

const createCase = (line: string, overrides: Partial<ParityCase> = {}): ParityCase => ({
  args: splitArguments(line),
  datasets: CHATS,
  outputs: line.includes('out.jsonl') ? ['out.jsonl'] : [],
  ...overrides,
});
const createReportCase = (line: string, overrides: Partial<ParityCase> = {}): ParityCase =>
  createCase(`${line} --report-json report.json`, overrides);

const isLower = ({ python, ours }: Difference): boolean => Number(ours ?? 0) < Number(python);
const isHigher = ({ python, ours }: Difference): boolean => Number(ours) > Number(python);
const areEqualWithout =
  (ignoredPattern: RegExp) =>
  ({ python, ours }: Difference): boolean => {
    const [pythonValue, ourValue] = [python, ours].map((row) =>
      collectStrings(row)
        .map((text) => text.replace(ignoredPattern, ''))
        .sort(),
    );
    return pythonValue.join('') === ourValue.join('');
  };
const createPatternMatcher =
  (pattern: RegExp) =>
  ({ python, ours }: Difference): boolean =>
    pattern.test(JSON.stringify([python, ours]));

const explainToolCalls = (paths: string): Explanation => ({
  pathPattern: new RegExp(`${TOOL_SETS} (?:${paths})`),
  reason: 'A turn with a tool call and no content is valid, is not empty, and is compared by its call.',
});
const LANGUAGES: Explanation = {
  pathPattern: /language_(?:guess_counts|distribution)\./,
  reason: 'Prose has no programming language here. The Python tool labels it wren, makefile and the like.',
};
const DEFECTS: Explanation[] = [
  {
    pathPattern: /empty_assistant_count/,
    isApplicable: isLower,
    reason: 'An answer is empty when it is blank and calls no tool.',
  },
  {
    pathPattern: /encoding_issues/,
    isApplicable: isLower,
    reason: 'Accented and non-Latin letters are no encoding issue.',
  },
  {
    pathPattern: /(?:no_code_response|truncated_code|repetitive_response)_count/,
    reason:
      'Rules of our own: prose is not code, code is cut off when a fence or brace is open, and only a loop is repetitive.',
  },
];
const NORMALIZATION: Explanation[] = [
  ...DEFECTS,
  {
    pathPattern: /modified_rows/,
    isApplicable: isLower,
    reason: 'Code, indentation and tool data are spared, so fewer rows change.',
  },
  {
    pathPattern: /out\.jsonl:row/,
    isApplicable: areEqualWithout(/\s/g),
    reason: 'Whitespace in code, indentation and tool data is spared.',
  },
  {
    pathPattern: /out\.jsonl:row/,
    isApplicable: createPatternMatcher(/https?:\/\/|www\./),
    reason: 'URLs in code and tool data are spared.',
  },
  {
    pathPattern: /out\.jsonl:row/,
    isApplicable: areEqualWithout(/\[URL\]|[\s.:[\]()]/g),
    reason: "A URL leaves its link's label, or [URL] in a sentence.",
  },
];
const MATCH_COUNTS = 'forbidden_pattern_matches|modified_rows|redacted_rows';
const UNROUTABLE_ADDRESSES = 'Loopback and unspecified addresses and netmasks are no personal data.';
const SECRETS = 'The shared detector also redacts secrets, such as the value of a `password` key.';

const PIPELINE = JSON.stringify({
  version: 1,
  vars: { name: 'other' },
  steps: [
    { type: 'validate', params: { input: '${input_path}', schema: 'basic_sft' } },
    {
      type: 'dedup',
      params: { input: '${input_path}', output: '${outdir}/unique.jsonl', by: 'prompt', normalized: true },
    },
    {
      type: 'sample',
      params: { input: '${outdir}/unique.jsonl', output: '${outdir}/${vars.name}.jsonl', num_rows: 9, seed: 1 },
    },
    { type: 'shard', params: { input: '${outdir}/unique.jsonl', outdir: '${outdir}/shards', size: 100 } },
    { type: 'manifest', params: { input: '${outdir}/shards', output: '${outdir}/manifest.json' } },
  ],
});
const TWO_PROFILES = [
  'sample data.jsonl -o part.jsonl -n 6 --seed 1',
  'stats data.jsonl --schema basic_sft --report-json old.json',
  'stats part.jsonl --schema basic_sft --report-json new.json',
].map(splitArguments);
const RULES = JSON.stringify({
  version: 1,
  mode: 'compare',
  rules: [
    { name: 'broken', metric: 'counts_diff.invalid_json_rows.delta', op: '<=', value: 0 },
    { name: 'enough', metric: 'counts_diff.valid_json_rows.new', op: '>=', value: 1000, severity: 'warn' },
    { name: 'off', metric: 'absent', op: '==', value: 0, enabled: false },
  ],
});
const createGateCase = (line: string): ParityCase =>
  createReportCase(line, {
    datasets: /math-chat/,
    maxRows: 10,
    files: { 'rules.json': RULES },
    explanations: [{ pathPattern: /json:warnings$/, reason: 'The rules that warned are named.' }],
    setupCommands: [...TWO_PROFILES, splitArguments('compare old.json new.json --report-json compare.json')],
  });

export const CLEANING_CASES: ParityCase[] = [
  createReportCase('scan data.jsonl --preset cp_portable', {
    maxRows: 30,
    explanations: [
      ...DEFECTS,
      LANGUAGES,
      {
        pathPattern: /token_count_stats\.(?:min|max|mean|p\d+)$/,
        isApplicable: ({ python, ours }) => Math.abs(Number(python) - Number(ours)) <= 2,
        reason: 'The estimate of tokens covers only the text that is trained on.',
      },
      {
        pathPattern: new RegExp(`${TOOL_SETS} .*token_count_stats`),
        reason: 'Tool schemas and calls count as tokens.',
      },
    ],
  }),
  createReportCase('fix data.jsonl -o out.jsonl', { explanations: NORMALIZATION }),
  createReportCase('fix data.jsonl -o out.jsonl --preset cp_portable', {
    datasets: /code-chat$/,
    explanations: NORMALIZATION,
  }),
  createReportCase('fix data.jsonl -o out.jsonl --preset deterministic_only', {
    datasets: /code-chat$/,
    explanations: [
      ...NORMALIZATION,
      {
        pathPattern: /dropped_rows|forbidden_pattern/,
        isApplicable: isHigher,
        reason: "Python's and JavaScript's random numbers count too.",
      },
      {
        pathPattern: /valid_rows|out\.jsonl:count/,
        isApplicable: isLower,
        reason: "Python's and JavaScript's random numbers count too.",
      },
    ],
  }),
  createReportCase('fix data.jsonl -o out.jsonl --preset security_scan', {
    datasets: /(?:code|tools)-chat$/,
    explanations: [
      ...DEFECTS,
      {
        pathPattern: new RegExp(`generic_api_key|password_literal|${MATCH_COUNTS}`),
        isApplicable: isHigher,
        reason: 'More secrets are found.',
      },
      {
        pathPattern: new RegExp(`password_literal|${MATCH_COUNTS}`),
        isApplicable: isLower,
        reason: 'A placeholder such as "yourpassword" is no secret.',
      },
      {
        pathPattern: /out\.jsonl:row/,
        isApplicable: createPatternMatcher(/REDACTED/),
        reason: 'A secret goes, and its name and quotes stay.',
      },
    ],
  }),
  createReportCase('fix data.jsonl -o out.jsonl --preset pii_scan', {
    datasets: /(?:code|tools)-chat$/,
    explanations: [
      ...DEFECTS,
      {
        pathPattern: new RegExp(`phone_us|${MATCH_COUNTS}`),
        isApplicable: isLower,
        reason: 'A bare run of ten digits is no phone number.',
      },
      {
        pathPattern: /out\.jsonl:row/,
        isApplicable: areEqualWithout(/\[REDACTED\]|\d{10,}/g),
        reason: 'A bare run of ten digits is no phone number.',
      },
      { pathPattern: /pattern_counts\.ipv4/, isApplicable: isLower, reason: UNROUTABLE_ADDRESSES },
      {
        pathPattern: /out\.jsonl:row/,
        isApplicable: areEqualWithout(/\[REDACTED\]|0\.0\.0\.0|127\.0\.0\.1|255(?:\.\d+){3}/g),
        reason: UNROUTABLE_ADDRESSES,
      },
      { pathPattern: new RegExp(`tools-chat report.*(?:${MATCH_COUNTS})`), isApplicable: isHigher, reason: SECRETS },
      {
        pathPattern: /out\.jsonl:row/,
        isApplicable: createPatternMatcher(/(?:password|api_key)\W{1,8}\[REDACTED\]/i),
        reason: SECRETS,
      },
    ],
  }),
  createCase('validate data.jsonl --schema basic_sft', { datasets: /./, explanations: [explainToolCalls('exit')] }),
  createCase('validate data.jsonl --schema cp_sft_v1', { datasets: /code-chat$/ }),
  createReportCase('dedup data.jsonl -o out.jsonl', { datasets: /(?<!-chat)$/ }),
  createReportCase('dedup data.jsonl -o out.jsonl --by prompt --normalized'),
  createReportCase('dedup data.jsonl -o out.jsonl --by code', {
    explanations: [explainToolCalls('report.json:(?:\\w+_rows|error_counts|duplicate_examples)|out.jsonl:count')],
  }),
  createReportCase('stats data.jsonl --schema basic_sft', {
    maxRows: 10,
    explanations: [LANGUAGES, explainToolCalls('.*(?:avg_assistant_chars|schema|issue_examples|response_length)')],
  }),
  createReportCase('compare old.json new.json', {
    datasets: /(?:math|code)-chat/,
    maxRows: 10,
    setupCommands: TWO_PROFILES,
    explanations: [
      {
        pathPattern: /json:(?:warnings|schema_error_counts_diff)$/,
        reason: 'No errors is a count of zero, not a missing figure.',
      },
    ],
  }),
  createGateCase('gate --compare compare.json --rules rules.json'),
  createGateCase('gate --compare compare.json --rules rules.json --strict'),
  createGateCase('gate --stats old.json --inline-rule valid_json_rows>=10 --inline-rule absent==0'),
  createReportCase('run --config pipeline.json --set input_path=data.jsonl --set outdir=out --set vars.name=sample', {
    datasets: /(?:math|identity|dpo)-chat/,
    files: { 'pipeline.json': PIPELINE },
    explanations: [
      {
        pathPattern: /steps\.2\.summary\.issues$/,
        reason: "A step's summary is its command's report, which has issue_examples.",
      },
    ],
    outputs: ['out/sample.jsonl', 'out/manifest.json'],
  }),
  createReportCase('sample data.jsonl -o out.jsonl -n 40 --seed 42', { datasets: /(?<!-chat)$/ }),
  createReportCase('sample data.jsonl -o out.jsonl -n 40 --seed 7 --stratify source'),
  createReportCase('audit data.jsonl --outdir out -n 20 --seed 42', {
    outputs: ['out/audit_sample.jsonl', 'out/audit_index.csv'],
    explanations: [
      {
        pathPattern: /bundle_files\.[12]\.(?:sha256|size)/,
        reason: 'The guide has other words, and the sheet other line ends.',
      },
    ],
  }),
  createCase('shard data.jsonl --outdir out --size 30 --gzip', {
    outputs: ['out/shard-00000.jsonl.gz', 'out/shard-00001.jsonl.gz'],
  }),
  createCase('manifest out -o out.json', {
    setupCommands: [splitArguments('shard data.jsonl --outdir out --size 300')],
    outputs: ['out.json'],
  }),
  createCase('merge data.jsonl data.jsonl -o out.jsonl --dedup', { datasets: /(?<!-chat)$/ }),
  createCase('split data.jsonl -o out --ratio 0.8', {
    outputs: ['out/data_train.jsonl', 'out/data_val.jsonl'],
    explanations: [
      { pathPattern: /^sharegpt-\S+ out\/\w+\.jsonl:row/, reason: 'Rows with one prompt stay on one side.' },
    ],
  }),
];
