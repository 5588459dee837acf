import type { Range } from '../../markdown.ts';
import { type FieldHint, getFieldHint } from '../field-names.ts';

/** A cell of a table, or an item of a list, whose header says what it contains. */
export interface HintedCell extends Range {
  hint: FieldHint;
  /** Whether the table holds data. A cell of another table may describe a secret instead of containing one. */
  isLiteral: boolean;
}

const CELL_PADDING = new Set(Buffer.from(' \t\r\n`*"\'>'));

/** The range from `start` to `end` without padding, quotes, brackets, emphasis and code markers. */
export function trimCell(text: string, start: number, end: number): Range {
  const range = { start, end };
  while (range.start < range.end && CELL_PADDING.has(text.charCodeAt(range.start))) range.start++;
  while (range.start < range.end && CELL_PADDING.has(text.charCodeAt(range.end - 1))) range.end--;
  return range;
}

/** Unlike a field name, a header such as "ID" or "Token" is usually over a column of public names. */
export function getColumnHint(name: string): FieldHint | undefined {
  // The dot of an abbreviation does not separate the parts of a field path.
  const hint = getFieldHint(name.replace(/\.(?!\w)/g, ''));
  return hint?.cue === 'id: ' || hint?.secret?.nameClass === 'ambiguous' ? undefined : hint;
}
