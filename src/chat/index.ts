export { editJsonText, isObject, type JsonObject } from '../util/json.ts';
export { type ComparedTurn, type ComparisonFields, getComparisonFields } from './comparison.ts';
export {
  type Conversation,
  getPrecedingUserText,
  getPromptText,
  getResponseText,
  getTools,
  hasEqualAnswers,
  isPlainTextPair,
  isPreferencePair,
  joinTextByRole,
  type Shape,
  splitTurns,
} from './conversation.ts';
export { findLabel, hasMedia, hasMediaField, isMetadataKey } from './fields.ts';
export { toMessages } from './messages.ts';
export type { ToolCall } from './part.ts';
export { readConversation } from './read-conversation.ts';
export { getSegments, getTurnSegments, Segment, type SegmentKind } from './segments.ts';
export { isTrainable } from './trainable.ts';
export { getSequences, type TrainingDialogue, toTrainingDialogue, toTrainingRow } from './training-row.ts';
export { type Role, Turn } from './turn.ts';
