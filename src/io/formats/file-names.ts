export type DocumentFormat = 'markdown' | 'text' | 'html';

const DOCUMENT_FORMATS = new Map<string, DocumentFormat>([
  ['.md', 'markdown'],
  ['.mdx', 'markdown'],
  ['.markdown', 'markdown'],
  ['.txt', 'text'],
  ['.rst', 'text'],
  ['.html', 'html'],
  ['.htm', 'html'],
  ['.xhtml', 'html'],
]);

/** Returns the lower-case extension before any `.gz` or `.zst`, or '' if there is none. */
export const getExtension = (name: string): string =>
  /\.[a-z\d]{1,12}$/.exec(name.toLowerCase().replace(/\.(?:gz|zst)$/, ''))?.[0] ?? '';

/** Returns the format of a file that is one record, by its name. */
export const getDocumentFormat = (name: string): DocumentFormat | undefined => DOCUMENT_FORMATS.get(getExtension(name));

const DATA_EXTENSIONS = ['.jsonl', '.ndjson', '.csv', '.tsv', '.xlsx', '.parquet', '.warc', '.wet'];

/** An uncompressed `.json` file is as likely to be configuration as data, so it is not included. */
export const isDataFile = (name: string): boolean =>
  DATA_EXTENSIONS.includes(getExtension(name)) || /\.json\.(?:gz|zst)$/i.test(name);
