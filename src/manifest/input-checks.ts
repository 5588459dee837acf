import { CleanerError } from '../core/errors.ts';
import type { Source } from '../core/source.ts';
import { CHECKED_ROW_COUNT } from '../pipeline/input/field-check.ts';
import { getIdByPath } from '../pipeline/input/field-values.ts';
import type { InputReader } from '../pipeline/input/input-reader.ts';
import type { Options } from '../pipeline/options.ts';
import { getLocatorFields, getSourceIds } from './reader.ts';
import type { ManifestSummary } from './summary.ts';

const SAMPLE_REF = 'bundled-sample:sample.jsonl';

/** The bundled sample has no URLs, so `idField` defaults to its `id` field. */
export const applySampleIdField = (sources: Source[], options: Options): Options =>
  sources[0]?.ref === SAMPLE_REF ? { ...options, idField: options.idField ?? 'id' } : options;

/** Throws FIELD_MISSING if no record of a first run has a source id. In later runs their items stay `unknown`. */
export async function checkIdentifiers(input: InputReader, options: Options, isFirstRun: boolean): Promise<void> {
  const records = await input.peekRecords(CHECKED_ROW_COUNT);
  if (records.length === 0) return;
  const messagePrefix = `none of the first ${records.length} records has`;
  if (isFirstRun && records.every(({ row, url }) => getSourceIds(row, url, options).every((id) => id === null))) {
    const field = options.sourceIdField ?? options.idField;
    throw new CleanerError(
      'FIELD_MISSING',
      `${messagePrefix} ${field ? `a value in ${field}` : 'a URL'}. Set sourceIdField to the field that names a page or document.`,
    );
  }
  for (const field of getLocatorFields(options)) {
    if (records.every(({ row }) => getIdByPath(row, field) === null))
      input.warnings.push(`locatorFields: ${messagePrefix} the field ${field}.`);
  }
}

export function getPlanWarnings({
  states,
  reasons,
  documents_failed,
}: Pick<ManifestSummary, 'states' | 'reasons' | 'documents_failed'>): string[] {
  const warnings: [number | undefined, string][] = [
    [states.conflict, 'Items that repeat the key of an earlier one (locatorFields can tell them apart)'],
    [reasons.NO_SOURCE_ID, 'Records left out because they have no source id'],
    [reasons.ERROR_PAGE, 'Error pages, bot challenges and login walls, whose old items are kept'],
    [reasons.TOO_LONG, 'Records left out because they are longer than maxChars'],
    [documents_failed, 'Documents without a plain success status, whose old items are kept'],
  ];
  return warnings.flatMap(([count, description]) => (count ? `${description}: ${count}.` : []));
}
