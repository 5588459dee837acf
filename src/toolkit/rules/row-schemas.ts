import { Turn } from '../../chat/turn.ts';
import { isJsonObject, type JsonObject } from '../rows/json-values.ts';

export const SCHEMAS = ['basic_sft', 'cp_sft_v1'] as const;
export type Schema = (typeof SCHEMAS)[number];
export const DEFAULT_SCHEMA: Schema = 'basic_sft';
/** The fields that any schema checks. */
export const SCHEMA_FIELDS = ['id', 'messages', 'source', 'problem_id', 'tests'];

/** Returns a function that lists a row's schema errors. */
export function createSchemaValidator(schema: Schema): (row: JsonObject) => string[] {
  const isContestRow = schema === 'cp_sft_v1';
  const names = isContestRow ? ['id', 'source', 'problem_id'] : ['id'];
  return (row) => {
    const errors: string[] = [];
    for (const name of names) {
      if (row[name] === undefined) errors.push(`missing_${name}`);
      else if (!isNonBlank(row[name])) errors.push(`invalid_${name}`);
    }
    const messages = requireList(row.messages, 'messages', errors);
    for (let index = 0; index < messages.length; index++) checkMessage(messages, index, errors);
    if (isContestRow) for (const test of requireList(row.tests, 'tests', errors)) checkTest(test, errors);
    return errors;
  };
}

const isNonBlank = (value: unknown): boolean => typeof value === 'string' && value.trim() !== '';

function requireList(value: unknown, name: string, errors: string[]): unknown[] {
  if (Array.isArray(value) && value.length > 0) return value;
  if (value === undefined || value === null) errors.push(`missing_${name}`);
  else errors.push(Array.isArray(value) ? `${name}_empty` : `${name}_not_list`);
  return [];
}

function checkMessage(messages: unknown[], index: number, errors: string[]): void {
  const message = messages[index];
  if (!isJsonObject(message)) {
    errors.push('message_not_dict');
    return;
  }
  if (!isNonBlank(message.role)) errors.push('message_invalid_role');
  if (isNonBlank(message.content)) return;
  const turn = Turn.fromMessage(messages, index);
  const hasParts = Array.isArray(message.content) && !turn.isEmpty;
  // An empty string is a valid tool reply.
  const isEmptyToolReply = turn.role === 'tool' && typeof message.content === 'string';
  if (!(hasParts || isEmptyToolReply || turn.hasToolCalls)) errors.push('message_invalid_content');
}

function checkTest(test: unknown, errors: string[]): void {
  if (!isJsonObject(test)) errors.push('test_not_dict');
  else if (test.input === undefined || test.output === undefined) errors.push('test_missing_io');
  else for (const side of ['input', 'output']) if (!isNonBlank(test[side])) errors.push(`test_invalid_${side}`);
}
