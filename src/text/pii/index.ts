export { findPii } from './find.ts';
export { containsPii, isEmbeddedFile, mapEntries, maskValue } from './json-values.ts';
export { maskSpans } from './spans.ts';
export { ALL_PII_TYPES, type MaskFormatter, PII_TYPES, type PiiSpan, type PiiType } from './types.ts';
