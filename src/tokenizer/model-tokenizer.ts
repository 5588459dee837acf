import { Tokenizer as HuggingFaceTokenizer } from '@huggingface/tokenizers';
import { type Conversation, getSequences, isPlainTextPair, toTrainingDialogue } from '../chat/index.ts';
import type { TextInput } from '../text/parsed-text.ts';
import { isObject, type JsonObject } from '../util/json.ts';
import { ChatTemplate, type TemplateInput } from './chat-template.ts';
import type { Tokenizer } from './index.ts';
import { createTokenizerError, readTokenizerFiles } from './tokenizer-files.ts';
import { createWordwiseCounter, isWordwise } from './word-counter.ts';

/** The tokenizer and chat template of a Hugging Face model. */
export class ModelTokenizer implements Tokenizer {
  readonly chatTemplate: ChatTemplate | undefined;
  readonly #tokenizer: HuggingFaceTokenizer;
  readonly #countTokens: (text: string) => number;

  private constructor(tokenizer: HuggingFaceTokenizer, definition: JsonObject, chatTemplate: ChatTemplate | undefined) {
    this.#countTokens = isWordwise(definition)
      ? createWordwiseCounter(tokenizer, definition)
      : (text) => tokenizer.encode(text).ids.length;
    this.#tokenizer = tokenizer;
    this.chatTemplate = chatTemplate;
  }

  static async load(name: string): Promise<ModelTokenizer> {
    const { definition, config } = await readTokenizerFiles(name);
    try {
      const tokenizer = new HuggingFaceTokenizer(matchTransformers(definition, config), config);
      return new ModelTokenizer(tokenizer, definition, config.chat_template ? new ChatTemplate(config) : undefined);
    } catch (error) {
      throw createTokenizerError(name, `cannot be loaded: ${(error as Error).message}`);
    }
  }

  readonly countText = (input: TextInput): number => this.#countTokens(typeof input === 'string' ? input : input.text);

  /** A rendered template already contains its special tokens. */
  countRenderedText(text: string): number {
    return this.#tokenizer.encode(text, { add_special_tokens: false }).ids.length;
  }

  countConversation(conversation: Conversation): number | undefined {
    if (!this.chatTemplate || isPlainTextPair(conversation)) return undefined;
    let maxCount = 0;
    for (const input of getTemplateInputs(conversation)) {
      const text = this.chatTemplate.render(input);
      if (text === undefined) return undefined;
      maxCount = Math.max(maxCount, this.countRenderedText(text));
    }
    return maxCount;
  }
}

/**
 * transformers 5 builds a `GPT2Tokenizer` from its vocabulary and ignores the `Digits` pre-tokenizer that the
 * tokenizer.json of SmolLM and StarCoder declares. That changes the tokens of whitespace before a digit.
 */
function matchTransformers(definition: JsonObject, config: JsonObject): JsonObject {
  const { pre_tokenizer: preTokenizer } = definition;
  const isGpt2Class = /^GPT2Tokenizer(?:Fast)?$/.test(String(config.tokenizer_class));
  if (!isGpt2Class || !isObject(preTokenizer) || !Array.isArray(preTokenizer.pretokenizers)) return definition;
  const pretokenizers = preTokenizer.pretokenizers.filter(({ type }) => type !== 'Digits');
  return { ...definition, pre_tokenizer: { ...preTokenizer, pretokenizers } };
}

/** The sequences that a trainer renders for the conversation, after its conversion to messages. */
export function getTemplateInputs(conversation: Conversation): TemplateInput[] {
  const dialogue = toTrainingDialogue(conversation);
  const variables = conversation.row.chat_template_kwargs;
  return getSequences(dialogue).map((messages) => ({ messages, tools: dialogue.tools, variables }));
}
