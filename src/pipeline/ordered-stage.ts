import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { Decision } from '../dedup/duplicate-classifier.ts';
import type { DuplicateIndex } from '../dedup/duplicate-index.ts';
import type { DuplicateCheck } from '../dedup/fingerprint.ts';
import { HashTable } from '../util/hash-table.ts';
import type { Analyzer } from './analyzer.ts';
import { dropRepeatedChunks } from './chunk-dedup.ts';
import { createRecordResult, isBillable, type RecordResult } from './record-result.ts';
import type { Billing } from './runtime.ts';
import type { AnalyzedBatch } from './threads/pool.ts';

/** After this much input the event loop runs, to serve pending requests and the platform's events. */
const BYTES_BETWEEN_YIELDS = 256 * 1024;

export interface BatchResult {
  results: RecordResult[];
  /** Less than the batch's row count if the budget ended or a row caused `error`. */
  consumedRowCount: number;
  isOutOfBudget: boolean;
  error?: unknown;
}

/** Applies the decisions that depend on earlier records, in input order: duplicate records and chunks, and the budget. */
export class OrderedStage {
  readonly #analyzer: Analyzer;
  readonly #index: DuplicateIndex;
  readonly #billing: Billing | undefined;
  readonly #chunkTextCounts = new HashTable();
  #decision: Decision;

  constructor(analyzer: Analyzer, index: DuplicateIndex, billing?: Billing) {
    this.#analyzer = analyzer;
    this.#index = index;
    this.#billing = billing;
  }

  async processBatch(batch: AnalyzedBatch, sourceRef: string): Promise<BatchResult> {
    const output: BatchResult = { results: [], consumedRowCount: 0, isOutOfBudget: false };
    try {
      while (this.#processRows(batch, sourceRef, output)) await yieldToEventLoop();
    } catch (error) {
      output.error = error;
    }
    return output;
  }

  /** Processes up to `BYTES_BETWEEN_YIELDS` of input. Returns true if rows remain. */
  #processRows(batch: AnalyzedBatch, sourceRef: string, output: BatchResult): boolean {
    for (let byteCount = 0; output.consumedRowCount < batch.rows.length; output.consumedRowCount++) {
      if (byteCount > BYTES_BETWEEN_YIELDS) return true;
      byteCount += batch.rows[output.consumedRowCount].json.length;
      const result = this.#classifyRecord(batch, output.consumedRowCount, sourceRef);
      if (!result) continue;
      dropRepeatedChunks(result, this.#chunkTextCounts);
      const { analysis, position, isKept, chunks } = result;
      if (this.#billing && isBillable(result)) {
        output.isOutOfBudget = !this.#billing.reserve(1, chunks.length);
        if (output.isOutOfBudget) return false;
      }
      if (analysis.fingerprint) this.#index.addRecord(analysis.fingerprint, position, isKept, this.#decision);
      output.results.push(result);
    }
    return false;
  }

  #classifyRecord(batch: AnalyzedBatch, index: number, sourceRef: string): RecordResult | undefined {
    const position = batch.start + index;
    this.#decision = undefined;
    let analysis = batch.analyses?.[index];
    if (analysis === undefined) analysis = this.#analyzer.analyzeRow(batch.rows[index], position, this.#duplicateCheck);
    else if (analysis?.fingerprint) this.#duplicateCheck.isDuplicate(analysis.fingerprint);
    if (analysis === null) return undefined;
    const match = this.#index.describeDecision(this.#decision);
    return createRecordResult(analysis, position, `${sourceRef}#${batch.startInSource + index}`, match);
  }

  readonly #duplicateCheck: DuplicateCheck = {
    isExactCopy: (fingerprint) => this.#index.isExactCopy(fingerprint),
    isDuplicate: (fingerprint) => {
      this.#decision = this.#index.classifyRecord(fingerprint);
      return this.#decision?.reason !== undefined;
    },
  };
}
