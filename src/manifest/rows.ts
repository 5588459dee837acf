import type { JsonObject } from '../util/json.ts';
import type { ItemDiff } from './planner.ts';
import { ACTION_BY_STATE, type ItemAction, type ItemState } from './states.ts';

/** Row fields that come from the input. All are null for an item that is only in the previous manifest. */
export interface ItemDetails {
  locator: JsonObject | null;
  /** Set for upserts only. */
  text: string | null;
  chars: number | null;
  url: string | null;
  title: string | null;
  fields: JsonObject | null;
  source_ref: string | null;
  /** These four are set with `chunking`, or from the PDF Actor's rows. */
  document_id: string | null;
  heading_path: string[] | null;
  page_start: number | null;
  page_end: number | null;
  /** The rest are set with `chunking`. */
  chunk_index: number | null;
  char_start: number | null;
  char_end: number | null;
  tokens: number | null;
  over_max_tokens: boolean | null;
  /** Only for upserts with `embeddingText`. `content_hash` is then the hash of this text. */
  embedding_text?: string;
}

export interface ManifestRow extends ItemDetails {
  record_type: 'manifest_item';
  item_key: string;
  source_id: string;
  manifest_scope: string;
  state: ItemState;
  action: ItemAction;
  content_hash: string;
  previous_content_hash: string | null;
  /** Null for an item that release 0.1.0 stored and no later run has seen. */
  metadata_hash: string | null;
  /** Whether any item of the previous manifest references this content. */
  embedding_reusable: boolean;
  moved_from: string | null;
  moved_to: string | null;
}

export const EMPTY_DETAILS: ItemDetails = {
  locator: null,
  text: null,
  chars: null,
  url: null,
  title: null,
  fields: null,
  source_ref: null,
  document_id: null,
  heading_path: null,
  page_start: null,
  page_end: null,
  chunk_index: null,
  char_start: null,
  char_end: null,
  tokens: null,
  over_max_tokens: null,
};

export function serializeItemRow(diff: ItemDiff, details: ItemDetails): string {
  const action = ACTION_BY_STATE[diff.state];
  const row: ManifestRow = {
    record_type: 'manifest_item',
    item_key: diff.key,
    source_id: diff.sourceId,
    manifest_scope: diff.scope,
    state: diff.state,
    action,
    content_hash: diff.contentHash,
    previous_content_hash: diff.previousContentHash,
    metadata_hash: diff.metadataHash,
    embedding_reusable: diff.embeddingReusable,
    moved_from: diff.movedFrom,
    moved_to: diff.movedTo,
    // A spread would make a slow object, which takes twice as long to serialize.
    locator: details.locator,
    text: action === 'upsert' ? details.text : null,
    chars: details.chars,
    url: details.url,
    title: details.title,
    fields: details.fields,
    source_ref: details.source_ref,
    document_id: details.document_id,
    heading_path: details.heading_path,
    page_start: details.page_start,
    page_end: details.page_end,
    chunk_index: details.chunk_index,
    char_start: details.char_start,
    char_end: details.char_end,
    tokens: details.tokens,
    over_max_tokens: details.over_max_tokens,
  };
  if (action === 'upsert' && details.embedding_text !== undefined) row.embedding_text = details.embedding_text;
  return JSON.stringify(row);
}
