import type { Conversation } from '../../../chat/index.ts';
import { countCodePoints } from '../../../text/code-points.ts';
import { Counter } from '../../reports/counter.ts';
import { computeRatio, type Distribution, Histogram } from '../../reports/histogram.ts';
import type { JsonObject } from '../../rows/json-values.ts';

type Extent = Pick<Distribution, 'min' | 'max' | 'mean'>;
type RowCount =
  `rows_with${'' | 'out'}_${'messages' | 'tests'}` | `rows_with_${'system' | 'user' | 'assistant'}_message`;

export interface DialogueStats {
  shape_counts: Record<string, number>;
  structural_stats: Record<RowCount, number> & {
    num_messages: Extent;
    num_tests: Extent;
    message_role_counts: Record<string, number>;
  };
  conversation_stats: Record<
    'avg_turns' | 'avg_user_chars' | 'avg_assistant_chars' | 'user_to_assistant_ratio' | 'system_prompt_pct',
    number | null
  > & { turn_distribution: Record<string, number> };
  /** Characters in each row's first answer. */
  response_length_stats: Distribution;
  response_length_buckets: Record<string, number>;
}

const MAX_ROLE_LENGTH = 40;

/** Collects statistics of conversations: shapes, turns, roles and lengths. */
export class DialogueProfile {
  readonly #shapes = new Counter();
  readonly #roles = new Counter();
  readonly #turns = new Histogram();
  readonly #tests = new Histogram();
  readonly #firstAnswers = new Histogram();
  readonly #totalsByRole = { system: createTotals(), user: createTotals(), assistant: createTotals() };

  add(row: JsonObject, conversation: Conversation | undefined): void {
    this.#shapes.add(conversation?.shape ?? 'other');
    if (Array.isArray(row.tests)) this.#tests.add(row.tests.length);
    if (!conversation) return;
    this.#turns.add(conversation.turns.length);
    let isAnswered = false;
    for (const turn of conversation.turns) {
      const { role, sourceRole } = turn;
      const usesSourceRole = conversation.shape === 'messages' || role === 'other';
      this.#roles.add(usesSourceRole && sourceRole.length <= MAX_ROLE_LENGTH ? sourceRole || '__MISSING__' : role);
      if (role === 'tool' || role === 'other') continue;
      const totals = this.#totalsByRole[role];
      if (totals.lastRow !== this.#turns.count) totals.rows++;
      totals.lastRow = this.#turns.count;
      const characters = countCodePoints(turn.text);
      // A turn with only tool calls does not count as an answer of length 0.
      if (characters === 0 && turn.hasToolCalls) continue;
      totals.turns++;
      totals.characters += characters;
      if (role === 'assistant' && !isAnswered) this.#firstAnswers.add(characters);
      isAnswered ||= role === 'assistant';
    }
  }

  get stats(): DialogueStats {
    const { system, user, assistant } = this.#totalsByRole;
    const rows = this.#shapes.total;
    const conversations = this.#turns.count;
    const lengths = [0, 1, 2, 3].map((turns) => [turns, this.#turns.countInRange(turns, turns + 1)]);
    return {
      shape_counts: this.#shapes.toObject(),
      structural_stats: {
        rows_with_messages: conversations,
        rows_without_messages: rows - conversations,
        rows_with_tests: this.#tests.count,
        rows_without_tests: rows - this.#tests.count,
        rows_with_system_message: system.rows,
        rows_with_user_message: user.rows,
        rows_with_assistant_message: assistant.rows,
        num_messages: summarizeExtent(this.#turns),
        num_tests: summarizeExtent(this.#tests),
        message_role_counts: this.#roles.toObject(),
      },
      conversation_stats: {
        avg_turns: computeRatio(this.#turns.total, conversations, 4),
        avg_user_chars: computeRatio(user.characters, user.turns, 2),
        avg_assistant_chars: computeRatio(assistant.characters, assistant.turns, 2),
        user_to_assistant_ratio: computeRatio(user.characters, assistant.characters, 4),
        system_prompt_pct: computeRatio(100 * system.rows, conversations, 2),
        turn_distribution: Object.fromEntries(
          [...lengths, ['4+', this.#turns.countInRange(4)]].filter(([, count]) => count),
        ),
      },
      response_length_stats: this.#firstAnswers.summarize(),
      response_length_buckets: this.#firstAnswers.countBuckets([0, 100, 500, 2000]),
    };
  }
}

const createTotals = (): Record<'rows' | 'lastRow' | 'turns' | 'characters', number> => ({
  rows: 0,
  lastRow: 0,
  turns: 0,
  characters: 0,
});

function summarizeExtent(histogram: Histogram): Extent {
  const { min, max, mean } = histogram.summarize(6);
  return { min, max, mean };
}
