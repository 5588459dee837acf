import type { Conversation } from '../chat/index.ts';
import type { TextInput } from '../text/parsed-text.ts';
import { ENCODINGS, type Encoding } from '../text/tokens/encodings.ts';

export const DEFAULT_TOKENIZER = 'o200k_base';

export const TOKENIZER_DESCRIPTION = "o200k_base, cl100k_base, or a model's Hugging Face id or tokenizer directory";

export interface Tokenizer {
  /** For a model, the count includes the special tokens that it adds to a text, such as `[CLS]` and `[SEP]`. */
  readonly countText: (text: TextInput) => number;
  /**
   * Counts the conversation as the model's chat template renders it; for a preference pair, the longer side. Undefined
   * when there is no template or it raises.
   */
  countConversation(conversation: Conversation): number | undefined;
}

export const isEncoding = (name: string): name is Encoding => ENCODINGS.includes(name as Encoding);

/** Call it once before a run is distributed to threads or queue workers, which then load the returned name. */
export const resolveTokenizerName = async (name: string): Promise<string> =>
  isEncoding(name) ? name : (await import('./tokenizer-files.ts')).resolveModelTokenizer(name);

/** The stages of a run are created concurrently. They share one download and one copy of the vocabulary. */
const pendingLoads = new Map<string, Promise<Tokenizer>>();

/** `name` is an OpenAI encoding, a directory with tokenizer.json, or a Hugging Face model id. */
export async function loadTokenizer(name: string = DEFAULT_TOKENIZER): Promise<Tokenizer> {
  if (isEncoding(name)) {
    const { createTokenCounter } = await import('../text/tokens.ts');
    return { countText: createTokenCounter(name), countConversation: () => undefined };
  }
  const { ModelTokenizer } = await import('./model-tokenizer.ts');
  return pendingLoads.getOrInsertComputed(name, () =>
    ModelTokenizer.load(name).finally(() => pendingLoads.delete(name)),
  );
}
