import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as fc from 'fast-check';
import { computeQualityFlags } from '../../src/text/quality.ts';
import { assertQualityIgnoresFencedCode, edgeCaseText } from '../support/text-properties.ts';

const ARTICLE = `The harbour reopened on Monday after three weeks of repairs to the northern pier.
Ferries will run every half hour until the end of the summer, and hourly after that.
Passengers with bicycles should board from the lower ramp, where staff can help them.
The council paid for the work from its reserves and expects no rise in fares this year.
A new waiting room with heating and a small kiosk is planned for the following spring.`;
const BANNER = 'We use cookies to improve your experience. By continuing, you agree to our cookie policy. Accept all';

const CLEAN_CASES = [
  ['an article', ARTICLE],
  ['blank lines', 'The pool opens at seven.\n\n\n\nTowels cost two coins.\n\n\n\nLockers close at nine.'],
  ['Chinese with figures', '2024年1月至3月,全市共接待游客1250万人次,同比增长18.5%,旅游收入达到96亿元。'],
  ['a short Japanese sentence that says enough', '図書館は来月から開館時間を延長し、夜九時まで利用できます。'],
  ['Thai', 'ห้องสมุดชุมชนจะขยายเวลาเปิดทำการในเดือนหน้า เพื่อให้ประชาชนยืมหนังสือได้หลังเลิกงาน'],
  ['Hindi, whose vowels are marks', 'पुस्तकालय अगले महीने से देर तक खुला रहेगा, ताकि लोग काम के बाद किताबें ले सकें।'],
  ['French spacing', '« Bonjour ! » dit-il ; « ça va ? » — « Oui ! » répondit-elle : « très bien, merci ! »'],
  ['Markdown', '# Plan\n\n---\n\n1. **Pack**\n2. _Leave_\n- [x] Book\n\n---\n\n> ## Go\n\n---\n\n* Arrive early'],
  [
    'links and tags',
    '<img src="/1/2.png" width="100"> See [the map](https://example.com/2024/01/05/1234567890?q=1&r=2).',
  ],
  ['fenced code', `Run this:\n\n\`\`\`\n${'x[0] += 1234 ^ $y; // lorem ipsum\n'.repeat(9)}\`\`\``],
  ['indented and inline code', `Call \`f(1234567890, $@#%^&)\` like this:\n\n${'    x[0] += 1234;\n'.repeat(9)}`],
  ['a table', `Fares:\n\n| Year | Fare |\n|---|---|\n${'| 2024 | 12.50 |\n'.repeat(9)}`],
  ['a table without outer bars', `Fares:\n\nYear | Fare\n--- | ---\n${'2024 | 12.50\n'.repeat(9)}`],
  [
    'Icelandic, Estonian and Yoruba letters',
    'Þýðingin á öðru æviári. Jäääär töööl. Àwọn ọmọ ń ṣeré ní àárọ̀ òní láìsí ìdíwọ́.',
  ],
  [
    'Japanese and Chinese with characters that also occur in mojibake',
    '横浜の浜辺で会いましょう。區塊鏈是一種技術，鏈上的資料無法更改。',
  ],
  ['one replacement character', `${ARTICLE} It\ufffds done.`],
  ['mojibake quoted as code', 'A page that shows `Ã©`, `â€™` or `(cid:23)` was decoded wrongly, so convert it again.'],
  ['icon font characters', '\uf0b7 The pool opens at seven.\n\uf0b7 Towels cost two coins.\n\uf0b7 Lockers close.'],
  ['a refrain', ARTICLE.replaceAll('\n', ' And the ferry sails on, and the ferry sails home. ')],
  [
    'an article under a large menu',
    `${Array.from({ length: 90 }, (_, i) => `\n- [Route ${'abcdefghi'[i % 9]}${'jklmnopqrs'[i % 10]} and its stops](/${i})`).join('')}\n\n${ARTICLE}`,
  ],
  ['a shopping list', 'Flour\nButter\nBrown sugar\nTwo eggs\nBaking powder\nVanilla\nSalt'],
  ['a sentence of menu words', 'Write a blog about products and services for the home team'],
  ['a recurring short label', ARTICLE.replaceAll('\n', '\nExample:\n')],
  ['an article under a cookie banner', `${BANNER}\n\n${ARTICLE}`],
  [
    'an article about cookies',
    'Cookies are small files that a server asks the browser to keep. A website reads them later.',
  ],
  ['a recipe', 'Bake the cookies for ten minutes. These cookies keep for a week in a closed tin.'],
  ['a passing mention of placeholder text', `${ARTICLE}\nThe first timetable was printed with lorem ipsum on it.`],
  [
    'news of something coming soon',
    'A second ferry is coming soon to the northern route, the harbour master told the council at its meeting on Monday evening, after years of complaints about queues.',
  ],
];
for (const [description, text] of CLEAN_CASES) {
  test(`does not flag ${description}`, () => assert.deepEqual(computeQualityFlags(text, 50), []));
}

const JUNK_CASES = [
  ['TOO_SHORT', 'a title', 'Read more'],
  ['TOO_SHORT', 'a Japanese title', '駅前駐車場'],
  ['TOO_SHORT', 'emoji, each one character', '😀'.repeat(30)],
  ['LOW_ALPHA_RATIO', 'a calendar', 'May 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 next month'],
  ['LOW_ALPHA_RATIO', 'nothing but rules', '-----\n*****\n'.repeat(9)],
  ['HIGH_SYMBOL_RATIO', 'advertising', '$$$ WIN $$$ ★★★ CASH ★★★ >>> click @@@ here ### now %%% free +++'],
  ['HIGH_SYMBOL_RATIO', 'punctuation', 'what?!?!?! no...... way!!!!!!!! really???????? wow!!!!!!!!!!'],
  ['HIGH_SYMBOL_RATIO', 'emoji', 'so good 😀😀😀😀🔥🔥🔥🔥 love it 💯💯💯💯💯 wow 🎉🎉🎉🎉'],
  ['HIGH_DIGIT_RATIO', 'serial numbers', 'ref A83920174 ref B99120038 ref C10293847 ref D56473829'],
  ['HIGH_DIGIT_RATIO', 'Arabic digits', 'رقم ٠١٢٣٤٥٦٧٨٩ رقم ٩٨٧٦٥٤٣٢١٠'],
  ['REPEATED_LINES', 'one line many times', `Offers\n${'Buy now and save\n\n'.repeat(6)}`],
  ['REPEATED_LINES', 'a page twice', `${ARTICLE}\n${ARTICLE}`],
  [
    'PLACEHOLDER_TEXT',
    'lorem ipsum',
    'Lorem ipsum dolor sit amet. Ut enim ad minim veniam. Duis aute irure in voluptate.',
  ],
  ['PLACEHOLDER_TEXT', 'an unfinished page', '# Pricing\n\nThis page is UNDER CONSTRUCTION. Please check back later.'],
  ['PLACEHOLDER_TEXT', 'an unfinished Chinese page', '网站正在建设中,敬请期待。'],
  ['GARBLED_TEXT', "Docling's glyph ids", 'GLYPH<23>GLYPH<11>GLYPH<5> '.repeat(9)],
  ['GARBLED_TEXT', 'glyph ids with a font', `The fare is ${'glyph<c=3,font=/AAAB+Arial>'.repeat(4)} a day.`],
  ['GARBLED_TEXT', "pdfminer's glyph ids", '(cid:23)(cid:11)(cid:5) '.repeat(9)],
  [
    'GARBLED_TEXT',
    'glyph ids for ligatures',
    'The (cid:28)rst ferry leaves the o(cid:30)ce pier at seven on weekdays.',
  ],
  ['GARBLED_TEXT', 'glyph names', '/G23/G11/G45/G52 '.repeat(9)],
  ['GARBLED_TEXT', 'replacement characters', 'Le d\ufffdpart a \ufffdt\ufffd retard\ufffd de deux heures.'],
  ['GARBLED_TEXT', 'Windows-1251 read as Windows-1252', 'Ïàðîì óõîäèò îò ñåâåðíîãî ïðè÷àëà â ïîëäåíü'],
  ['GARBLED_TEXT', 'UTF-8 read as Windows-1251', 'РџР°СЂРѕРј СѓС…РѕРґРёС‚ РІ РїРѕР»РґРµРЅСЊ'],
  ['GARBLED_TEXT', 'UTF-8 read as Shift JIS', '縺薙ｓ縺ｫ縺｡縺ｯ縲∽ｸ也阜'],
  ['REPEATED_NGRAMS', 'five words 120 times', 'cheap oak garden chairs online '.repeat(120)],
  ['REPEATED_NGRAMS', 'a Chinese phrase many times', '便宜机票在线预订'.repeat(30)],
  [
    'NAVIGATION_ONLY',
    'a menu of links',
    '# Menu\n\n- [Timetables](/t)\n- [Fares](/f)\n- [Piers](/p)\n- [Lost property](/l)',
  ],
  ['NAVIGATION_ONLY', 'a plain menu', 'Home\nAbout us\nFerries\nProducts\nHarbour tours\nBlog\nContact'],
  ['NAVIGATION_ONLY', 'a menu bar', 'Startseite | Über uns | Fahrplan | Kontakt | Impressum'],
  ['NAVIGATION_ONLY', 'a menu without separators', 'Home About Products Services Blog Careers Contact Login'],
  ['COOKIE_BANNER', 'a banner', BANNER],
  [
    'COOKIE_BANNER',
    'a German banner',
    'Diese Website verwendet Cookies, um Ihnen das beste Angebot zu machen. Alle akzeptieren',
  ],
  ['COOKIE_BANNER', 'a Japanese banner', '当サイトでは、利便性向上のために Cookie を使用しています。'],
];
for (const [flag, description, text] of JUNK_CASES) {
  test(`gives ${flag} to ${description}`, () =>
    assert.ok(computeQualityFlags(text, 50).includes(flag), computeQualityFlags(text, 50).join()));
}

test('minChars is the minimum length that passes', () => {
  assert.deepEqual(computeQualityFlags('Ten chars.', 10), []);
  assert.deepEqual(computeQualityFlags('Ten chars.', 11), ['TOO_SHORT']);
  assert.deepEqual(computeQualityFlags('', 0), []);
});

test('fenced code changes no flag of the prose beside it', async () => {
  await fc.assert(fc.property(edgeCaseText, assertQualityIgnoresFencedCode), { seed: 1, numRuns: 300 });
});
