import type { Document } from './document.ts';

export interface StageResult {
  /** Replaces the document's text. */
  text?: string;
  /** Rejects the document. The reason is a code that appears in rows, SUMMARY and the report. */
  rejectReason?: string;
}

/**
 * A step that is applied to each document. It may run on any thread or machine, and more than once for a document,
 * so its result must depend on that document alone.
 */
export interface Stage {
  readonly name: string;
  /** Part of the compatibility key of a saved duplicate index. Increment it when the stage's results change. */
  readonly version: number;
  processDocument(document: Document): StageResult | undefined;
}
