import type { ComparedTurn, ComparisonFields } from '../chat/comparison.ts';
import { hash128 } from '../text/hash.ts';
import { ParsedText } from '../text/parsed-text.ts';
import type { JsonObject } from '../util/json.ts';
import { computeJsonKey } from '../util/json-key.ts';
import { computeDigest } from './digest.ts';

/** Below this length, one word can reverse an answer, so both the prompt and the answer must have equal words. */
const MIN_ANSWER_WORDS = 20;
/** A shorter prompt has too few shingles to measure similarity. */
const MIN_PROMPT_WORDS = 8;
/** A longer turn is not parsed to count its words. */
const MAX_SHORT_TURN_LENGTH = 400;
/** The dialogue rendered as one text, its token ids, and its length. */
const DERIVED_KEY = /^text$|(?:^|_)(?:ids|mask|tokens?|len|length|count|size|embeddings?)(?:_|$)/;

const parseTurns = (turns: ComparedTurn[]): ParsedText => new ParsedText(turns.map(({ text }) => text).join('\n\n'));

const countWords = ({ wordHashes }: ParsedText): number => wordHashes.length;

const encodeWords = ({ wordHashes }: ParsedText): string =>
  Buffer.from(wordHashes.buffer, wordHashes.byteOffset, wordHashes.byteLength).toString('base64');

/** Returns the turns, such as "Yes" or a tool call, whose change the length of the other turns would hide. */
function findShortTurns(turns: ComparedTurn[]): ParsedText[] {
  if (turns.length === 1) return [];
  return turns.flatMap(({ role, text }) => {
    if (text.length > MAX_SHORT_TURN_LENGTH) return [];
    const parsedText = new ParsedText(text);
    return countWords(parsedText) < (role === 'user' ? MIN_PROMPT_WORDS : MIN_ANSWER_WORDS) ? parsedText : [];
  });
}

/** Any field may be a label or part of the task, unless it is derived from the text, as a fractional score is. */
const omitDerivedFields = (fields: JsonObject): JsonObject =>
  Object.fromEntries(
    Object.entries(fields).filter(
      ([key, value]) => !DERIVED_KEY.test(key) && !/^-?\d+\.\d*[1-9]/.test(JSON.stringify(value)),
    ),
  );

/** Returns the digest of a conversation, with a section for the prompt and for each answer so that each is judged separately. */
export function computeConversationDigest(fields: ComparisonFields): Uint32Array {
  const prompt = parseTurns(fields.prompt);
  const answers = [fields.answer, fields.rejectedAnswer].filter((turns) => turns.length > 0).map(parseTurns);
  const shortAnswers = answers.filter((answer) => countWords(answer) < MIN_ANSWER_WORDS);
  const isPromptExact = shortAnswers.length > 0 || countWords(prompt) < MIN_PROMPT_WORDS;
  const exactTexts = [
    ...(isPromptExact ? [prompt] : findShortTurns(fields.prompt)),
    ...shortAnswers,
    ...findShortTurns(fields.answer),
    ...findShortTurns(fields.rejectedAnswer),
  ];
  const context = [fields.context, omitDerivedFields(fields.otherFields), answers.length, exactTexts.map(encodeWords)];
  return computeDigest([prompt, ...answers], hash128(computeJsonKey(context)), answers.length === 0);
}
