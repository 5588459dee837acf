import { finished } from 'node:stream/promises';
import { type Info, Parser } from 'csv-parse';
import type { CleanerError } from '../../core/errors.ts';
import { getErrorCode } from '../file-errors.ts';
import { createParseError, createRecordTooLargeError, MAX_RECORD_BYTES } from '../row.ts';
import type { TableRow } from './table-header.ts';

export interface CsvDialect {
  /** Longest first. */
  delimiters: string[];
  quoted: boolean;
}

export interface CsvRecord extends TableRow {
  /** The byte offset just after the record. */
  end: number;
}

const MAX_COLUMNS = 100_000;
const LINE_BREAK = /\r\n?|\n/g;

/** Runs csv-parse one chunk at a time: awaiting each record would cost more than parsing it. */
export class CsvRecordParser {
  /** The first parse error. The records before it are still returned. */
  error: CleanerError | undefined;
  readonly #parser: Parser;
  readonly #isQuoted: boolean;
  readonly #isQuotedTsv: boolean;
  #records: CsvRecord[] = [];
  #nextLine: number;
  #parserLine = 0;
  #blankLineCount = 0;
  /** The input from byte `#rawStart` on. */
  #rawChunks: Buffer[] = [];
  #rawStart = 0;
  #recordStart = 0;

  constructor({ delimiters, quoted }: CsvDialect, firstLine: number) {
    this.#parser = new Parser({
      delimiter: delimiters,
      quote: quoted ? '"' : false,
      record_delimiter: ['\r\n', '\n', '\r'],
      encoding: 'latin1',
      max_record_size: MAX_RECORD_BYTES,
      // Empty cells do not count towards `max_record_size`, so this bounds the length of a record's array.
      ignore_last_delimiters: MAX_COLUMNS + 1,
      relax_column_count: true,
      relax_quotes: true,
      skip_empty_lines: true,
      on_record: (cells, info) => void this.#addRecord(cells, info),
    });
    // Errors are taken from the write callback and from `finished`.
    this.#parser.on('error', () => {}).resume();
    this.#isQuoted = quoted;
    this.#isQuotedTsv = quoted && delimiters.includes('\t');
    this.#nextLine = firstLine;
  }

  /** Returns the records that `chunk` completes. An undefined `chunk` ends the input. */
  async parseChunk(chunk?: Buffer): Promise<CsvRecord[]> {
    if (this.error) return [];
    if (chunk) this.#retainRawChunk(chunk);
    const error = await (chunk
      ? new Promise((resolve) => this.#parser.write(chunk, resolve))
      : finished(this.#parser.end()).catch((error) => error));
    if (error) {
      const line = this.#getRecordLine(this.#parser.info);
      this.error ??=
        getErrorCode(error) === 'CSV_MAX_RECORD_SIZE'
          ? createRecordTooLargeError(line)
          : createParseError(line, 'opens a quote that is never closed');
    }
    return this.#records.splice(0);
  }

  #retainRawChunk(chunk: Buffer): void {
    while (this.#rawChunks.length > 0 && this.#rawStart + this.#rawChunks[0].length <= this.#recordStart) {
      this.#rawStart += this.#rawChunks.splice(0, 1)[0].length;
    }
    this.#rawChunks.push(chunk);
  }

  #addRecord(cells: string[], info: Info): void {
    if (this.error) return;
    const { lines, empty_lines: blankLineCount, bytes: end } = info;
    const line = this.#getRecordLine(info);
    if (cells.length > MAX_COLUMNS) {
      this.error = createParseError(line, `has more than ${MAX_COLUMNS} cells`);
    } else if (cells.some((cell) => this.#hasUnbalancedQuote(cell, end))) {
      this.error = createParseError(line, 'has a quote that is not closed; inside a quoted cell, write a quote as ""');
    } else if (this.#isQuotedTsv && mayBeSeparateRows(cells)) {
      this.error = createParseError(
        line,
        'opens a quote that spans lines which are also complete rows; write a literal quote as "" inside a quoted cell',
      );
    }
    if (this.error) return;
    const skippedLineCount = blankLineCount - this.#blankLineCount;
    this.#records.push({ cells, line, end, followsBlankLine: skippedLineCount > 0 });
    // csv-parse counts a CRLF inside a cell as two lines.
    const spansLines = lines - this.#parserLine - skippedLineCount > 1;
    this.#nextLine = line + 1 + (spansLines ? (cells.join().match(LINE_BREAK)?.length ?? 0) : 0);
    this.#parserLine = lines;
    this.#blankLineCount = blankLineCount;
    this.#recordStart = end;
  }

  #getRecordLine(info: Info): number {
    return this.#nextLine + info.empty_lines - this.#blankLineCount;
  }

  /** `relax_quotes` accepts `"Hi" she said`, but would also merge the rows after an unclosed quote into one cell. */
  #hasUnbalancedQuote(cell: string, end: number): boolean {
    if (!cell.startsWith('"') || !this.#isQuoted || !/[\r\n]|\\"/.test(cell)) return false;
    if (this.#rawChunks.length > 1) this.#rawChunks = [Buffer.concat(this.#rawChunks)];
    const raw = this.#rawChunks[0].toString('latin1', this.#recordStart - this.#rawStart, end - this.#rawStart);
    return !raw.includes(`"${cell.replaceAll('"', '""')}"`);
  }
}

/**
 * TSV is often written without quoting, so two literal quotes on different lines can enclose whole rows. True when
 * the record spans lines and each line has the record's number of cells, of which the first is not blank.
 */
function mayBeSeparateRows(cells: string[]): boolean {
  if (cells.length < 2 || !cells.some((cell) => cell.includes('\t'))) return false;
  const lines = cells.join('\t').split(LINE_BREAK).filter(Boolean);
  return lines.length > 1 && lines.every((line) => /^[^\t ]/.test(line) && line.split('\t').length === cells.length);
}
