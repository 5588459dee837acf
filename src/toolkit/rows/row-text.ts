import { type Conversation, getResponseText, getSegments, joinTextByRole } from '../../chat/index.ts';
import type { Tokenizer } from '../../tokenizer/index.ts';
import { detectCodeLanguage } from '../rules/code-language.ts';
import { collectStrings, type JsonObject } from './json-values.ts';

/** Returns every text that a model is trained on. For a row of an unknown shape: `text`, or else all its strings. */
export function getTrainingTexts(row: JsonObject, conversation: Conversation | undefined): string[] {
  if (!conversation) return typeof row.text === 'string' ? [row.text] : collectStrings(row);
  // A copy of the prompt beside the dialogue is not read twice.
  return getSegments(conversation.mirroredTurns.length > 0 ? { ...conversation, mirroredTurns: [] } : conversation).map(
    ({ text }) => text,
  );
}

/** Returns the text for language detection. It omits system prompts and tool data, which are often English. */
export const getDialogueText = (row: JsonObject, conversation: Conversation | undefined): string =>
  conversation
    ? joinTextByRole(conversation.turns, 'user', 'assistant')
    : getTrainingTexts(row, conversation).join('\n');

/** The programming language of the answer, or else of the question. */
export function detectRowCodeLanguage(row: JsonObject, conversation: Conversation | undefined): string | undefined {
  if (!conversation) return detectCodeLanguage(getDialogueText(row, conversation));
  return (
    detectCodeLanguage(getResponseText(conversation)) ?? detectCodeLanguage(joinTextByRole(conversation.turns, 'user'))
  );
}

export const sumLengths = (texts: string[], measure: (text: string) => number): number =>
  texts.reduce((sum, text) => sum + measure(text), 0);

/** Counts a conversation through the model's chat template if there is one, and otherwise the texts of the row. */
export function countRowTokens(
  tokenizer: Tokenizer,
  row: JsonObject,
  conversation: Conversation | undefined,
): { count: number; isRendered: boolean } {
  const renderedCount = conversation && tokenizer.countConversation(conversation);
  if (renderedCount !== undefined) return { count: renderedCount, isRendered: true };
  return { count: sumLengths(getTrainingTexts(row, conversation), tokenizer.countText), isRendered: false };
}

export const getComplexityTier = (characters: number): string =>
  characters < 185 ? 'short' : characters < 1480 ? 'medium' : 'long';
