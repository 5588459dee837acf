import type { Duplicate, IndexedRecord, Match, Variant } from '../dedup/match.ts';
import type { ChunkData } from '../stages/support/chunk-data.ts';
import type { Analysis, StageOutput } from './analyzer.ts';
import type { Reason } from './output/row-types.ts';

const NO_CHUNKS: ChunkData[] = [];

/** A record's analysis, combined with the duplicate decision. */
export interface RecordResult extends StageOutput {
  analysis: Analysis;
  position: number;
  recordId: string;
  sourceRef: string;
  duplicate: Duplicate | undefined;
  variant: Variant | undefined;
  /** Empty when the record is kept. */
  reasons: Reason[];
  isKept: boolean;
  /** The chunks that are written: none unless the record is kept. */
  chunks: ChunkData[];
  /** The number of chunks that `chunkDedup` dropped. */
  droppedChunkCount: number;
}

export function createRecordResult(
  analysis: Analysis,
  position: number,
  sourceRef: string,
  match: Match | undefined,
): RecordResult {
  const duplicate = match?.reason ? match : undefined;
  // A worker thread also runs the later stages on duplicates; their output is dropped here.
  const { annotations, stageData } = duplicate ? analysis.outputBeforeDedup : analysis;
  const isKept = !duplicate && analysis.reasons.length === 0;
  return {
    analysis,
    position,
    recordId: getRecordId(analysis.id, position),
    sourceRef,
    duplicate,
    variant: match?.reason ? undefined : match,
    reasons: duplicate ? [duplicate.reason] : analysis.reasons,
    isKept,
    annotations,
    stageData,
    chunks: (isKept && analysis.chunks) || NO_CHUNKS,
    droppedChunkCount: 0,
  };
}

export const getRecordId = (id: string | null, position: number): string => id ?? `${position}`;

export const formatClusterId = ({ position, run }: IndexedRecord): string =>
  run ? `c${position}@${run}` : `c${position}`;

export const roundSimilarity = (similarity: number): number => Math.round(similarity * 1e4) / 1e4;

const FREE_REASONS: ReadonlySet<Reason> = new Set(['NO_TEXT', 'INVALID_TEXT', 'INVALID_CONVERSATION', 'HTTP_ERROR']);

export const isBillable = ({ reasons }: Pick<RecordResult, 'reasons'>): boolean => !FREE_REASONS.has(reasons[0]);
