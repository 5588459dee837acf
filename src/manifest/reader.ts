import type { Row } from '../core/source.ts';
import { parseRow, parseRowExactly } from '../io/row.ts';
import { getHttpStatus } from '../pipeline/input/crawler-rows.ts';
import { getIdByPath, pickFields } from '../pipeline/input/field-values.ts';
import { getDocumentStatus, getUrl, readRecord } from '../pipeline/input/presets.ts';
import type { Options } from '../pipeline/options.ts';
import { RESERVED_FIELDS, type Reason } from '../pipeline/output/row-types.ts';
import { type RunContext, StageRunner } from '../pipeline/stage-runner.ts';
import type { ChunkData } from '../stages/support/chunk-data.ts';
import { Masker } from '../stages/support/masker.ts';
import { PipelineDocument } from '../stages/support/pipeline-document.ts';
import { countCodePoints } from '../text/code-points.ts';
import { hashHex } from '../text/hash.ts';
import { parseSerializedText } from '../text/json-string.ts';
import { isErrorPage } from '../text/quality/error-page.ts';
import type { JsonObject } from '../util/json.ts';
import { EXTRACTION_FAILURES } from './interstitial.ts';
import { formatItemKey } from './item-key.ts';
import { CONTENT_HASH_DIGITS, METADATA_HASH_DIGITS, type StoredItem } from './item-table.ts';
import type { ItemDetails } from './rows.ts';

/** Why a record has no items. NOT_FOUND is a page with the HTTP status 404 or 410. */
export type RejectReason = Reason | 'HTTP_ERROR' | 'NOT_FOUND' | 'NO_SOURCE_ID';

export interface Item extends StoredItem {
  details: ItemDetails;
}

/** The candidate source ids of a row, in order of precedence. */
export type SourceIds = (string | null)[];

export interface ParsedRecord {
  kind: 'record';
  sourceIds: SourceIds;
  /** The source id and the locator. With `chunking`, the keys of the record's items add the chunk index. */
  key: string;
  /** Set if the record is one item of its source rather than the whole source. */
  ownKey: string | undefined;
  rejectReason: RejectReason | undefined;
  /** The page is gone or a filter rejected it, so its previous items are not retained. */
  isAbsent: boolean;
  /** The final text of a record that has items or that a filter rejected. */
  text?: string;
  hasText: boolean;
  /** A record without a source id has items too, but their keys are invalid. */
  items: Item[];
}

/** A row that the preset skips. */
export interface SkippedRow {
  kind: 'skipped' | 'failed' | 'doubtful';
  sourceIds: SourceIds;
}

const GONE_STATUSES = [404, 410];
const FIRST_ERROR_STATUS = 400;

/** Runs the stages on a row and returns its items: a location, and the hash of the final text at that location. */
export class ItemReader {
  readonly #options: Options;
  readonly #runner: StageRunner;
  readonly #masker: Masker;
  readonly #locatorFields: string[];

  static async create(options: Options, context: RunContext): Promise<ItemReader> {
    return new ItemReader(options, await StageRunner.create(options, context));
  }

  private constructor(options: Options, runner: StageRunner) {
    this.#options = options;
    this.#runner = runner;
    this.#masker = new Masker(options);
    this.#locatorFields = getLocatorFields(options);
  }

  read(row: Row, position: number, sourceRef: string): ParsedRecord | SkippedRow {
    const options = this.#options;
    const value = options.keepFields.length > 0 ? parseRowExactly(row) : parseRow(row);
    const record = readRecord(value, options);
    if (!record) return readSkippedRow(value as JsonObject, options);

    const sourceIds = getSourceIds(record.row, record.url, options);
    const sourceId = sourceIds.find((id) => id !== null);
    const locator = this.#locatorFields.map((field) => getIdByPath(record.row, field));
    const key = formatItemKey(sourceId ?? '', locator);
    const { content } = record;
    const hasText = typeof content !== 'string';
    const rejectReason = getHttpError(record.row) ?? (hasText ? undefined : content);
    const ownKey = locator.length > 0 && !locator.includes(null) && !options.chunking ? key : undefined;
    const isAbsent = rejectReason === 'NOT_FOUND';
    const parsed: ParsedRecord = { kind: 'record', sourceIds, key, ownKey, rejectReason, isAbsent, hasText, items: [] };
    if (rejectReason || !hasText) return parsed;

    // A conversation or a part of a document is no web page, even if it only quotes an error message.
    const isPage = options.preset !== 'chat' && locator.length === 0;
    if (isPage && isErrorPage(content.parsedText)) return { ...parsed, rejectReason: 'ERROR_PAGE' };

    const document = new PipelineDocument(record, content, position);
    this.#runner.runStages(document);
    // The text is empty if all of it was boilerplate.
    if (document.text === '') return { ...parsed, rejectReason: 'NO_TEXT' };
    if (!document.isKept) {
      const failure = document.rejectReasons.find((reason) => EXTRACTION_FAILURES.includes(reason));
      const isAbsent = !failure && !document.isTextDiscarded;
      return {
        ...parsed,
        rejectReason: failure ?? document.rejectReasons[0],
        isAbsent,
        text: isAbsent ? document.text : undefined,
      };
    }
    parsed.text = document.text;
    parsed.items = this.#createItems(document, key, sourceId ?? '', sourceRef);
    if (sourceId === undefined) parsed.rejectReason = 'NO_SOURCE_ID';
    return parsed;
  }

  #createItems(document: PipelineDocument, key: string, sourceId: string, sourceRef: string): Item[] {
    const masker = this.#masker;
    const { row, origin, chunks, annotations } = document;
    const locator = pickFields(row, this.#locatorFields);
    const [url, title] = [masker.maskValue(document.url), masker.maskValue(document.title)];
    const fields = masker.maskValue(pickFields(row, this.#options.keepFields));
    for (const name in annotations) if (!RESERVED_FIELDS.has(name)) fields[name] = annotations[name];
    const createItem = (key: string, text: string, location?: Partial<ItemDetails>, chunk?: ChunkData): Item => {
      const details: ItemDetails = {
        locator,
        text,
        chars: countCodePoints(text),
        url,
        title,
        fields,
        source_ref: sourceRef,
        document_id: chunk?.documentId ?? location?.document_id ?? null,
        heading_path: location?.heading_path ?? null,
        page_start: location?.page_start ?? null,
        page_end: location?.page_end ?? null,
        chunk_index: chunk?.index ?? null,
        char_start: location?.char_start ?? null,
        char_end: location?.char_end ?? null,
        tokens: chunk?.tokens ?? null,
        over_max_tokens: chunk?.isOverMaxTokens ?? null,
        embedding_text: chunk?.embedding?.text,
      };
      const contentHash = hashHex(details.embedding_text ?? text, CONTENT_HASH_DIGITS);
      return { key, sourceId, contentHash, metadataHash: hashMetadata(details), charCount: details.chars, details };
    };
    if (!chunks) {
      const location = origin && { ...masker.maskValue(origin), document_id: masker.maskId(origin.document_id) };
      return [createItem(key, document.text, location)];
    }
    return chunks.map((chunk) =>
      createItem(formatItemKey(key, [`${chunk.index}`]), parseSerializedText(chunk.textJson), chunk.location, chunk),
    );
  }
}

export const getLocatorFields = (options: Options): string[] =>
  options.locatorFields?.length ? options.locatorFields : options.preset === 'pdf-actor-chunks' ? ['chunk_index'] : [];

export function getSourceIds(row: JsonObject, url: string | null, options: Options): SourceIds {
  const field = options.sourceIdField ?? options.idField;
  if (field !== undefined) return [getIdByPath(row, field)];
  const ids = [url?.toWellFormed() ?? null];
  return options.preset === 'pdf-actor-chunks' ? [...ids, getIdByPath(row, 'document_id')] : ids;
}

/** Stored in manifests, so it must not change. Offsets are left out: an edit shifts those of all later chunks. */
function hashMetadata(details: ItemDetails): string {
  const { url, title, heading_path, page_start, page_end, fields } = details;
  // The content hash covers `embedding_text` where there is one, and `text` can then change without it.
  const text = details.embedding_text ? details.text : null;
  return hashHex(JSON.stringify([url, title, heading_path, page_start, page_end, fields, text]), METADATA_HASH_DIGITS);
}

function getHttpError(row: JsonObject): RejectReason | undefined {
  const status = getHttpStatus(row);
  if (GONE_STATUSES.includes(status)) return 'NOT_FOUND';
  return status >= FIRST_ERROR_STATUS ? 'HTTP_ERROR' : undefined;
}

function readSkippedRow(row: JsonObject, options: Options): SkippedRow {
  return { kind: getDocumentStatus(row) ?? 'skipped', sourceIds: getSourceIds(row, getUrl(row, options), options) };
}
