import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { compareDigests } from '../../src/dedup/compare-digests.ts';
import { computeDigest } from '../../src/dedup/digest.ts';
import { cleanRecords, dedupJsonl } from '../../src/index.ts';
import { computeWordHashes } from '../../src/text/parsed-text.ts';
import { createChatRow, createSystemMessage, writeInputFile } from '../support/chats.ts';
import { createTempDirectory, ROOT, readJsonl } from '../support/cli.ts';
import { cleanWithRejected, generateText, summarizeDecisions } from '../support/generated-text.ts';

const SEEDED = { seed: 15, numRuns: 80 };
const readCase = (name) => readJsonl(join(ROOT, 'test/fixtures/cases', name));
const embed = (phrase) => `${generateText(1, 150)} ${phrase} ${generateText(2, 150)}`;

/** Returns the indexes of the records that are kept, after checking that `clean` and `dedup --near` agree. */
async function getKeptIndexes(records, options = {}) {
  const rows = records.map((record, id) => ({ id, ...(typeof record === 'string' ? { text: record } : record) }));
  const keptIndexes = (await cleanWithRejected(rows, options)).flatMap((row, index) => (row.kept ? index : []));
  const output = join(createTempDirectory(), 'out.jsonl');
  await dedupJsonl(writeInputFile(rows), output, { near: true, nearThreshold: 0.85 });
  assert.deepEqual(
    readJsonl(output).map(({ id }) => id),
    keptIndexes,
  );
  return keptIndexes;
}

for (const [first, second] of [
  ['Return true if x < y', 'Return true if x > y'],
  ['It is written in C++ today', 'It is written in C# today'],
  ['Sales moved by +5% in May', 'Sales moved by -5% in May'],
  ['Sales moved by 5% in May', 'Sales moved by −5% in May'],
  ['Work out 12 + 7 first', 'Work out 12 * 7 first'],
  ['Work out 12-7 first', 'Work out 12/7 first'],
  ['The reviewer said 👍 to it', 'The reviewer said 👎 to it'],
  ['It costs $20 a month', 'It costs €20 a month'],
  ['Stop when a == b holds', 'Stop when a != b holds'],
]) {
  test(`"${first}" and "${second}" are both kept, alone and inside a page`, async () => {
    assert.deepEqual(await getKeptIndexes([first, second, embed(first), embed(second)]), [0, 1, 2, 3]);
    const rows = await cleanWithRejected([embed(first), embed(second)], { keepVariants: false });
    assert.deepEqual(summarizeDecisions(rows), ['kept', 'NEAR_DUPLICATE 0']);
  });
}

for (const [difference, first, second] of [
  ['a price', 'It costs 29.90 euros', 'It costs 29.95 euros'],
  ['a model', 'The XJ200b is small', 'The XJ300b is small'],
  ['the order of numbers', 'from 5 up to 10 people', 'from 10 up to 5 people'],
  ['a number beside a changed word', 'with seats 40 inside', 'with berths 12 inside'],
  ['a year alone', 'It was built in 1998 by hand', 'It was built in 2004 by hand'],
  ['an opening time', 'It opens at 09:30 daily', 'It opens at 10:30 daily'],
  ['a Chinese price', '价格为300元', '价格为500元'],
  ['a Chinese numeral', '价格为三百元', '价格为五百元'],
  ['a number word', 'Return it within thirty days', 'Return it within sixty days'],
  ['an added negation', 'You must take it', 'You must not take it'],
  ['a removed negation', 'You should never take it', 'You should take it'],
  ['a contracted negation', 'You can take it', "You can't take it"],
  ['a negation in place of a word', 'The answer is yes here', 'The answer is no here'],
  ['a French negation', 'Il faut le prendre', 'Il ne faut pas le prendre'],
  ['a Chinese negation', '孕妇可以服用', '孕妇不可以服用'],
  ['a separator of digits', 'Mix them at 1.5 today', 'Mix them at 1:5 today'],
  ['a point before three digits', 'Take 1,000 units', 'Take 1.000 units'],
  ['a point in place of a space', 'Take 1 5 units', 'Take 1.5 units'],
  ['a leading point', 'Take 5 grams', 'Take .5 grams'],
  ['a sign before a leading point', 'It moved .5 today', 'It moved -.5 today'],
  ['a dash as a minus sign', 'It is 5 outside', 'It is –5 outside'],
  ['a factorial', 'There are 5 orders', 'There are 5! orders'],
  ['a removed percent sign', 'It rose by 5% today', 'It rose by 5 today'],
  ['an added comparison', 'Keep it at 5 degrees', 'Keep it at <5 degrees'],
  ['a prime', 'It is 5′ long', 'It is 5″ long'],
  ['an added operator', 'Stop if (done) holds', 'Stop if (!done) holds'],
  ['a word in place of a number', 'The limit is 5 here', 'The limit is unknown here'],
  ['a word in place of a negation', 'It is not safe', 'It is very safe'],
  ['a Japanese negation', '妊婦も服用できます', '妊婦も服用できません'],
  ['a Thai negation', 'ยานี้ปลอดภัย', 'ยานี้ไม่ปลอดภัย'],
  ['an opposite', 'Take it before meals', 'Take it after meals'],
  ['a negating prefix', 'The mix is safe to drink', 'The mix is unsafe to drink'],
  ['a Chinese opposite', '这里允许停车', '这里禁止停车'],
  ['a unit', 'Take 5 mg daily', 'Take 5 g daily'],
  ['a weekday', 'It is closed on Monday', 'It is closed on Friday'],
  ['two words', 'Refunds go to the seller', 'Refunds go to another buyer'],
  ['the order of two names', 'Then Alice pays Bob in full', 'Then Bob pays Alice in full'],
  ['a number in place of words', 'Price on request', 'Price 29 euros'],
  ['a number in place of a blank', 'Price: euros', 'Price: 29 euros'],
]) {
  test(`a page that differs in ${difference} is a variant, and names the first`, async () => {
    const { rows, summary } = await cleanRecords([embed(first), embed(second)]);
    assert.deepEqual([rows.map((row) => row.variant_of), summary.variants_kept], [[null, '0'], 1]);
  });
}

for (const [difference, first, second] of [
  ['an ISO timestamp', 'Updated 2024-03-01T09:30:00Z here', 'Updated 2025-11-12T18:02:41+01:00 here'],
  ['a written date', 'Updated March 3, 2024 at 9:30 am', 'Updated April 12, 2025 at 11:05 pm'],
  ['a German date', 'Stand: 3. März 2024', 'Stand: 21.10.2025'],
  ['a Japanese date', '更新 2024年3月1日', '更新 2025年11月12日'],
  ['a link target', 'See [the guide](/v1/guide?page=2)', 'See [the guide](/v2/guide?page=3)'],
  ['bullet characters', 'Bring:\n\n* boots\n* rope\n\n', 'Bring:\n\n- boots\n- rope\n\n'],
  ['a list item', 'Do:\n1. pack\n2. lock up\n', 'Do:\n1. pack\n2. eat\n3. lock up\n'],
  ['an added sentence with a number', 'It has 4 doors.', 'It has 4 doors. About 30 people came.'],
  ['an added sentence with a negation', 'It has doors.', 'It has doors. Dogs are not allowed in there.'],
  ['the spelling of a negation', 'You do not take it', "You don't take it"],
  ['a thousands separator', 'It has 1,000 doors.', 'It has 1 000 doors.'],
  ['a decimal comma', 'It takes 1.5 hours', 'It takes 1,5 hours'],
  ['an ellipsis before a number', 'Wait 5 days', 'Wait ...5 days'],
  ['the form of a minus sign', 'It is -5 outside', 'It is –5 outside'],
  ['a day and a month', 'Built on 24-Jul-2026 here', 'Built on 12-Jun-2026 here'],
  ['a weekday in a date', 'Updated Monday, March 4, 2024', 'Updated Friday,  April 11,  2025'],
  ['a word and its synonym', 'It is very safe here', 'It is quite safe here'],
  ['the spacing of a name', 'It runs on Redhat today', 'It runs on Red Hat today'],
  [
    'a Chinese word',
    '欢迎家长带孩子'.repeat(20),
    `${'欢迎家长带孩子'.repeat(10)}欢迎父母带孩子${'欢迎家长带孩子'.repeat(9)}`,
  ],
  ['emphasis', 'It is very safe', 'It is **very** safe'],
]) {
  test(`a page that differs in ${difference} is a copy`, async () => {
    assert.deepEqual(await getKeptIndexes([embed(first), embed(second)]), [0]);
  });
}

test('a short text that has one more operator, or other brackets around one, is kept', async () => {
  const pairs = [
    ['What is C?', 'What is C++?'],
    ['if (ok) return x;', 'if (!ok) return x;'],
    ['return x', 'return -x'],
    ['It rose by 5', 'It rose by 5%'],
    ['Nice job 🙄', 'Nice job'],
    ['a >> b', 'a >>> b'],
    ['(2+3)*4', '2+3*4'],
  ];
  assert.deepEqual(await getKeptIndexes(pairs.flat()), [...pairs.flat().keys()]);
  const copies = ['A well-known **fact** (really)', '> a well known fact, really!', '- A well known fact really'];
  assert.deepEqual(await getKeptIndexes(copies), [0]);
});

test('two replaced words make a variant and one does not, wherever they are', async () => {
  const indexes = [...Array(299).keys()];
  const texts = indexes.flatMap((index) => {
    const words = generateText(index, 300).split(' ');
    return [words, words.with(index, 'zebra'), words.toSpliced(index, 2, 'giant', 'panda')].map((text) =>
      text.join(' '),
    );
  });
  assert.deepEqual(
    summarizeDecisions(await cleanWithRejected(texts)),
    indexes.flatMap((index) => ['kept', `NEAR_DUPLICATE ${3 * index}`, 'kept']),
  );
});

test('an opposite makes a variant as the last word, and beside other edits', async () => {
  const [start, end] = [generateText(1, 300), generateText(2, 300)];
  assert.deepEqual(await getKeptIndexes([`${start} It is true`, `${start} It is false`]), [0, 1]);
  assert.deepEqual(await getKeptIndexes([`${start} true ${end}`, `Now ${start} false ${end} Thanks.`]), [0, 1]);
});

test('a text that is cut off inside a checksum is a copy, and one with another checksum is not', async () => {
  const [start, checksum] = [generateText(1, 300), '39a0a5a699e4a8cba44e618f6be6bd79f36a370f'];
  const endings = [`${checksum} for the archive`, checksum.slice(0, 17), `4${checksum} for the archive`];
  assert.deepEqual(await getKeptIndexes(endings.map((ending) => `${start} ${ending}`)), [0, 2]);
});

test('another first line or an operator in the heading makes a variant, and an added first line does not', async () => {
  const titles = ['Blue T-shirt', 'Blue Hoodie', 'Blue Hoodie Pro', 'Advertisement\nBlue T-shirt', 'BLUE T SHIRT'];
  assert.deepEqual(await getKeptIndexes(titles.map((title) => `${title}\n${generateText(1, 400)}`)), [0, 1, 2]);
  const headings = ['# Learn C', '# Learn C++', '# Learn C#', '# Learn **C**'];
  assert.deepEqual(await getKeptIndexes(headings.map((line) => `${line}\n\n${generateText(1, 400)}`)), [0, 1, 2]);
});

test('a name of several words or characters that is replaced throughout makes a variant', async () => {
  const withName = (name) => [4, 5, 6, 7, 8, 9].map((seed) => generateText(seed, 300)).join(` ${name} `);
  const names = ['New York', 'San Diego', 'Oslo', '北京', '上海', '哈尔滨'];
  assert.deepEqual(await getKeptIndexes(names.map(withName)), [...names.keys()]);
});

test('one description under two headings and prices is kept twice', async () => {
  const rows = await cleanWithRejected(readCase('two-products.jsonl'));
  assert.deepEqual(summarizeDecisions(rows), ['kept', 'kept']);
});

test('another heading, another opening, or another name throughout makes a variant', async () => {
  const body = generateText(3, 600);
  const withName = (name) => [4, 5, 6, 7].map((seed) => generateText(seed, 150)).join(` ${name} `);
  const withOpening = (verb) => `${verb} one plugin. ${body} help for ${verb}. ${generateText(8, 30)}`;
  const pages = [`# T-shirt\n\n${body}`, `# Hoodie\n\n${body}`, `HOODIE\n======\n\n${body}`];
  assert.deepEqual(await getKeptIndexes(pages), [0, 1]);
  assert.deepEqual(await getKeptIndexes([withName('Oslo'), withName('Bergen')]), [0, 1]);
  assert.deepEqual(await getKeptIndexes([withOpening('update'), withOpening('remove')]), [0, 1]);
});

test('a passage of 32 words is kept and one of 31 is not; a missing or moved passage is no difference', async () => {
  const [start, middle, end] = [generateText(1, 400), generateText(2, 40), generateText(3, 400)];
  const insert = (wordCount) =>
    `${start} ${'abcdefghijklmnopqrstuvwxyzαβγδεζ'.split('').slice(0, wordCount).join('q ')} ${end}`;
  assert.deepEqual(await getKeptIndexes([`${start} ${end}`, insert(31)]), [0]);
  assert.deepEqual(await getKeptIndexes([`${start} ${end}`, insert(32)]), [0, 1]);
  const pages = [`${start} ${middle} ${end}`, `${start} ${end}`, `${start} ${end} ${middle}`];
  assert.deepEqual(await getKeptIndexes(pages), [0]);
});

test('500 pages of 600 shared words and 40 of their own are all kept, and so are pages under one menu', async () => {
  const pages = Array.from({ length: 500 }, (_, index) => `${generateText(0, 600)} ${generateText(index + 1, 40)}`);
  assert.equal((await getKeptIndexes(pages)).length, 500);
  const menu = Array.from(
    { length: 120 },
    (_, index) => `- [${generateText(index, 2)}](https://example.com/docs/section/page-${index})`,
  );
  const menuPages = [1, 2, 3].map((seed) => `${menu.join('\n')}\n\n${generateText(seed + 200, 25)}`);
  assert.deepEqual(await getKeptIndexes(menuPages), [0, 1, 2]);
});

test('a pair whose estimate reaches the threshold by chance is kept', async () => {
  const words = generateText(0, 280).split(' ');
  const createPage = (index) =>
    words.map((word, i) => (i % 35 === 20 ? generateText(index * 9 + i, 3).replaceAll(' ', '') : word));
  const pages = Array.from({ length: 1500 }, (_, index) => createPage(index).join(' '));
  const countRemoved = async (options) => (await cleanRecords(pages, options)).summary.records_rejected;
  assert.ok((await countRemoved({ keepVariants: false })) > 0);
  assert.equal(await countRemoved(), 0);
});

test('shingle codes that are equal by chance do not raise the measured similarity', () => {
  const words = generateText(0, 300).split(' ');
  const getLowBits = (word) => computeWordHashes(word)[0] & 15;
  const candidates = Array.from({ length: 300 }, (_, seed) => generateText(seed, 3).replaceAll(' ', ''));
  // Seven replaced words leave a similarity of 0.79. With equal low bits, each changes only four codes.
  const findReplacement = (word) => candidates.find((candidate) => getLowBits(candidate) === getLowBits(word));
  const changedWords = words.map((word, index) => (index % 40 === 30 ? findReplacement(word) : word));
  const [earlier, later] = [words, changedWords].map((text) => computeDigest([text.join(' ')]));
  assert.equal(compareDigests(earlier, later, 0.85).difference, 'wording');
});

test('in a large family of variants, a late copy of any member is found', async () => {
  const createPage = (index) =>
    `${generateText(1, 900)} Model ${index} costs ${index * 7} euros. ${generateText(2, 900)}`;
  const pages = Array.from({ length: 400 }, (_, index) => createPage(index));
  const copiedIndexes = [0, 1, 100, 150, 200, 250, 399];
  const copies = copiedIndexes.map((index) => `Reprinted in 12 papers. ${pages[index].replace('river', 'stream')}`);
  const decisions = summarizeDecisions(await cleanWithRejected([...pages, ...copies]));
  assert.deepEqual(decisions, [...pages.map(() => 'kept'), ...copiedIndexes.map((index) => `NEAR_DUPLICATE ${index}`)]);
});

test('any single edit that the specification calls a copy is removed, and any replaced number is kept', async () => {
  const createSentences = (seed) =>
    Array.from(
      { length: 40 },
      (_, i) => `${generateText(seed * 40 + i, 7)} x = ${i + 100} and ${generateText(seed + i, 4)}.`,
    );
  const edits = [
    (sentences, index) => sentences.toSpliced(index, 0, 'Some 12 visitors + guides asked about it.'),
    (sentences, index) => sentences.toSpliced(index, 1),
    (sentences, index) => sentences.with(index, sentences[index].replace(/\w+/, 'zebra')),
    (sentences) => sentences.slice(0, -1),
    (sentences) => sentences.map((sentence) => sentence.toUpperCase().replace(/[.=]/g, ';\n')),
  ];
  const property = fc.asyncProperty(fc.nat(9999), fc.nat(39), fc.constantFrom(...edits), async (seed, index, edit) => {
    const sentences = createSentences(seed);
    const variant = sentences.with(index, sentences[index].replace(/\d+/, '7'));
    const texts = [sentences, edit(sentences, index), variant].map((parts) => parts.join(' '));
    assert.deepEqual(summarizeDecisions(await cleanWithRejected(texts)), ['kept', 'NEAR_DUPLICATE 0', 'kept']);
  });
  await fc.assert(property, SEEDED);
});

const CHAT = { preset: 'chat' };
const [QUESTION, ANSWER] = [generateText(1, 200), generateText(2, 200)];
const withSystemPrompt = (text) => ({
  messages: [createSystemMessage(text), ...createChatRow(QUESTION, ANSWER).messages],
});

test('two questions about one passage are both kept', async () => {
  assert.deepEqual(await getKeptIndexes(readCase('shared-context.jsonl'), CHAT), [0, 1]);
});

for (const [difference, createRow] of Object.entries({
  'system prompt': (value) => withSystemPrompt(`Answer as a ${value}.`),
  image: (value) => createChatRow(QUESTION, ANSWER, { images: [`${value}.png`] }),
  tool: (value) => createChatRow(QUESTION, ANSWER, { tools: [{ type: 'function', function: { name: value } }] }),
  label: (value) => ({ prompt: QUESTION, completion: ANSWER, label: value === 'butler' }),
  'short answer': (value) => createChatRow(QUESTION, `${generateText(3, 18)} ${value}`),
  'prompt, with a short answer': (value) => createChatRow(`${QUESTION} ${value}`, 'Yes.'),
  'name in both prompt and answer': (value) => createChatRow(embed(value), `${ANSWER} ${value} ${QUESTION}`),
  'short turn in the middle': (value) => ({
    messages: [...createChatRow(QUESTION, `A ${value}.`).messages, ...createChatRow(ANSWER, QUESTION).messages],
  }),
  'unknown label': (value) => createChatRow(QUESTION, ANSWER, { is_correct: value === 'butler' }),
  choices: (value) => ({ prompt: 'Which is true?', completion: 'A', choices: [value, 'neither'] }),
  'rejected answer': (value) => ({ prompt: QUESTION, chosen: ANSWER, rejected: `A ${value}.` }),
})) {
  test(`conversations that differ in the ${difference} are both kept`, async () => {
    assert.deepEqual(
      await getKeptIndexes([createRow('butler'), createRow('pirate'), createRow('butler')], CHAT),
      [0, 1],
    );
  });
}

test('a conversation is a copy if its prompt and its answer each are', async () => {
  const rows = [
    createChatRow(QUESTION, ANSWER),
    createChatRow(`Please ${QUESTION}`, `${ANSWER} Thanks.`, {
      source: 'mirror',
      text: ANSWER,
      token_count: 7,
      toxicity: 0.25,
    }),
    createChatRow(generateText(4, 30), 'Yes, it is.'),
    createChatRow(generateText(4, 30).toUpperCase(), 'yes it is'),
  ];
  assert.deepEqual(await getKeptIndexes(rows, CHAT), [0, 2]);
});

async function countKeptRows(rows, options) {
  const output = join(createTempDirectory(), 'out.jsonl');
  return (await dedupJsonl(writeInputFile(rows), output, { near: true, ...options })).kept_rows;
}

const createDialogue = (...texts) => ({
  messages: texts.map((content, index) => ({ role: index % 2 ? 'assistant' : 'user', content })),
});

for (const [difference, expectedCount, createRow] of [
  ['the question after a passage', 2, (value) => createChatRow(`${QUESTION} Who is the ${value}?`, ANSWER)],
  ['the instruction before a passage', 2, (value) => createChatRow(`Retell as a ${value}: ${QUESTION}`, ANSWER)],
  ['the image', 2, (value) => createChatRow('What is this?', ANSWER, { images: [`${value}.png`] })],
  ['a word and the reference answer', 1, (value) => createChatRow(embed(value), value, { ground_truth: value })],
  ['a word and an earlier answer', 1, (value) => createDialogue(embed(value), value.repeat(2), QUESTION, ANSWER)],
]) {
  test(`dedup --near --by prompt keeps ${expectedCount} of two rows that differ in ${difference}`, async () => {
    assert.equal(await countKeptRows(['butler', 'pirate'].map(createRow), { by: 'prompt' }), expectedCount);
  });
}

for (const [difference, expectedCount, createRow] of [
  ['the title', 2, (value) => ({ title: `Shirt ${value}`, description: ANSWER })],
  ['the model', 2, (value) => ({ model: `X${value}`, description: ANSWER })],
  ['a number in a source text', 2, (value) => ({ source: embed(`costs ${value}`), target: 'A price.' })],
  ['ids, without a text', 2, (value) => ({ user_id: value, item_id: value, action: 'click' })],
  ['the end of a nested text', 1, (value) => ({ page: { body: ANSWER + ' Thanks.'.repeat(value) } })],
  ['the URL', 1, (value) => ({ url: `https://example.com/a/b/c/${value}`, text: generateText(1, 15) })],
]) {
  test(`dedup --near keeps ${expectedCount} of two plain rows that differ in ${difference}`, async () => {
    assert.equal(await countKeptRows([1, 2].map(createRow)), expectedCount);
  });
}

test('the report shows a kept variant with what differed, and SUMMARY warns about a dominant cluster', async () => {
  const copies = Array.from({ length: 30 }, () => generateText(9));
  const { files, summary } = await cleanRecords([embed('It costs 29 euros'), embed('It costs 49 euros'), ...copies]);
  assert.match(files['REPORT.html'], /Variants that were kept.*another number.*<mark>29<\/mark>.*<mark>49<\/mark>/s);
  assert.match(summary.warnings.join(), /One duplicate cluster, c2, holds 30 of 32 records/);
});

test('dedup --rejected-log names the line that each dropped row matched', async () => {
  const texts = [embed('a 1'), embed('a 2'), `${embed('a 2')} Thanks.`, embed('a 1'), `${embed('a 2')} Thanks.`];
  const [output, rejectedLog] = ['out.jsonl', 'rejected.jsonl'].map((name) => join(createTempDirectory(), name));
  const report = await dedupJsonl(writeInputFile(texts.map((text) => ({ text }))), output, { near: true, rejectedLog });
  assert.deepEqual(
    readJsonl(rejectedLog).map((row) => [row._line, row._rejection_reason, row._duplicate_of_line]),
    [
      [3, 'near_duplicate', 2],
      [4, 'duplicate', 1],
      [5, 'duplicate', 2],
    ],
  );
  assert.equal(report.variant_rows, 1);
});
