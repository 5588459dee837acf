import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  createAssistantMessage,
  createChatRow as createRowWithoutId,
  createSystemMessage,
  createUserMessage,
} from '../support/chats.ts';
import { createTempDirectory, parseJsonl, toJsonl } from '../support/cli.ts';

export { createAssistantMessage, createSystemMessage, createUserMessage };
export const createChatRow = (question, answer, extraFields = {}) =>
  createRowWithoutId(question, answer, { id: 'r', ...extraFields });

export const createContestRow = (index) =>
  createChatRow(
    `Solve problem ${index}.`,
    `\`\`\`cpp\n#include <iostream>\nint main() { std::cout << ${index}; }\n\`\`\``,
    {
      id: `r${index}`,
      source: index % 4 === 0 ? 'cses' : 'usaco',
      difficulty_bucket: index % 2 === 0 ? 'easy' : 'hard',
      problem_id: `p${index}`,
      tests: [{ input: '0', output: `${index}` }],
    },
  );
export const createContestRows = (count) => Array.from({ length: count }, (_, index) => createContestRow(index));

export const TOOL_CHAT = {
  id: 'tide',
  tools: [{ type: 'function', function: { name: 'tide', description: 'See  https://tides.example/docs' } }],
  messages: [
    createUserMessage('Tide?'),
    {
      role: 'assistant',
      content: null,
      reasoning_content: 'Ask the tool.',
      tool_calls: [{ id: 't1', type: 'function', function: { name: 'tide', arguments: '{}' } }],
    },
    { role: 'tool', tool_call_id: 't1', content: '{"level":  "low", "more": "https://tides.example/now"}' },
    createAssistantMessage('Low.'),
  ],
};

/** A new directory with `data.jsonl` in it, made of rows or of text. */
export function createWorkspace(data) {
  const directory = createTempDirectory();
  const getPath = (name) => join(directory, name);
  const write = (name, content) =>
    writeFileSync(getPath(name), typeof content === 'string' ? content : JSON.stringify(content));
  const readText = (name = 'out.jsonl') => readFileSync(getPath(name), 'utf8');
  write('data.jsonl', Array.isArray(data) ? toJsonl(data) : data);
  return {
    ...{
      dir: directory,
      path: getPath,
      write,
      text: readText,
      input: getPath('data.jsonl'),
      output: getPath('out.jsonl'),
    },
    rows: (name) => parseJsonl(readText(name)),
    json: (name) => JSON.parse(readText(name)),
  };
}
