import { truncateEnd, truncateMiddle } from '../../report/html.ts';
import type { Example, RemovedLine, ReportSamples } from '../../report/samples.ts';
import type { StrippedPage } from '../../text/boilerplate/model.ts';
import { parseSerializedText } from '../../text/json-string.ts';
import { isEmptyObject } from '../../util/json.ts';
import type { RecordResult } from '../record-result.ts';
import { KeptSampleCollector } from './kept-samples.ts';
import { createIndexedLabel, createResultLabel, PairSampler } from './pair-samples.ts';
import type { TextSpool } from './text-spool.ts';

const MAX_EXAMPLES = 3;
const MAX_LINE_LENGTH = 2000;
export const EXCERPT_LENGTH = 700;

/** Collects the records that the report shows. They are chosen by position, so batching and sharding have no effect. */
export class ReportSampleCollector {
  readonly #examples: ReportSamples['examples'] = {};
  readonly #similarities: ReportSamples['similarities'] = {};
  readonly #boilerplate: ReportSamples['boilerplate'] = {};
  readonly #kept = new KeptSampleCollector();
  readonly #texts: TextSpool | undefined;
  readonly #duplicatePairs: PairSampler;
  readonly #variantPairs: PairSampler;
  #flagged = 0;
  #withPersonalData = 0;

  /** Without `texts`, as in a shard, the first record of each pair has no text until the report is written. */
  constructor(texts?: TextSpool) {
    this.#texts = texts;
    this.#duplicatePairs = new PairSampler(texts);
    this.#variantPairs = new PairSampler(texts);
  }

  get samples(): ReportSamples {
    return {
      examples: this.#examples,
      pairs: this.#duplicatePairs.pairs,
      variantPairs: this.#variantPairs.pairs,
      similarities: this.#similarities,
      boilerplate: this.#boilerplate,
      kept: this.#kept.samples,
      flagged: this.#flagged,
      withPersonalData: this.#withPersonalData,
    };
  }

  /** Takes results in input order. */
  add(result: RecordResult): void {
    const { analysis, duplicate, reasons, annotations } = result;
    if (!duplicate && analysis.fingerprint) this.#texts?.add(result.position, analysis.textJson);
    if (duplicate?.reason === 'NEAR_DUPLICATE') {
      this.#countSimilarity(duplicate.similarity, 1);
      this.#duplicatePairs.add(result, duplicate);
    }
    if (result.variant && result.isKept) this.#variantPairs.add(result, result.variant);
    if (annotations.quality_flags?.length) this.#flagged++;
    if (annotations.pii_counts && !isEmptyObject(annotations.pii_counts)) this.#withPersonalData++;
    for (const [key, line] of (result.stageData.boilerplate as StrippedPage['removed'] | undefined) ?? []) {
      this.#addRemovedLine(key, { position: result.position, line, count: 1 });
    }
    if (result.isKept) this.#kept.add(result, createResultLabel(result));
    for (const code of reasons.length > 0 ? reasons : (annotations.quality_flags ?? [])) {
      this.#examples[code] ??= [];
      if (this.#examples[code].length < MAX_EXAMPLES) this.#examples[code].push(createExample(result));
    }
  }

  /** Takes the samples of another part of the same run, in any order. */
  merge(other: ReportSamples): void {
    for (const [code, examples] of Object.entries(other.examples)) {
      const all = examples.concat(this.#examples[code] ?? []);
      this.#examples[code] = all.sort((a, b) => a.position - b.position).slice(0, MAX_EXAMPLES);
    }
    this.#duplicatePairs.merge(other.pairs);
    this.#variantPairs.merge(other.variantPairs);
    for (const [similarity, count] of Object.entries(other.similarities))
      this.#countSimilarity(Number(similarity), count);
    for (const [key, removed] of Object.entries(other.boilerplate)) this.#addRemovedLine(key, removed);
    this.#kept.merge(other.kept);
    this.#flagged += other.flagged;
    this.#withPersonalData += other.withPersonalData;
  }

  #countSimilarity(similarity: number, count: number): void {
    this.#similarities[similarity] = (this.#similarities[similarity] ?? 0) + count;
  }

  #addRemovedLine(key: string, removed: RemovedLine): void {
    const known = this.#boilerplate[key];
    if (known && known.position <= removed.position) {
      known.count += removed.count;
    } else {
      // A copy, because a slice would keep its whole page in memory.
      const line = Buffer.from(truncateEnd(removed.line, MAX_LINE_LENGTH)).toString();
      this.#boilerplate[key] = { position: removed.position, line, count: removed.count + (known?.count ?? 0) };
    }
  }
}

function createExample(result: RecordResult): Example {
  const { analysis, annotations, duplicate } = result;
  const text: string | null = parseSerializedText(analysis.textJson);
  return {
    ...createResultLabel(result),
    title: analysis.title,
    excerpt: text && truncateMiddle(text, EXCERPT_LENGTH),
    chars: analysis.chars,
    language: annotations.language ?? null,
    confidence: annotations.language_confidence ?? null,
    duplicateOf: duplicate && createIndexedLabel(duplicate.first),
  };
}
