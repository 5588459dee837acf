import type { Document } from '../../core/document.ts';
import type { DuplicateCheck, Fingerprint } from '../../dedup/fingerprint.ts';
import { isEmptyObject, type JsonObject } from '../../util/json.ts';
import type { ChunkData } from './chunk-data.ts';
import type { ChunkOrigin, Content, TextRecord } from './text-record.ts';

/** What stages have added to a document. */
export interface DocumentOutput<Annotations = JsonObject> {
  annotations: Annotations;
  stageData: JsonObject;
}

export const NO_OUTPUT: DocumentOutput = { annotations: {}, stageData: {} };

/** A `Document` with the state that only built-in stages use. `content` owns the cached forms of the text. */
export class PipelineDocument implements Document {
  readonly position: number;
  readonly id: string | null;
  readonly url: string | null;
  readonly title: string | null;
  readonly row: JsonObject;
  readonly httpStatus: number;
  readonly origin: ChunkOrigin | undefined;
  readonly content: Content;
  readonly annotations: JsonObject = {};
  /** JSON values for counters and the report, by stage name. They reach no row, and must already be masked. */
  readonly stageData: JsonObject = {};
  /** Why a stage rejected the document. Empty if none did. */
  rejectReasons: string[] = [];
  isDuplicate = false;
  /** Set for a text that is too long to process: no further stage runs, and its row has no text. */
  isTextDiscarded = false;
  fingerprint: Fingerprint | undefined;
  /** Absent on a worker thread, which does not know the earlier records. */
  duplicateCheck: DuplicateCheck | undefined;
  /** All that the row of a duplicate shows. */
  outputBeforeDedup: DocumentOutput = NO_OUTPUT;
  chunks: ChunkData[] | undefined;

  constructor({ id, url, title, row, httpStatus, origin }: TextRecord, content: Content, position: number) {
    this.position = position;
    this.id = id;
    this.url = url;
    this.title = title;
    this.row = row;
    this.httpStatus = httpStatus;
    this.origin = origin;
    this.content = content;
  }

  get text(): string {
    return this.content.parsedText.text;
  }

  get isKept(): boolean {
    return !this.isDuplicate && this.rejectReasons.length === 0;
  }

  /** Stores `fingerprint`, and asks `duplicateCheck` whether the document is a duplicate. */
  setFingerprint(fingerprint: Fingerprint): void {
    this.fingerprint = fingerprint;
    const { annotations, stageData } = this;
    if (!isEmptyObject(annotations) || !isEmptyObject(stageData))
      this.outputBeforeDedup = { annotations: { ...annotations }, stageData: { ...stageData } };
    this.isDuplicate = this.duplicateCheck?.isDuplicate(fingerprint) ?? false;
  }

  editText(edit: (text: string) => string): void {
    this.content.editSegments(({ text }) => edit(text));
  }
}
