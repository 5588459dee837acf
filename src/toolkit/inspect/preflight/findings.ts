/**
 * An error breaks or silently corrupts training. A warning may be intentional, and `strict` makes it an error. Advice
 * depends on the model's chat template, so it never fails a row.
 */
export type Severity = 'error' | 'warning' | 'advice';

export type ReportIssue = (severity: Severity, reason: string, details?: { tokens: number }) => void;

/** Explanations of the reasons that are not self-explanatory, keyed by the part before any colon. */
export const EXPLANATIONS: Record<string, string> = {
  missing_messages: 'the framework expects a messages list; cleanllm convert --to chatml makes one',
  conversation_invalid_from: 'the framework does not know this speaker; cleanllm convert --to chatml renames it',
  sharegpt_roles: 'chat templates silently leave out turns named human or gpt; use cleanllm convert --to chatml',
  stray_prompt_column: 'TRL takes a row with a prompt column for prompt-completion data; rename or remove it',
  extra_message_keys: 'unsloth needs exactly two keys with string values in each ShareGPT turn',
  tool_use_unsupported: "torchtune's loader ignores tool calls and rejects tool replies",
  tool_arguments_are_text: 'TRL documents arguments as objects, and some chat templates quote text a second time',
  tool_arguments_not_text: 'OpenAI needs arguments as a JSON string',
  missing_output: 'the usual Alpaca loader reads the answer from output',
  mixed_column_types: 'Arrow-based loaders fail on a field with more than one type, or turn it into text',
  exceeds_context_length: 'the trainer truncates the end of these rows, which holds the answer',
  mixed_row_kinds: 'a trainer reads one kind of row from a file, and gets null columns for the others',
  unsupported_content_part:
    'the framework reads only text and media parts; cleanllm convert --to chatml converts the others',
  text_part_list: 'the chat templates of text models cannot render a list of parts; use cleanllm convert --to chatml',
  unsupported_preference_layout: 'TRL expects prompt, chosen and rejected; use cleanllm convert --to chatml',
  ignored_system_prompt: 'the framework ignores a system column; cleanllm convert --to chatml makes it a message',
  ignored_label:
    'undesirable answers would be trained as good ones; cleanllm convert --to chatml writes the KTO layout',
  invalid_label: 'a label must be true or false',
  equal_answers: 'the chosen and the rejected answer are equal, so the pair teaches nothing',
  nothing_to_train_on: 'every token of the row is excluded from the loss',
  no_chat_template: "the tokenizer has no chat template; name the model's instruct version",
  template_error: "the model's chat template raises an error on these rows",
  template_drops_turn: "the model's chat template silently omits a turn of this role",
  template_drops_tool_calls: "the model's chat template does not support tool calls",
  too_few_examples: 'OpenAI needs at least ten examples',
};
