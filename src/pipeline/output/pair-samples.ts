import type { IndexedRecord, Match } from '../../dedup/match.ts';
import { truncateEnd } from '../../report/html.ts';
import type { DuplicatePair, RecordLabel } from '../../report/samples.ts';
import { parseSerializedText } from '../../text/json-string.ts';
import { getRecordId, type RecordResult } from '../record-result.ts';
import type { TextSpool } from './text-spool.ts';

const MAX_PAIRS = 8;
export const MAX_DIFF_LENGTH = 400_000;

export const createIndexedLabel = ({ position, id, url, run }: IndexedRecord): RecordLabel => ({
  position,
  id: getRecordId(id, position),
  url,
  run,
});

export const createResultLabel = ({ position, recordId, analysis }: RecordResult): RecordLabel => ({
  position,
  id: recordId,
  url: analysis.url,
});

const lacksFirstText = ({ first, isTextEvicted }: DuplicatePair): number =>
  Number(isTextEvicted || first.run !== undefined);

/** Removed pairs are ordered least similar first and variants most similar first, after whether both texts exist. */
const comparePairs = (a: DuplicatePair, b: DuplicatePair): number =>
  lacksFirstText(a) - lacksFirstText(b) ||
  (a.similarity - b.similarity) * (a.difference ? -1 : 1) ||
  a.copy.position - b.copy.position;

/** Keeps the near duplicates, or the variants, that are closest to the other decision. */
export class PairSampler {
  pairs: DuplicatePair[] = [];
  readonly #texts: TextSpool | undefined;

  /** Without `texts`, as in a shard, the first record of each pair has no text until the report is written. */
  constructor(texts: TextSpool | undefined) {
    this.#texts = texts;
  }

  add(result: RecordResult, match: Match): void {
    const { first, similarity } = match;
    const pair: DuplicatePair = {
      similarity,
      difference: match.reason ? undefined : match.difference,
      first: createIndexedLabel(first),
      copy: { ...createResultLabel(result), text: '' },
      isTextEvicted: !first.run && this.#texts?.has(first.position) === false,
    };
    if (this.pairs.length === MAX_PAIRS && comparePairs(pair, this.pairs[MAX_PAIRS - 1]) > 0) return;
    this.merge([pair]);
    if (!this.pairs.includes(pair)) return;
    pair.copy.text = truncateEnd(parseSerializedText(result.analysis.textJson), MAX_DIFF_LENGTH);
    if (!first.run) pair.first.text = this.#texts?.getText(first.position);
  }

  /** Keeps at most one pair per first record, so that the pages of one template cannot fill the list. */
  merge(pairs: DuplicatePair[]): void {
    const sorted = [...this.pairs, ...pairs].sort(comparePairs);
    const groups = Map.groupBy(sorted, ({ first }) => `${first.position}@${first.run}`);
    this.pairs = [...groups.values()].slice(0, MAX_PAIRS).map(([pair]) => pair);
  }
}
