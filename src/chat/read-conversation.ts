// Recognizes the layout of a row and locates its turns.
import { isDeepStrictEqual } from 'node:util';
import { isObject, type JsonObject } from '../util/json.ts';
import { isGeminiContents } from './adapters/gemini.ts';
import { isTranscript, readTranscriptTurns } from './adapters/transcript.ts';
import type { Conversation, Shape } from './conversation.ts';
import { type Role, Turn } from './turn.ts';

const SYSTEM_KEYS = ['system', 'system_prompt', 'systemInstruction', 'system_instruction'];
const PROMPT_KEYS = ['prompt', 'question', 'input'];
const ANSWER_KEYS = ['output', 'response', 'completion'];

/** Every top-level key that decides a row's turns. A reader that needs only the turns can skip the others. */
export const TURN_KEYS: readonly string[] = [
  ...'messages conversations conversation contents history instruction context'.split(' '),
  ...'chosen rejected chosen_messages rejected_messages chosen_response rejected_response'.split(' '),
  ...'preferred_output non_preferred_output'.split(' '),
  ...SYSTEM_KEYS,
  ...PROMPT_KEYS,
  ...ANSWER_KEYS,
];

/** Returns undefined when `row` has none of the known shapes. */
export function readConversation(row: unknown): Conversation | undefined {
  return isObject(row) ? new ConversationReader(row).read() : undefined;
}

class ConversationReader {
  readonly #row: JsonObject;
  #dialogueKeys: string[] = [];
  readonly #mirroredTurns: Turn[] = [];

  constructor(row: JsonObject) {
    this.#row = row;
  }

  read(): Conversation | undefined {
    const row = this.#row;
    // Keys are named in the code, here and below, because a lookup by a variable key is several times slower.
    if (isPresent(row.chosen) && isPresent(row.rejected)) return this.#readPair('chosen', 'rejected');
    if (isPresent(row.chosen_messages) && isPresent(row.rejected_messages))
      return this.#readPair('chosen_messages', 'rejected_messages');
    if (isPresent(row.chosen_response) && isPresent(row.rejected_response))
      return this.#readPair('chosen_response', 'rejected_response');
    if (isObject(row.input) && Array.isArray(row.input.messages)) {
      this.#dialogueKeys.push('input');
      const answer = this.#readField('preferred_output', 'assistant');
      const rejected = this.#readField('non_preferred_output', 'assistant');
      return this.#createConversation('openai-preference', readMessageTurns(row.input.messages), answer, rejected);
    }
    const listKey = this.#findListKey();
    if (listKey) {
      const shape = listKey === 'messages' ? 'messages' : listKey === 'contents' ? 'gemini' : 'sharegpt';
      return this.#createConversation(shape, this.#readList(listKey));
    }
    const isAlpaca = hasInstructionPrompt(row);
    const answerKey = ANSWER_KEYS.find((key) => isPresent(row[key]));
    if (!isAlpaca && !(isPresent(row.prompt) && answerKey)) return undefined;
    const answer = answerKey ? this.#readField(answerKey, 'assistant') : [];
    return this.#createConversation(isAlpaca ? 'alpaca' : 'prompt-completion', this.#readFlatPrompt(), answer);
  }

  #readPair(chosenKey: string, rejectedKey: string): Conversation {
    const areTranscripts = isTranscript(this.#row[chosenKey]) && isTranscript(this.#row[rejectedKey]);
    const [chosen, rejected] = [chosenKey, rejectedKey].map((key) =>
      areTranscripts ? this.#readTranscript(key) : this.#readField(key, 'assistant'),
    );
    const prompt = this.#readPairPrompt();
    if (chosen[0]?.role === 'user' || chosen[0]?.role === 'system') {
      const repeatedTurns = prompt.splice(findRepeatedPromptStart(prompt, chosen));
      this.#mirroredTurns.push(...repeatedTurns);
      if (repeatedTurns.length === 1) this.#releaseDistinctPrompt(repeatedTurns[0], chosen);
      const sharedCount = countSharedTurns(chosen, rejected);
      // A rejected side that is only an answer responds to the prompt of the chosen side.
      const isAnswerOnly = rejected[0]?.role === 'assistant';
      prompt.push(
        ...chosen.splice(0, isAnswerOnly ? chosen.findLastIndex(({ role }) => role === 'user') + 1 : sharedCount),
      );
      this.#mirroredTurns.push(...rejected.splice(0, sharedCount));
    }
    return this.#createConversation('preference', prompt, chosen, rejected);
  }

  /** Keeps a flat prompt as a column if `dialogue` lacks its text. TRL's layout has no other use for the key `prompt`. */
  #releaseDistinctPrompt(prompt: Turn, dialogue: Turn[]): void {
    const { list, key, inputKey, text } = prompt;
    if (list || key === 'prompt' || dialogue.some((turn) => turn.text.includes(text.trim()))) return;
    this.#dialogueKeys = this.#dialogueKeys.filter((name) => name !== key && name !== inputKey);
  }

  /** Some sets hold a `prompt` and also the whole chosen dialogue as `messages`. */
  #readPairPrompt(): Turn[] {
    const listKey = this.#findListKey();
    if (!listKey) return this.#readFlatPrompt();
    const list = this.#row[listKey] as unknown[];
    const endsWithAnswer = list.length > 0 && Turn.fromMessage(list, list.length - 1).role === 'assistant';
    if (!endsWithAnswer || !isPresent(this.#row.prompt)) return this.#readList(listKey);
    this.#mirroredTurns.push(...this.#readField(listKey, 'assistant'));
    return this.#readFlatPrompt();
  }

  #findListKey(): string | undefined {
    const row = this.#row;
    if (Array.isArray(row.messages)) return 'messages';
    if (Array.isArray(row.conversations)) return 'conversations';
    if (Array.isArray(row.conversation)) return 'conversation';
    return isGeminiContents(row.contents) ? 'contents' : undefined;
  }

  #readList(key: string): Turn[] {
    const row = this.#row;
    this.#dialogueKeys.push(key);
    const turns = readMessageTurns(row[key] as unknown[]);
    if (typeof row.prompt === 'string') {
      this.#mirroredTurns.push(new Turn('user', row, 'prompt'));
      // Conversion replaces only an exact copy. Any other `prompt` stays a column of its own.
      if (turns.some(({ role, content }) => role === 'user' && content === row.prompt))
        this.#dialogueKeys.push('prompt');
    }
    if (key === 'messages' && Array.isArray(row.conversations)) {
      this.#mirroredTurns.push(...readMessageTurns(row.conversations));
    }
    return turns;
  }

  /** Reads a field that holds text, content parts, one message or a list of messages. */
  #readField(key: string, role: Role): Turn[] {
    const value = this.#row[key];
    if (!isPresent(value)) return [];
    this.#dialogueKeys.push(key);
    if (isMessage(value)) return readMessageTurns([value]);
    return Array.isArray(value) && value.every(isMessage) ? readMessageTurns(value) : [new Turn(role, this.#row, key)];
  }

  #readTranscript(key: string): Turn[] {
    this.#dialogueKeys.push(key);
    return readTranscriptTurns(this.#row, key);
  }

  #readFlatPrompt(): Turn[] {
    const row = this.#row;
    const history = this.#readHistory();
    if (hasInstructionPrompt(row)) {
      const inputKeys = ['input', 'context'].filter((key) => isPresent(row[key]));
      const inputKey = inputKeys.find((key) => row[key] !== '') ?? inputKeys[0];
      this.#dialogueKeys.push('instruction', ...inputKeys.filter((key) => key === inputKey || row[key] === ''));
      return [...history, new Turn('user', row, 'instruction', undefined, inputKey)];
    }
    const key = PROMPT_KEYS.find((name) => isPresent(row[name]));
    if (!key) return history;
    const prompt = row[key];
    // A transcript prompt ends with the marker of the assistant turn that the answer fills.
    const isOpenTranscript = isTranscript(prompt) && prompt.trimEnd().endsWith('\n\nAssistant:');
    return [...history, ...(isOpenTranscript ? this.#readTranscript(key).slice(0, -1) : this.#readField(key, 'user'))];
  }

  /** Reads earlier exchanges, given as [question, answer] pairs or as messages. */
  #readHistory(): Turn[] {
    const { history } = this.#row;
    if (!Array.isArray(history) || history.length === 0) return [];
    if (history.every(isMessage)) return this.#readField('history', 'user');
    if (!history.every((pair) => Array.isArray(pair) && pair.length === 2)) return [];
    this.#dialogueKeys.push('history');
    return history.flatMap((pair) => [new Turn('user', pair, '0'), new Turn('assistant', pair, '1')]);
  }

  /** Reads a system prompt that is stored beside the dialogue: text, a list of blocks, or a Gemini content object. */
  #readSystemPrompt(): Turn | undefined {
    const row = this.#row;
    if ((row.system ?? row.system_prompt ?? row.systemInstruction ?? row.system_instruction) === undefined)
      return undefined;
    for (const key of SYSTEM_KEYS) {
      const value = row[key];
      if (typeof value !== 'string' && !Array.isArray(value) && !isObject(value)) continue;
      const turn =
        isObject(value) && Array.isArray(value.parts)
          ? new Turn('system', value, 'parts')
          : new Turn('system', row, key);
      if (turn.isEmpty && turn.reasoning === '') continue;
      this.#dialogueKeys.push(key);
      return turn;
    }
    return undefined;
  }

  /** Without `answer`, `prompt` is the whole dialogue. */
  #createConversation(shape: Shape, prompt: Turn[], answer?: Turn[], rejected: Turn[] = []): Conversation {
    const turns = answer ? [...prompt, ...answer] : prompt;
    const system = this.#readSystemPrompt();
    if (system) {
      const isRepeated = turns[0]?.role === 'system' && turns[0].text === system.content;
      (isRepeated ? this.#mirroredTurns : turns).unshift(system);
    }
    return {
      row: this.#row,
      shape,
      turns,
      answerStart: answer && turns.length - answer.length,
      rejected,
      mirroredTurns: this.#mirroredTurns,
      dialogueKeys: this.#dialogueKeys,
    };
  }
}

const isPresent = (value: unknown): boolean => value !== undefined && value !== null && typeof value !== 'boolean';

const isMessage = (value: unknown): boolean => isObject(value) && (value.role ?? value.from) !== undefined;

/** A `prompt` that is a list of messages takes precedence over an `instruction` column. */
const hasInstructionPrompt = ({ instruction, prompt }: JsonObject): boolean =>
  isPresent(instruction) && !(Array.isArray(prompt) && isMessage(prompt[0]));

function readMessageTurns(list: unknown[]): Turn[] {
  const turns: Turn[] = [];
  for (let index = 0; index < list.length; index++) turns.push(Turn.fromMessage(list, index));
  return turns;
}

function isSameTurn(turn: Turn, other: Turn | undefined): boolean {
  if (turn.role !== other?.role) return false;
  const areMessages = turn.list && other.list;
  return areMessages
    ? isDeepStrictEqual(turn.container, other.container)
    : isDeepStrictEqual(turn.content, other.content);
}

/** Returns the index from which the turns of `prompt` are repeated in `chosen`, or the length of `prompt`. */
function findRepeatedPromptStart(prompt: Turn[], chosen: Turn[]): number {
  // TRL ignores a plain-text prompt beside whole dialogues. It is often a shortened or templated copy.
  if (prompt.length === 1 && !prompt[0].list && typeof prompt[0].content === 'string') return 0;
  const offset = chosen[0].role === 'system' && prompt[0]?.role !== 'system' ? 1 : 0;
  const isRepeated = (turn: Turn, index: number): boolean => isSameTurn(turn, chosen[offset + index]);
  let start = Math.max(0, prompt.length - chosen.length);
  while (!prompt.slice(start).every(isRepeated)) start++;
  return start;
}

/** The length of the common prefix of two dialogues, leaving each at least one turn. */
function countSharedTurns(chosen: Turn[], rejected: Turn[]): number {
  const maxCount = Math.min(chosen.length, rejected.length) - 1;
  let count = 0;
  while (count < maxCount && isSameTurn(chosen[count], rejected[count])) count++;
  return count;
}
