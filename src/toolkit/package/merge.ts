import { defineOperation, type LibraryOptions, type Params, runOperation } from '../operation.ts';
import { assertSingleStdin, createInputError } from '../options/checks.ts';
import { list, nonEmptyText, required, toggle } from '../options/declare-option.ts';
import { INPUT_HELP, outputFile, readOptions } from '../options/shared-options.ts';
import { createRowHasher, JsonHashInterner } from '../rows/key-hash.ts';
import { defineRowMapper, LIGHT_MAPPER_BYTES } from '../rows/row-mapper.ts';
import { RowReader } from '../rows/row-reader.ts';
import { openOutput } from '../rows/row-writer.ts';

const OPTIONS = {
  inputs: required(list(nonEmptyText()), INPUT_HELP, { argument: '<inputs...>', role: 'input' }),
  output: outputFile,
  dedup: toggle('drop rows that equal an earlier row, whatever the order of their keys'),
  ...readOptions,
};

export interface MergeReport {
  total_rows: number;
  written_rows: number;
  duplicate_rows: number;
  invalid_json_rows: number;
}

export const operation = defineOperation({
  options: OPTIONS,
  examples: ['merge a.jsonl b.jsonl -o merged.jsonl --dedup'],
  run: mergeRows,
  validate({ inputs }) {
    if (inputs.length === 0) throw createInputError('Name at least one file to merge.');
    assertSingleStdin(inputs);
  },
});

export type MergeOptions = LibraryOptions<typeof OPTIONS, 'inputs' | 'output'>;

export const mergeJsonl = (inputs: string[], output: string, options: MergeOptions = {}): Promise<MergeReport> =>
  runOperation(operation, { ...options, inputs, output });

async function mergeRows(params: Params<typeof OPTIONS>): Promise<MergeReport> {
  const { inputs, output } = params;
  const seenRows = params.dedup ? new JsonHashInterner() : undefined;
  const report = { total_rows: 0, written_rows: 0, duplicate_rows: 0, invalid_json_rows: 0 };
  await using file = await openOutput(output, inputs);
  for (const input of inputs) {
    await using reader = await RowReader.open(input, { ...params, selectedFields: [] });
    const drain = (): Promise<void> => file.drain();
    if (seenRows)
      await reader.forEachResult(
        rowMapper,
        {},
        (hash, { json }) => {
          if (seenRows.addIfNew(hash)) file.writeLine(json);
          else report.duplicate_rows++;
        },
        drain,
      );
    else await reader.forEachRow(({ json }) => file.writeLine(json), drain);
    report.total_rows += reader.totalRows;
    report.invalid_json_rows += reader.invalidRows;
  }
  await file.commit();
  report.written_rows = report.total_rows - report.invalid_json_rows - report.duplicate_rows;
  return report;
}

export const rowMapper = defineRowMapper(import.meta.url, (_config: object) => createRowHasher(), LIGHT_MAPPER_BYTES);
