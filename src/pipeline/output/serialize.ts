import type { Line } from '../../io/line.ts';
import { type ChunkData, computeChunkId } from '../../stages/support/chunk-data.ts';
import type { Options } from '../options.ts';
import { formatClusterId, getRecordId, type RecordResult, roundSimilarity } from '../record-result.ts';
import type { StageFields } from '../stage-types.ts';
import { getExportStem } from './export-sink.ts';
import { type ChunkRow, type RecordRow, STAGE_FIELDS } from './row-types.ts';

/** The lines that a batch of results adds to each output. */
export interface OutputLines {
  rows: Line[];
  exported: Line[];
  rejected: Line[];
}

/** Null for each field of a stage. The first keys fix the order of the documented fields in a row. */
const EMPTY_STAGE_FIELDS = Object.fromEntries(
  ['language', 'language_confidence', 'chars', 'tokens', ...Object.keys(STAGE_FIELDS)].map((name) => [name, null]),
) as StageFields;

/** `countOccurrence` returns the number of earlier chunks in the run with this chunk's hash, and counts this one. */
export function serializeResults(
  results: RecordResult[],
  options: Options,
  countOccurrence: (chunk: ChunkData) => number,
): OutputLines {
  const lines: OutputLines = { rows: [], exported: [], rejected: [] };
  const exportStem = getExportStem(options);
  for (const result of results) {
    if (!result.isKept) {
      const line = serializeRecordRow(result);
      lines.rejected.push(line);
      if (options.includeRejectedInDataset) lines.rows.push(line);
      continue;
    }
    if (exportStem === 'cleaned') lines.exported.push(serializeExportRow(result, options));
    if (!options.chunking) lines.rows.push(serializeRecordRow(result));
    for (const chunk of result.chunks) {
      const line = serializeChunkRow(result, chunk, computeChunkId(chunk, countOccurrence(chunk)), options);
      lines.rows.push(line);
      if (exportStem === 'chunks') lines.exported.push(line);
    }
  }
  return lines;
}

// Texts and kept fields are already JSON, so a row is concatenated from the members before and after them.
const serializeMembers = (members: object): string => JSON.stringify(members).slice(1, -1);

const serializeNullable = (value: string | null): string => (value === null ? 'null' : JSON.stringify(value));

type Decision = Pick<RecordResult, 'isKept' | 'reasons' | 'duplicate' | 'variant'>;
type IdentityField = 'record_type' | 'record_id' | 'source_ref' | 'url' | 'title';

function serializeDecision({ isKept, reasons, duplicate, variant }: Decision): string {
  return serializeMembers({
    kept: isKept,
    reasons,
    cluster_id: duplicate ? formatClusterId(duplicate.first) : null,
    duplicate_of: duplicate ? getRecordId(duplicate.first.id, duplicate.first.position) : null,
    duplicate_of_run: duplicate?.first.run,
    variant_of: variant ? getRecordId(variant.first.id, variant.first.position) : null,
    variant_of_run: variant?.first.run,
    similarity_estimate: duplicate ? roundSimilarity(duplicate.similarity) : null,
  } satisfies Omit<RecordRow, IdentityField | 'text' | 'fields' | 'chars' | keyof StageFields>);
}

const KEPT_DECISION = serializeDecision({ isKept: true, reasons: [], duplicate: undefined, variant: undefined });

function serializeRecordRow(result: RecordResult): Line {
  const { analysis } = result;
  const ids = `"record_id":${JSON.stringify(result.recordId)},"source_ref":${JSON.stringify(result.sourceRef)}`;
  const decision = result.isKept && !result.variant ? KEPT_DECISION : serializeDecision(result);
  const stageFields = Object.assign({ ...EMPTY_STAGE_FIELDS, chars: analysis.chars }, result.annotations);
  return {
    head: `{"record_type":"record",${ids},${decision},${serializeMembers(stageFields)},"text":`,
    body: analysis.textJson,
    tail: `,"url":${serializeNullable(analysis.url)},"title":${serializeNullable(analysis.title)},"fields":${analysis.fieldsJson}}`,
  };
}

function serializeChunkRow(result: RecordResult, chunk: ChunkData, id: string, options: Options): Line {
  const { analysis } = result;
  const head: Pick<ChunkRow, 'record_type' | 'document_id' | 'chunk_id' | 'chunk_index'> = {
    record_type: 'chunk',
    document_id: chunk.documentId,
    chunk_id: id,
    chunk_index: chunk.index,
  };
  const tail: Omit<ChunkRow, keyof typeof head | keyof typeof chunk.location | 'text' | 'fields'> = {
    record_id: result.recordId,
    source_url: analysis.url,
    tokens: chunk.tokens,
    source_ref: result.sourceRef,
    variant_of: result.variant && getRecordId(result.variant.first.id, result.variant.first.position),
    over_max_tokens: chunk.isOverMaxTokens || undefined,
    title: analysis.title,
    language: result.annotations.language ?? null,
    quality_flags: result.annotations.quality_flags ?? null,
    embedding_text: chunk.embedding?.text,
    embedding_tokens: chunk.embedding?.tokens,
  };
  // Only users' stages annotate before the duplicate check.
  if (options.userStages) Object.assign(tail, analysis.outputBeforeDedup.annotations);
  const fields = options.keepFields.length > 0 ? `,"fields":${analysis.fieldsJson}` : '';
  const members = `${serializeMembers(chunk.location)},${serializeMembers(tail)}`;
  return { head: `{${serializeMembers(head)},"text":`, body: chunk.textJson, tail: `,${members}${fields}}` };
}

function serializeExportRow(result: RecordResult, { exportFields }: Options): Line {
  const { exportJson, textJson } = result.analysis;
  const tail = exportFields.length === 0 ? '}' : `,${serializeExportFields(result, exportFields)}}`;
  return exportJson === undefined ? { head: '{"text":', body: textJson, tail } : exportJson.slice(0, -1) + tail;
}

function serializeExportFields({ analysis, recordId }: RecordResult, names: Options['exportFields']): string {
  const values = { id: recordId, url: analysis.url, title: analysis.title };
  return [...new Set(names)]
    .map((name) => `"${name}":${name === 'fields' ? analysis.fieldsJson : JSON.stringify(values[name])}`)
    .join();
}
