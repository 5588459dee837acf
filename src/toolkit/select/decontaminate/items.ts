import { CleanerError } from '../../../core/errors.ts';
import { isJsonObject, type JsonObject } from '../../rows/json-values.ts';
import { type ReaderOptions, RowReader } from '../../rows/row-reader.ts';

export interface BenchmarkItem {
  /** The item's id, or else its line number. */
  id: string;
  /** The question or prompt. */
  text: string;
  choices?: string[];
}

export interface Benchmark {
  name: string;
  items: BenchmarkItem[];
}

const TEXT_KEYS = ['text', 'question', 'prompt', 'problem', 'instruction'];

/** Reads a file with a `text` field, or one in the layout that MMLU, HumanEval, GSM8K or ARC is published in. */
export async function readItems(location: string, options?: ReaderOptions): Promise<BenchmarkItem[]> {
  await using reader = await RowReader.open(location, options);
  const items: BenchmarkItem[] = [];
  await reader.forEachRow(({ value, line }) => {
    const item = parseItem(value, line);
    if (!item) {
      throw new CleanerError(
        'FIELD_MISSING',
        `${reader.ref}: line ${line} has none of the fields ${TEXT_KEYS.join(', ')}.`,
      );
    }
    items.push(item);
  });
  if (items.length === 0) throw new CleanerError('INVALID_INPUT', `${reader.ref} holds no benchmark items.`);
  return items;
}

function parseItem(row: JsonObject, line: number): BenchmarkItem | undefined {
  // ARC's own release nests the stem and the choices under `question`.
  const nested = isJsonObject(row.question) ? row.question : undefined;
  const text = [nested?.stem, ...TEXT_KEYS.map((key) => row[key])].find((value) => typeof value === 'string');
  if (text === undefined) return undefined;
  const id = row.task_id ?? row.id ?? line;
  const choices = parseChoices((nested ?? row).choices);
  return { id: typeof id === 'string' ? id : JSON.stringify(id), text, ...(choices && { choices }) };
}

function parseChoices(choices: unknown): string[] | undefined {
  const list = isJsonObject(choices) ? choices.text : choices;
  if (!Array.isArray(list)) return undefined;
  return list
    .map((choice) => (isJsonObject(choice) ? choice.text : choice))
    .map((text) => (typeof text === 'string' ? text : JSON.stringify(text)));
}
