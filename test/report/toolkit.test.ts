import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { auditBundle, statsJsonl } from '../../src/index.ts';
import { createTempDirectory, runCleanllm, writeJsonl } from '../support/cli.ts';
import { readPage } from '../support/docs.ts';
import { createActiveMarkup, createChatsContaining, extractSection, extractText } from './support.ts';

const createChat = (n, content = `Question ${n}?`) => ({
  id: `c${n}`,
  source: n % 4 === 0 ? 'forum' : 'desk',
  messages: [
    { role: 'user', content },
    {
      role: 'assistant',
      tool_calls: [{ id: 't', type: 'function', function: { name: 'tide', arguments: '{"port":1}' } }],
    },
    { role: 'tool', tool_call_id: 't', content: 'low' },
    { role: 'assistant', content: 'It is low.' },
  ],
});

function createFixture(rows = Array.from({ length: 8 }, (_, n) => createChat(n))) {
  const directory = createTempDirectory();
  const reportHtml = join(directory, 'page.html');
  const input = writeJsonl(join(directory, 'data.jsonl'), rows);
  return { directory, input, reportHtml, readReport: () => readFileSync(reportHtml, 'utf8') };
}

test('stats writes its figures and faulty lines, and none of the dialogue', async () => {
  const { input, reportHtml, readReport } = createFixture();
  appendFileSync(input, '{"secret\n');
  const { token_stats } = await statsJsonl(input, { reportHtml });
  const page = extractText(readReport());
  assert.match(page, new RegExp(`8 rows From .* Tokens ${token_stats.total} .* Unreadable lines 1 `));
  assert.match(page, /First: line 9 .* assistant 16 50.0% .* Values of source desk 6 75.0% forum 2 25.0%/);
  assert.doesNotMatch(page, /Question|secret|basic_sft/);

  await statsJsonl(input, { reportHtml, tokens: false, language: false, schema: 'basic_sft' });
  assert.match(extractText(readReport()), /Characters \d+ .* Valid rows 100% under basic_sft/);
});

test('audit shows its strata, and each sampled row turn by turn', async () => {
  const { directory, input, reportHtml, readReport } = createFixture();
  await auditBundle(input, join(directory, 'audit'), { numRows: 4, stratify: ['source'], reportHtml });
  assert.match(extractText(readReport()), /4 of 8 rows to review .* desk 6 3 forum 2 1 /);
  const rows = extractText(extractSection(readReport(), 'the-sample'));
  const lines = readFileSync(join(directory, 'audit/audit_index.csv'), 'utf8').trim().split('\n').slice(1);
  for (const [number, line] of lines.map((cells) => cells.split(','))) {
    const question = `Question ${line - 1}?`;
    assert.ok(
      rows.includes(`${number} line ${line} ${question} user ${question} assistant tide({"port":1}) tool low `),
    );
  }
});

test('a large sample of long rows gives a bounded page that says so', async () => {
  const { directory, input, reportHtml, readReport } = createFixture(
    Array.from({ length: 300 }, (_, n) => createChat(n, 'long '.repeat(4000))),
  );
  await auditBundle(input, directory, { numRows: 300, reportHtml });
  assert.match(readReport(), /The first 200 sampled rows/);
  assert.ok(readReport().length < 600_000);
});

test('markup in values, roles and keys is escaped, and an empty file has a page too', async () => {
  for (const rows of [createChatsContaining(createActiveMarkup('http://127.0.0.1:9')), []]) {
    const { directory, input, reportHtml, readReport } = createFixture(rows);
    for (const write of [statsJsonl, (path, options) => auditBundle(path, directory, options)]) {
      await write(input, { reportHtml, numRows: 5, stratify: ['source'] });
      assert.doesNotMatch(readReport(), /<script|<img|<u>|<!--|\u202e|NaN|undefined/);
      assert.equal(readReport().includes('&lt;u&gt;'), rows.length > 0);
    }
  }
});

test('the page never replaces the input or another output', async () => {
  const { directory, input, reportHtml } = createFixture();
  await assert.rejects(statsJsonl(input, { reportHtml: input }), /also an input/);
  const sheet = join(directory, 'audit_index.csv');
  await assert.rejects(auditBundle(input, directory, { numRows: 1, reportHtml: sheet }), /two outputs/);
  const { code } = await runCleanllm(['stats', input, '--report-html', reportHtml, '--report-json', reportHtml]);
  assert.equal(code, 2);
  assert.ok(!existsSync(reportHtml));
});

test('on standard output the page stands alone', async () => {
  const { stdout } = await runCleanllm([
    'stats',
    createFixture().input,
    '--no-tokens',
    '--no-language',
    '--report-html',
    '-',
  ]);
  assert.match(stdout, /^<!doctype html>.*<\/html>\n$/s);
});

test('the commands in the manual write the pages that it names', async () => {
  const { directory } = createFixture();
  const examples = [...readPage('docs/clean.md').matchAll(/^cleanllm (.*?) +# writes (.*)$/gm)];
  assert.equal(examples.length, 3);
  for (const [, command, page] of examples) {
    assert.equal((await runCleanllm(command.split(' '), { cwd: directory })).code, 0);
    assert.match(readFileSync(join(directory, page), 'utf8'), /<h1>/);
  }
});
