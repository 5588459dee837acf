// Chunks with the options for RAG. markdown-it is the reference for where tables lie.
import MarkdownIt from 'markdown-it';
import { type ChunkRow, cleanRecords } from '../../src/index.ts';
import { createTokenCounter } from '../../src/text/tokens.ts';
import { cleanToRows, formatPercent, type Page, RAG_OPTIONS, SITES } from './pages.ts';
import { type AccuracyResult, readRows } from './support.ts';

const LINK_TARGET = /\]\([^()\s]+(?: "[^"]*")?\)|^ *\[[^\]]+\]: +\S*\/\S*|\b(?:href|src)="[^"]*"/gm;
const HTML_COMMENT = /^<!--.*?-->/gms;
const FENCE_LINE = /^([ \t>]*(?:(?:[-+*]|\d+[.)]) +)?)(`{3,}(?=[^`]*$)|~{3,})(.*)/;

const markdown = new MarkdownIt({ html: true }).disable('inline');
const countTokens = createTokenCounter('o200k_base');

/** The lines of each table that markdown-it finds: its first body line, its end, and its header row's text. */
function findTables(text: string): { bodyLine: number; endLine: number; header: string }[] {
  if (!text.includes('|')) return [];
  const lines = text.split('\n');
  return markdown
    .parse(text, {})
    .flatMap(({ type, map }) =>
      type === 'table_open' && map ? { bodyLine: map[0] + 2, endLine: map[1], header: lines[map[0]] } : [],
    );
}

/** Ignores list items, since a chunk may start inside one, and HTML comments, in which a fence is text. */
function hasUnclosedFence(text: string): boolean {
  let open: { indent: number; quotes: string; marker: string } | undefined;
  for (const line of text.replace(HTML_COMMENT, '').split('\n')) {
    const [, prefix, marker, info] = FENCE_LINE.exec(line) ?? [];
    if (!marker) continue;
    const quotes = prefix.replace(/[^>]/g, '');
    if (!open) open = { indent: prefix.length, quotes, marker };
    else if (
      marker.startsWith(open.marker) &&
      !info.trim() &&
      quotes === open.quotes &&
      prefix.length < open.indent + 4
    ) {
      open = undefined;
    }
  }
  return open !== undefined;
}

async function measureChunks(dataDirectory: string, name: string): Promise<AccuracyResult[]> {
  const pages = await readRows<Page>(dataDirectory, name);
  const options = { ...RAG_OPTIONS, pii: 'mask', chunkDedup: false } as const;
  const chunks = (await cleanRecords(pages, options)).rows as ChunkRow[];
  const chunksByRecordId = Map.groupBy(chunks, (chunk) => chunk.record_id);
  const counts = { mismatches: 0, incompletePages: 0, splitTables: 0, missingHeaders: 0 };
  const records = await cleanToRows(pages, { ...options, chunking: false, embeddingText: false });
  for (const { text, record_id } of records.filter(({ kept }) => kept)) {
    const characters = [...(text as string)];
    const recordChunks = chunksByRecordId.get(record_id) ?? [];
    const tables = findTables(text as string);
    for (const chunk of recordChunks) {
      if (chunk.text !== characters.slice(chunk.char_start, chunk.char_end).join('')) counts.mismatches++;
      if (tables.length === 0) continue;
      const line = characters.slice(0, chunk.char_start).filter((character) => character === '\n').length;
      const table = tables.find(({ bodyLine, endLine }) => bodyLine <= line && line < endLine);
      if (!table) continue;
      counts.splitTables++;
      if (!chunk.embedding_text?.includes(table.header.slice(0, 100))) counts.missingHeaders++;
    }
    for (const chunk of recordChunks) characters.fill(' ', chunk.char_start, chunk.char_end);
    if (characters.join('').trim() !== '') counts.incompletePages++;
  }
  const tokenCount = chunks.reduce((sum, chunk) => sum + chunk.tokens, 0);
  const linkTokenCount = countTokens(chunks.flatMap((chunk) => chunk.text.match(LINK_TARGET) ?? []).join(''));
  const unbalancedCount = chunks.filter((chunk) => hasUnclosedFence(chunk.embedding_text as string)).length;
  return [
    {
      description: `Chunks of ${name}`,
      measuredValue: `${counts.mismatches} of ${chunks.length} differ from their slice; ${counts.incompletePages} pages have text in no chunk`,
      target: 'none',
      met: chunks.length > 0 && counts.mismatches + counts.incompletePages === 0,
    },
    {
      description: `Tokens of ${name} that are link targets, those in code included`,
      measuredValue: formatPercent(linkTokenCount, tokenCount),
      target: 'under 2%',
      met: linkTokenCount < 0.02 * tokenCount,
    },
    {
      description: `embedding_text of ${name}`,
      measuredValue: `${counts.missingHeaders} of ${counts.splitTables} that start in a table lack its header; ${unbalancedCount} have an unbalanced fence`,
      target: 'none',
      met: counts.splitTables > 0 && counts.missingHeaders + unbalancedCount === 0,
    },
  ];
}

export async function measure(dataDirectory: string): Promise<AccuracyResult[]> {
  return (await Array.fromAsync([...SITES, 'crawl'], (name) => measureChunks(dataDirectory, name))).flat();
}
