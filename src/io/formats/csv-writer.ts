const FORMULA_START = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
/** Every cell that was read from CSV is a string, and a spreadsheet reads these as numbers. */
const NEGATIVE_NUMBER = /^ *-[$€£]?[.,]?\d[\d.,]*(?:e[+-]?\d+)?%? *$/i;

/** One CSV line without its line end. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function formatCsvLine(cells: readonly unknown[], delimiter = ','): string {
  // A line with one empty cell would be a blank line.
  return cells.map(formatCell).join(delimiter) || '""';
}

function formatCell(value: unknown): string {
  if (value === null || value === undefined) return '';
  const isFormula = typeof value === 'string' && FORMULA_START.test(value) && !NEGATIVE_NUMBER.test(value);
  const text = typeof value === 'string' ? `${isFormula ? "'" : ''}${value}` : JSON.stringify(value);
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
