import { ALL_PII_TYPES, type PiiType } from '../../text/pii/index.ts';
import type { Params } from '../operation.ts';
import { createInputError } from '../options/checks.ts';
import { choice, list, nonEmptyText, withDefault } from '../options/declare-option.ts';
import { transformOptions } from '../options/shared-options.ts';
import { Counter } from '../reports/counter.ts';
import type { JsonObject } from '../rows/json-values.ts';
import { defineRowMapper } from '../rows/row-mapper.ts';
import type { ParsedRow } from '../rows/row-reader.ts';
import {
  applyEdit,
  createFieldsEdit,
  type RowEdit,
  transformBatches,
  transformOnThreads,
  UNCHANGED,
} from '../rows/row-writer.ts';
import { RowMasker } from '../rules/row-masker.ts';

const REDACT_MODES = ['redact', 'flag', 'drop'] as const;

export const redactPiiOptions = {
  ...transformOptions,
  mode: withDefault(
    choice(REDACT_MODES),
    'redact',
    'replace each value with its type, list the types in a field, or drop the row',
  ),
  piiTypes: withDefault(list(choice(ALL_PII_TYPES)), [...ALL_PII_TYPES], 'types to find', {
    aliases: ['types'],
    isCommaSeparated: true,
  }),
  piiField: withDefault(nonEmptyText(), '_pii_detected', 'field that lists the types in flag mode', {
    requires: 'mode',
  }),
};

export interface RedactPiiReport {
  tool: 'redact_pii';
  mode: (typeof REDACT_MODES)[number];
  total_records: number;
  pii_records: number;
  written_records: number;
  dropped_records: number;
  invalid_records: number;
  /** The number of rows with each type. */
  pii_type_counts: Record<string, number>;
}

/** Ordered as flag mode lists them. */
const TYPE_NAMES: Record<PiiType, string> = {
  email: 'EMAIL',
  phone: 'PHONE',
  ssn: 'SSN',
  card: 'CREDIT_CARD',
  ipv4: 'IP_ADDRESS',
  ipv6: 'IP_ADDRESS',
  url: 'URL',
  iban: 'IBAN',
  secret: 'SECRET',
};
const NAME_ORDER = [...new Set(Object.values(TYPE_NAMES)), 'PERSON', 'ORG', 'GPE', 'LOC'];

/** Masks people, organizations and locations in place, and returns the types found in each row. */
export type NamePass = (rows: JsonObject[]) => Promise<Set<string>[]>;

type RedactParams = Params<typeof redactPiiOptions>;

/** The edit of a row without personal data, or the row's types with its edit, which is undefined in drop mode. */
type RowResult = RowEdit | { types: string[]; edit?: RowEdit };

function createRowRedactor({
  mode,
  piiField,
  piiTypes,
}: RedactParams): (row: ParsedRow, nameTypes?: Set<string>) => RowResult {
  let detectedTypes = new Set<string>();
  const masker = new RowMasker(piiTypes, ({ type }) => {
    detectedTypes.add(TYPE_NAMES[type]);
    return `[${TYPE_NAMES[type]}]`;
  });
  return (row, nameTypes = new Set()) => {
    detectedTypes = nameTypes;
    const masked = masker.maskRow(row.value);
    if (detectedTypes.size === 0) {
      return mode === 'flag' && Object.hasOwn(row.value, piiField)
        ? createFieldsEdit(row, { [piiField]: [] })
        : UNCHANGED;
    }
    const types = [...detectedTypes];
    if (mode === 'flag')
      return {
        types,
        edit: createFieldsEdit(row, { [piiField]: NAME_ORDER.filter((name) => detectedTypes.has(name)) }),
      };
    return { types, edit: mode === 'redact' ? JSON.stringify(masked) : undefined };
  };
}

export const rowMapper = defineRowMapper(import.meta.url, createRowRedactor);

/** Finds personal data anywhere in each row. A row without any is written byte for byte. */
export async function redactRows(params: RedactParams, maskNames?: NamePass): Promise<RedactPiiReport> {
  const { input, output, mode, piiTypes } = params;
  if (piiTypes.length === 0) throw createInputError('piiTypes must have at least one type');
  const types = new Counter();
  let piiRows = 0;
  const countTypes = (result: RowResult): RowEdit | undefined => {
    if (typeof result === 'string') return result;
    piiRows++;
    for (const name of result.types) types.add(name);
    return result.edit;
  };
  const redactRow = createRowRedactor(params);
  const readerOptions = { ...params, exactNumbers: mode === 'redact' };
  const counts = maskNames
    ? await transformBatches(input, output, readerOptions, async (rows) => {
        const names = await maskNames(rows.map(({ value }) => value));
        return rows.map((row, index) => applyEdit(row, countTypes(redactRow(row, names[index]))));
      })
    : await transformOnThreads(rowMapper, readerOptions, countTypes);
  return {
    tool: 'redact_pii',
    mode,
    total_records: counts.total,
    pii_records: piiRows,
    written_records: counts.written,
    dropped_records: mode === 'drop' ? piiRows : 0,
    invalid_records: counts.invalid,
    pii_type_counts: types.toObject(),
  };
}
