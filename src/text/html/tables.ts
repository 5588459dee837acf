// Distinguishes data tables from layout tables, and formats the former as GitHub Flavored Markdown.
import type { TextBlock } from './blocks.ts';
import { isPreformatted } from './tags.ts';
import { findDescendant, HtmlElement } from './tree.ts';

const MAX_COLUMN_COUNT = 64;
/** A longer cell holds a page section rather than a value. */
const MAX_CELL_LENGTH = 1500;
const MAX_CELL_BLOCK_COUNT = 20;

/** Rows of cells by column index. Positions that a `colspan` or `rowspan` covers are holes. */
export type TableGrid = (HtmlElement | undefined)[][];

const isCell = (element: HtmlElement): boolean => element.tag === 'td' || element.tag === 'th';
const getChildElements = (element: HtmlElement): HtmlElement[] =>
  element.children.filter((child) => child instanceof HtmlElement && child.display !== 'none') as HtmlElement[];
const parseSpan = (value: string | undefined): number => Math.max(1, Number.parseInt(value ?? '', 10) || 1);

function collectRows(element: HtmlElement): HtmlElement[] {
  return getChildElements(element).flatMap((child) =>
    child.tag === 'tr' ? child : /^t(?:head|body|foot)$/.test(child.tag) ? collectRows(child) : [],
  );
}

/** Returns undefined for a layout table, and for any table whose content a Markdown table cannot hold. */
export function buildTableGrid(table: HtmlElement, blocks: TextBlock[]): TableGrid | undefined {
  if (table.labels.includes(' presentation')) return undefined;
  if (findDescendant(table, ({ tag }) => tag === 'table' || tag === 'h1' || isPreformatted(tag))) return undefined;
  const grid: TableGrid = [];
  /** Per column, the index of the first row that no `rowspan` covers. */
  const freeRowIndexes: number[] = [];
  const caption = getChildElements(table).find(({ tag }) => tag === 'caption');
  let coveredBlockCount = caption ? caption.blockEnd - caption.blockStart : 0;
  for (const [rowIndex, row] of collectRows(table).entries()) {
    const cells: TableGrid[number] = [];
    let column = 0;
    for (const cell of getChildElements(row).filter(isCell)) {
      const cellBlocks = blocks.slice(cell.blockStart, cell.blockEnd);
      while (freeRowIndexes[column] > rowIndex) column++;
      if (column >= MAX_COLUMN_COUNT || cellBlocks.length > MAX_CELL_BLOCK_COUNT) return undefined;
      if (cellBlocks.reduce((sum, block) => sum + block.length, 0) > MAX_CELL_LENGTH) return undefined;
      coveredBlockCount += cellBlocks.length;
      cells[column] = cell;
      const endColumn = Math.min(column + parseSpan(cell.attributes?.colspan), MAX_COLUMN_COUNT);
      while (column < endColumn) freeRowIndexes[column++] = rowIndex + parseSpan(cell.attributes?.rowspan);
    }
    grid.push(cells);
  }
  // Text outside the cells, which malformed tables have, would be lost.
  const isComplete = coveredBlockCount === table.blockEnd - table.blockStart;
  return isComplete && grid.length > 1 && grid.some((cells) => cells.length > 1) ? grid : undefined;
}

/** Returns the lines of the table. `renderCell` returns the inline Markdown of a cell. */
export function formatTable(grid: TableGrid, renderCell: (cell: HtmlElement) => string): string[] {
  const rows = grid.map((cells) => Array.from(cells, (cell) => (cell ? renderCell(cell).replaceAll('|', '\\|') : '')));
  const filledRows = rows.filter((cells) => cells.some(Boolean));
  if (filledRows.length === 0) return [];
  const columnCount = filledRows.reduce((count, cells) => Math.max(count, cells.findLastIndex(Boolean) + 1), 1);
  const formatRow = (cells: string[]): string =>
    `| ${Array.from({ length: columnCount }, (_, column) => cells[column] ?? '').join(' | ')} |`;
  // Markdown requires a header row. A first row of a `<th>` and then `<td>` cells is a name and its value.
  const [firstCell, secondCell] = grid[rows.indexOf(filledRows[0])];
  const header = firstCell?.tag === 'th' && secondCell?.tag === 'td' ? [] : (filledRows.shift() as string[]);
  return [header, Array<string>(columnCount).fill('---'), ...filledRows].map(formatRow);
}
