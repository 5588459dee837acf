/** Trims each item and omits empty ones. */
export const splitOnCommas = (text: string): string[] =>
  text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
