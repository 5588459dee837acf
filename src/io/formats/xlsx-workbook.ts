import { posix } from 'node:path';
import { CleanerError } from '../../core/errors.ts';
import { createFileTooLargeError } from '../byte-stream.ts';
import { createUnsupportedFormatError } from './detect-format.ts';
import { createXlsxError, type XlsxPackage, type XmlHandler } from './xlsx-package.ts';

export interface Sheet {
  /** 1-based, in tab order. Messages use it, because a sheet's name is user content. */
  number: number;
  path: string;
  isHidden: boolean;
}

export interface Workbook {
  sheets: Sheet[];
  sharedStrings: string[];
  /** Formats the stored value of a numeric cell that has the style with this index. */
  formatNumber(value: string, styleIndex: number): string;
}

const WORKBOOK_PATH = 'xl/workbook.xml';
const RELATIONSHIPS_PATH = 'xl/_rels/workbook.xml.rels';
const MEGABYTE = 1024 * 1024;
/** Uncompressed sizes. Sheets are streamed; the other parts are held in memory. */
const MAX_SHEET_BYTES = 2048 * MEGABYTE;
const MAX_SHARED_STRINGS_BYTES = 512 * MEGABYTE;
const MAX_METADATA_BYTES = 64 * MEGABYTE;

/** Built-in number formats of ECMA-376, part 1, 18.8.30. Only their kind matters here. */
const BUILT_IN_TIME_FORMATS = [18, 19, 20, 21, 32, 33, 45, 46, 47];
const isBuiltInDateFormat = (id: number): boolean =>
  (id >= 14 && id <= 22) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
const MILLISECONDS_PER_DAY = 86_400_000;
const MAX_DATE_SERIAL = 2_958_466;
/** The first serial number after 29 February 1900, a day that Excel counts although it did not exist. */
const FIRST_REGULAR_SERIAL = 61;

export async function readWorkbook(xlsx: XlsxPackage, maxBytes = Number.POSITIVE_INFINITY): Promise<Workbook> {
  if (xlsx.getPartSize(WORKBOOK_PATH) === undefined) {
    throw createUnsupportedFormatError('an office document other than an XLSX workbook; export its text first');
  }
  let totalBytes = 0;
  const checkPartSize = (path: string, maxPartBytes: number): string => {
    const size = xlsx.getPartSize(path) ?? 0;
    totalBytes += size;
    if (totalBytes > maxBytes) throw createFileTooLargeError(maxBytes);
    if (size <= maxPartBytes) return path;
    const limit = `${maxPartBytes / MEGABYTE} MB`;
    throw new CleanerError('FILE_TOO_LARGE', `a part of the XLSX file exceeds ${limit} uncompressed; save it as CSV`);
  };
  const listElements = async (path: string): Promise<{ name: string; attributes: Record<string, string> }[]> => {
    const elements: { name: string; attributes: Record<string, string> }[] = [];
    await xlsx.parsePart(checkPartSize(path, MAX_METADATA_BYTES), {
      onOpenTag(name, attributes) {
        if (['Relationship', 'sheet', 'workbookPr'].includes(name)) elements.push({ name, attributes });
      },
    });
    return elements;
  };

  const relationships = (await listElements(RELATIONSHIPS_PATH)).map(
    ({ attributes: { Id, Type = '', Target = '' } }) => ({
      id: Id,
      type: posix.basename(Type),
      path: posix.resolve('/xl', Target).slice(1),
    }),
  );
  const relationshipsById = new Map(relationships.map((relationship) => [relationship.id, relationship]));
  const elements = await listElements(WORKBOOK_PATH);
  const sheets = elements
    .filter(({ name }) => name === 'sheet')
    .flatMap(({ attributes }, index) => {
      const id = Object.entries(attributes).find(([name]) => name.endsWith(':id'))?.[1] ?? '';
      const relationship = relationshipsById.get(id);
      if (relationship?.type !== 'worksheet') return [];
      const path = checkPartSize(relationship.path, MAX_SHEET_BYTES);
      return { number: index + 1, path, isHidden: /hidden/i.test(attributes.state ?? '') };
    });
  const uses1904 = elements.some(({ attributes }) => attributes.date1904 === '1' || attributes.date1904 === 'true');
  const [stringsPath, stylesPath] = ['sharedStrings', 'styles'].map((expected) => {
    return relationships.find(({ type, path }) => type === expected && xlsx.getPartSize(path))?.path;
  });
  const formats = stylesPath ? await readNumberFormats(xlsx, checkPartSize(stylesPath, MAX_METADATA_BYTES)) : [];
  return {
    sheets,
    sharedStrings: stringsPath
      ? await readSharedStrings(xlsx, checkPartSize(stringsPath, MAX_SHARED_STRINGS_BYTES))
      : [],
    formatNumber(value, styleIndex) {
      // Without its style, a date would be read as a serial number.
      if (styleIndex > 0 && styleIndex >= formats.length) throw createXlsxError('refers to a missing cell style');
      return formatNumber(value, formats[styleIndex], uses1904);
    },
  };
}

/** Collects the text of a shared or inline string, or the value of a cell. Phonetic readings are not text. */
export class CellTextCollector implements XmlHandler {
  #text = '';
  #isInText = false;
  #isInPhoneticRun = false;

  onOpenTag(name: string): void {
    if (name === 'rPh') this.#isInPhoneticRun = true;
    this.#isInText = (name === 't' || name === 'v') && !this.#isInPhoneticRun;
  }

  onText(text: string): void {
    if (this.#isInText) this.#text += text;
  }

  onCloseTag(name: string): void {
    if (name === 'rPh') this.#isInPhoneticRun = false;
    this.#isInText = false;
  }

  /** Returns the text since the last call. Characters that XML cannot hold are stored as `_x000D_`. */
  takeText(): string {
    const text = this.#text;
    this.#text = '';
    return text.replace(/_x([\da-fA-F]{4})_/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  }
}

async function readSharedStrings(xlsx: XlsxPackage, path: string): Promise<string[]> {
  const strings: string[] = [];
  const collector = new CellTextCollector();
  await xlsx.parsePart(path, {
    onOpenTag: (name) => collector.onOpenTag(name),
    onText: (text) => collector.onText(text),
    onCloseTag: (name) => (name === 'si' ? strings.push(collector.takeText()) : collector.onCloseTag(name)),
  });
  return strings;
}

/** A date, a time or duration, or the digit count of a zero-padded integer such as a postal code. */
type NumberFormat = 'date' | 'time' | number | undefined;

async function readNumberFormats(xlsx: XlsxPackage, path: string): Promise<NumberFormat[]> {
  const customCodes = new Map<number, string>();
  const formats: NumberFormat[] = [];
  let isInCellStyles = false;
  await xlsx.parsePart(path, {
    onOpenTag(name, { numFmtId, formatCode }) {
      const id = Number(numFmtId);
      if (name === 'numFmt') customCodes.set(id, formatCode?.slice(0, 255));
      else if (name === 'cellXfs') isInCellStyles = true;
      else if (name === 'xf' && isInCellStyles) formats.push(classifyNumberFormat(id, customCodes.get(id)));
    },
    onCloseTag(name) {
      if (name === 'cellXfs') isInCellStyles = false;
    },
  });
  return formats;
}

function classifyNumberFormat(id: number, code: string | undefined): NumberFormat {
  if (code === undefined)
    return BUILT_IN_TIME_FORMATS.includes(id) ? 'time' : isBuiltInDateFormat(id) ? 'date' : undefined;
  if (/^0+$/.test(code)) return code.length;
  // Literals, escapes, padding, colours and locale codes contain letters that are not date tokens.
  const tokens = code.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|General/gi, '');
  return /[yd]/i.test(tokens) ? 'date' : /[hs]/i.test(tokens) ? 'time' : /m/i.test(tokens) ? 'date' : undefined;
}

function formatNumber(value: string, format: NumberFormat, uses1904: boolean): string {
  const number = Number(value);
  if (value === '' || !Number.isFinite(number)) return value;
  if (typeof format === 'string' && number >= 0 && number < MAX_DATE_SERIAL) {
    const milliseconds = Math.round(number * MILLISECONDS_PER_DAY);
    if (format === 'time') return formatDuration(milliseconds);
    const epoch = uses1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, number < FIRST_REGULAR_SERIAL ? 31 : 30);
    return new Date(epoch + milliseconds).toISOString().replace(/(?:(?:T00:00:00)?\.000)?Z$/, '');
  }
  if (/^\d+$/.test(value)) return value.padStart(typeof format === 'number' ? format : 0, '0');
  // Excel stores 17 significant digits, such as 0.10000000000000001, and displays 15.
  return /^-\d+$/.test(value) ? value : `${Number.isInteger(number) ? number : Number(number.toPrecision(15))}`;
}

function formatDuration(milliseconds: number): string {
  const hours = `${Math.floor(milliseconds / 3_600_000)}`.padStart(2, '0');
  return hours + new Date(milliseconds).toISOString().slice(13, milliseconds % 1000 === 0 ? 19 : 23);
}
