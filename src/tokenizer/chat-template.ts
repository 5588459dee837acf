// Renders a model's Jinja chat template with the variables and type errors of Python transformers.
import { Template } from '@huggingface/jinja';
import { isObject, type JsonObject } from '../util/json.ts';
import { applyPythonSemantics, HELPER_FUNCTIONS } from './python-semantics.ts';

const SPECIAL_TOKEN_NAMES = [
  'bos_token',
  'eos_token',
  'unk_token',
  'sep_token',
  'pad_token',
  'cls_token',
  'mask_token',
];

/** The arguments of `apply_chat_template`. */
export interface TemplateInput {
  messages: unknown[];
  tools?: unknown;
  /** A row's `chat_template_kwargs`. */
  variables?: unknown;
}

export class ChatTemplate {
  /** By name. A model has `default`, and may have `tool_use`. */
  readonly #templates: Map<unknown, Template>;
  readonly #specialTokens: JsonObject = {};

  /** `config` is tokenizer_config.json. Throws if a template cannot be parsed. */
  constructor(config: JsonObject) {
    const { chat_template: source } = config;
    const entries = Array.isArray(source) ? source : [{ name: 'default', template: source }];
    this.#templates = new Map(entries.map(({ name, template }) => [name, compileTemplate(template)]));
    for (const name of SPECIAL_TOKEN_NAMES) {
      const token = isObject(config[name]) ? config[name].content : config[name];
      if (typeof token === 'string') this.#specialTokens[name] = token;
    }
  }

  /** Returns undefined when the template raises. Its message is discarded, because it may quote the row. */
  render({ messages, tools, variables }: TemplateInput): string | undefined {
    // TRL passes None for an empty list, for which some templates would still print their tool instructions.
    const hasTools = Array.isArray(tools) ? tools.length > 0 : Boolean(tools);
    const template = (hasTools && this.#templates.get('tool_use')) || this.#templates.get('default');
    const context = {
      ...this.#specialTokens,
      tools: hasTools ? tools : null,
      documents: null,
      add_generation_prompt: false,
      ...(isObject(variables) && variables),
      messages: messages.map(addReasoningAliases),
    };
    try {
      // The round trip turns numbers that were read as raw JSON into plain numbers.
      return template?.render({ ...JSON.parse(JSON.stringify(context)), ...HELPER_FUNCTIONS });
    } catch {
      return undefined;
    }
  }
}

function compileTemplate(source: string): Template {
  const template = new Template(source);
  applyPythonSemantics(template.parsed);
  return template;
}

/** transformers passes reasoning under both keys, because gpt-oss reads `thinking` and other templates do not. */
function addReasoningAliases(message: unknown): unknown {
  if (!isObject(message)) return message;
  const reasoning = message.reasoning_content ?? message.thinking ?? message.reasoning;
  return typeof reasoning === 'string' ? { thinking: reasoning, ...message, reasoning_content: reasoning } : message;
}
