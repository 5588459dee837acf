import { cleanRecords } from '../../src/run/local.ts';

export const renderReport = async (records, options = {}) =>
  (await cleanRecords(records, options)).files['REPORT.html'];

const CHARACTERS = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'" };

/** What a reader sees of some markup, on one line. */
export const extractText = (markup) =>
  markup
    .replace(/<style>.*<\/style>/s, '')
    .replace(/<\/?(?:mark|bdi)>/g, '')
    .replace(/<[^>]*>/g, ' ')
    .replace(/&(\w+|#39);/g, (_, name) => CHARACTERS[name])
    .replace(/\s+/g, ' ');

export const extractSection = (page, id) => page.match(new RegExp(`<section id="${id}">.*?</section>`, 's'))?.[0] ?? '';

export const extractMarks = (markup) =>
  [...markup.matchAll(/<mark>(.*?)<\/mark>/gs)].map(([, marked]) => extractText(marked));

/** Words that no other `name` shares, some of them replaced: `{ 3: 'other' }`. */
export const generateWords = (name, length, changes = {}) =>
  Array.from({ length }, (_, index) => changes[index] ?? `${name}${encodeAsLetters(index)}`).join(' ');

export const encodeAsLetters = (number) => `${number}`.replace(/\d/g, (digit) => 'aeioubdkmt'[digit]);

/** Markup, script and reordering characters. Every address in it is `origin`, which is the test's own server. */
export const createActiveMarkup = (origin) =>
  `</div></details></style></title>"'><script>document.title='ran'</script><img src="${origin}/img" onerror="document.title='ran'">` +
  `<a href="javascript:document.title='ran'">go</a><meta http-equiv="refresh" content="0;url=${origin}/away"><!-- \u202egnp.exe &amp;`;

/** Puts the text in every place of a record that a page may show. */
export function createRecordsContaining(text) {
  const record = (name, body, menu = `${text} menu\n`) => ({
    id: `${name}${text}`,
    url: `javascript:${name}${text}`,
    title: text,
    text: `${menu}${body}`,
  });
  return [
    record('first', `${generateWords('a', 400)} ${text}`),
    record('near', `${generateWords('a', 400, { 398: '<b>bold</b>' })} ${text}`),
    record('exact', `${generateWords('a', 400)} ${text}`),
    record('short', '<i>', ''),
    ...Array.from({ length: 20 }, (_, n) => record(`page${n}`, generateWords(`p${encodeAsLetters(n)}x`, 60))),
  ];
}

export const createChatsContaining = (text) => [
  { id: text, source: text, messages: [text, 'user', 'assistant'].map((role) => ({ role, content: text })) },
  { source: '<u>', [text]: text },
];
