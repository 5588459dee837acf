// Normalization against release 0.1.0 on the crawl, and against markdown-it on the CommonMark examples.
import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { crc32 } from 'node:zlib';
import MarkdownIt from 'markdown-it';
import { type ChunkRow, cleanRecords } from '../../src/index.ts';
import { normalize } from '../../src/text/normalize.ts';
import { formatPercent, type Page } from './pages.ts';
import { type AccuracyResult, readRows } from './support.ts';

/** The CRC-32 of each crawl page as release 0.1.0 normalizes it: little-endian 32-bit integers, in base64. */
const RELEASE_CHECKSUMS = new URL('normalization-0.1.0.base64', import.meta.url);
/** Mathematical and circled characters, bidi overrides, tags, vertical tabs, `data:` payloads and mojibake. */
const MISHANDLED_CHARACTERS =
  /[ℂℍℕℙℚℝℤ①-⓿\u{1d400}-\u{1d7ff}\u202d\u202e\u{e0000}-\u{e007f}\v]|;base64,\w|â€|Ã[\x80-\xbf]/u;

const markdown = new MarkdownIt({ html: true });

/** Whether the page has something that release 0.1.0 damaged or missed, such as code that NFKC changes. */
function hasReleaseFault(text: string): boolean {
  if (MISHANDLED_CHARACTERS.test(text)) return true;
  if (text.normalize('NFKC') === text) return false;
  return markdown
    .parse(text, {})
    .flatMap((token) => token.children ?? token)
    .some(({ type, content }) => /^(?:fence|code_)/.test(type) && content.normalize('NFKC') !== content);
}

async function compareWithRelease(dataDirectory: string): Promise<AccuracyResult> {
  const checksums = Buffer.from(readFileSync(RELEASE_CHECKSUMS, 'utf8'), 'base64');
  const pages = (await readRows<Page>(dataDirectory, 'crawl')).map(({ markdown: text }, index) => ({
    hasFault: hasReleaseFault(text),
    isSame: crc32(normalize(text)) === checksums.readUInt32LE(4 * index),
  }));
  const ordinary = pages.filter(({ hasFault }) => !hasFault);
  const sameCount = ordinary.filter(({ isSame }) => isSame).length;
  const overall = formatPercent(pages.filter(({ isSame }) => isSame).length, pages.length);
  return {
    description: 'Crawl pages that normalize as in release 0.1.0, of those without one of its faults',
    measuredValue: `${formatPercent(sameCount, ordinary.length)} of ${ordinary.length} (${overall} of all ${pages.length})`,
    target: '99.5% or more',
    met: sameCount >= 0.995 * ordinary.length,
  };
}

/** The HTML, with whitespace collapsed outside code as a browser does. */
function renderMarkdown(text: string): string {
  return markdown.render(text).replace(/(<(pre|code)\b.*?<\/\2>)|[ \t\n]+/gs, (_, code) => code ?? ' ');
}

async function compareWithMarkdownIt(dataDirectory: string): Promise<AccuracyResult[]> {
  const examples = await readRows<{ text: string; last_heading_path: string[] }>(dataDirectory, 'formats/commonmark');
  const changed = examples.filter(({ text }) => {
    const rendered = renderMarkdown(normalize(text));
    return rendered !== renderMarkdown(text) && rendered !== renderMarkdown(text.replaceAll('\xa0', ' '));
  });
  const options = { chunking: true, chunkSize: 300, chunkOverlap: 0, exactDedup: false, nearDedup: false };
  const chunks = (await cleanRecords(examples, options)).rows as ChunkRow[];
  const lastPaths = new Map(chunks.map((chunk) => [Number(chunk.record_id), chunk.heading_path]));
  const agreeing = examples.filter((example, index) =>
    isDeepStrictEqual(lastPaths.get(index), example.last_heading_path),
  );
  return [
    {
      description: 'CommonMark examples that render differently once normalized, spacing and no-break spaces aside',
      measuredValue: `${changed.length} of ${examples.length}`,
      target: 'none',
      met: changed.length === 0,
    },
    {
      description: "CommonMark examples whose heading path is markdown-it's",
      measuredValue: `${formatPercent(agreeing.length, examples.length)} of ${examples.length}`,
      target: '99% or more',
      met: agreeing.length >= 0.99 * examples.length,
    },
  ];
}

export async function measure(dataDirectory: string): Promise<AccuracyResult[]> {
  return [await compareWithRelease(dataDirectory), ...(await compareWithMarkdownIt(dataDirectory))];
}
