import {
  type ComparisonFields,
  type Conversation,
  getComparisonFields,
  getSegments,
  isTrainable,
  type Segment,
  toTrainingRow,
} from '../../chat/index.ts';
import type { Content, TextError } from '../../stages/support/text-record.ts';
import { normalize, normalizeKeepingDataUris } from '../../text/normalize.ts';
import { ParsedText } from '../../text/parsed-text.ts';
import { computeJsonKey } from '../../util/json-key.ts';

export function readChatContent(conversation: Conversation): Content | TextError {
  const content = new ChatContent(conversation);
  const isBlank = content.parsedText.text === '' && !conversation.turns.some((turn) => turn.hasUnknownContent);
  return isBlank ? 'NO_TEXT' : isTrainable(conversation) ? content : 'INVALID_CONVERSATION';
}

/** Turns are compared in normalized form but exported as written, because answers hold code outside fences. */
class ChatContent implements Content {
  readonly isConversation = true;
  readonly conversation: Conversation;
  readonly #segments: Segment[];
  #parsedText: ParsedText | undefined;
  #prose: ParsedText | undefined;
  #comparisonFields: ComparisonFields | undefined;

  constructor(conversation: Conversation) {
    this.conversation = conversation;
    // Mirrored turns are not exported, so they are neither compared nor counted.
    this.#segments = getSegments({ ...conversation, mirroredTurns: [] });
  }

  get parsedText(): ParsedText {
    this.#parsedText ??= new ParsedText(this.#joinSegments(() => true).trim());
    return this.#parsedText;
  }

  get comparisonFields(): ComparisonFields {
    this.#comparisonFields ??= getComparisonFields(this.conversation);
    return this.#comparisonFields;
  }

  /** Covers all of the row but its id and metadata. Saved indexes hold its hash, so that of a plain dialogue is fixed. */
  get exactDedupKey(): string {
    const turns = this.#segments.map(
      ({ kind, turn, text }) => `${turn?.role}\0${kind}\0${normalizeKeepingDataUris(text)}`,
    );
    const { context, otherFields } = this.comparisonFields;
    const { system: _, ...fields } = { system: undefined, ...context, ...otherFields };
    const fieldKeys = Object.keys(fields).length > 0 ? [computeJsonKey(fields)] : [];
    return [...turns, ...this.#getCalledToolNames(), ...fieldKeys].join('\0');
  }

  /** A long system prompt or tool list that every row shares would make them all look alike. */
  get nearDedupText(): string {
    const dialogue = this.#joinSegments(({ kind }) => kind !== 'system' && kind !== 'tool-schema');
    return normalizeKeepingDataUris([dialogue, ...this.#getCalledToolNames()].join('\n'));
  }

  get prose(): ParsedText {
    this.#prose ??= new ParsedText(normalize(this.#joinSegments(({ kind }) => kind === 'text')));
    return this.#prose;
  }

  editSegments(edit: (segment: ParsedText, fieldPath?: string) => string): void {
    for (const segment of this.#segments) {
      if (segment.edit((text, fieldPath) => edit(new ParsedText(text), fieldPath)))
        this.#parsedText = this.#prose = this.#comparisonFields = undefined;
    }
  }

  toExportRow(): object {
    return toTrainingRow(this.conversation);
  }

  #joinSegments(isIncluded: (segment: Segment) => boolean): string {
    return this.#segments.flatMap((segment) => (isIncluded(segment) && segment.text) || []).join('\n\n');
  }

  #getCalledToolNames(): string[] {
    return this.conversation.turns.flatMap((turn) => turn.toolCalls.map((call) => `${call.name}`));
  }
}
