import { asBuffer } from '../../io/byte-stream.ts';
import { truncateEnd, truncateMiddle, truncateStart } from '../../report/html.ts';
import type { KeptSamples, KeptText, MaskContext, RecordLabel } from '../../report/samples.ts';
import { parseSerializedText } from '../../text/json-string.ts';
import { mixHash32 } from '../../text/mix-hash.ts';
import type { RecordResult } from '../record-result.ts';

const MAX_TEXTS = 6;
const MAX_TEXT_LENGTH = 2400;
const MAX_MASKS_PER_TYPE = 3;
const MASK_CONTEXT_LENGTH = 90;

const compareRanks = (a: KeptText, b: KeptText): number =>
  a.rank - b.rank || a.position - b.position || (a.chunk?.index ?? 0) - (b.chunk?.index ?? 0);

/** Collects what the report shows of the kept records. The sample is the same for any batching or sharding. */
export class KeptSampleCollector {
  readonly samples: KeptSamples = { texts: [], chunkTokenCounts: {}, masks: {} };

  /** Takes kept results in input order. */
  add({ analysis, annotations, chunks }: RecordResult, label: RecordLabel): void {
    const { chunkTokenCounts, masks } = this.samples;
    const readText = (): string => parseSerializedText(analysis.textJson);
    if (!analysis.chunks)
      this.#sampleText(mixHash32(label.position + 1) >>> 0, label, annotations.tokens ?? null, readText);
    for (const { hash, index, embedding, textJson, tokens: textTokens } of chunks) {
      const tokens = embedding?.tokens ?? textTokens;
      chunkTokenCounts[tokens] = (chunkTokenCounts[tokens] ?? 0) + 1;
      const chunk = { index, count: analysis.chunks?.length ?? 0 };
      this.#sampleText(hash[0], label, tokens, () => embedding?.text ?? parseSerializedText(textJson), chunk);
    }
    for (const type in annotations.pii_counts) {
      const mask = `[${type.toUpperCase()}]`;
      if (masks[type]?.length === MAX_MASKS_PER_TYPE || !asBuffer(analysis.textJson).includes(mask)) continue;
      this.#addMasks(type, [{ ...label, ...extractMaskContext(readText(), mask) }]);
    }
  }

  /** Takes the samples of another part of the same run, in any order. */
  merge({ texts, chunkTokenCounts, masks }: KeptSamples): void {
    this.#addTexts(texts);
    const counts = this.samples.chunkTokenCounts;
    for (const tokens in chunkTokenCounts) counts[tokens] = (counts[tokens] ?? 0) + chunkTokenCounts[tokens];
    for (const type in masks) this.#addMasks(type, masks[type]);
  }

  #sampleText(
    rank: number,
    label: RecordLabel,
    tokens: number | null,
    readText: () => string,
    chunk?: KeptText['chunk'],
  ): void {
    if (rank >= this.samples.texts[MAX_TEXTS - 1]?.rank) return;
    this.#addTexts([{ ...label, rank, tokens, chunk, text: truncateMiddle(readText(), MAX_TEXT_LENGTH) }]);
  }

  #addTexts(texts: KeptText[]): void {
    this.samples.texts = [...this.samples.texts, ...texts].sort(compareRanks).slice(0, MAX_TEXTS);
  }

  #addMasks(type: string, contexts: MaskContext[]): void {
    const all = contexts.concat(this.samples.masks[type] ?? []);
    this.samples.masks[type] = all.sort((a, b) => a.position - b.position).slice(0, MAX_MASKS_PER_TYPE);
  }
}

function extractMaskContext(text: string, mask: string): Pick<MaskContext, 'before' | 'mask' | 'after'> {
  const start = text.indexOf(mask);
  return {
    before: truncateStart(text.slice(0, start), MASK_CONTEXT_LENGTH),
    mask,
    after: truncateEnd(text.slice(start + mask.length), MASK_CONTEXT_LENGTH),
  };
}
