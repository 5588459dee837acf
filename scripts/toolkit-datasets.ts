import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type JsonObject, readConversation, toMessages } from '../src/chat/index.ts';
import { RowReader } from '../src/toolkit/rows/row-reader.ts';

/** The rows of each fine-tuning file in a directory, by the file's name up to its first dot. */
export async function readDatasets(directory: string): Promise<Map<string, JsonObject[]>> {
  const datasets = new Map<string, JsonObject[]>();
  for (const name of (await readdir(directory)).filter((file) => /\.(?:jsonl?|csv|parquet)\b/.test(file)).sort()) {
    await using reader = await RowReader.open(join(directory, name));
    const rows: JsonObject[] = [];
    await reader.forEachRow(({ value }) => rows.push(value));
    datasets.set(name.split('.')[0], rows);
  }
  if (datasets.size === 0) throw new Error(`${directory} holds no dataset.`);
  return datasets;
}

/** The rows in the one shape that Python cleanllm understands throughout: an id, a source and `messages`. */
export const toChatRows = (name: string, rows: JsonObject[]): JsonObject[] =>
  rows.flatMap((row, index) => {
    const conversation = readConversation(row);
    return conversation
      ? { id: `${name}-${index}`, source: `part${(index % 7) % 3}`, ...toMessages(conversation) }
      : [];
  });

export const toJsonl = (rows: object[]): string => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
