// Classifies the keys that a row holds beside its dialogue.
import type { JsonObject } from '../util/json.ts';
import { type Conversation, findTools, getRequestFields } from './conversation.ts';

export const MEDIA_KEYS = ['image', 'images', 'audio', 'audios', 'video', 'videos'];

/** Keys that TRL, axolotl, LLaMA-Factory, ms-swift, verl or OpenAI read beside the dialogue. */
const TRAINING_KEY = new RegExp(
  `^(?:${[
    ...MEDIA_KEYS,
    '(?:image|audio|video)_(?:url|path|file)s?|objects',
    'functions|parallel_tool_calls|tool_choice|chat_template_kwargs|enable_thinking|response_format',
    // Prompt or answer text that the dialogue did not consume.
    'instruction|question|input|context|documents|history|output|response|completions?',
    'reasoning(?:_content)?|thinking',
    String.raw`(?:\w+[_-])?(?:chosen|rejected)(?:[_-]\w+)?`,
    // Labels, weights and reward inputs.
    String.raw`labels?|kto_tag|margin|mask|loss_\w+|(?:[a-z]+_)?weights?|score|rating|reward(?:_model)?`,
    'answer|solution|ground_truth|reference_answer|verification_info|test_cases|data_source',
    '(?:answer|label|correct|gold|target|choice)_(?:id|idx|index)',
  ].join('|')})$`,
);

/** Identifiers, provenance, timestamps, and annotations such as `_rm_score`. */
const METADATA_KEY =
  /^(?:_.*|(?:.*[_-])?(?:id|uuid|uid|idx|index|hash|url|meta|metadata|source|timestamp|date|time|at)|.*[a-z](?:Id|At)|title|split|dataset|origin|category|tags?|topic|license|lang|language|model|author|schemaVersion|anthropic_version)$/;

/** True for a key that identifies or describes a row. Rows that differ only in such keys are duplicates. */
export const isMetadataKey = (key: string): boolean => METADATA_KEY.test(key) || key === 'ID';

const isNonEmpty = (value: unknown): boolean =>
  value !== null && value !== '' && !(Array.isArray(value) && value.length === 0);

const isTrainingKey = (key: string): boolean => TRAINING_KEY.test(key);

/** The keys of the row that hold its turns or tool schemas. */
export function getConsumedKeys(conversation: Conversation): string[] {
  const { row, dialogueKeys } = conversation;
  return [...dialogueKeys, 'tools', ...(findTools(conversation).container === row.toolConfig ? ['toolConfig'] : [])];
}

/** The non-empty fields beside the dialogue and `tools` for which `isSelected` returns true. */
function selectFields(conversation: Conversation, isSelected: (key: string) => boolean): JsonObject {
  const consumedKeys = getConsumedKeys(conversation);
  const request = getRequestFields(conversation);
  const fields = request === conversation.row ? request : { ...conversation.row, ...request, messages: null };
  const isSelectedEntry = ([key, value]: [string, unknown]): boolean =>
    (isNonEmpty(value) || (MEDIA_KEYS.includes(key) && Array.isArray(value))) &&
    !consumedKeys.includes(key) &&
    isSelected(key);
  return Object.fromEntries(Object.entries(fields).filter(isSelectedEntry));
}

/** The fields beside the dialogue and `tools` that a trainer reads: labels, weights, media and template settings. */
export const getTrainingFields = (conversation: Conversation): JsonObject => selectFields(conversation, isTrainingKey);

/** Columns that repeat the dialogue, or that a trainer would read in its place. */
const RESERVED_KEYS = ['messages', 'conversations', 'prompt', 'system'];

/** All fields beside the dialogue except metadata: a reward function or a template can read any column. */
export const getExportedFields = (conversation: Conversation): JsonObject =>
  selectFields(conversation, (key) => isTrainingKey(key) || !(isMetadataKey(key) || RESERVED_KEYS.includes(key)));

/** The fields that are neither dialogue, training fields nor metadata. */
export const getUnclassifiedFields = (conversation: Conversation): JsonObject =>
  selectFields(conversation, (key) => !isTrainingKey(key) && !isMetadataKey(key));

/** True when a turn has a media part, or a field such as `images` is not empty. */
export const hasMedia = ({ row, turns, rejected }: Conversation): boolean =>
  hasMediaField(row) || [...turns, ...rejected].some((turn) => turn.media.length > 0);

export const hasMediaField = (row: JsonObject): boolean => MEDIA_KEYS.some((key) => [row[key]].flat().some(Boolean));

/** The desirability label of an unpaired preference (KTO) row, and its key. Undefined for other rows. */
export function findLabel({ row, shape }: Conversation): { key: string; value: unknown } | undefined {
  for (const key of ['label', 'kto_tag']) {
    const value = row[key];
    if (typeof value === 'boolean') return { key, value };
    // A CSV cell is a string, and Python treats "false" as true.
    if (typeof value === 'string' && /^(?:true|false)$/i.test(value)) return { key, value: /^t/i.test(value) };
    // Beside other layouts, a numeric `label` is usually a class.
    const isKtoLayout = key === 'kto_tag' || (shape === 'prompt-completion' && row.completion !== undefined);
    if (isKtoLayout && value !== undefined && value !== null) return { key, value };
  }
  return undefined;
}
