import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { normalize } from '../../src/text/normalize.ts';
import {
  assertNormalizationIsIdempotent,
  assertVisibleTextIsPreserved,
  edgeCaseText,
} from '../support/text-properties.ts';

const CHANGED = [
  ['ligatures, full-width forms and no-break spaces', 'ﬁne ＡＢＣ１２３ a\xa0b\u3000c ｶﾞ', 'fine ABC123 a b c ガ'],
  ['a letter and its accent', 'cafe\u0301', 'café'],
  ['an accent behind a removed character', 'cafe\u200b\u0301', 'café'],
  ['a ligature beside a superscript', 'ﬁve m² ﬂat', 'five m² flat'],
  ['control characters', 'a\0b\x07c\x1bd\x7fe\x9ff', 'abcdef'],
  ['terminal color codes', '\x1b[1;32mPASS\x1b[0m [2m]\x1b[K', 'PASS [2m]'],
  ['BOMs, zero-width spaces and soft hyphens', '\ufeffco\xadop\u200ber\u2060ate\ufeff', 'cooperate'],
  ['every kind of line end', 'a\r\nb\rc\fd\x85e', 'a\nb\nc\nd\ne'],
  ['lone surrogates', 'a\ud83db\ude00c\ud83d\0\ude00', 'a\ufffdb\ufffdc\ufffd\ufffd'],
  ['runs of spaces', 'a   b \t c\xa0\xa0d', 'a b c d'],
  ['whitespace at the ends of lines', 'a \nb\t\n   \nc  \n\nd', 'a\nb\n\nc\n\nd'],
  ['a long hard break', 'roses     \nviolets', 'roses  \nviolets'],
  ['whitespace around a single line', '\n\n  Hello world \n\n', 'Hello world'],
  ['blank lines before indented text', '\n \n  a\n  b', '  a\n  b'],
  ['padding in a table', '| a     | b |\n|-------|---|\n|       | 2 |', '| a | b |\n|-------|---|\n| | 2 |'],
  ['spaces around a fence', 'a  b\n```\nc  d \n```\ne  f', 'a b\n```\nc  d \n```\ne f'],
  ['spaces around inline code', 'a  `b  c`  d ` e  f', 'a `b  c` d ` e f'],
  ['line ends in a fence', '```\r\n\ta  =  1\r\n```\r\n', '```\n\ta  =  1\n```'],
  ['whitespace around a leading line separator', '    \u2028 a', 'a'],
  ['vertical tabs', 'Harbour plan\vBerths 12\v40 moorings', 'Harbour plan\nBerths 12\n40 moorings'],
  ['a comma beside circled digits', '料金は①500円，②800円', '料金は①500円,②800円'],
  ['the ellipsis, radicals and presentation forms', 'a… ⼈ ﻻ', 'a... 人 لا'],
  ['prose but not the code beside it', '，`，`，\n\n    ，\n\n- ，\n\n    ，', ',`，`,\n\n    ，\n\n- ,\n\n    ,'],
  ['Windows-1252 mojibake', 'Itâ€™s the cafÃ©â€¦ ask for Ã…sa', 'It’s the café... ask for Åsa'],
  ['mojibake beside correct text', 'Grüße: „Fuß“ itâ€™s', 'Grüße: „Fuß“ it’s'],
  ['mojibake in the code of a wholly misread text', 'cafÃ©\n```\nÃ©\n```', 'café\n```\né\n```'],
  ['a letter in French quotation marks', '«\xa0â\xa0» café\xa0»', '« â » café »'],
  ['tag characters', 'Hello.\u{e0001}\u{e0069}\u{e0067}\u{e0020}\u{e007f}', 'Hello.'],
  ['a message disguised as a flag', `🏴${'\u{e0061}'.repeat(20)}\u{e007f}`, '🏴'],
  ['bidi controls in left-to-right text', 'a\u202egpj.exe\u202c \u2066b\u2069', 'agpj.exe b'],
  ['an override in right-to-left text', '\u202bשלום \u202eabc\u202c\u202c', '\u202bשלום abc\u202c'],
  [
    'a base64 data URI',
    `![Map](data:image/png;base64,${'iVBO+/'.repeat(1500)}==) a`,
    '![Map](data:image/png;base64,) a',
  ],
  [
    'a wrapped data URI',
    `![](data:image/png;base64,${`${'A'.repeat(76)}\n`.repeat(3)}QQ==)`,
    '![](data:image/png;base64,)',
  ],
  ['an SVG data URI', "![](data:image/svg+xml,%3Csvg width='1'%3E%3C/svg%3E) a", '![](data:image/svg+xml,) a'],
  [
    'list marker padding that no line depends on',
    '*   a\n    *   b\n\n    c\n\n*   d',
    '* a\n    *   b\n\n    c\n\n* d',
  ],
  ['a space after a backslash', 'a\\ \t\nb', 'a\\ \nb'],
  ['nothing but whitespace', ' \t\n\u200b\r\n', ''],
];
for (const [description, text, expected] of CHANGED) {
  test(`normalizes ${description}`, () => assert.equal(normalize(text), expected));
}

const UNCHANGED = [
  ['superscripts and Thai', '10² m, ดื่มน้ำ'],
  ['subscripts, fractions, ordinals and Lao', 'H₂O, 1½ cups, 3º, Acme™, 40㎡, ນ້ຳ'],
  ['an accent typed as an apostrophe', 'don´t ¯\\_(ツ)_/¯'],
  ['circled digits', '料金は①500円、②800円です。'],
  ['mathematical letters', 'R is a subring of ℝ'],
  ['other compatibility characters', 'Ⅳ 5℃ №1 3µm ⑴ ㈱ ㅋㅋ ﹟ ︵ ﷺ'],
  ['a full-width comma in a fence', '```\ns.replace("，", ",")\n```'],
  ['a full-width comma in unfenced code', 'def f(s):\n    return s.replace("，", ",")'],
  ['decomposed letters and no-break spaces in code', '`e\u0301\xa0` <code>ﬁ</code>\n\n<pre>\nａ  b\n</pre>'],
  ['a full-width line that would open a fence', '～～～～\na'],
  ['correct text that is valid UTF-8 by chance', '„Fuß“ “IRMÃ” “Â” «Ã» NESTLÉ® «está»— PÍŠE ZVÝŠÍŠ 2×½ Ø½ ‘‘hâlâ’’'],
  ['mojibake that code quotes', 'Fix it:\n\n```\ns.replace("â€™", "x")\n```'],
  ['a flag emoji', '🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}'],
  ['a data URI in code, and a readable one', '`data:image/png;base64,AAAA` data:,Hello'],
  ['list marker padding above indented code', '1.  Save this:\n\n        import os'],
  ['list marker padding above a less indented paragraph', '-    foo\n\n  bar'],
  ['spaces in a code span over two lines', '`a   b \nc`'],
  ['joiners', 'کتاب\u200cها 👩\u200d🚀'],
  ['fenced code', '~~~python\nfor n in xs:\n    if n:\n        show(n)\n~~~'],
  ['a fence that is never closed', '```\na  =  1 \nb'],
  ['a fence in a list', '1. Run:\n\n   ```\n   a  b\n   ```'],
  ['a fence in a quote', '> ```\n> a  b\n> ```'],
  ['code without a fence', 'def f():\n    return "a  b"\n\tx  = 1'],
  ['the indentation of the first line', '    return x'],
  ['nested lists', '- a\n  - b\n    - c'],
  ['blank lines', 'a\n\n\n\nb'],
  ['a hard break', 'roses  \nviolets'],
  ['tab-separated columns, even empty ones', 'a\tb\t\td'],
  ['a run of combining marks that is too long to sort', `a${'\u0301\u0323'.repeat(100_000)}`],
];
for (const [description, text] of UNCHANGED) {
  test(`leaves ${description}`, () => assert.equal(normalize(text), text));
}

const MOJIBAKE_SAMPLES = [
  'It’s the café… ask for Åsa',
  'Привет, мир',
  '日本語のテキスト',
  'Łódź, Česko, İzmir',
  'Tiếng Việt',
  'César',
  'Şeyyad',
  'ndimɗidi',
  'שלום עולם',
  '£5 👍',
];
const DECODERS = {
  'Latin-1': (text) => Buffer.from(text).toString('latin1'),
  'Windows-1252': (text) => new TextDecoder('windows-1252').decode(Buffer.from(text)),
};
for (const [encoding, decodeWrongly] of Object.entries(DECODERS)) {
  test(`repairs UTF-8 that was read as ${encoding}, once or twice`, () => {
    for (const text of MOJIBAKE_SAMPLES) {
      assert.equal(normalize(decodeWrongly(text)), normalize(text));
      assert.equal(normalize(decodeWrongly(decodeWrongly(text))), normalize(text));
    }
  });
}

test('every character becomes its NFC form, or its NFKC form if it is in a folded class', () => {
  const folded = /[\p{Zs}\p{Radical}\u2011…Ĳĳﬀ-ﬆ\ufb50-\ufdff\ufe70-\ufefc\uff01-\uffee]/u;
  const removed = /[\xad\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff]/;
  for (let codePoint = 0xa0; codePoint < 0x20000; codePoint++) {
    const text = `e${String.fromCodePoint(codePoint)}x`;
    const normalized = normalize(text);
    if (normalized === text.toWellFormed().normalize('NFC') || removed.test(text)) continue;
    assert.equal(normalized, text.normalize('NFKC'));
    assert.match(text, folded);
    assert.doesNotMatch(normalized, / \p{M}/u);
  }
});

test('normalizing twice changes nothing', async () => {
  await fc.assert(fc.property(edgeCaseText, assertNormalizationIsIdempotent), { seed: 1, numRuns: 1500 });
});

test('normalizing loses nothing visible', async () => {
  await fc.assert(fc.property(edgeCaseText, assertVisibleTextIsPreserved), { seed: 2, numRuns: 500 });
});
