// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are a pipeline's variables
import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { compareFiles, gateFiles, RECIPES, runPipeline, writeRecipe } from '../../src/index.ts';
import { toJsonl } from '../support/cli.ts';
import { createContestRow, createContestRows, createWorkspace } from './fixtures.ts';

const FIX = { type: 'fix', params: { input: '${input_path}', output: '${outdir}/fixed.jsonl' } };
const FIXED = FIX.params.output;
const SCORED = '${outdir}/scored.jsonl';

function createPipeline(steps, rows = createContestRows(6)) {
  const workspace = createWorkspace(rows);
  workspace.write('pipeline.json', {
    version: 1,
    input_path: workspace.input,
    outdir: workspace.path('out'),
    vars: { n: 2 },
    steps,
  });
  return { ...workspace, run: (options = {}) => runPipeline(workspace.path('pipeline.json'), options) };
}

test('every step type that needs no model or download runs', async () => {
  const report = '${outdir}/stats.json';
  const { run, json, rows } = createPipeline([
    { type: 'scan', params: { input: '${input_path}', dup_estimate: true, workers: 4, colour: 'red' } },
    FIX,
    { type: 'validate', params: { input: FIXED, schema: 'cp_sft_v1' } },
    { type: 'dedup', params: { input: FIXED, output: '${outdir}/unique.jsonl', by: 'prompt', normalized: 'true' } },
    { type: 'stats', params: { input: FIXED, keys: 'source, id', report_json: report } },
    { type: 'compare', params: { left: report, right: report } },
    { type: 'gate', params: { stats: report, inline_rules: ['valid_json_rows==6'] } },
    { type: 'sample', params: { input: FIXED, output: '${outdir}/sample.jsonl', num_rows: '${vars.n}', seed: null } },
    { type: 'audit', params: { input: FIXED, outdir: '${outdir}/audit', num_rows: 1, stratify: ['source'] } },
    { type: 'shard', params: { input: FIXED, outdir: '${outdir}/shards', size: 4 } },
    { type: 'manifest', params: { input: '${outdir}/shards', output: '${outdir}/shards/manifest.json' } },
    { type: 'merge', params: { inputs: [FIXED, FIXED], output: '${outdir}/merged.jsonl' } },
    { type: 'mix', params: { sources: [`${FIXED}:3`, '${outdir}/merged.jsonl:1'], output: '${outdir}/mixed.jsonl' } },
    { type: 'score_verbosity', params: { input: FIXED, output: SCORED } },
    { type: 'filter', params: { input: SCORED, output: '${outdir}/filtered.jsonl', require_field: '_filler_score' } },
    { type: 'select', params: { input: SCORED, output: '${outdir}/top.jsonl', top: 2, sort_by: '_filler_score' } },
    { type: 'convert', params: { input: FIXED, output: '${outdir}/sharegpt.jsonl', to: 'sharegpt' } },
    { type: 'repair', params: { input: FIXED, output: '${outdir}/repaired.jsonl', no_strip_filler: true } },
    { type: 'redact-pii', params: { input: FIXED, output: '${outdir}/redacted.jsonl' } },
    { type: 'check-turns', params: { input: FIXED } },
    { type: 'split', params: { input: FIXED, outdir: '${outdir}/splits', ratio: 0.5 } },
    { type: 'preflight', params: { input: '${outdir}/splits/fixed_train.jsonl', framework: 'trl' } },
  ]);
  const { overall_status, warnings } = await run({ set: { 'vars.n': '3' } });
  assert.equal(overall_status, 'success');
  assert.deepEqual(warnings, ['Step 1 (scan_1) has no param "colour"; it is ignored.']);
  assert.deepEqual([json('out/stats.json').command, json('out/stats.json').keys], ['stats', ['source', 'id']]);
  assert.deepEqual([rows('out/sample.jsonl').length, json('out/shards/manifest.json').total_records], [3, 6]);
  const rowCounts = ['merged', 'mixed', 'filtered', 'top', 'splits/fixed_val'].map(
    (name) => rows(`out/${name}.jsonl`).length,
  );
  assert.deepEqual(rowCounts, [12, 8, 6, 2, 3]);
  assert.ok((await run({ set: { 'vars.n': '3' } })).steps.every(({ resumed }) => resumed));
});

test('an error in a later step is found before the first runs', async () => {
  const invalidSteps = [
    [{ type: 'polish', params: {} }, /step 2: type must be one of/],
    [{ type: 'dedup', params: { input: FIXED } }, /output is required/],
    [{ type: 'dedup', params: { input: FIXED, output: '${outdir}/x', by: 'answer' } }, /by must be one of/],
    [{ type: 'fix', params: { input: FIXED, output: '${outdir}/x', preset: 'tidy' } }, /preset must be one of/],
    [{ type: 'shard', params: { input: FIXED, outdir: '${outdir}', size: 'ten' } }, /size must be an integer/],
    [
      { type: 'sample', params: { input: FIXED, output: '${outdir}/x', num_rows: 1, seed: 0.5 } },
      /seed must be an integer/,
    ],
    [{ type: 'stats', params: { input: '${vars.absent}' } }, /\$\{vars\.absent\} has no value/],
    [{ type: 'stats', params: { input: '${outdir}/fixd.jsonl' } }, /fixd\.jsonl does not exist/],
    [{ type: 'dedup', params: { input: FIXED, output: '${input_path}' } }, /is also an input/],
    [
      { type: 'dedup', params: { input: FIXED, output: '${outdir}/x', near_treshold: 0.9 } },
      /Did you mean near_threshold/,
    ],
    [{ type: 'dedup', params: { input: FIXED, output: '${outdir}/x', near_threshold: 0.9 } }, /no effect without near/],
    [{ type: 'dedup', params: { input: FIXED, output: '${outdir}/x', state_db: 'a.db' } }, /state_db is not supported/],
    [{ type: 'dedup', params: { input: FIXED, output: '${outdir}/x', out: '${outdir}/y' } }, /are the same param/],
    [{ type: 'repair', params: { input: FIXED, output: '${outdir}/x', near: true } }, /near is a param only of dedup/],
    [{ type: 'filter', params: { input: FIXED, output: '${outdir}/x', score_expr: '1 +' } }, /ends unexpectedly/],
    [{ type: 'gate', params: { stats: FIXED } }, /no rule to check/],
  ];
  for (const [step, message] of invalidSteps) {
    const { run, path } = createPipeline([FIX, step]);
    await assert.rejects(run(), message);
    assert.ok(!existsSync(path('out')));
  }
  const { run, dir, input } = createPipeline([FIX]);
  await assert.rejects(run({ set: { outdirr: 'x' } }), /--set takes/);
  await assert.rejects(run({ reportJson: input }), /is also an input/);
  assert.equal((await run({ dryRun: true })).overall_status, 'dry_run');
  assert.deepEqual(readdirSync(dir).sort(), ['data.jsonl', 'pipeline.json']);
});

test('a run resumes only while inputs, settings and outputs are unchanged', async () => {
  const { run, input, path, rows } = createPipeline([
    FIX,
    { type: 'validate', params: { input: FIXED } },
    { type: 'sample', params: { input: FIXED, output: '${outdir}/sample.jsonl', num_rows: '${vars.n}' } },
  ]);
  const runAndGetStatuses = async (options = {}) =>
    (await run(options)).steps.map((step) => (step.resumed ? 'resumed' : step.status)).join(' ');
  assert.equal(await runAndGetStatuses(), 'success success success');
  assert.equal(await runAndGetStatuses(), 'resumed resumed resumed');
  assert.equal(await runAndGetStatuses({ resume: false }), 'success success success');
  rmSync(path('out/sample.jsonl'));
  assert.equal(await runAndGetStatuses(), 'resumed resumed success');
  assert.equal(await runAndGetStatuses({ set: { 'vars.n': '4' } }), 'resumed resumed success');
  assert.equal(rows('out/sample.jsonl').length, 4);
  appendFileSync(path('out/fixed.jsonl'), '{}\n');
  assert.equal(await runAndGetStatuses(), 'success success success');
  appendFileSync(input, toJsonl([{ ...createContestRow(9), id: null }]));
  assert.equal(await runAndGetStatuses(), 'success failed');
  assert.equal(await runAndGetStatuses(), 'resumed failed');
});

test('the contest recipes and the gate recipes work on a contest set', async () => {
  const workspace = createWorkspace(createContestRows(1000));
  const file = (name) => workspace.path(`recipes/${name}.json`);
  for (const { name } of RECIPES) await writeRecipe(name, { outdir: workspace.path('recipes') });
  for (const name of ['cp_pipeline_basic', 'cp_pipeline_cp_portable', 'cp_pipeline_fast_audit', 'pipeline']) {
    await assert.rejects(runPipeline(file(name)), /\$\{input_path\} has no value/);
    const { overall_status } = await runPipeline(file(name), {
      set: { input_path: workspace.input, outdir: workspace.path(name) },
    });
    assert.equal(overall_status, 'success', name);
  }
  const stats = workspace.path('pipeline/reports/stats.json');
  workspace.write('compare.json', await compareFiles(stats, stats));
  for (const name of ['gate_stats_basic', 'gate_stats', 'gate_compare_basic', 'gate_compare_strict', 'gate_compare']) {
    const report = name.includes('stats') ? { stats } : { compare: workspace.path('compare.json') };
    assert.equal((await gateFiles({ ...report, rules: file(name), strict: true })).overall_status, 'pass', name);
  }
  workspace.write('recipes/pipeline.json', '{"edited":true}');
  await assert.rejects(writeRecipe('cp_bundle', { outdir: workspace.path('recipes') }), /--overwrite/);
});

test('a variable may hold a list, and an empty outdir counts as unset', async () => {
  const workspace = createWorkspace(createContestRows(6));
  const stats = (keys) => ({
    type: 'stats',
    params: { input: workspace.input, keys, report_json: '${outdir}/stats.json' },
  });
  const run = (keys, set) => {
    const vars = { keys: ['source', 'a,b'] };
    workspace.write('pipeline.json', { version: 1, outdir: workspace.path('out'), vars, steps: [stats(keys)] });
    return runPipeline(workspace.path('pipeline.json'), { set });
  };
  await run(['id', '${vars.keys}']);
  assert.deepEqual(workspace.json('out/stats.json').keys, ['id', 'source', 'a,b']);
  await assert.rejects(run('id,${vars.keys}'), /is not a string or a number/);
  await assert.rejects(run('id', { outdir: '' }), /\$\{outdir\} has no value/);
});

test('the fine-tuning recipe prepares SFT, preference and KTO sets', async () => {
  const benchmarkItem = 'How many ferries cross the bay between noon and midnight on a holiday?';
  const shapes = {
    sft: (instruction, output) => ({ instruction, output }),
    preference: (prompt, chosen) => ({ prompt, chosen, rejected: 'No idea.' }),
    kto: (prompt, completion) => ({ prompt, completion, label: true }),
  };
  for (const [name, createRow] of Object.entries(shapes)) {
    const rows = Array.from({ length: 20 }, (_, index) =>
      createRow(`What is ${index} squared?`, `Sure! It is ${index ** 2}.`),
    );
    const extraRows = [
      rows[0],
      createRow(benchmarkItem, 'Six.'),
      createRow('Contact?', 'ann@mail.org or https://a.example'),
    ];
    const workspace = createWorkspace([...rows, ...extraRows]);
    workspace.write('eval.jsonl', { text: benchmarkItem });
    const [config] = await writeRecipe('finetune_pipeline', { outdir: workspace.dir });
    const set = {
      input_path: workspace.path('dat*.jsonl'),
      outdir: workspace.path('out'),
      'vars.benchmark_files': workspace.path('eval.jsonl'),
    };
    assert.equal((await runPipeline(config, { set })).overall_status, 'success', name);
    assert.deepEqual(
      [workspace.rows('out/data_train.jsonl').length, workspace.rows('out/data_val.jsonl').length],
      [19, 2],
      name,
    );
    const text = workspace.text('out/data.jsonl');
    assert.match(text, /\[EMAIL\] or https:\/\/a\.example/);
    assert.doesNotMatch(text, /Sure!|ferries/);
    assert.match(text, { sft: /"messages"/, preference: /"rejected"/, kto: /"label":true/ }[name]);
  }
});
