import type { Row } from '../../core/source.ts';
import { Random } from '../../util/random.ts';
import { defineOperation, type LibraryOptions, type Params, runOperation } from '../operation.ts';
import { createInputError } from '../options/checks.ts';
import { choice, integer, list, optional, required, text, withDefault } from '../options/declare-option.ts';
import { inputFile, outputFile, randomSeed, readOptions } from '../options/shared-options.ts';
import { type Issue, IssueLog } from '../reports/issue-log.ts';
import { formatCategory, getOwnValue } from '../rows/json-values.ts';
import { RowReader } from '../rows/row-reader.ts';
import { openOutput } from '../rows/row-writer.ts';
import { createSchemaValidator, SCHEMA_FIELDS, SCHEMAS } from '../rules/row-schemas.ts';

/** The options that `sample` and `audit` share. */
export const samplingOptions = {
  numRows: required(integer({ min: 1 }), 'rows to sample', { shortFlag: 'n', valueName: 'count' }),
  seed: randomSeed,
  stratify: withDefault(list(text()), [], "sample each combination of these fields' values proportionally", {
    valueName: 'fields',
    isCommaSeparated: true,
  }),
  schema: optional(choice(SCHEMAS), 'sample only rows that are valid under this schema'),
  ...readOptions,
};

const OPTIONS = { input: inputFile, output: outputFile, ...samplingOptions };

export interface SampleReport {
  requested_rows: number;
  sampled_rows: number;
  sampled_line_numbers: number[];
  valid_rows_seen: number;
  invalid_json_rows: number;
  invalid_schema_rows: number;
  seed: number;
  stratify: string[] | null;
  missing_strata_field_rows: number;
  strata_counts_seen: Record<string, number>;
  strata_counts_sampled: Record<string, number>;
  error_counts_by_reason: Record<string, number>;
  issue_examples: Issue[];
}

interface Stratum {
  name: string;
  size: number;
  quota: number;
  seenCount: number;
  /** Positions of the rows sampled so far. */
  reservoir: number[];
}

export const operation = defineOperation({
  options: OPTIONS,
  examples: ['sample data.jsonl -o sample.jsonl -n 500 --stratify source'],
  run: writeSample,
});

export type SampleOptions = LibraryOptions<typeof OPTIONS>;

/** Writes the sampled rows in input order, byte for byte. */
export const sampleJsonl = (input: string, output: string, options: SampleOptions): Promise<SampleReport> =>
  runOperation(operation, { ...options, input, output });

async function writeSample(params: Params<typeof OPTIONS>): Promise<SampleReport> {
  const { input, output } = params;
  await using file = await openOutput(output, [input]);
  const report = await drawSample(input, params, (rows) => {
    for (const { json } of rows) file.writeLine(json);
    return file.drain();
  });
  await file.commit();
  return report;
}

/** The first pass selects positions and the second reads their rows, so no text is held in memory. */
export async function drawSample(
  input: string,
  params: Params<typeof samplingOptions>,
  writeRows: (rows: Row[]) => Promise<unknown>,
): Promise<SampleReport> {
  const { numRows, seed, stratify, schema } = params;
  const random = new Random(seed);
  const findSchemaErrors = schema && createSchemaValidator(schema);
  const issues = new IssueLog();
  const strata = new Map<string, Stratum>();
  const stratumByRow: (Stratum | undefined)[] = [];
  let missingFieldCount = 0;
  const excludeRow = ({ line }: Row, reason: string): void => {
    issues.add(line, reason);
    stratumByRow.push(undefined);
  };

  await using reader = await RowReader.open(input, {
    ...params,
    rereadable: true,
    selectedFields: schema ? [...stratify, ...SCHEMA_FIELDS] : stratify,
    onInvalid: excludeRow,
  });
  await reader.forEachRow((row) => {
    if (findSchemaErrors?.(row.value).length) return excludeRow(row, 'invalid_schema');
    let name = '';
    let hasMissingField = false;
    for (let index = 0; index < stratify.length; index++) {
      const value = getOwnValue(row.value, stratify[index]) ?? undefined;
      hasMissingField ||= value === undefined;
      name = index === 0 ? formatCategory(value) : `${name}|${formatCategory(value)}`;
    }
    if (hasMissingField) missingFieldCount++;
    const stratum = strata.getOrInsertComputed(name, createStratum);
    stratum.size++;
    stratumByRow.push(stratum);
  });

  const strataList = [...strata.values()];
  const eligible = strataList.reduce((sum, { size }) => sum + size, 0);
  allocateQuotas(strataList, Math.min(numRows, eligible), eligible);
  const isSelected = new Uint8Array(stratumByRow.length);
  stratumByRow.forEach((stratum, position) => {
    if (stratum?.quota) updateReservoir(stratum, position, random);
  });
  for (const { reservoir } of strataList) for (const position of reservoir) isSelected[position] = 1;
  let position = 0;
  const lines: number[] = [];
  for await (const batch of reader.readRawBatches()) {
    const rows = batch.filter(() => isSelected[position++]);
    for (const { line } of rows) lines.push(line);
    if (rows.length > 0) await writeRows(rows);
  }
  if (position !== isSelected.length) throw createInputError(`${reader.ref} changed while it was being read.`);

  const countByStratum = (property: 'size' | 'quota'): Record<string, number> =>
    Object.fromEntries(stratify.length > 0 ? strataList.map((stratum) => [stratum.name, stratum[property]]) : []);
  return {
    requested_rows: numRows,
    sampled_rows: lines.length,
    sampled_line_numbers: lines,
    valid_rows_seen: eligible,
    invalid_json_rows: reader.invalidRows,
    invalid_schema_rows: reader.validRows - eligible,
    seed,
    stratify: stratify.length > 0 ? stratify : null,
    missing_strata_field_rows: missingFieldCount,
    strata_counts_seen: countByStratum('size'),
    strata_counts_sampled: countByStratum('quota'),
    error_counts_by_reason: issues.counts,
    issue_examples: issues.examples,
  };
}

const createStratum = (name: string): Stratum => ({ name, size: 0, quota: 0, seenCount: 0, reservoir: [] });

/** Largest remainder method. A tie goes to the stratum that was seen first. */
function allocateQuotas(strata: Stratum[], sampleSize: number, total: number): void {
  let remaining = sampleSize;
  for (const stratum of strata) {
    stratum.quota = Math.floor((stratum.size * sampleSize) / total);
    remaining -= stratum.quota;
  }
  const remainder = ({ size }: Stratum): number => (size * sampleSize) % total;
  for (const stratum of strata.toSorted((a, b) => remainder(b) - remainder(a)).slice(0, remaining)) stratum.quota++;
}

/** Reservoir sampling (Vitter's algorithm R). */
function updateReservoir(stratum: Stratum, position: number, random: Random): void {
  const slot = ++stratum.seenCount <= stratum.quota ? stratum.seenCount - 1 : random.nextInt(stratum.seenCount);
  if (slot < stratum.quota) stratum.reservoir[slot] = position;
}
