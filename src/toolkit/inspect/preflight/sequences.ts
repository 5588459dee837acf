import { getSegments, splitTurns, type Turn } from '../../../chat/index.ts';
import { isEncoding, loadTokenizer } from '../../../tokenizer/index.ts';
import type { ReportIssue } from './findings.ts';
import { type CheckedRow, hasTextPartList } from './frameworks.ts';

/** What a ChatML template adds to each message: its markers, the role and line breaks. */
const TOKENS_PER_TURN = 4;

type SequenceCheck = (checkedRow: CheckedRow, report: ReportIssue) => void;

/** Creates the check of the token sequences that a trainer makes of a row: that they render, and fit the context. */
export async function createSequenceCheck(options: {
  tokenizer: string;
  contextLength?: number;
}): Promise<SequenceCheck> {
  const { tokenizer: name, contextLength } = options;
  const checkLength = (countTokens: () => number, report: ReportIssue): void => {
    if (contextLength === undefined) return;
    const tokens = countTokens();
    if (tokens > contextLength) report('warning', 'exceeds_context_length', { tokens });
  };
  if (isEncoding(name)) {
    const { countText } = await loadTokenizer(name);
    return (checkedRow, report) => {
      const { conversation, isReadByTrl } = checkedRow;
      if (conversation && isReadByTrl && hasTextPartList(conversation)) report('warning', 'text_part_list');
      checkLength(() => estimateSequenceTokens(checkedRow, countText), report);
    };
  }
  const [{ ModelTokenizer }, { checkTemplate }] = await Promise.all([
    import('../../../tokenizer/model-tokenizer.ts'),
    import('./template.ts'),
  ]);
  const tokenizer = await ModelTokenizer.load(name);
  return (checkedRow, report) => {
    const texts = checkTemplate(checkedRow, tokenizer, report);
    checkLength(
      () =>
        texts.length > 0
          ? Math.max(...texts.map((text) => tokenizer.countRenderedText(text)))
          : estimateSequenceTokens(checkedRow, tokenizer.countText),
      report,
    );
  };
}

/** Estimates the longest sequence that a trainer makes of the row, for when no chat template renders it. */
function estimateSequenceTokens(checkedRow: CheckedRow, countText: (text: string) => number): number {
  const { row, conversation, plainLayout } = checkedRow;
  if (!conversation)
    return Array.isArray(row.input_ids) ? row.input_ids.length : countText(plainLayout?.getText(row) ?? '');
  const countTurns = (turns: Turn[]): number =>
    getSegments({ ...conversation, turns, rejected: [], mirroredTurns: [] }).reduce(
      (tokenCount, { text }) => tokenCount + countText(text),
      turns.length * TOKENS_PER_TURN,
    );
  const { prompt, rejectedAnswer } = splitTurns(conversation);
  return Math.max(countTurns(conversation.turns), rejectedAnswer.length && countTurns([...prompt, ...rejectedAnswer]));
}
