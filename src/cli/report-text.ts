const MAX_LIST_ITEMS = 10;

/** Prevents text from a dataset from injecting terminal escape sequences. */
export const escapeControlCharacters = (text: string): string =>
  text.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`);

/** Formats a report as aligned, indented lines. Omits empty values and truncates long lists. */
export const formatReport = (report: object): string => formatObjectLines(report, '').join('\n');

function formatObjectLines(object: object, indent: string): string[] {
  const entries = Object.entries(object).filter(([, value]) => value !== null && value !== undefined);
  const width = entries.reduce((maxWidth, [key]) => Math.max(maxWidth, Math.min(key.length, 40)), 0);
  return entries.flatMap(([key, value]) => {
    const label = indent + escapeControlCharacters(key);
    const isFlat = typeof value !== 'object' || (Array.isArray(value) && value.every((item) => !isNested(item)));
    if (isFlat)
      return formatInline(value) === '' ? [] : [`${label.padEnd(indent.length + width)}  ${formatInline(value)}`];
    const children = Array.isArray(value)
      ? formatListLines(value, `${indent}  `)
      : formatObjectLines(value, `${indent}  `);
    return children.length > 0 ? [label, ...children] : [];
  });
}

function formatListLines(items: unknown[], indent: string): string[] {
  const lines = items.slice(0, MAX_LIST_ITEMS).map((item) => indent + formatInline(item));
  if (items.length > MAX_LIST_ITEMS) lines.push(`${indent}and ${items.length - MAX_LIST_ITEMS} more`);
  return lines;
}

const isNested = (value: unknown): value is object => typeof value === 'object' && value !== null;

export function formatInline(value: unknown): string {
  if (Array.isArray(value)) {
    const more = value.length > MAX_LIST_ITEMS ? ` and ${value.length - MAX_LIST_ITEMS} more` : '';
    return value.slice(0, MAX_LIST_ITEMS).map(formatInline).join(', ') + more;
  }
  if (isNested(value)) {
    const entries = Object.entries(value).filter(([, item]) => item !== null && item !== undefined);
    return entries.map(([key, item]) => `${escapeControlCharacters(key)}: ${formatInline(item)}`).join('  ');
  }
  return typeof value === 'number' ? String(Math.round(value * 1e4) / 1e4) : escapeControlCharacters(String(value));
}
