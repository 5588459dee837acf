import type { Row } from '../core/source.ts';
import type { DuplicateCheck, Fingerprint } from '../dedup/fingerprint.ts';
import { createRowParser } from '../io/row-parser.ts';
import type { ChunkData } from '../stages/support/chunk-data.ts';
import { Masker } from '../stages/support/masker.ts';
import { type DocumentOutput, NO_OUTPUT, PipelineDocument } from '../stages/support/pipeline-document.ts';
import type { TextRecord } from '../stages/support/text-record.ts';
import { countCodePoints } from '../text/code-points.ts';
import { serializeText } from '../text/json-string.ts';
import { findUnreadTextField } from './input/field-check.ts';
import { pickFields } from './input/field-values.ts';
import { readRecord } from './input/presets.ts';
import type { Options } from './options.ts';
import type { Reason } from './output/row-types.ts';
import { type RunContext, StageRunner } from './stage-runner.ts';
import type { Annotations } from './stage-types.ts';

export type StageOutput = DocumentOutput<Partial<Annotations>>;

/** The results that depend on one record alone. They are masked, and can be cloned to another thread. */
export interface Analysis extends StageOutput {
  id: string | null;
  url: string | null;
  title: string | null;
  /** Absent if the record was rejected before the duplicate check. */
  fingerprint: Fingerprint | undefined;
  /** The output of the stages before the duplicate check, which is all that a duplicate's row shows. */
  outputBeforeDedup: StageOutput;
  /** Why the record is rejected even if it is not a duplicate. */
  reasons: Reason[];
  chars: number | null;
  /** Serialized here, so that the text is escaped once and on a worker thread. */
  textJson: Uint8Array;
  fieldsJson: string;
  /** The line of cleaned.jsonl, if that is not just the text. */
  exportJson: string | undefined;
  /** For a record without text, another field that has some. */
  unreadTextField?: string;
  chunks: ChunkData[] | undefined;
}

/** Null for a row that the preset skips. */
export type RowAnalysis = Analysis | null;

const NULL_JSON = new TextEncoder().encode('null');

/** Parses an input row, runs the stages on it and serializes the results. */
export class Analyzer {
  readonly #options: Options;
  readonly #runner: StageRunner;
  readonly #parseRow: (row: Row) => unknown;
  readonly #masker: Masker;

  private constructor(options: Options, runner: StageRunner) {
    this.#options = options;
    this.#runner = runner;
    this.#parseRow = createRowParser({ exactNumbers: options.keepFields.length > 0 || options.preset === 'chat' });
    this.#masker = new Masker(options);
  }

  static async create(options: Options, context: RunContext): Promise<Analyzer> {
    return new Analyzer(options, await StageRunner.create(options, context));
  }

  /** A caller that processes rows in input order passes `duplicateCheck`, so that duplicates skip the later stages. */
  analyzeRow(row: Row, position: number, duplicateCheck?: DuplicateCheck): RowAnalysis {
    const options = this.#options;
    const record = readRecord(this.#parseRow(row), options);
    if (!record) return null;
    const analysis = this.#createAnalysis(record);
    const { content } = record;
    if (typeof content === 'string') {
      analysis.reasons = [content];
      if (content === 'NO_TEXT') analysis.unreadTextField = findUnreadTextField(record);
      return analysis;
    }

    const document = new PipelineDocument(record, content, position);
    document.duplicateCheck = duplicateCheck;
    this.#runner.runStages(document);
    analysis.outputBeforeDedup = document.outputBeforeDedup;
    analysis.fingerprint = document.fingerprint;
    analysis.reasons = document.rejectReasons;
    analysis.annotations = document.annotations;
    analysis.stageData = document.stageData;
    analysis.chunks = document.chunks;
    if (document.isTextDiscarded) {
      analysis.chars = countCodePoints(document.text);
    } else {
      const { json, codePointCount } = serializeText(content.parsedText);
      analysis.textJson = json;
      analysis.chars = codePointCount;
    }
    if (document.isKept && content.toExportRow) {
      analysis.exportJson = JSON.stringify(this.#masker.maskValue(content.toExportRow()));
    }
    return analysis;
  }

  #createAnalysis({ row, id, url, title, origin }: TextRecord): Analysis {
    const { keepFields } = this.#options;
    const masker = this.#masker;
    const hasFields = keepFields.length > 0 || origin;
    return {
      id: masker.maskId(id),
      url: masker.maskValue(url),
      title: masker.maskValue(title),
      fingerprint: undefined,
      annotations: NO_OUTPUT.annotations,
      stageData: NO_OUTPUT.stageData,
      outputBeforeDedup: NO_OUTPUT,
      reasons: [],
      chars: null,
      textJson: NULL_JSON,
      fieldsJson: hasFields ? JSON.stringify(masker.maskValue({ ...origin, ...pickFields(row, keepFields) })) : '{}',
      exportJson: undefined,
      chunks: undefined,
    };
  }
}
