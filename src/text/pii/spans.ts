import type { MaskFormatter, PiiSpan } from './types.ts';

/** Sorts `spans`, and merges overlapping ones into one with the type of the first, so that no part remains unmasked. */
export function mergeOverlappingSpans(spans: PiiSpan[]): PiiSpan[] {
  if (spans.length < 2) return spans;
  const result: PiiSpan[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    const last = result.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else result.push(span);
  }
  return result;
}

/** Modifies and returns `span`. */
export function shiftSpan(span: PiiSpan, distance: number): PiiSpan {
  span.start += distance;
  span.end += distance;
  return span;
}

/** `[EMAIL]`, `[CARD]` and so on. */
function formatDefaultMask({ type }: PiiSpan): string {
  return `[${type.toUpperCase()}]`;
}

export function maskSpans(
  text: string,
  spans: readonly PiiSpan[],
  formatMask: MaskFormatter = formatDefaultMask,
): string {
  let result = '';
  let copiedUpTo = 0;
  for (const span of spans) {
    result += text.slice(copiedUpTo, span.start) + formatMask(span);
    copiedUpTo = span.end;
  }
  return result + text.slice(copiedUpTo);
}
