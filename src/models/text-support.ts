import { detectLanguage } from '../text/language/index.ts';
import type { Tokenizer } from './runtime.ts';

const MAX_UNSUPPORTED_RATIO = 0.2;
const MIN_CONFIDENCE = 0.3;

/**
 * Creates a predicate for whether an embedding model supports a text. Unsupported texts get similar embeddings: all-
 * MiniLM-L6-v2 gives unrelated Greek, Arabic, Hindi or Korean sentences a cosine of up to 0.9.
 */
export function createTextSupportCheck(tokenizer: Tokenizer): (text: string, ids: number[]) => boolean {
  const isEnglishOnly = hasEnglishVocabulary(tokenizer);
  return (text, ids) => {
    const unknownTokenCount = ids.filter((id) => id === tokenizer.unknownId).length;
    if (ids.length === 0 || unknownTokenCount > ids.length * MAX_UNSUPPORTED_RATIO) return false;
    return !isEnglishOnly || mayBeEnglish(text);
  };
}

/** An English-only vocabulary has one token for a long English word and splits a common Russian word into letters. */
const hasEnglishVocabulary = (tokenizer: Tokenizer): boolean =>
  tokenizer.encode(' nevertheless').length === 1 && tokenizer.encode(' когда').length >= 4;

function mayBeEnglish(text: string): boolean {
  const nonLatinLetterCount = text.match(/[\p{L}--\p{Script=Latin}]/gv)?.length ?? 0;
  if (nonLatinLetterCount > text.length * MAX_UNSUPPORTED_RATIO) return false;
  const { language, confidence } = detectLanguage(text);
  return language === 'en' || (confidence ?? 0) < MIN_CONFIDENCE;
}
