import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findPii, maskSpans, maskValue } from '../../../src/text/pii/index.ts';

/** Defines one test per text, in which each expected value is marked as «type:value». Unmarked text must not match. */
export function defineCases(types, markedTexts) {
  for (const marked of markedTexts) {
    test(JSON.stringify(marked), () => {
      const text = marked.replace(/«\w+:(.*?)»/gs, '$1');
      const spans = findPii(text, types);
      assert.equal(
        maskSpans(text, spans, ({ type, start, end }) => `«${type}:${text.slice(start, end)}»`),
        marked,
      );
      const masked = maskSpans(text, spans);
      assert.equal(maskValue(masked, types), masked);
    });
  }
}
