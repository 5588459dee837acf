import { isDeepStrictEqual } from 'node:util';
import { type Conversation, findLabel, hasEqualAnswers, readConversation } from '../../chat/index.ts';
import { getTurnSegments } from '../../chat/segments.ts';
import type { Turn } from '../../chat/turn.ts';
import { omitKeys } from '../../util/json.ts';
import { defineOperation, type LibraryOptions, type Params, runOperation } from '../operation.ts';
import { boolean, optional, text, toggle, withDefault } from '../options/declare-option.ts';
import { transformOptions } from '../options/shared-options.ts';
import { Counter } from '../reports/counter.ts';
import { defineRowMapper, LIGHT_MAPPER_BYTES } from '../rows/row-mapper.ts';
import { transformOnThreads, UNCHANGED } from '../rows/row-writer.ts';
import { getFillerContext, stripLeadingFiller, stripTrailingFiller } from '../rules/filler-phrases.ts';

const OPTIONS = {
  ...transformOptions,
  stripSycophancy: withDefault(boolean(), true, 'strip leading phrases such as "Great context!"'),
  stripFiller: withDefault(boolean(), true, 'strip trailing phrases such as "I hope this helps!"'),
  dropTrailingUser: withDefault(boolean(), true, 'drop user turns that follow the last answer'),
  collapseConsecutive: toggle('merge consecutive messages of one role'),
  changesField: optional(text(), 'list the changes in this field of each changed row'),
};

type RepairParams = Params<typeof OPTIONS>;

export interface RepairReport {
  tool: 'repair';
  total_records: number;
  repaired_records: number;
  unchanged_records: number;
  /** Unchanged rows that a repair would have broken: pairs whose answers would be equal, and rows labelled undesirable. */
  protected_records: number;
  written_records: number;
  invalid_records: number;
  change_type_counts: Record<string, number>;
}

export const operation = defineOperation({
  options: OPTIONS,
  examples: ['repair data.jsonl -o fixed.jsonl --collapse-consecutive'],
  run: repairRows,
});

export type RepairOptions = LibraryOptions<typeof OPTIONS>;

/** Writes every row. A row that needs no repair keeps its bytes. */
export const repairJsonl = (input: string, output: string, options: RepairOptions = {}): Promise<RepairReport> =>
  runOperation(operation, { ...options, input, output });

/** Returns undefined for a row that needs no repair. */
export const rowMapper = defineRowMapper(
  import.meta.url,
  (params: RepairParams) =>
    ({ value }) => {
      const conversation = readConversation(value);
      if (!conversation) return undefined;
      const hadEqualAnswers = hasEqualAnswers(conversation);
      const changes = repairConversation(conversation, params);
      if (changes.length === 0) return undefined;
      // Like a rejected answer, an undesirable example must keep its defects.
      const label = findLabel(conversation)?.value;
      if (label === false || label === 0 || (!hadEqualAnswers && hasEqualAnswers(conversation)))
        return 'protected' as const;
      return {
        changes,
        edit: JSON.stringify(params.changesField ? { ...value, [params.changesField]: changes } : value),
      };
    },
  LIGHT_MAPPER_BYTES,
);

async function repairRows(params: RepairParams): Promise<RepairReport> {
  const changeCounts = new Counter();
  let repaired = 0;
  let protectedCount = 0;
  const counts = await transformOnThreads(rowMapper, { ...params, exactNumbers: true }, (result) => {
    if (result === 'protected') protectedCount++;
    if (typeof result !== 'object') return UNCHANGED;
    repaired++;
    for (const change of result.changes) changeCounts.add(change.split(':')[0]);
    return result.edit;
  });
  return {
    tool: 'repair',
    total_records: counts.total,
    repaired_records: repaired,
    unchanged_records: counts.written - repaired,
    protected_records: protectedCount,
    written_records: counts.written,
    invalid_records: counts.invalid,
    change_type_counts: changeCounts.toObject(),
  };
}

function repairConversation({ shape, turns, rejected, mirroredTurns }: Conversation, params: RepairParams): string[] {
  const changes: string[] = [];
  // The answers of a preference pair share their history, and the rejected answer must keep its defects.
  const isPair = rejected.length > 0;
  const canRestructure = shape === 'messages' || shape === 'sharegpt';
  const keptLength = canRestructure && params.dropTrailingUser ? getLengthWithoutTrailingUser(turns) : turns.length;
  for (let index = isPair ? keptLength - 1 : 0; index < keptLength; index++) {
    if (turns[index]?.role !== 'assistant') continue;
    const context = getFillerContext(turns, index);
    const isAnswered = index < keptLength - 1;
    // A row may store its dialogue twice, as `messages` and `chosen`, and the copies must stay equal.
    for (const copy of mirroredTurns) {
      if (copy.role === 'assistant' && copy.text === turns[index].text)
        stripTurnFiller(copy, context, isAnswered, params);
    }
    for (const change of stripTurnFiller(turns[index], context, isAnswered, params))
      changes.push(`${change}:turn_${index}`);
  }
  for (const { list } of turns.splice(keptLength)) {
    list?.pop();
    changes.push('dropped_trailing_user_turn');
  }
  if (canRestructure && params.collapseConsecutive) mergeConsecutiveTurns(turns, changes);
  return changes;
}

/** A conversation without an answer keeps all its turns. */
function getLengthWithoutTrailingUser(turns: Turn[]): number {
  const length = turns.findLastIndex((turn) => turn.role !== 'user') + 1;
  return length < turns.length && turns.some((turn) => turn.role === 'assistant') ? length : turns.length;
}

function stripTurnFiller(
  turn: Turn,
  context: string,
  isAnswered: boolean,
  { stripSycophancy, stripFiller }: RepairParams,
): string[] {
  const changes: string[] = [];
  const texts = getTurnSegments(turn).filter(({ kind }) => kind === 'text');
  if (stripSycophancy && texts[0]?.edit((text) => stripLeadingFiller(text, context)))
    changes.push('stripped_sycophancy');
  if (stripFiller && texts.at(-1)?.edit((text) => stripTrailingFiller(text, context, isAnswered)))
    changes.push('stripped_filler');
  return changes;
}

function mergeConsecutiveTurns(turns: Turn[], changes: string[]): void {
  const merged = new Set<unknown>();
  let previous: Turn | undefined;
  for (const turn of turns) {
    if (previous && canMerge(previous, turn)) {
      previous.container[previous.key] = `${previous.content}\n${turn.content}`;
      merged.add(turn.container);
      changes.push(`collapsed_consecutive_${turn.role}`);
    } else {
      previous = turn;
    }
  }
  const list = previous?.list;
  if (!list || merged.size === 0) return;
  let length = 0;
  for (const message of list) if (!merged.has(message)) list[length++] = message;
  list.length = length;
}

/** Only plain text merges: a tool call, a tool reply, a name or reasoning belongs to its own message. */
function canMerge(first: Turn, second: Turn): boolean {
  if (first.sourceRole !== second.sourceRole || !first.list || first.role === 'tool' || first.hasToolCalls)
    return false;
  if (typeof first.content !== 'string' || typeof second.content !== 'string') return false;
  return isDeepStrictEqual(omitKeys(first.container, first.key), omitKeys(second.container, second.key));
}
