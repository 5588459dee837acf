// Detects rows whose answer depends on a URL or on whitespace that `fix` would remove.
import type { Segment } from '../../chat/index.ts';
import { containsCode, findUrls, URL_PLACEHOLDER, URL_PREFILTER } from './normalize-prose.ts';
import { detectOtherLanguage, hasTopicStems, mentionsTopic } from './prompt-language.ts';

/** A segment's text before and after normalization. */
export interface SegmentEdit {
  segment: Segment;
  before: string;
  after: string;
}

const isAnswer = ({ segment }: SegmentEdit): boolean => segment.turn?.role === 'assistant' && !segment.isToolData;
const isPrompt = (edit: SegmentEdit): boolean => !isAnswer(edit) && !edit.segment.isToolData;
const joinTexts = (edits: SegmentEdit[], version: 'before' | 'after'): string =>
  edits.map((edit) => edit[version]).join('\n');

const ASKS_ABOUT_URLS =
  /\b(?:urls?|domain names?|host ?names?|hyperlinks?)\b|\b(?:what|which|give|send|provide|share|list|include|cite|make|create)\b[^.?!\n]{0,60}\b(?:links?|web ?sites?|web address|sources)\b|\bwhere (?:can|could|do) (?:I|we|you) (?:find|learn|read|download)\b/i;
/** A question about a URL, or a sentence that would no longer distinguish two URLs. */
const PLACEHOLDER_AS_SUBJECT =
  /\[URL\][^.!?。\n]{0,200}(?:[?？؟]|\[URL\])|^(?:is|are|does) (?:this|these|that)\b[^.\n]{0,60}\[URL\]/im;
/** An instruction to work on the content of the URL that follows. */
const INSTRUCTS_ON_CONTENT =
  /\b(?:summar\w+|extract|translate|analy[sz]e|improve|scrape|based on|according to)\b[^\n]{0,120}?(?::\/\/|www\.)/i;
const GENERIC_URL_WORDS = new Set(['http', 'https', 'html', 'index', 'wiki']);

const getWords = (text: string): Set<string> => new Set(text.toLowerCase().match(/\p{L}{4,}|\p{N}{2,}/gu));

function listRemovedUrls({ before, after }: SegmentEdit): string[] {
  if (before === after) return [];
  const getUrls = (text: string): Set<string> =>
    new Set(findUrls(text).map(({ start, end }) => text.slice(start, end)));
  return [...getUrls(before).difference(getUrls(after))];
}

/** The languages other than English of the prompts. */
function listOtherLanguages(edits: SegmentEdit[]): string[] {
  const answer = edits.find(isAnswer)?.after;
  const languages: string[] = [];
  for (const edit of edits) {
    // An Alpaca input is the material of a task, and its instruction is the first segment of the turn.
    const isInput =
      edit.segment.turn?.inputKey !== undefined &&
      edits.find(({ segment }) => segment.turn === edit.segment.turn) !== edit;
    const language = isPrompt(edit) && !isInput && detectOtherLanguage(edit.after, answer);
    if (language) languages.push(language);
  }
  return languages;
}

/** True if a prompt is in a language in which a request for a URL or for whitespace would not be recognized. */
export const hasUnsupportedLanguage = (edits: SegmentEdit[]): boolean =>
  !listOtherLanguages(edits).every(hasTopicStems);

/** `edits` has an entry for every segment of the row except its tool schemas. */
export function dependsOnUrl(edits: SegmentEdit[]): boolean {
  const editsWithUrls = edits.filter((edit) => listRemovedUrls(edit).length > 0);
  if (editsWithUrls.length === 0) return false;
  if (editsWithUrls.some(({ after }) => after.replaceAll(URL_PLACEHOLDER, '').trim() === '')) return true;
  if (edits.some((edit) => edit.segment.isToolData && URL_PREFILTER.test(edit.before))) return true;
  const prompt = joinTexts(edits.filter(isPrompt), 'after');
  if (ASKS_ABOUT_URLS.test(prompt.replaceAll(URL_PLACEHOLDER, ''))) return true;
  if (edits.some((edit) => isPrompt(edit) && mentionsTopic(edit.after, 'url'))) return true;

  const promptEdits = editsWithUrls.filter(isPrompt);
  if (promptEdits.length === 0) return false;
  // The checks below, for an instruction to use the URL, read only English.
  if (listOtherLanguages(edits).length > 0) return true;
  const isOnlyInPrompt = promptEdits.length === editsWithUrls.length;
  if (isOnlyInPrompt && promptEdits.some(({ after }) => PLACEHOLDER_AS_SUBJECT.test(after))) return true;
  const answer = joinTexts(edits.filter(isAnswer), 'after');
  if (URL_PREFILTER.test(answer) || containsCode(answer)) return true;
  if (promptEdits.some(({ before }) => INSTRUCTS_ON_CONTENT.test(before))) return true;
  const urlWords = getWords(promptEdits.flatMap(listRemovedUrls).join(' ')).difference(GENERIC_URL_WORDS);
  return !urlWords.difference(getWords(prompt)).isDisjointFrom(getWords(answer));
}

const ASKS_ABOUT_WHITESPACE =
  /\b(?:white ?spaces?|spaces|spacing|tabs|indent\w*|padd(?:ed|ing)|trim|ascii art|draw an?|morse|the blanks?|(?:number of|how many|count(?: the)?) char\w*|length of (?:the|this) (?:\w+ )?(?:string|text|sentence))\b/i;

/** True if the prompt is about whitespace, or if the edit makes an answer a copy of its question or a part of it. */
export function dependsOnWhitespace(edits: SegmentEdit[]): boolean {
  const countSpaces = (text: string): number => text.length - text.replace(/[ \t]+/g, '').length;
  let questions: SegmentEdit[] = [];
  for (const edit of edits) {
    if (isPrompt(edit)) {
      // An Alpaca turn has two segments: the instruction and the input.
      questions = edit.segment.turn === questions.at(-1)?.segment.turn ? [...questions.slice(-1), edit] : [edit];
    } else if (isAnswer(edit) && questions.some((question) => becomesCopy(question, edit))) return true;
  }
  return (
    edits.some(
      (edit) => isPrompt(edit) && (ASKS_ABOUT_WHITESPACE.test(edit.before) || mentionsTopic(edit.before, 'whitespace')),
    ) && edits.some(({ before, after }) => countSpaces(before) !== countSpaces(after))
  );
}

function becomesCopy(question: SegmentEdit, answer: SegmentEdit): boolean {
  if (question.before === question.after && answer.before === answer.after) return false;
  if (question.after === answer.after) return question.before !== answer.before;
  const isContained = (left: string, right: string): boolean =>
    left.includes(right.trim()) || right.includes(left.trim());
  return isContained(question.after, answer.after) && !isContained(question.before, answer.before);
}
