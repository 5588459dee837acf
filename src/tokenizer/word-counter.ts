import type { Tokenizer as HuggingFaceTokenizer } from '@huggingface/tokenizers';
import type { JsonObject } from '../util/json.ts';

const WORD = /[^ \t\n\r]+/g;
const PRINTABLE_ASCII = /^[!-~]+$/;
/** BERT's pre-tokenizer isolates each ASCII character that is no letter or digit. */
const ASCII_PIECE = /[a-z\d]+|./gi;
const MAX_CACHED_WORDS = 100_000;
const MAX_CACHED_WORD_LENGTH = 100;

const listAddedTokens = ({ added_tokens }: JsonObject): string[] =>
  ((added_tokens ?? []) as { content: string }[]).map(({ content }) => content.toLowerCase());

const getType = (component: unknown): unknown => (component as JsonObject | null)?.type;

/** True for BERT's tokenizer, where the tokens of a word do not depend on the text around it. */
export const isWordwise = (definition: JsonObject): boolean =>
  getType(definition.normalizer) === 'BertNormalizer' &&
  getType(definition.pre_tokenizer) === 'BertPreTokenizer' &&
  getType(definition.model) === 'WordPiece' &&
  !(definition.model as JsonObject).fuse_unk &&
  listAddedTokens(definition).every((token) => !/\s/.test(token));

/** Counts with a cache of each word's count. Chunking counts most text several times, and words repeat. */
export function createWordwiseCounter(
  tokenizer: HuggingFaceTokenizer,
  definition: JsonObject,
): (text: string) => number {
  const specialTokenCount = tokenizer.encode('').ids.length;
  const countsByWord = new Map<string, number>();
  const addedTokens = listAddedTokens(definition);

  function sumCounts(words: string[]): number {
    let count = 0;
    for (const word of words) count += countsByWord.get(word) ?? countWord(word);
    return count;
  }

  /** URLs and code are rarely repeated whole, but their pieces are. */
  function countWord(word: string): number {
    const lowerCase = word.toLowerCase();
    const isSeparable = PRINTABLE_ASCII.test(word) && !addedTokens.some((token) => lowerCase.includes(token));
    const pieces = (isSeparable && word.match(ASCII_PIECE)) || [word];
    const count =
      pieces.length > 1 ? sumCounts(pieces) : tokenizer.encode(word, { add_special_tokens: false }).ids.length;
    if (countsByWord.size === MAX_CACHED_WORDS) countsByWord.clear();
    // A substring would retain the whole text.
    if (word.length <= MAX_CACHED_WORD_LENGTH) countsByWord.set(structuredClone(word), count);
    return count;
  }

  return (text) => specialTokenCount + sumCounts(text.match(WORD) ?? []);
}
