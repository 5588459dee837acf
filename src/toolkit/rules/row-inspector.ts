import { type Conversation, getResponseText } from '../../chat/index.ts';
import { countCodePoints } from '../../text/code-points.ts';
import { findFencedCode, findLineEnd } from '../../text/markdown.ts';
import type { JsonObject } from '../rows/json-values.ts';
import { detectCodeLanguage } from './code-language.ts';
import type { ResolvedRules } from './fix-rules.ts';
import { URL_PREFILTER } from './normalize-prose.ts';
import { measureRepetition } from './repetition.ts';
import { ENCODING_FLAG, findTextFlags, URL_FLAG } from './text-flags.ts';
import { findTurnIssues } from './turn-issues.ts';

const DEFECTS = [
  'missing_required_keys',
  'has_url',
  'encoding_issue',
  'bad_conversation',
  'empty_assistant',
  'placeholder',
  'repetitive_response',
  'truncated_code',
  'no_code_response',
] as const;
export type Defect = (typeof DEFECTS)[number];

export interface CodeQuality {
  empty_assistant_count: number;
  placeholder_count: number;
  repetitive_response_count: number;
  truncated_code_count: number;
  no_code_response_count: number;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
export const ENCODING_ISSUE = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b\ufeff\ufffd]/;

export function findDefects(
  row: JsonObject,
  conversation: Conversation | undefined,
  texts: string[],
  rules: ResolvedRules,
): Defect[] {
  const defects: Defect[] = [];
  if (rules.requiredKeys.some((key) => !Object.hasOwn(row, key))) defects.push('missing_required_keys');
  let flags = 0;
  for (const text of texts) flags |= findTextFlags(text, URL_FLAG | ENCODING_FLAG);
  if (flags & URL_FLAG && texts.some((text) => URL_PREFILTER.test(text))) defects.push('has_url');
  if (flags & ENCODING_FLAG && texts.some((text) => ENCODING_ISSUE.test(text))) defects.push('encoding_issue');
  if (conversation && isBadConversation(conversation)) defects.push('bad_conversation');
  if (conversation) addAnswerDefects(conversation, rules.minAssistantChars, defects);
  return defects;
}

/** Counts the rows with each defect and each forbidden pattern, for `scan` and `fix`. */
export class DefectCounter {
  readonly counts = Object.fromEntries(DEFECTS.map((defect) => [defect, 0])) as Record<Defect, number>;
  readonly #patternCounts: Map<string, number>;

  constructor({ patterns }: ResolvedRules) {
    this.#patternCounts = new Map(patterns.map(({ name }) => [name, 0]));
  }

  addRow({ defects, patterns }: { defects: Defect[]; patterns: string[] }): void {
    for (const defect of defects) this.counts[defect]++;
    for (const name of patterns) this.#patternCounts.set(name, (this.#patternCounts.get(name) ?? 0) + 1);
  }

  /** The number of rows that match each pattern. */
  get patternCounts(): Record<string, number> {
    return Object.fromEntries(this.#patternCounts);
  }

  get patternMatches(): number {
    return this.#patternCounts.values().reduce((sum, count) => sum + count, 0);
  }

  get codeQuality(): CodeQuality {
    return {
      empty_assistant_count: this.counts.empty_assistant,
      placeholder_count: this.counts.placeholder,
      repetitive_response_count: this.counts.repetitive_response,
      truncated_code_count: this.counts.truncated_code,
      no_code_response_count: this.counts.no_code_response,
    };
  }
}

function addAnswerDefects(conversation: Conversation, minChars: number, defects: Defect[]): void {
  const answers = conversation.turns.filter(({ role }) => role === 'assistant');
  const isShort = (text: string): boolean => text.length < 2 * minChars && countCodePoints(text) < minChars;
  // A short "You too!" after a full answer is valid, so a single turn counts only if it is blank.
  const isEmpty =
    answers.some((turn) => turn.isEmpty) ||
    answers.every((turn) => turn.text !== '' && isShort(turn.text.trim()) && !turn.hasToolCalls);
  if (isEmpty && minChars > 0) defects.push('empty_assistant');
  if (answers.some(({ text }) => isPlaceholder(text))) defects.push('placeholder');
  if (answers.some(({ text }) => isRepetitive(text))) defects.push('repetitive_response');
  if (isEmpty) return;
  const response = getResponseText(conversation);
  const fence = findFencedCode(response).at(-1);
  if (!fence && !detectCodeLanguage(response)) defects.push('no_code_response');
  else if (fence ? !isFenceClosed(response.slice(fence.start, fence.end)) : hasUnclosedBrace(response))
    defects.push('truncated_code');
}

const isFenceClosed = (block: string): boolean =>
  /\n[ \t>]*(?:```|~~~)/.test(block.slice(block.trimEnd().lastIndexOf('\n')));

function countOccurrences(text: string, character: string): number {
  let count = 0;
  for (let index = text.indexOf(character); index !== -1; index = text.indexOf(character, index + 1)) count++;
  return count;
}

const hasUnclosedBrace = (code: string): boolean => countOccurrences(code, '{') > countOccurrences(code, '}');

/** A structural issue other than an empty answer, which has its own rule. */
const isBadConversation = ({ turns }: Conversation): boolean =>
  findTurnIssues(turns, false).some((issue) => !issue.startsWith('empty_content:assistant'));

const MIN_REPETITIVE_WORDS = 16;

/** Nearly every 4-gram occurs more than once. Code with similar lines stays well below the threshold. */
function isRepetitive(text: string): boolean {
  if (text.length < MIN_REPETITIVE_WORDS) return false;
  const { words, repetition } = measureRepetition(text);
  return words >= MIN_REPETITIVE_WORDS && repetition >= 0.8;
}

const MAX_PLACEHOLDER_LENGTH = 400;
const PLACEHOLDER_LINE =
  /^[\s#/*<[(-]*(?:(?:TODO|FIXME|TBD)\b(?![\w ]* (?:is|are|means|stands) ).*|(?:[Ii]nsert |[Ww]rite |[Aa]dd )?(?:[Yy]our )?(?:code|solution|answer|implementation|response) (?:goes )?here|[Pp]laceholder|[Ll]orem ipsum.*|raise NotImplementedError.*|\.\.\.)[\s.*/>\])-]*$/;
/** Lines around an unimplemented body: fences, imports, signatures and braces. */
const SCAFFOLD_LINE =
  /^\s*(?:[{}]*;?|pass|return(?: 0)?;?|(?:```|~~~|#include|import |using ).*|(?:def|class|int|void|public|function|fn|func) [^=;]*[:{)])\s*$/;

function isPlaceholder(text: string): boolean {
  if (text.length > MAX_PLACEHOLDER_LENGTH) return false;
  let hasPlaceholderLine = false;
  for (let start = 0, end = 0; end < text.length; start = end + 1) {
    end = findLineEnd(text, start);
    const line = text.slice(start, end);
    if (SCAFFOLD_LINE.test(line)) continue;
    if (!PLACEHOLDER_LINE.test(line)) return false;
    hasPlaceholderLine = true;
  }
  return hasPlaceholderLine;
}
