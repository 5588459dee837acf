import assert from 'node:assert/strict';
import { test } from 'node:test';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { compareStats, evaluateGate, gateFiles, statsJsonl, validateJsonl } from '../../src/index.ts';
import { toJsonl } from '../support/cli.ts';
import {
  createAssistantMessage,
  createChatRow,
  createContestRow,
  createContestRows,
  createUserMessage,
  createWorkspace,
  TOOL_CHAT,
} from './fixtures.ts';

const quickStats = (data, options = {}) =>
  statsJsonl(createWorkspace(data).input, { tokens: false, language: false, ...options });

test('validate reports each error with its line', async () => {
  const errors = [
    [{ id: undefined }, 'missing_id'],
    [{ id: ' ' }, 'invalid_id'],
    [{ source: 1 }, 'invalid_source'],
    [{ problem_id: undefined }, 'missing_problem_id'],
    [{ messages: null }, 'missing_messages'],
    [{ messages: 'hi' }, 'messages_not_list'],
    [{ messages: [] }, 'messages_empty'],
    [{ messages: ['hi'] }, 'message_not_dict'],
    [{ messages: [{ content: 'hi' }] }, 'message_invalid_role'],
    [{ messages: [createAssistantMessage(null)] }, 'message_invalid_content'],
    [{ messages: [createUserMessage([{ type: 'text', text: ' ' }])] }, 'message_invalid_content'],
    [{ tests: [] }, 'tests_empty'],
    [{ tests: [{ input: '1' }] }, 'test_missing_io'],
    [{ tests: [{ input: '1', output: 2 }] }, 'test_invalid_output'],
  ];
  const { input } = createWorkspace(
    `${toJsonl([...errors.map(([change]) => ({ ...createContestRow(1), ...change })), createContestRow(2)])}{\n7\n`,
  );
  const report = await validateJsonl(input, { schema: 'cp_sft_v1' });
  assert.deepEqual(report.issues, [
    ...errors.map(([, reason], index) => ({ line: index + 1, reason })),
    { line: 16, reason: 'invalid_json' },
    { line: 17, reason: 'not_object' },
  ]);
  assert.deepEqual([report.passed, report.valid_rows, report.invalid_rows], [false, 1, 16]);
});

test('tool calls, images and mixed column types are valid, and an empty file is not', async () => {
  const bareCall = {
    ...TOOL_CHAT,
    messages: TOOL_CHAT.messages.with(1, { ...TOOL_CHAT.messages[1], content: undefined }),
  };
  const image = createChatRow([{ type: 'image_url', image_url: { url: 'a.png' } }], 'A cat.');
  const rows = [
    TOOL_CHAT,
    bareCall,
    image,
    createChatRow('Q', 'A', { grade: 0.5 }),
    createChatRow('Q', 'A', { grade: '0.5' }),
  ];
  assert.equal((await validateJsonl(createWorkspace(rows).input)).passed, true);
  assert.equal((await validateJsonl(createWorkspace('').input)).passed, false);
});

test('stats counts tokens exactly, characters as code points, and every shape', async () => {
  const english = 'The library will stay open until nine in the evening from next month on.';
  const rows = [
    createChatRow(english, '😀😀', { source: 'a' }),
    { instruction: 'Ends in <|endoftext|>', input: '', output: 'def f():\n    pass', source: '__proto__' },
    {
      conversations: [
        { from: 'human', value: 'Hi' },
        { from: 'gpt', value: 'Hello' },
      ],
      source: null,
    },
  ];
  const report = await statsJsonl(createWorkspace(`\n{broken\n${toJsonl(rows)}`).input);
  const texts = [english, '😀😀', rows[1].instruction, rows[1].output, 'Hi', 'Hello'];
  assert.equal(
    report.token_stats.total,
    texts.flatMap((text) => encode(text, { disallowedSpecial: new Set() })).length,
  );
  assert.deepEqual([report.total_lines_seen, report.empty_lines, report.invalid_json_rows], [5, 1, 1]);
  assert.deepEqual(report.response_length_stats, { min: 2, max: 17, mean: 8, p50: 5, p90: 5, p95: 5, p99: 5 });
  assert.deepEqual(report.shape_counts, { messages: 1, alpaca: 1, sharegpt: 1 });
  assert.deepEqual(Object.keys(report.distributions.source), ['a', '__proto__', '__NULL__']);
  assert.deepEqual(report.language_distribution, { unknown: 2, python: 1 });
  assert.ok(report.natural_language_distribution.en >= 1);
  assert.deepEqual([report.schema_counts.valid_schema_rows, report.error_counts_by_reason], [1, { invalid_json: 1 }]);
});

test('percentiles are exact, and a key with too many distinct values is capped', async () => {
  const rows = Array.from({ length: 10_005 }, (_, index) =>
    createChatRow('Q', 'x'.repeat(1 + (index % 5) * 10), { id: `${index}` }),
  );
  const report = await quickStats(rows, { keys: ['id'] });
  assert.deepEqual(report.response_length_stats, { min: 1, max: 41, mean: 21, p50: 21, p90: 41, p95: 41, p99: 41 });
  assert.deepEqual([Object.keys(report.distributions.id).length, report.distribution_overflow.id], [10_000, 5]);
});

test('compare gives the change of each count', async () => {
  const before = await quickStats(createContestRows(8));
  const after = await quickStats(
    `${toJsonl([...createContestRows(4), { ...createContestRow(4), source: 'new.org' }])}{\n`,
  );
  const diff = compareStats(before, after);
  assert.deepEqual(diff.counts_diff.valid_json_rows, { old: 8, new: 5, delta: -3 });
  assert.deepEqual(diff.error_counts_diff.invalid_json, { old: 0, new: 1, delta: 1 });
  assert.deepEqual(diff.key_coverage_diff.source.present_count, { old: 8, new: 5, delta: -3 });
  const { added_categories, changed_categories, top_decreases } = diff.distributions_diff.source;
  assert.deepEqual([added_categories, changed_categories], [{ 'new.org': 1 }, { usaco: -3, cses: -1 }]);
  assert.equal(top_decreases[0].category, 'usaco');
  const dotted = { metric: 'distributions_diff.source.added_categories.new.org', op: '==', value: 1 };
  assert.equal(evaluateGate(diff, [dotted]).overall_status, 'pass');
});

test('a gate passes only when every rule could be checked and holds', async () => {
  const workspace = createWorkspace('');
  workspace.write('stats.json', { rows: 10, name: 'v2', nothing: null, part: { size: -1.5 } });
  const gate = (inlineRules, more = {}) => gateFiles({ stats: workspace.path('stats.json'), inlineRules, ...more });
  const expected = {
    pass: ['rows==10', 'rows != 9', 'rows<=10', 'rows>=10', 'part.size<-1', 'name=="v2"', 'nothing==null'],
    warn: ['rows>99:warn'],
    fail: ['rows<10', 'rows>10', 'name!=v2', 'rows==null'],
    error: ['absent<=0', 'absent<=0:warn', 'nothing<=0', 'nothing!=1', 'name>1', 'constructor!=null', 'part.size.x==1'],
  };
  for (const [status, rules] of Object.entries(expected)) {
    for (const rule of rules) {
      const { overall_status, exit_code } = await gate([rule]);
      assert.deepEqual([overall_status, exit_code], [status, ['pass', 'warn'].includes(status) ? 0 : 1], rule);
    }
  }
  assert.equal((await gate(['rows>99:warn'], { strict: true })).exit_code, 1);

  await assert.rejects(gate([]), /no rule to check/);
  for (const rule of ['rows', 'rows=1', 'rows>=', 'rows=>1']) await assert.rejects(gate([rule]), /should look like/);
  const rule = { metric: 'rows', op: '>', value: 1 };
  const badFiles = [
    [{ mode: 'compare', rules: [rule] }, /does not fit --stats/],
    [{ rules: [{ ...rule, enabled: false }] }, /no rule to check/],
    [{ rules: [{ ...rule, op: '=>' }] }, /op of rule 1/],
    [{ rules: [{ ...rule, severity: 'fatal' }] }, /severity of rule 1/],
    [{ rules: [null] }, /needs a metric/],
  ];
  for (const [file, message] of badFiles) {
    workspace.write('rules.json', file);
    await assert.rejects(gate([], { rules: workspace.path('rules.json') }), message);
  }
});
