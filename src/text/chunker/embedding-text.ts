import type { Block } from '../markdown/blocks.ts';
import { findLineEnd, findLineStart, findRangeAt, findRangeIndex, type Range } from '../markdown/ranges.ts';
import type { ParsedText } from '../parsed-text.ts';

export interface TokenLimit {
  maxTokens?: number | undefined;
  countTokens: (text: string) => number;
}

/** The largest fractions of `maxTokens` that the title line and a repeated table header may take. */
const MAX_TITLE_FRACTION = 0.25;
const MAX_HEADER_FRACTION = 0.35;
/** Limits in characters on repeated text: for one heading, cell or info string, and for a whole header row. */
const MAX_ITEM_LENGTH = 200;
const MAX_ROW_LENGTH = 2000;
/** Shortening to meet the token limit stops at this length. */
const MIN_ITEM_LENGTH = 6;
const TABLE_CELL = /(?:\\.|[^|\\])+/g;
const UNESCAPED_PIPE = /(?<!\\)\|/g;

/** Builds, for ranges of one document, texts that can be understood without the rest of it. */
export class EmbeddingTextBuilder {
  readonly #parsed: ParsedText;
  readonly #limit: TokenLimit;
  readonly #titleLines = new Map<string, string>();
  readonly #headers = new Map<Block, string>();
  #tablesWithHeader: Map<Block, Block> | undefined;

  constructor(parsed: ParsedText, limit: TokenLimit) {
    this.#parsed = parsed;
    this.#limit = limit;
  }

  /** `titles` are the document's title and the heading path. `range` is in string indexes. */
  buildText(titles: string[], range: Range): string {
    const titleLine = this.#titleLines.getOrInsertComputed(titles.join('\n'), () => this.#formatTitleLine(titles));
    const body = this.#reopenFence(range.start) + this.#insertTableHeader(range) + this.#closeFence(range.end);
    return titleLine === '' ? body : `${titleLine}\n\n${body}`;
  }

  #formatTitleLine(titles: string[]): string {
    const [title, ...headings] = titles.map((item) => item.replace(/\s+/g, ' ').trim());
    // A page's title is often its first heading, followed by the name of the site.
    const items = [title, ...headings.slice(title.startsWith(headings[0] ?? '') ? 1 : 0)].filter((item) => item !== '');
    return this.#shortenToFit(MAX_TITLE_FRACTION, (length) => items.map((item) => truncate(item, length)).join(' > '));
  }

  /** The range's text, with the header of its first table added if that header starts before the range. */
  #insertTableHeader({ start, end }: Range): string {
    const { text, blocks } = this.#parsed;
    for (let index = findRangeIndex(blocks, start); blocks[index]?.start < end; index++) {
      const rows = blocks[index];
      if (rows.kind !== 'table') continue;
      this.#tablesWithHeader ??= findTablesWithHeader(this.#parsed);
      const table = this.#tablesWithHeader.get(rows);
      if (!table || table.contentStart >= start) break;
      const header = this.#headers.getOrInsertComputed(table, () => this.#formatHeader(table));
      // The header replaces the part of the delimiter row that is in the range.
      const startsInDelimiterRow = start >= findLineStart(text, table.headerEnd) && start < table.headerEnd;
      const rowsStart = startsInDelimiterRow ? table.headerEnd + 1 : Math.max(start, rows.start);
      return `${text.slice(start, rows.start)}${header}\n${text.slice(rowsStart, end)}`;
    }
    return text.slice(start, end);
  }

  #formatHeader({ start, headerEnd }: Block): string {
    const [headerRow, delimiterRow] = this.#parsed.text.slice(start, headerEnd).split('\n');
    const shortDelimiterRow = delimiterRow.replace(/-{4,}/g, '---').slice(0, MAX_ROW_LENGTH);
    return this.#shortenToFit(MAX_HEADER_FRACTION, (length) => {
      const shortRow = truncate(
        headerRow.replace(TABLE_CELL, (cell) => truncate(cell, length)),
        MAX_ROW_LENGTH,
      );
      return `${shortRow}\n${length === MAX_ITEM_LENGTH ? shortDelimiterRow : shortDelimiterRow.replace(/-+/g, '-')}`;
    });
  }

  #reopenFence(start: number): string {
    const { text, fencedCode } = this.#parsed;
    const block = findRangeAt(fencedCode, start);
    if (!block || block.contentStart >= start) return '';
    const prefix = getLinePrefix(text, block);
    const marker = readFenceMarker(text, block);
    const infoStart = block.contentStart + marker.length;
    const info = truncate(text.slice(infoStart, findLineEnd(text, infoStart)), MAX_ITEM_LENGTH);
    return `${prefix}${marker}${info}\n${text[start - 1] === '\n' ? '' : prefix}`;
  }

  #closeFence(end: number): string {
    const { text, fencedCode } = this.#parsed;
    const block = findRangeAt(fencedCode, end - 1);
    if (!block || end <= block.contentStart) return '';
    if (block.isClosed && text.slice(end, block.end).trim() === '') return '';
    return `\n${getLinePrefix(text, block)}${readFenceMarker(text, block)}`;
  }

  /** Calls `format` with decreasing item lengths until its result is within `fraction` of the token limit. */
  #shortenToFit(fraction: number, format: (itemLength: number) => string): string {
    const { maxTokens, countTokens } = this.#limit;
    let text = format(MAX_ITEM_LENGTH);
    if (maxTokens === undefined) return text;
    for (let length = MAX_ITEM_LENGTH; length > MIN_ITEM_LENGTH && countTokens(text) > fraction * maxTokens;) {
      length = Math.floor(0.7 * length);
      text = format(length);
    }
    return text;
  }
}

/**
 * Maps each table block to the one that has its header. A cell with several paragraphs splits a converted table into
 * blocks, so rows without a header belong to the section's previous table if they have no more columns than it has.
 */
function findTablesWithHeader({ text, blocks }: ParsedText): Map<Block, Block> {
  const countPipes = ({ start }: Block): number =>
    text.slice(start, findLineEnd(text, start)).match(UNESCAPED_PIPE)?.length ?? 0;
  const tables = new Map<Block, Block>();
  let previous: { table: Block; pipeCount: number } | undefined;
  for (const block of blocks) {
    if (block.kind === 'heading') previous = undefined;
    if (block.kind !== 'table') continue;
    if (block.headerEnd > block.start) previous = { table: block, pipeCount: countPipes(block) };
    if (previous && countPipes(block) <= previous.pipeCount) tables.set(block, previous.table);
  }
  return tables;
}

/** What precedes the content of a block's later lines: its indentation and quote markers, without list markers. */
function getLinePrefix(text: string, { start, contentStart }: Block): string {
  return text.slice(start, Math.min(contentStart, start + MAX_ITEM_LENGTH)).replace(/[^>\t]/g, ' ');
}

function truncate(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength).replace(/[\\\ud800-\udbff]$/, '')}…`;
}

function readFenceMarker(text: string, { contentStart }: Block): string {
  let end = contentStart;
  while (text[end] === text[contentStart]) end++;
  return text.slice(contentStart, end);
}
