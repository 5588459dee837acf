// Whole dialogues in one string, as in Anthropic's hh-rlhf: "\n\nHuman: ...\n\nAssistant: ...".
import type { JsonObject } from '../../util/json.ts';
import { Turn } from '../turn.ts';

const FIRST_MARKER = /^\s*Human:/;
const MARKER = /(^\s*Human: ?|\n\n(?:Human|Assistant): ?)/;

export const isTranscript = (value: unknown): value is string =>
  typeof value === 'string' && FIRST_MARKER.test(value) && value.includes('\n\nAssistant:');

/** Splits the transcript in `row[key]` into turns. An edit to a turn rewrites the transcript and keeps its markers. */
export function readTranscriptTurns(row: JsonObject, key: string): Turn[] {
  // An empty string, then alternating markers and texts.
  const pieces = (row[key] as string).split(MARKER);
  const turns: Turn[] = [];
  for (let index = 2; index < pieces.length; index += 2) {
    const container = {
      get content(): string {
        return pieces[index];
      },
      set content(text: string) {
        pieces[index] = text;
        row[key] = pieces.join('');
      },
    };
    turns.push(new Turn(pieces[index - 1].includes('Human') ? 'user' : 'assistant', container, 'content'));
  }
  return turns;
}
