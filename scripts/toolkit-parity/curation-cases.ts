import { isDeepStrictEqual } from 'node:util';
import { readConversation } from '../../src/chat/index.ts';
import { type JsonObject, omitKeys } from '../../src/util/json.ts';
import { toJsonl } from '../toolkit-datasets.ts';
import type { Difference, Explanation, ParityCase } from './case.ts';

const CHATS = /-chat$/;

const TOOL_SETS = '^(?:messages-agent|messages-tools|sharegpt-tools)(?:-chat)?';
const createToolSetPattern = (paths: string): RegExp => new RegExp(`${TOOL_SETS} (?:${paths})`);

const areEqualWithout =
  (...keys: string[]) =>
  ({ python, ours }: Difference): boolean =>
    isDeepStrictEqual(python, omitKeys(ours as JsonObject, ...keys));

/** Whether the two rows are the same but for the text of the assistant's turns. */
function differInAnswersOnly({ python, ours, path }: Difference): boolean {
  const omitAnswers = (row: unknown): unknown => {
    const { messages, ...rest } = row as { messages: JsonObject[] };
    return [rest, messages.map((message) => (message.role === 'assistant' ? omitKeys(message, 'content') : message))];
  };
  return path !== 'out.jsonl:row' || isDeepStrictEqual(omitAnswers(python), omitAnswers(ours));
}

const getTrimmedTurns = (row: unknown): string[] | undefined =>
  readConversation(row)?.turns.map(({ text }) => text.trim());

const EXPLANATIONS: Record<string, Explanation[]> = {
  convert: [
    {
      pathPattern: createToolSetPattern('out.jsonl:row'),
      reason: 'Tool calls, replies and schemas are converted; Python drops them.',
    },
    {
      pathPattern: /row$/,
      isApplicable: areEqualWithout('_input_length', 'source', 'system'),
      reason: 'Other keys, the system prompt and the length of an Alpaca input are kept.',
    },
    {
      pathPattern: /^alpaca-code out.jsonl:row/,
      isApplicable: ({ python, ours }) => isDeepStrictEqual(getTrimmedTurns(python), getTrimmedTurns(ours)),
      reason: 'White space at the ends of a prompt is kept.',
    },
    { pathPattern: /^alpaca-roleplay out/, reason: 'An answer under `response` is read; Python writes an empty one.' },
    {
      pathPattern: /^sharegpt-identity-chat (?:exit|out.jsonl:count)/,
      reason: 'A row that Alpaca cannot hold is refused; Python cuts it.',
    },
  ],
  mix: [
    {
      pathPattern: /out.jsonl:row/,
      reason: 'A seed draws other rows in another order, and round-robin keeps the order of each source.',
    },
  ],
  'check-turns': [
    {
      pathPattern: createToolSetPattern('exit|report.json:'),
      reason: 'A tool call is not empty, and a tool reply has a known role.',
    },
    {
      pathPattern: /^dpo-chat (?:exit|report.json:(?:\w+_records|total_issues))/,
      reason: 'Length imbalance is flagged, as specified, and "Certainly." is an opener.',
    },
    {
      pathPattern: /^alpaca-roleplay-chat report.json:(?:\w+_records|total_issues|.*sycophancy)/,
      reason: 'Only stand-alone phrases are openers.',
    },
  ],
  'score-verbosity': [
    {
      pathPattern: /^messages-tools-chat report/,
      reason: 'A row that only calls tools scores 0, so that a filter keeps it.',
    },
    {
      pathPattern: /row$/,
      isApplicable: areEqualWithout('_verbosity_score', '_repetition_score', '_filler_score'),
      reason: 'A row that only calls tools scores 0, so that a filter keeps it.',
    },
    {
      pathPattern: /^dpo-chat report.json:verbosity.mean/,
      reason: 'In scripts without spaces each character is a word.',
    },
    {
      pathPattern: /row$/,
      isApplicable: ({ ours }) => /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]/u.test(JSON.stringify(ours)),
      reason: 'In scripts without spaces each character is a word.',
    },
  ],
  repair: [
    {
      pathPattern: /out.jsonl:row|report.json:(?:change_type_counts.stripped|repaired|unchanged)/,
      isApplicable: differInAnswersOnly,
      reason: 'Only whole stand-alone phrases go; Python also cuts sentences in half and trims white space.',
    },
  ],
  'redact-pii': [
    {
      pathPattern: /out.jsonl:row|report.json:pii_/,
      reason: 'The shared detector spares timestamps, sums and closing punctuation, and reaches tool arguments.',
    },
  ],
  preflight: [
    {
      pathPattern: createToolSetPattern('exit|report.json:'),
      reason: 'Tool use is judged as each framework handles it today.',
    },
    { pathPattern: /^alpaca-roleplay /, reason: 'An answer under `response` can be configured, so it is a warning.' },
  ],
  decontaminate: [
    {
      pathPattern: /out.jsonl:count|report.json:(?:\w+_records|contamination_pct)/,
      reason: 'A row must cover over half of an item; one shared 8-gram is not enough.',
    },
  ],
};

function createCase(line: string, overrides: Partial<ParityCase> = {}): ParityCase {
  const args = line.split(' ');
  const report = args[0] === 'convert' ? [] : ['--report-json', 'report.json'];
  return {
    args: [...args, ...report],
    datasets: CHATS,
    outputs: args.includes('out.jsonl') ? ['out.jsonl'] : [],
    explanations: EXPLANATIONS[args[0]],
    ...overrides,
  };
}

const SCORED_ROWS: Partial<ParityCase> = {
  datasets: /(math|agent|dpo)-chat$/,
  transformRow: (row, index) => ({
    ...row,
    _ifd_score: ((index * 37) % 101) / 100,
    _rm_score: ((index * 53) % 89) / 10 - 4,
  }),
};

const DECONTAMINATE = 'decontaminate data.jsonl -o out.jsonl --benchmark-file own=eval.jsonl --no-progress';
const OWN_BENCHMARK = toJsonl([
  { text: 'Write a C++ program that calculates the area of a rectangle, given its width and height.' },
  { text: 'What was the highest price that the ferry to the islands ever reached in a wet summer?' },
]);

export const CURATION_CASES: ParityCase[] = [
  createCase('convert data.jsonl out.jsonl --from sharegpt --to chatml', { datasets: /^sharegpt-\w+$/ }),
  createCase('convert data.jsonl out.jsonl --from alpaca --to sharegpt', { datasets: /^alpaca-\w+$/ }),
  createCase('convert data.jsonl out.jsonl --from chatml --to sharegpt', { datasets: /^messages-\w+$/ }),
  createCase('convert data.jsonl out.jsonl --from chatml --to alpaca', { datasets: /(code|math|identity)-chat$/ }),
  createCase('filter data.jsonl -o out.jsonl --min-ifd 0.3 --min-rm 0', SCORED_ROWS),
  createCase('filter data.jsonl -o out.jsonl --score-expr _ifd_score*_rm_score>0.5', SCORED_ROWS),
  createCase('select data.jsonl -o out.jsonl --top 20%', SCORED_ROWS),
  createCase('select data.jsonl -o out.jsonl --top 30 --score-expr _ifd_score*_rm_score', SCORED_ROWS),
  createCase('mix data.jsonl:0.7 data.jsonl:0.3 -o out.jsonl --total 50', { datasets: /math$/ }),
  createCase('mix data.jsonl data.jsonl -o out.jsonl --strategy round-robin', { datasets: /math$/ }),
  createCase('check-turns data.jsonl'),
  createCase('score-verbosity data.jsonl -o out.jsonl'),
  createCase('repair data.jsonl -o out.jsonl'),
  createCase('redact-pii data.jsonl -o out.jsonl'),
  createCase('preflight data.jsonl --framework trl'),
  createCase('preflight data.jsonl --framework axolotl', { datasets: /(?<!-chat)$/ }),
  createCase('preflight data.jsonl --framework unsloth', { datasets: /^sharegpt-\w+$/ }),
  createCase('preflight data.jsonl --framework torchtune'),
  createCase(DECONTAMINATE, { files: { 'eval.jsonl': OWN_BENCHMARK } }),
  createCase(`${DECONTAMINATE} --min-coverage 0`, {
    pythonArgs: `${DECONTAMINATE} --report-json report.json`.split(' '),
    files: { 'eval.jsonl': OWN_BENCHMARK },
    datasets: /code-chat$/,
    explanations: [],
  }),
];
