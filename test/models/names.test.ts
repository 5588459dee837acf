import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { redactPiiJsonl } from '../../src/models/index.ts';
import { readJsonl } from '../support/cli.ts';
import { CONTEXT_LENGTH, createChatRow, createNerModel, createTestFiles } from './tiny-models.ts';

const ner = { ner: true, model: createNerModel(), threads: 1 };

async function redactRows(rows, options) {
  const { input, output } = createTestFiles(rows);
  await redactPiiJsonl(input, output, { ...ner, ...options });
  return readJsonl(output);
}

const redactTexts = async (texts) => (await redactRows(texts.map((text) => ({ text })))).map(({ text }) => text);

test('names are masked in place, as whole words, regardless of tokenization', async () => {
  const cases = {
    'Ann Lee of ACME is French, in Paris.': '[PERSON] of [ORG] is French, in [LOC].',
    "😀 Zoë  Lee's 中文Ann中文": "😀 [PERSON]'s 中文[PERSON]中文",
    'Annson met Ann, Ann Ann': '[PERSON] met [PERSON], [PERSON] [PERSON]',
    '[SEP] Pa\u00adris \u200b Planning': '[SEP] [LOC] \u200b Planning',
    'Ann lee@acme.com or https://acme.com/ann': '[PERSON] [EMAIL] or [URL]',
  };
  assert.deepEqual(await redactTexts(Object.keys(cases)), Object.values(cases));
});

test('a name is found at every offset in a text of several windows', async () => {
  const createTexts = (name) =>
    Array.from(
      { length: 3 * CONTEXT_LENGTH },
      (_, index) => `${'a '.repeat(index)}${name}${' a'.repeat(3 * CONTEXT_LENGTH - index)}`,
    );
  assert.deepEqual(await redactTexts(createTexts('Annson Lee')), createTexts('[PERSON]'));
});

test('reasoning, tool data and metadata are masked, and labels, ids and schemas are not', async () => {
  const createRow = (person, city) => ({
    id: 'ann-1',
    author: person,
    messages: [
      { role: 'user', content: [{ type: 'text', text: `I am ${person}` }] },
      {
        role: 'assistant',
        reasoning_content: `${person} again`,
        tool_calls: [{ id: 'ann', function: { name: 'acme', arguments: `{"city": "${city}", "via": "acme_api"}` } }],
      },
    ],
    tools: [{ function: { name: 'acme', description: 'A city such as Paris' } }],
  });
  assert.deepEqual(await redactRows([createRow('Ann Lee', 'Paris')]), [createRow('[PERSON]', '[LOC]')]);
});

test('flag and drop count names too, and a row without any keeps its bytes', async () => {
  const rows = [createChatRow('Paris, says Ann', 'a@example.com'), createChatRow('a', 'a')];
  assert.deepEqual(await redactRows(rows, { mode: 'flag' }), [
    { ...rows[0], _pii_detected: ['EMAIL', 'PERSON', 'LOC'] },
    rows[1],
  ]);
  assert.deepEqual(await redactRows(rows, { mode: 'drop' }), [rows[1]]);
  const { input, output } = createTestFiles([]);
  writeFileSync(input, '{"n": 1.0, "text": "a"}\n{"n": 1.0, "text": "Ann"}\n');
  await redactPiiJsonl(input, output, ner);
  assert.equal(readFileSync(output, 'utf8'), '{"n": 1.0, "text": "a"}\n{"n":1.0,"text":"[PERSON]"}\n');
});

test('a run that would find no names is refused', async () => {
  await assert.rejects(
    redactRows([createChatRow('Ann', 'a')], { model: createNerModel(['NOUN', 'VERB']) }),
    /no label for people/,
  );
  await assert.rejects(redactRows([createChatRow('Ann', 'a')], { ner: undefined }), /no effect without ner/);
});

test('a name under a structural key, or used as a key, is masked', async () => {
  const createRow = (person, other) => ({
    from: person,
    source: `中文${person}中文`,
    meta: { type: person, tools: [`a hammer from ${person}`], votes: { [person]: 1, [other]: 2 } },
    conversations: [{ from: 'human', value: 'a' }],
  });
  assert.deepEqual(await redactRows([createRow('Ann', 'Annson')]), [createRow('[PERSON]', '[PERSON] (2)')]);
});
