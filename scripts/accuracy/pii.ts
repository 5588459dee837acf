// Recall and precision of the personal-data detector. `node scripts/accuracy/pii.ts DIR` also lists the hits to review.
import { hashHex } from '../../src/text/hash.ts';
import { findPii, PII_TYPES, type PiiSpan, type PiiType } from '../../src/text/pii/index.ts';
import { Random } from '../../src/util/random.ts';
import { generateEmbeddedValue, pickRandom } from './pii-generators.ts';
import labels from './pii-labels.json' with { type: 'json' };
import { measureVectors } from './pii-vectors.ts';
import { type AccuracyResult, readRows, runPeer } from './support.ts';

interface Example {
  text: string;
  spans: PiiSpan[];
}
/** The types that Presidio's pattern recognizers are compared on. */
const PEER_TYPES = PII_TYPES.filter((type) => type !== 'ssn' && type !== 'secret');
const VALUES_PER_TYPE = 500;
const EXCERPT_LENGTH = 300;
const REVIEWED_HIT_COUNT = 200;
const SITES = ['sites/apache-2.4.68', 'sites/apache-2.4.72'];
const CODE_SETS = ['finetune/alpaca-code', 'benchmarks/humaneval'];

export async function measure(dataDirectory: string): Promise<AccuracyResult[]> {
  const pages = await readPages(dataDirectory, 'crawl');
  return [
    ...(await measureVectors(dataDirectory)),
    compareWithPeer('PII found: labelled sentences', await readLabelledExamples(dataDirectory)),
    compareWithPeer('PII found: generated values in crawl pages', generateExamples(pages)),
    measureFalsePositives(await sampleHits(dataDirectory, pages)),
  ];
}

async function readPages(dataDirectory: string, name: string): Promise<string[]> {
  return (await readRows<{ markdown: string }>(dataDirectory, name)).map(({ markdown }) => markdown);
}

async function readLabelledExamples(dataDirectory: string): Promise<Example[]> {
  type Row = { text: string; spans: { type: string; start: number; end: number }[] };
  return (await readRows<Row>(dataDirectory, 'pii')).map(({ text, spans }) => ({
    text,
    spans: spans.flatMap(({ type: label, start, end }) => {
      const type = mapLabelToType(label, text.slice(start, end));
      return type ? [{ type, start, end }] : [];
    }),
  }));
}

/** Twelve-digit Maestro cards are out of scope. */
function mapLabelToType(label: string, value: string): PiiType | undefined {
  if (label === 'EMAIL_ADDRESS') return 'email';
  if (label === 'IBAN_CODE') return 'iban';
  if (label === 'IP_ADDRESS') return value.includes(':') ? 'ipv6' : 'ipv4';
  if (label === 'PHONE_NUMBER') return 'phone';
  return label === 'CREDIT_CARD' && value.length > 12 ? 'card' : undefined;
}

/** Inserts each value between two words in the middle of an excerpt from a page that has no value of its own. */
function generateExamples(pages: string[]): Example[] {
  const random = new Random(7);
  const pagesWithoutValues = pages.filter(
    (page) => page.length > 4 * EXCERPT_LENGTH && !/@|\d\.\d+\.\d+\.\d|::\d|\+\d\d|\d{3}-\d{4}/.test(page),
  );
  return PEER_TYPES.flatMap((type) =>
    Array.from({ length: VALUES_PER_TYPE }, () => {
      const page = pickRandom(random, pagesWithoutValues);
      const middle = EXCERPT_LENGTH + random.nextInt(page.length - 3 * EXCERPT_LENGTH);
      const offset = middle + Math.max(0, page.slice(middle, middle + EXCERPT_LENGTH).search(/\s/));
      const { before, value, after } = generateEmbeddedValue(random, type);
      const head = page.slice(offset - EXCERPT_LENGTH, offset) + before;
      const text = (head + value + after + page.slice(offset, offset + EXCERPT_LENGTH)).toWellFormed();
      return { text, spans: [{ type, start: head.length, end: head.length + value.length }] };
    }),
  );
}

/** A national phone number is found only with a layout or a cue word, so it counts for precision and not for recall. */
function isRequired(text: string, { type, start, end }: PiiSpan): boolean {
  return type !== 'phone' || /^\(?\\?(?:\+|%2B|%252B)/.test(text.slice(start, end));
}

function compareWithPeer(description: string, examples: Example[]): AccuracyResult {
  const texts = examples.map(({ text }) => text);
  const ours = computeScores(
    examples,
    texts.map((text) => findPii(text, PEER_TYPES)),
  );
  const peerSpans = runPeer<PiiSpan[][]>('presidio_analyzer', 'pii-presidio.py', texts);
  const peerSummary = peerSpans ? computeScores(examples, peerSpans).summary : 'not run (PYTHON does not have it)';
  return {
    description,
    measuredValue: `${ours.summary}; Presidio: ${peerSummary}`,
    target: '99% recall and precision',
    met: ours.recall >= 0.99 && ours.precision >= 0.99,
  };
}

/** A value is found if one span of its type covers all of it. A span is correct if it overlaps a value of its type. */
function computeScores(
  examples: Example[],
  actualSpans: PiiSpan[][],
): { recall: number; precision: number; summary: string } {
  const isFound = examples.flatMap(({ text, spans }, index) =>
    spans
      .filter((value) => isRequired(text, value))
      .map((value) =>
        actualSpans[index].some(
          ({ type, start, end }) => type === value.type && start <= value.start && end >= value.end,
        ),
      ),
  );
  const isCorrect = examples.flatMap(({ spans }, index) =>
    actualSpans[index].map(({ type, start, end }) =>
      spans.some((value) => type === value.type && start < value.end && end > value.start),
    ),
  );
  const [recall, precision] = [isFound, isCorrect].map((list) => list.filter(Boolean).length / list.length);
  const formatRate = (rate: number): string => `${(100 * rate).toFixed(1)}%`;
  return {
    recall,
    precision,
    summary: `recall ${formatRate(recall)} of ${isFound.length}, precision ${formatRate(precision)}`,
  };
}

type Hit = [key: string, context: string];

/** Samples distinct values by their hashes, so that no frequent value fills the sample and the sample is stable. */
async function sampleHits(dataDirectory: string, pages: string[]): Promise<Hit[]> {
  const sitePages = await Promise.all(SITES.map((name) => readPages(dataDirectory, name)));
  const codeRows = await Promise.all(CODE_SETS.map((name) => readRows<Record<string, string>>(dataDirectory, name)));
  const hits = new Map<string, string>();
  for (const text of [...pages, ...sitePages.flat(), ...codeRows.flat().flatMap(Object.values)]) {
    for (const { type, start, end } of findPii(text, PII_TYPES)) {
      const value = text.slice(start, end);
      const context = `${text.slice(Math.max(0, start - 30), start)}«${value.slice(0, 60)}»${text.slice(end, end + 15)}`;
      hits.getOrInsert(hashHex(type + value, 6), `${type} ${context.replace(/\s+/g, ' ')}`);
    }
  }
  return [...hits].sort(([a], [b]) => (a < b ? -1 : 1)).slice(0, REVIEWED_HIT_COUNT);
}

/** pii-labels.json has the model-labelled verdicts by hash. A hit without a verdict counts as incorrect. */
function measureFalsePositives(hits: Hit[]): AccuracyResult {
  const countHits = (keys: string): number => hits.filter(([key]) => keys.includes(key)).length;
  const [correctCount, incorrectCount] = [labels.correct, labels.incorrect].map(countHits);
  const unreviewedCount = hits.length - correctCount - incorrectCount;
  return {
    description: 'PII false positives: distinct hits in the crawl, sites and code sets',
    measuredValue: `${incorrectCount} not of the type named and ${unreviewedCount} unreviewed, of ${hits.length}`,
    target: 'at most 2%',
    met: incorrectCount + unreviewedCount <= 0.02 * hits.length,
  };
}

if (import.meta.main) {
  const dataDirectory = process.argv[2];
  for (const hit of await sampleHits(dataDirectory, await readPages(dataDirectory, 'crawl'))) console.log(...hit);
  console.log(await measure(dataDirectory));
}
