import type { ComparisonFields } from '../../chat/comparison.ts';
import type { Conversation } from '../../chat/index.ts';
import type { ParsedText, TextInput } from '../../text/parsed-text.ts';
import type { JsonObject } from '../../util/json.ts';

/** A record's text as editable segments. A page has one segment; a conversation has one or more per turn. */
export interface Content {
  /** The text that rows show and that is counted. */
  readonly parsedText: ParsedText;
  /** Equal for exact duplicates. */
  readonly exactDedupKey: TextInput;
  /** The input of the MinHash signature. */
  readonly nearDedupText: TextInput;
  /** The input of language detection and the quality rules. */
  readonly prose: ParsedText;
  readonly isConversation: boolean;
  /** A live view of the row, if it is a conversation. */
  readonly conversation?: Conversation;
  /** The parts by which a conversation is compared with others. */
  readonly comparisonFields?: ComparisonFields;
  editSegments(edit: (segment: ParsedText, fieldPath?: string) => string): void;
  /** Returns the row of cleaned.jsonl, if that is not just the text. */
  toExportRow?(): object;
}

export type TextError = 'NO_TEXT' | 'INVALID_TEXT' | 'INVALID_CONVERSATION';

/** The location, in its document, of an input row that is already a chunk. */
export interface ChunkOrigin {
  document_id: string | null;
  heading_path: string[];
  page_start: number | null;
  page_end: number | null;
}

/** An input row as its preset reads it: normalized, and not yet masked. */
export interface TextRecord {
  row: JsonObject;
  content: Content | TextError;
  id: string | null;
  url: string | null;
  title: string | null;
  /** The status with which a crawled page was served, or 0. */
  httpStatus: number;
  origin: ChunkOrigin | undefined;
}
