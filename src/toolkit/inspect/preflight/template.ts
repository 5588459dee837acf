// Renders a row with the model's chat template, and checks that the result contains the whole row.
import { getTools, splitTurns, Turn } from '../../../chat/index.ts';
import { REASONING_KEYS } from '../../../chat/turn.ts';
import type { ChatTemplate, TemplateInput } from '../../../tokenizer/chat-template.ts';
import { getTemplateInputs, type ModelTokenizer } from '../../../tokenizer/model-tokenizer.ts';
import { isObject, type JsonObject, omitKeys, parseJsonText } from '../../../util/json.ts';
import type { ReportIssue } from './findings.ts';
import type { CheckedRow } from './frameworks.ts';
import { readPromptTurns } from './plain-rows.ts';

/** Returns the rendered sequences of the row: none if it bypasses the template or the template raises. */
export function checkTemplate(checkedRow: CheckedRow, { chatTemplate }: ModelTokenizer, report: ReportIssue): string[] {
  const inputs = getInputs(checkedRow);
  if (inputs.length === 0) return [];
  if (!chatTemplate) {
    report('error', 'no_chat_template');
    return [];
  }
  const texts = inputs.map((input) => chatTemplate.render(input));
  if (!texts.every((text) => text !== undefined)) {
    report('error', 'template_error');
    return [];
  }
  for (const input of inputs) reportDroppedContent(input, chatTemplate, report);
  return texts;
}

function getInputs({ row, conversation, plainLayout, isReadByTrl }: CheckedRow): TemplateInput[] {
  if (conversation && !isReadByTrl) return getTemplateInputs(conversation);
  let sequences = plainLayout?.name === 'prompt' ? [readPromptTurns(row)] : [];
  if (conversation) {
    const { prompt, rejectedAnswer } = splitTurns(conversation);
    sequences = rejectedAnswer.length > 0 ? [conversation.turns, [...prompt, ...rejectedAnswer]] : [conversation.turns];
  }
  const rawTools = conversation ? getTools(conversation) : row.tools;
  const tools = typeof rawTools === 'string' ? parseJsonText(rawTools) : rawTools;
  const variables = { add_generation_prompt: !conversation, ...(row.chat_template_kwargs as object) };
  // TRL applies the template only to lists of messages. It concatenates plain strings.
  return sequences
    .map((turns) => ({ messages: turns.filter(({ list }) => list).map(toTrlMessage), tools, variables }))
    .filter(({ messages }) => messages.length > 0);
}

/** TRL renames ShareGPT's keys and changes nothing else. */
const toTrlMessage = ({ container, key, sourceRole, content }: Turn): JsonObject =>
  key === 'value' ? { role: sourceRole, content, ...omitKeys(container, 'from', 'value') } : container;

/** Renders a copy of the input with a unique marker in each text and function name, and looks for the markers. */
function reportDroppedContent(input: TemplateInput, template: ChatTemplate, report: ReportIssue): void {
  const markers: { marker: string; onMissing: Parameters<ReportIssue> }[] = [];
  const addMarker = (text: unknown, ...onMissing: Parameters<ReportIssue>): string => {
    const marker = `_marker${markers.length}x9z`;
    markers.push({ marker, onMissing });
    return `${text}${marker}`;
  };
  const markFunction = (entry: unknown, ...onMissing: Parameters<ReportIssue>): unknown => {
    if (!isObject(entry)) return entry;
    if (isObject(entry.function)) return { ...entry, function: markFunction(entry.function, ...onMissing) };
    return { ...entry, name: addMarker(entry.name, ...onMissing) };
  };
  const messages = input.messages.map((_, index) => {
    const turn = Turn.fromMessage(input.messages, index);
    const { content, container, hasToolCalls } = turn;
    const message = { ...container };
    // Some templates deliberately omit the text beside a tool call, and the reasoning of all but the last turn.
    const onMissingText: Parameters<ReportIssue> = hasToolCalls
      ? ['warning', 'template_drops_text_beside_call']
      : ['error', `template_drops_turn:${turn.roleLabel}`];
    if (typeof content === 'string' && /\S/.test(content)) message.content = addMarker(content, ...onMissingText);
    else if (turn.parts.length > 0 && /\S/.test(turn.text)) {
      message.content = (content as unknown[]).map((part) =>
        isObject(part) && part.text ? { ...part, text: addMarker(part.text, ...onMissingText) } : part,
      );
    }
    if (Array.isArray(message.tool_calls)) {
      message.tool_calls = message.tool_calls.map((call) => markFunction(call, 'error', 'template_drops_tool_calls'));
    }
    if (message.function_call)
      message.function_call = markFunction(message.function_call, 'error', 'template_drops_tool_calls');
    const reasoningKey = index === input.messages.length - 1 && REASONING_KEYS.find((key) => message[key]);
    if (reasoningKey) message[reasoningKey] = addMarker(message[reasoningKey], 'warning', 'template_drops_reasoning');
    return message;
  });
  const tools = Array.isArray(input.tools)
    ? input.tools.map((tool) => markFunction(tool, 'warning', 'template_drops_tool_schemas'))
    : input.tools;
  const text = template.render({ ...input, messages, tools });
  if (text === undefined) return;
  const renderedMarkers = new Set(text.match(/_marker\d+x9z/g));
  for (const { marker, onMissing } of markers) if (!renderedMarkers.has(marker)) report(...onMissing);
}
