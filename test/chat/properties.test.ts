import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { convertRow, FORMATS } from '../../src/chat/convert.ts';
import {
  getComparisonFields,
  getSegments,
  isTrainable,
  readConversation,
  toTrainingRow,
} from '../../src/chat/index.ts';
import { TURN_KEYS } from '../../src/chat/read-conversation.ts';
import { checkRow, FRAMEWORKS } from '../../src/toolkit/inspect/preflight/frameworks.ts';

/** Each occurrence is replaced by a unique text. */
const TEXT = '@text';

const PARTS = [
  { type: 'text', text: TEXT },
  { type: 'text', value: TEXT },
  { text: TEXT },
  { type: 'thinking', thinking: TEXT },
  { type: 'tool_use', id: 'a', name: 'f', input: { query: TEXT } },
  { type: 'tool_result', tool_use_id: 'a', content: [{ type: 'text', text: TEXT }] },
  { toolResult: { toolUseId: 'a', content: [{ json: { result: TEXT } }] } },
  { functionCall: { name: 'f', args: { query: TEXT } } },
  { functionResponse: { name: 'f', response: { result: TEXT } } },
  { type: 'image_url', image_url: { url: TEXT } },
];
const MALFORMED_VALUES = [null, 7, [], {}, [null], [TEXT], { note: TEXT }, [{ type: 'note', note: TEXT }]];

const content = fc.oneof(
  { weight: 6, arbitrary: fc.constant(TEXT) },
  { weight: 6, arbitrary: fc.array(fc.constantFrom(...PARTS), { minLength: 1, maxLength: 3 }) },
  { weight: 1, arbitrary: fc.constantFrom(...MALFORMED_VALUES) },
);
const message = fc
  .tuple(
    fc.constantFrom('user', 'human', 'assistant', 'model', 'gpt', 'tool', 'system'),
    fc.constantFrom(['role', 'content'], ['from', 'value'], ['role', 'parts']),
    content,
  )
  .map(([role, [roleKey, contentKey], value]) => ({ [roleKey]: role, [contentKey]: value }));
const messages = fc.array(message, { minLength: 1, maxLength: 4 });
const field = fc.oneof(content, messages, message);
const dialogue = fc.oneof(
  fc.record({ messages }),
  fc.record({ contents: messages }),
  fc.record({ instruction: content, input: content, context: content, output: content }),
  fc.record({ prompt: field, completion: field }),
  fc.record({ prompt: fc.constant([{ role: 'system', content: TEXT }]), chosen: field, rejected: field }),
  fc.record({ conversations: messages, chosen: field, rejected: field }),
);
const extraFields = fc.record({ system: content, label: fc.boolean() }, { requiredKeys: [] });

test('no row makes a reader throw, and a trainable row loses no text', async () => {
  let trainableCount = 0;
  const property = fc.property(dialogue, extraFields, (dialogueFields, otherFields) => {
    const texts = [];
    const json = JSON.stringify({ ...dialogueFields, ...otherFields }).replaceAll(TEXT, () => {
      texts.push(`<${texts.length}>`);
      return texts.at(-1);
    });
    const row = JSON.parse(json);
    for (const framework of FRAMEWORKS) checkRow(row, framework, () => {});
    const conversation = readConversation(row);
    if (!conversation) return;
    getSegments(conversation);
    getComparisonFields(conversation);
    const outputs = FORMATS.map((format) => convertRow(conversation, format)).filter(
      (output) => typeof output !== 'string',
    );
    if (isTrainable(conversation)) {
      outputs.push(toTrainingRow(conversation));
      trainableCount++;
    }
    for (const output of outputs.map((value) => JSON.stringify(value))) {
      for (const text of texts) assert.ok(output.includes(text), `${text} of ${json} is not in ${output}`);
    }
    assert.equal(JSON.stringify(row), json);
  });
  await fc.assert(property, { seed: 1, numRuns: 2500 });
  assert.ok(trainableCount > 100);
});

test('turns depend only on the keys in TURN_KEYS', () => {
  const readKeys = new Set<string>();
  function recordKey(row, key) {
    readKeys.add(key);
    return row[key];
  }
  const property = fc.property(
    fc.oneof(dialogue, fc.record({ input: fc.record({ messages }) })),
    extraFields,
    (...fields) => {
      const conversation = readConversation(new Proxy(Object.assign({}, ...fields), { get: recordKey }));
      for (const turn of conversation?.turns ?? []) turn.text;
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
  // `isObject` reads `rawJSON`.
  assert.deepEqual([...readKeys.difference(new Set(TURN_KEYS))], ['rawJSON']);
});
