import { isBillable, type RecordResult } from '../record-result.ts';
import type { BillableCounts } from '../runtime.ts';

const MAX_REPEATED_CHARS = 16 * 1024 * 1024;

/** Every chunk row repeats its record's id, URL, title and kept fields, so a batch's rows can be far larger than the batch. */
export function* splitByOutputSize(results: RecordResult[]): Generator<RecordResult[]> {
  let [start, repeatedChars] = [0, 0];
  for (let index = 0; index < results.length; index++) {
    const { analysis, recordId } = results[index];
    if (repeatedChars >= MAX_REPEATED_CHARS) {
      yield results.slice(start, index);
      [start, repeatedChars] = [index, 0];
    }
    repeatedChars +=
      results[index].chunks.length *
      (analysis.fieldsJson.length + recordId.length + (analysis.url?.length ?? 0) + (analysis.title?.length ?? 0));
  }
  yield results.slice(start);
}

export const countBillableEvents = (results: RecordResult[]): BillableCounts => ({
  records: results.filter(isBillable).length,
  chunks: results.reduce((sum, result) => sum + result.chunks.length, 0),
});
