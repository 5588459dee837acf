import { INPUT_SEPARATOR } from '../../chat/turn.ts';
import { getFieldByPath } from '../../util/field-path.ts';
import type { Params } from '../operation.ts';
import { createInputError } from '../options/checks.ts';
import { list, optional, text } from '../options/declare-option.ts';
import { isJsonObject, type JsonObject } from '../rows/json-values.ts';

/** Locates the prompt and the response in rows of an unknown shape, such as a spreadsheet's. */
export const columnOptions = {
  promptFields: optional(list(text()), "column with the user's turn; several are joined with a blank line", {
    flag: 'prompt-field',
  }),
  responseField: optional(text(), 'column with the answer'),
  // The other columns are omitted by default, because they often hold personal data.
  keepFields: optional(list(text()), 'another column to copy; the rest are omitted', { flag: 'keep-field' }),
};

export type ColumnOptions = Params<typeof columnOptions>;

/** Returns the columns named in the options. An empty list means that the row shape is detected. */
export function listNamedColumns({ promptFields = [], responseField, keepFields = [] }: ColumnOptions): string[] {
  if (promptFields.length > 0 && responseField !== undefined) return [...promptFields, responseField, ...keepFields];
  if (promptFields.length === 0 && responseField === undefined && keepFields.length === 0) return [];
  throw createInputError('To name columns, give both --prompt-field and --response-field.');
}

/** Returns a row with `messages`, or the reason why the columns form no conversation. */
export function convertColumnsToChat(row: JsonObject, options: ColumnOptions): JsonObject | string {
  const { promptFields = [], responseField = '', keepFields = [] } = options;
  const texts: string[] = [];
  for (const name of [...promptFields, responseField]) {
    const value = getFieldByPath(row, name) ?? '';
    if (Array.isArray(value) || isJsonObject(value)) return `${name} is not text`;
    texts.push(typeof value === 'string' ? value : JSON.stringify(value));
  }
  const answer = texts.pop() as string;
  const question = texts.filter(isNonBlank).join(INPUT_SEPARATOR);
  if (!isNonBlank(question)) return `${promptFields.join(', ')} is blank or missing`;
  if (!isNonBlank(answer)) return `${responseField} is blank or missing`;
  const keptFields = Object.fromEntries(keepFields.map((name) => [name, getFieldByPath(row, name)]));
  if (keptFields.messages !== undefined) return 'it already has a field named messages';
  return {
    ...keptFields,
    messages: [
      { role: 'user', content: question },
      { role: 'assistant', content: answer },
    ],
  };
}

const isNonBlank = (text: string): boolean => /\S/.test(text);
