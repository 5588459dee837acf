import { convertRow, FORMATS, type Format, TOOL_ARGUMENT_TYPES } from '../../chat/convert.ts';
import { type Conversation, readConversation } from '../../chat/index.ts';
import { defineOperation, type LibraryOptions, type Params, runOperation } from '../operation.ts';
import { createInputError } from '../options/checks.ts';
import { choice, nonEmptyText, optional, required } from '../options/declare-option.ts';
import { inputFile, OUTPUT_FLAG, readOptions } from '../options/shared-options.ts';
import { defineRowMapper, getRowValue, LIGHT_MAPPER_BYTES } from '../rows/row-mapper.ts';
import type { ParsedRow } from '../rows/row-reader.ts';
import { type RowEdit, type RowOutput, transformOnThreads, UNCHANGED } from '../rows/row-writer.ts';
import { FieldPresenceCheck } from '../rows/scores.ts';
import { type ColumnOptions, columnOptions, convertColumnsToChat, listNamedColumns } from './convert-columns.ts';

const OPTIONS = {
  input: inputFile,
  output: required(nonEmptyText(), 'file to write, or - for standard output', { ...OUTPUT_FLAG, argument: '[output]' }),
  from: optional(choice(FORMATS), 'format that every row must have; by default it is detected', {
    valueName: 'format',
  }),
  to: required(choice(FORMATS), 'format to write', { valueName: 'format' }),
  toolArguments: optional(
    choice(TOOL_ARGUMENT_TYPES),
    'with --to chatml, write tool arguments as an object (TRL) or a JSON string (OpenAI); by default as in the input',
    { valueName: 'type' },
  ),
  ...columnOptions,
  ...readOptions,
};

export interface ConvertReport {
  tool: 'convert';
  from: Format | 'auto';
  to: Format;
  total_records: number;
  converted_records: number;
  /** With `skipInvalid`: rows that the target format cannot represent. */
  refused_records: number;
  invalid_records: number;
  refused: { line: number; reason: string }[];
}

function getSourceFormat({ shape, dialogueKeys, turns }: Conversation): Format | undefined {
  if (dialogueKeys.includes('instruction')) return 'alpaca';
  if (dialogueKeys.includes('conversations') || shape === 'sharegpt') return 'sharegpt';
  return dialogueKeys.includes('messages') || (shape !== 'gemini' && turns.every(({ list }) => list))
    ? 'chatml'
    : undefined;
}

export const operation = defineOperation({
  options: OPTIONS,
  examples: [
    'convert data.jsonl -o converted.jsonl --from sharegpt --to chatml',
    'convert tickets.csv -o chats.jsonl --to chatml --prompt-field Question --response-field "Agent reply"',
  ],
  run: convertRows,
  validate(params) {
    if (params.toolArguments && params.to !== 'chatml') throw createInputError('--tool-arguments needs --to chatml.');
    if (listNamedColumns(params).length > 0 && params.from !== undefined)
      throw createInputError('Give either --from or the names of columns, not both.');
  },
});

export type ConvertOptions = LibraryOptions<typeof OPTIONS>;

/** Throws at a row that the target format cannot represent, unless `skipInvalid` is set. */
export const convertJsonl = (input: string, output: string, options: ConvertOptions): Promise<ConvertReport> =>
  runOperation(operation, { ...options, input, output });

export const rowMapper = defineRowMapper(
  import.meta.url,
  (params: Params<typeof OPTIONS>) => {
    const usesColumns = listNamedColumns(params).length > 0;
    return (row): RowEdit | { reason: string } => {
      const converted = usesColumns ? convertColumns(row, params, params.to) : convertConversation(row, params);
      if (typeof converted === 'string') return { reason: converted };
      return converted === row.json ? UNCHANGED : JSON.stringify(converted);
    };
  },
  LIGHT_MAPPER_BYTES,
);

async function convertRows(params: Params<typeof OPTIONS>): Promise<ConvertReport> {
  const { from, to } = params;
  const refused: ConvertReport['refused'] = [];
  const expectedFields = listNamedColumns(params);
  const presenceCheck = new FieldPresenceCheck(expectedFields);
  let isAnyConverted = false;
  const beforeCommit = (): void => {
    presenceCheck.assertAllPresent('Check the name.');
    if (!isAnyConverted && refused.length > 0)
      throw createInputError(`No row can be converted to ${to}. Line ${refused[0].line}: ${refused[0].reason}.`);
  };
  const readerOptions = { ...params, exactNumbers: true, expectedFields, beforeCommit };
  const counts = await transformOnThreads(rowMapper, readerOptions, (result, row) => {
    if (!presenceCheck.isComplete) presenceCheck.observeRow(getRowValue(row));
    isAnyConverted ||= typeof result === 'string';
    if (typeof result === 'string') return result;
    if (!params.skipInvalid) {
      const advice = 'Use --skip-invalid to skip such rows.';
      throw createInputError(`line ${row.line} cannot be converted to ${to}: ${result.reason}. ${advice}`);
    }
    refused.push({ line: row.line, reason: result.reason });
    return undefined;
  });
  return {
    tool: 'convert',
    from: from ?? 'auto',
    to,
    total_records: counts.total,
    converted_records: counts.written,
    refused_records: refused.length,
    invalid_records: counts.invalid,
    refused,
  };
}

function convertColumns({ value }: ParsedRow, columns: ColumnOptions, to: Format): RowOutput | string {
  const chat = convertColumnsToChat(value, columns);
  return typeof chat === 'string' || to === 'chatml' ? chat : convertRow(readConversation(chat) as Conversation, to);
}

function convertConversation(row: ParsedRow, { from, to, toolArguments }: Params<typeof OPTIONS>): RowOutput | string {
  const conversation = readConversation(row.value);
  if (!conversation)
    return 'it is not a conversation in a known format; name its columns with --prompt-field and --response-field';
  const format = getSourceFormat(conversation);
  if (from !== undefined && format !== from) return `its format is ${format ?? conversation.shape}, not ${from}`;
  // A `messages` row may still need its parts, roles or label converted.
  const converted = format === to && to !== 'chatml' ? row.value : convertRow(conversation, to, toolArguments);
  return converted === row.value ? row.json : converted;
}
