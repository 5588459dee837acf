// Writes sample/sample.jsonl. The seed is fixed, so the file is the same every time.
import { writeFileSync } from 'node:fs';
import { Random } from '../src/util/random.ts';
import { CODE, FAKE_VALUES, LOW_QUALITY, PHRASES, REPEATED_LINE, TOPICS } from './sample/phrases.ts';

const PII_TYPES = Object.keys(FAKE_VALUES) as (keyof typeof FAKE_VALUES)[];

type Language = keyof typeof PHRASES;

export interface SampleRecord {
  text: string;
  topic: string;
  written_in: Language | null;
  /** The case that the record demonstrates: `none`, `exact_duplicate`, `near_duplicate`, a kind of personal data or a flag. */
  planted: string;
}

const SEED = 42;
const ARTICLES: Record<Language, number> = { en: 135, de: 33, fr: 33, es: 33 };
const EXACT_DUPLICATES = 25;
const NEAR_DUPLICATES = 20;
const RECORDS_PER_FLAG = 3;
const RECORDS_PER_PII_TYPE = 6;
// A small edit leaves only a long text well above the default similarity threshold.
const NEAR_DUPLICATE_MIN_CHARS = 1200;

export function generateSample(): SampleRecord[] {
  const random = new Random(SEED);
  const languages = toShuffled(
    random,
    Object.entries(ARTICLES).flatMap(([language, count]) => Array<Language>(count).fill(language as Language)),
  );
  const records = languages.map((language, index) => {
    const hasPii = index % 5 === 1 && index < 5 * RECORDS_PER_PII_TYPE * PII_TYPES.length;
    return generateArticle(random, language, hasPii ? PII_TYPES[Math.floor(index / 5) % PII_TYPES.length] : undefined);
  });
  const unmodified = toShuffled(
    random,
    records.filter(({ planted }) => planted === 'none'),
  );
  const insertAfter = (position: number, record: SampleRecord): void => {
    records.splice(position + 1 + random.nextInt(Math.min(40, records.length - position)), 0, record);
  };

  for (const original of unmodified.splice(0, EXACT_DUPLICATES)) {
    insertAfter(records.indexOf(original), { ...original, planted: 'exact_duplicate' });
  }
  const long = unmodified.filter(({ text }) => text.length >= NEAR_DUPLICATE_MIN_CHARS);
  for (const [index, original] of long.slice(0, NEAR_DUPLICATES).entries()) {
    insertAfter(records.indexOf(original), {
      ...original,
      text: createNearDuplicateText(original, index),
      planted: 'near_duplicate',
    });
  }
  for (const [flag, template] of Object.entries(LOW_QUALITY)) {
    const texts = new Set<string>();
    while (texts.size < RECORDS_PER_FLAG)
      texts.add(expandTemplate(random, template, { line: expandTemplate(random, REPEATED_LINE) }));
    for (const text of texts) {
      insertAfter(random.nextInt(records.length), { text, topic: 'junk', written_in: null, planted: flag });
    }
  }
  return records;
}

function generateArticle(random: Random, language: Language, pii?: (typeof PII_TYPES)[number]): SampleRecord {
  const phrases = PHRASES[language];
  const topic = random.nextInt(TOPICS.length);
  const place = expandTemplate(random, phrases.places[topic]);
  const isMarkdown = random.nextInt(3) === 0;
  const formatHeading = (title: string): string[] => (isMarkdown ? [`## ${title}`] : []);

  const blocks = [...(isMarkdown ? [`# ${place}`] : []), phrases.opening];
  for (const [title, ...sentences] of toShuffled(random, phrases.sections).slice(0, 1 + random.nextInt(5))) {
    const omittedIndex = 1 + random.nextInt(sentences.length);
    blocks.push(...formatHeading(title), sentences.filter((_, index) => index !== omittedIndex).join(' '));
  }
  if (pii) blocks.push(phrases.personalData[pii].replace('$value', FAKE_VALUES[pii]));
  if (isMarkdown && random.nextInt(2) === 0) {
    const [title, ...items] = phrases.list;
    blocks.push(...formatHeading(title), items.map((item) => `- ${item}`).join('\n'));
  }
  if (isMarkdown && random.nextInt(5) === 0) blocks.push(phrases.codeIntroduction, CODE);
  const text = expandTemplate(random, blocks.join('\n\n'), { place });
  return { text, topic: TOPICS[topic], written_in: language, planted: pii ?? 'none' };
}

/** Applies one typical difference between a page and its mirror: a line added, the end cut off, or other punctuation. */
function createNearDuplicateText({ text, written_in }: SampleRecord, index: number): string {
  const withNote = `${text}\n\n${PHRASES[written_in ?? 'en'].reprintNote}`;
  const edits = [withNote, text.slice(0, text.lastIndexOf(' ')), text.replaceAll(', ', ' - ')];
  return edits[index % edits.length] === text ? withNote : edits[index % edits.length];
}

function expandTemplate(random: Random, template: string, values: Record<string, string> = {}): string {
  const innermost = /\{([^{}]*)\}/;
  let text = template.replace(/\$([a-z]+)/g, (_, name) => values[name]);
  while (innermost.test(text)) {
    text = text.replace(innermost, (_, body: string) => {
      const range = /^(\d+)-(\d+)$/.exec(body)?.slice(1).map(Number);
      const choices = body.split('|');
      return range
        ? String(range[0] + random.nextInt(range[1] - range[0] + 1))
        : choices[random.nextInt(choices.length)];
    });
  }
  return text;
}

function toShuffled<T>(random: Random, items: T[]): T[] {
  const copy = [...items];
  random.shuffle(copy);
  return copy;
}

export function serializeSample(): string {
  return generateSample()
    .map((record, position) => `${JSON.stringify({ id: `notice-${position}`, ...record })}\n`)
    .join('');
}

if (import.meta.main) writeFileSync(new URL('../sample/sample.jsonl', import.meta.url), serializeSample());
