export const TAB = 0x09;
export const LINE_FEED = 0x0a;
export const CARRIAGE_RETURN = 0x0d;
export const SPACE = 0x20;
export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const COLON = 0x3a;
export const OPEN_BRACKET = 0x5b;
export const BACKSLASH = 0x5c;
export const CLOSE_BRACKET = 0x5d;
export const OPEN_BRACE = 0x7b;
export const CLOSE_BRACE = 0x7d;

export function isJsonWhitespace(byte: number): boolean {
  return byte === SPACE || byte === LINE_FEED || byte === CARRIAGE_RETURN || byte === TAB;
}

/** The index of the quote that ends the JSON string whose content starts at `start`, or the length if none does. */
export function findClosingQuote(bytes: Buffer, start: number): number {
  for (let quote = bytes.indexOf(QUOTE, start); quote !== -1; quote = bytes.indexOf(QUOTE, quote + 1)) {
    if (!isEscaped(bytes, quote, start)) return quote;
  }
  return bytes.length;
}

/** Whether an odd run of backslashes, counted no further back than `start`, comes before `index`. */
export function isEscaped(bytes: Buffer, index: number, start: number): boolean {
  let first = index;
  while (first > start && bytes[first - 1] === BACKSLASH) first--;
  return (index - first) % 2 === 1;
}

export function countLineFeeds(bytes: Buffer): number {
  let count = 0;
  for (let offset = bytes.indexOf(LINE_FEED); offset !== -1; offset = bytes.indexOf(LINE_FEED, offset + 1)) count++;
  return count;
}
