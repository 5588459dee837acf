import type { Kernel } from '../../kernel/kernel.ts';
import * as layout from '../../kernel/language-layout.ts';
import { getThreadKernel } from '../encoded-text.ts';

export interface TableHeader {
  /** Language codes by language index. */
  languages: string[];
  /** Languages below this index come from eld, and the others from word lists. */
  eldLanguageCount: number;
}

/** The tables that scripts/build/language-model.ts writes, in the thread's kernel, and views of its results. */
export class LanguageModel {
  readonly kernel: Kernel = getThreadKernel();
  readonly region: number = this.kernel.loadTable('language-characters.bin', layout.REGION_BYTES);
  readonly header: TableHeader;
  /** Score by language index, from `scoreWords`. */
  readonly scores: Int32Array;
  /** Weighted word count by script index, from `countWordsByScript`. */
  readonly wordsByScript: Float64Array;
  /** The two counts from `countKnownNgrams` or `countForeignWords`. */
  readonly observations: Float64Array;

  constructor() {
    const { kernel, region } = this;
    const { buffer } = kernel.bytes;
    const table = kernel.loadTable('language-ngrams.bin');
    kernel.functions.setLanguageTables(region, table);
    this.header = JSON.parse(kernel.bytes.toString('utf8', table, table + layout.SLOTS));
    this.scores = new Int32Array(buffer, region + layout.SCORES, this.header.languages.length);
    this.wordsByScript = new Float64Array(buffer, region + layout.WORDS_BY_SCRIPT, layout.MAX_SCRIPT_COUNT);
    this.observations = new Float64Array(buffer, region + layout.OBSERVATIONS, 2);
  }
}
