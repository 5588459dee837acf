// Checks the row layouts that a framework trains on but that are not conversations.
import { Turn } from '../../../chat/turn.ts';
import { isObject, type JsonObject } from '../../../util/json.ts';
import type { Framework } from './frameworks.ts';

export interface PlainLayout {
  name: string;
  /** The frameworks that document the layout. unsloth trains through TRL. */
  frameworks: readonly Framework[];
  matches(row: JsonObject): boolean;
  /** Returns the reason why a row of this layout is invalid. */
  findError?(row: JsonObject): string | false;
  /** Returns the text that the trainer tokenizes. */
  getText(row: JsonObject): string;
}

const TRL_AND_AXOLOTL = ['trl', 'unsloth', 'axolotl'] as const;
const PER_TOKEN_KEYS = ['labels', 'attention_mask', 'completion_mask', 'assistant_masks', 'position_ids'];
const ANSWER_KEYS = ['completion', 'output', 'response', 'chosen', 'rejected'];
/** The label that excludes a token from the loss. */
const IGNORE_INDEX = -100;

const isNonBlank = (value: unknown): value is string => typeof value === 'string' && /\S/.test(value);

const isListOf = (value: unknown, isItem: (item: unknown) => boolean): value is unknown[] =>
  Array.isArray(value) && value.length > 0 && value.every(isItem);

/** A trainer that finds `input_ids` ignores the other columns. */
export const TOKENIZED_LAYOUT: PlainLayout = {
  name: 'tokenized',
  frameworks: TRL_AND_AXOLOTL,
  matches: (row) => Array.isArray(row.input_ids),
  findError(row) {
    const { input_ids: ids, labels } = row;
    if (!isListOf(ids, (id) => Number.isInteger(id) && (id as number) >= 0)) return 'invalid_input_ids';
    const hasOtherLength = (list: unknown): boolean => Array.isArray(list) && list.length !== ids.length;
    const mismatchedKey = PER_TOKEN_KEYS.find((key) => hasOtherLength(row[key]));
    if (mismatchedKey) return `length_mismatch:${mismatchedKey}`;
    return isListOf(labels, (label) => label === IGNORE_INDEX) && 'nothing_to_train_on';
  },
  getText: () => '',
};

const LAYOUTS: PlainLayout[] = [
  TOKENIZED_LAYOUT,
  {
    name: 'segments',
    frameworks: ['axolotl'],
    matches: (row) => Array.isArray(row.segments),
    findError({ segments }) {
      const isSegment = (item: unknown): boolean =>
        isObject(item) && typeof item.text === 'string' && typeof item.label === 'boolean';
      if (!isListOf(segments, isSegment)) return 'invalid_segments';
      return !(segments as JsonObject[]).some(({ label, text }) => label && text) && 'nothing_to_train_on';
    },
    getText: ({ segments }) => (segments as JsonObject[]).map((segment) => segment?.text).join(''),
  },
  {
    name: 'stepwise',
    frameworks: TRL_AND_AXOLOTL,
    matches: (row) => Array.isArray(row.completions),
    findError({ prompt, completions, labels }) {
      if (!isNonBlank(prompt) || !isListOf(completions, isNonBlank)) return 'invalid_steps';
      if (!isListOf(labels, (label) => typeof label === 'boolean' || typeof label === 'number')) return 'invalid_label';
      return labels.length !== completions.length && 'length_mismatch:labels';
    },
    getText: ({ prompt, completions }) => [prompt, completions].flat().join('\n'),
  },
  {
    name: 'text',
    frameworks: [...TRL_AND_AXOLOTL, 'torchtune'],
    matches: (row) => isNonBlank(row.text),
    getText: (row) => row.text as string,
  },
  {
    name: 'prompt',
    frameworks: TRL_AND_AXOLOTL,
    matches: ({ prompt }) => isNonBlank(prompt) || isListOf(prompt, isObject),
    // A null answer is a missing answer, not a prompt-only row.
    findError: (row) => ANSWER_KEYS.some((key) => key in row) && 'missing_assistant_turn',
    getText: ({ prompt }) => (typeof prompt === 'string' ? prompt : JSON.stringify(prompt)),
  },
];

export const findPlainLayout = (row: JsonObject, framework: Framework): PlainLayout | undefined =>
  LAYOUTS.find((layout) => layout.frameworks.includes(framework) && layout.matches(row));

/** The turns of a prompt-only row whose prompt is a list of messages. */
export const readPromptTurns = ({ prompt }: JsonObject): Turn[] =>
  Array.isArray(prompt) ? prompt.map((_, index) => Turn.fromMessage(prompt, index)) : [];
