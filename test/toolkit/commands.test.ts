import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { parseJsonl, runCleanllm, startEntryPoint, toJsonl } from '../support/cli.ts';
import { runLines, splitArguments } from '../support/command-lines.ts';
import { getCodeBlocks } from '../support/docs.ts';
import { createChatRow, createContestRows, createWorkspace } from './fixtures.ts';

const PYTHON_MANUAL = `
scan data.jsonl
fix data.jsonl -o data.cleaned.jsonl
dedup data.cleaned.jsonl -o data.dedup.jsonl --by prompt
stats data.dedup.jsonl --report-json stats.json
scan data.jsonl --report-json scan_report.json --dup-estimate
scan data.jsonl --preset cp_portable
fix data.jsonl -o cleaned.jsonl
fix data.jsonl -o cleaned.jsonl --drop-on forbidden_pattern --drop-on invalid_json
fix data.jsonl -o cleaned.jsonl --preset cpp17_clean --report-json fix_report.json
fix data.jsonl -o cleaned.jsonl --drop-on empty_assistant --min-assistant-chars 1
fix data.jsonl -o out.jsonl --preset cp_portable
validate data.jsonl --schema basic_sft
validate data.jsonl --schema cp_sft_v1
dedup data.jsonl -o deduped.jsonl --by record
dedup data.jsonl -o deduped.jsonl --by prompt --normalized
dedup data.jsonl -o deduped.jsonl --by code --report-json dedup_report.json
stats data.jsonl
stats data.jsonl --schema cp_sft_v1 --keys source,difficulty_bucket --top-k 20
stats data.jsonl --report-json stats.json
stats old.jsonl --report-json old_stats.json
stats new.jsonl --report-json new_stats.json
compare old_stats.json new_stats.json
compare old_stats.json new_stats.json --report-json compare.json
compare old.jsonl new.jsonl --from-jsonl --schema cp_sft_v1
gate --stats stats.json --rules gate_rules.json
gate --compare compare.json --rules gate_rules.json
gate --compare compare.json --rules gate_rules.json --strict
gate --compare compare.json --inline-rule "counts_diff.invalid_json_rows.delta<=0"
run --config pipeline.json
run --config pipeline.json --set input_path=data.jsonl --set outdir=out/v2
run --config pipeline.json --dry-run
sample data.jsonl -o sample.jsonl -n 500 --seed 42
sample data.jsonl -o sample.jsonl -n 500 --stratify source,difficulty_bucket
audit data.jsonl --outdir audit_bundle -n 200 --seed 42
audit data.jsonl --outdir audit_bundle -n 200 --stratify source --schema cp_sft_v1
shard data.jsonl --outdir shards --size 5000 --gzip
manifest shards -o manifest.json
merge a.jsonl b.jsonl c.jsonl -o merged.jsonl
merge a.jsonl b.jsonl -o merged.jsonl --dedup
split data.jsonl --outdir splits/
split data.jsonl --outdir splits/ --ratio 0.95 --seed 42 --no-shuffle
recipes list
recipes show cp_pipeline_cp_portable
recipes write cp_bundle --outdir bootstrap/`;

test("the command lines of Python cleanllm's manual run as written", () => {
  const workspace = createWorkspace(createContestRows(600));
  for (const [name, rows] of Object.entries({ old: 30, new: 40, a: 3, b: 5, c: 1 }))
    workspace.write(`${name}.jsonl`, toJsonl(createContestRows(rows)));
  workspace.write('gate_rules.json', { version: 1, rules: [{ metric: 'top_k', op: '>=', value: 1 }] });
  // biome-ignore lint/suspicious/noTemplateCurlyInString: a pipeline's variables
  const params = { input: '${input_path}', output: '${outdir}/fixed.jsonl' };
  workspace.write('pipeline.json', {
    version: 1,
    input_path: 'a.jsonl',
    outdir: 'out',
    steps: [{ type: 'fix', params }],
  });
  runLines(workspace.dir, PYTHON_MANUAL.trim().split('\n'));

  const sizes = {
    'data.dedup': 600,
    sample: 500,
    'audit_bundle/audit_sample': 200,
    merged: 5,
    'splits/data_val': 30,
    'out/fixed': 3,
    'out/v2/fixed': 600,
  };
  for (const [name, size] of Object.entries(sizes)) assert.equal(workspace.rows(`${name}.jsonl`).length, size, name);
  assert.deepEqual(workspace.json('compare.json').counts_diff.valid_json_rows, { old: 30, new: 40, delta: 10 });
  assert.equal(workspace.json('manifest.json').total_records, 600);
  const { command, input_path, output_path, preset } = workspace.json('fix_report.json');
  assert.deepEqual([command, input_path, output_path, preset], ['fix', 'data.jsonl', 'cleaned.jsonl', 'cpp17_clean']);
  assert.ok(existsSync(workspace.path('bootstrap/pipeline.json')));
});

test("the Python tool's other spellings are accepted", () => {
  const words = Array.from({ length: 100 }, (_, index) => `w${index}`).join(' ');
  const workspace = createWorkspace([
    createChatRow('Count', `${words} Done.`),
    createChatRow('Count', `${words} Finished.`),
  ]);
  runLines(workspace.dir, [
    'dedup data.jsonl --out near.jsonl --near-dedup --strategy disk --progress',
    'dedup data.jsonl --out same.jsonl --near-dedup --near-dedup-threshold 1',
    'scan data.jsonl --report flat.json --workers 2 --full-text-scan --required-key url',
    'split data.jsonl --output-dir parts --shuffle --no-group-prompts',
    'report data.jsonl --schema cp_sft_v1 --required-key url --forbidden-pattern Finished --out health.json',
  ]);
  assert.deepEqual([workspace.rows('near.jsonl').length, workspace.rows('same.jsonl').length], [1, 2]);
  assert.deepEqual(
    [workspace.json('flat.json').total_records, workspace.json('flat.json').missing_required_keys],
    [2, 2],
  );
  const { command, error_counts, token_statistics, schema_validation } = workspace.json('health.json');
  assert.deepEqual(
    [
      command,
      error_counts.missing_required_keys,
      error_counts.forbidden_pattern_matches,
      schema_validation.invalid_rows,
      token_statistics.max,
    ],
    ['report', 2, 1, 2, 203],
  );
  assert.ok(existsSync(workspace.path('parts/data_train.jsonl')));
});

test('the examples of docs/toolkit.md run', () => {
  const workspace = createWorkspace(createContestRows(40));
  const page = 'docs/toolkit.md';
  const [rules, pipeline] = getCodeBlocks(page, 'json');
  workspace.write('gate_rules.json', rules);
  workspace.write('pipeline.json', pipeline);
  workspace.write('eval.jsonl', { text: 'How many ferries cross the bay between noon and midnight?' });
  const lines = getCodeBlocks(page, 'sh')
    .join('')
    .trim()
    .replaceAll('\\\n', '')
    .replaceAll(/^cleanllm /gm, '')
    .split('\n');
  assert.match(runLines(workspace.dir, lines), /Gate result: PASS/);
  assert.equal(workspace.rows('out/audit/audit_sample.jsonl').length, 20);
});

test('each command has help with an example', () => {
  const names = 'scan fix validate dedup stats compare gate run sample audit shard manifest merge split recipes'.split(
    ' ',
  );
  const help = runLines(
    createWorkspace('').dir,
    names.map((name) => `${name} --help`),
  );
  for (const name of names) assert.match(help, new RegExp(`Examples:\n  cleanllm ${name} `));
});

test('in a pipe, standard output holds only data', async () => {
  const input = toJsonl(createContestRows(3));
  for (const line of ['fix - -o -', 'sample - -o - -n 5']) {
    const { code, stdout, stderr } = await runCleanllm(splitArguments(line), { input });
    assert.deepEqual([code, stdout], [0, input]);
    assert.match(stderr, /rows +3/);
  }
  const { code, stdout } = await runCleanllm(splitArguments('validate - --report-json -'), { input: `${input}{}` });
  assert.deepEqual([code, JSON.parse(stdout).invalid_rows], [1, 1]);
});

test('a closed pipe ends a command quietly', async () => {
  const { input } = createWorkspace(createContestRows(10_000));
  const { child, finished } = startEntryPoint('src/cli.ts', ['merge', input, '-o', '-']);
  finished.catch(() => {});
  let stderr = '';
  child.stderr.on('readable', () => {
    stderr += child.stderr.read() ?? '';
  });
  await once(child.stdout, 'readable');
  child.stdout.destroy();
  assert.deepEqual(await once(child, 'close'), [0, null]);
  assert.equal(stderr, '');
});

test('bad usage exits with 2, names the cause, and modifies no file', async () => {
  const rows = [createChatRow('Q', 'A', { source: '\u001b[2J' })];
  const { dir, text } = createWorkspace(rows);
  const errorCases = [
    ['stats data.jsonl --report-json data.jsonl', /is also an input/],
    ['fix data.jsonl -o out.jsonl --drop-synthetic', /--drop-synthetic is not supported/],
    ['dedup data.jsonl -o out.jsonl --resume', /--resume is not supported\. dedup keeps no state/],
    ['compare data.jsonl data.jsonl', /--from-jsonl/],
  ];
  for (const [line, message] of errorCases) {
    const { code, stderr } = await runCleanllm(splitArguments(line), { cwd: dir });
    assert.equal(code, 2, line);
    assert.match(stderr, message);
  }
  assert.deepEqual(parseJsonl(text('data.jsonl')), rows);
  assert.ok(runLines(dir, ['stats data.jsonl --no-tokens --no-language']).includes('\\x1b[2J'));
});
