import type { Duplicate } from '../../dedup/match.ts';
import { STAGES } from '../../stages/index.ts';
import type { ChunkLocation } from '../../stages/support/chunk-data.ts';
import type { Shape } from '../../stages/support/stage-definition.ts';
import type { TextError } from '../../stages/support/text-record.ts';
import type { QualityFlag } from '../../text/quality.ts';
import type { JsonObject } from '../../util/json.ts';
import type { StageFields } from '../stage-types.ts';
import type { Estimate } from '../summary.ts';

/** A built-in rejection reason, or one that a user's stage returns. */
export type Reason =
  TextError | 'HTTP_ERROR' | 'TOO_LONG' | Duplicate['reason'] | 'LANGUAGE_FILTERED' | QualityFlag | (string & {});

/** The schema of each field that a built-in stage adds to record rows. */
export const STAGE_FIELDS: Shape = Object.assign({}, ...STAGES.map((stage) => stage.fields));

/** The names that a user's annotation cannot have, since record rows or chunk rows use them. */
export const RESERVED_FIELDS: ReadonlySet<string> = new Set([
  ...Object.keys(STAGE_FIELDS),
  ...Object.keys({
    ...{ record_type: 0, record_id: 0, source_ref: 0, kept: 0, reasons: 0, chars: 0, text: 0, url: 0, title: 0 },
    ...{
      cluster_id: 0,
      duplicate_of: 0,
      duplicate_of_run: 0,
      variant_of: 0,
      variant_of_run: 0,
      similarity_estimate: 0,
      fields: 0,
    },
    ...{ document_id: 0, chunk_id: 0, chunk_index: 0, char_start: 0, char_end: 0, heading_path: 0 },
    ...{ page_start: 0, page_end: 0, approx_tokens: 0, source_url: 0, over_max_tokens: 0 },
    ...{ embedding_text: 0, embedding_tokens: 0 },
  } satisfies Record<Exclude<keyof RecordRow | keyof ChunkRow, keyof StageFields>, 0>),
]);

/** A field is null where its stage did not run. */
export interface RecordRow extends StageFields {
  record_type: 'record';
  record_id: string;
  source_ref: string;
  kept: boolean;
  reasons: Reason[];
  cluster_id: string | null;
  duplicate_of: string | null;
  /** Only when the first of the group is in the duplicate index, from an earlier run. */
  duplicate_of_run?: string;
  /** The earlier record that this one resembles without being a copy of it. */
  variant_of: string | null;
  /** Only when that record is in the duplicate index, from an earlier run. */
  variant_of_run?: string;
  similarity_estimate: number | null;
  chars: number | null;
  text: string | null;
  url: string | null;
  title: string | null;
  fields: JsonObject;
}

export interface ChunkRow extends ChunkLocation, Pick<RecordRow, 'title' | 'language' | 'quality_flags'> {
  record_type: 'chunk';
  document_id: string;
  chunk_id: string;
  chunk_index: number;
  text: string;
  record_id: string;
  source_url: string | null;
  tokens: number;
  source_ref: string;
  /** Only for the chunks of a variant. */
  variant_of?: string;
  /** Only when it is true. */
  over_max_tokens?: true;
  /** Both only with `embeddingText`. */
  embedding_text?: string;
  embedding_tokens?: number;
  /** Only with `keepFields`. */
  fields?: JsonObject;
}

export interface EstimateRow extends Estimate {
  record_type: 'estimate';
  records_read: number;
}
