import { join } from 'node:path';
import { createTempDirectory, readJsonl, writeJsonl } from './cli.ts';

export const createUserMessage = (content) => ({ role: 'user', content });
export const createAssistantMessage = (content) => ({ role: 'assistant', content });
export const createSystemMessage = (content) => ({ role: 'system', content });
export const createChatRow = (question, answer, extra = {}) => ({
  ...extra,
  messages: [createUserMessage(question), createAssistantMessage(answer)],
});
export const createToolCall = (id, name, values) => ({ id, type: 'function', function: { name, arguments: values } });

/** A tool call without content, its reply, and the answer. */
export const createToolCallRow = () => ({
  messages: [
    createUserMessage('Tide?'),
    { role: 'assistant', tool_calls: [createToolCall('t1', 'tide', '{}')] },
    { role: 'tool', tool_call_id: 't1', content: '{"level": 0.40}' },
    createAssistantMessage('Low.'),
  ],
});

/** The same with everything that copying only roles and contents would lose. */
export function createRichToolCallRow() {
  const row = {
    id: 'r1',
    ...createToolCallRow(),
    tools: [{ type: 'function', function: { name: 'tide', parameters: {} } }],
  };
  Object.assign(row.messages[1], { content: null, reasoning_content: 'I should look it up.' });
  return row;
}

export const writeInputFile = (rows) => writeJsonl(join(createTempDirectory(), 'in.jsonl'), rows);

/** Runs a library function of the form (input, output, options) on rows. */
export async function runOperation(operation, rows, options) {
  const output = join(createTempDirectory(), 'out.jsonl');
  const report = await operation(typeof rows === 'string' ? rows : writeInputFile(rows), output, options);
  return { report, rows: readJsonl(output), output };
}
