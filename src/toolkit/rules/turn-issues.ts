import type { Turn } from '../../chat/turn.ts';
import { hasLeadingFiller } from './filler-phrases.ts';

const STYLE_ISSUES = ['sycophancy', 'length_imbalance'];
/** A question and its answer are imbalanced if the longer has `minChars` and exceeds `ratio` times the shorter. */
const IMBALANCE = { ratio: 100, minChars: 1000 };

export const getIssueType = (issue: string): string => issue.split(':', 1)[0];

/** False for issues of style. */
export const isStructuralIssue = (issue: string): boolean => !STYLE_ISSUES.includes(getIssueType(issue));

/**
 * Each issue has the form `type[:detail...]`. `turns` is undefined for a row of an unknown shape. Without
 * `checksStyle`, only structural issues are returned.
 */
export function findTurnIssues(turns: Turn[] | undefined, checksStyle = true): string[] {
  if (!turns) return ['unrecognized_format'];
  if (turns.length === 0) return ['empty_conversation'];
  const issues: string[] = [];
  for (let index = 0, previous: Turn | undefined; index < turns.length; previous = turns[index++]) {
    const turn = turns[index];
    const issue = findOrderIssue(turn, previous);
    if (issue) issues.push(`${issue}:turn_${index}`);
    if (turn.role === 'other') continue;
    if (turn.isEmpty) issues.push(`empty_content:${turn.role}:turn_${index}`);
    else if (checksStyle && turn.role === 'assistant') {
      if (hasLeadingFiller(turns, index)) issues.push(`sycophancy:turn_${index}`);
      if (isImbalanced(turn, previous)) issues.push(`length_imbalance:turn_${index}`);
    }
  }
  if (turns[turns.length - 1].role === 'user') issues.push('trailing_user_turn');
  else if (!turns.some(({ role }) => role === 'assistant')) issues.push('missing_assistant_turn');
  return issues;
}

function findOrderIssue(turn: Turn, previous: Turn | undefined): string | undefined {
  const { role } = turn;
  if (role === 'other') return turn.list ? `unknown_role:'${turn.roleLabel}'` : 'invalid_message_format';
  if (role === 'system') return previous ? 'misplaced_system' : undefined;
  if (role === 'tool')
    return previous?.role === 'tool' || previous?.role === 'assistant' ? undefined : 'orphan_tool_reply';
  if (role !== previous?.role) return undefined;
  // ShareGPT stores an assistant's text and its tool call as two turns.
  return turn.isCallContent ? undefined : `consecutive_same_role:${role}`;
}

function isImbalanced(answer: Turn, question: Turn | undefined): boolean {
  if (question?.role !== 'user' || answer.hasToolCalls) return false;
  const longer = Math.max(question.text.length, answer.text.length);
  return longer >= IMBALANCE.minChars && longer > IMBALANCE.ratio * Math.min(question.text.length, answer.text.length);
}
