import { getPrecedingUserText, type Turn } from '../../chat/index.ts';
import { findFencedCode, findLineStart } from '../../text/markdown.ts';
import { detectOtherLanguage } from './prompt-language.ts';
import { FILLER_FLAG, findTextFlags } from './text-flags.ts';

const AFFIRMATIVES = 'certainly|sure|of course|absolutely';
const OPENING_PHRASES = [
  `sure thing|gladly|${AFFIRMATIVES}`,
  "(?:what an? |that(?:['’]s| is) an? )?(?:great|good|excellent|fantastic|wonderful) question",
  "(?:I(?:['’]d| would) be |I(?:['’]m| am) )?(?:more than )?(?:happy|glad|delighted) to (?:help|assist)(?: you)?(?: with (?:that|this))?",
  "I(?:['’]m| am) glad you asked|thank(?:s| you) for (?:asking|(?:your|the) question)",
  "you(?:['’]re| are) absolutely right",
];
/** A phrase that ends in a comma is stripped only before a word that can start a sentence. */
const SENTENCE_STARTER =
  "(?:here|there|I|we|you|it|this|that|these|the|an?|one|let|please|to|for|in|below|what|just|first|my|do|can|could|\\d[\\d,.%]*)[ '’]";
const LEADING_FILLER = new RegExp(
  String.raw`^\s*(?:${OPENING_PHRASES.join('|')})(?:(?:!+|\.)(?=\s)[ \t]*(?:\r?\n)*|, +(?=${SENTENCE_STARTER}))`,
  'i',
);

const LETTER_OR_NUMBER = /[\p{L}\p{N}]/u;
const AFFIRMATIVE_START = new RegExp(String.raw`^\s*(?:${AFFIRMATIVES})[!.,]`, 'i');
/** "Is it safe?" asks for a yes or a no, where "Can you list them?" only asks for the list. */
const YES_OR_NO_QUESTION =
  /(?:^|[.!?,:]\s+|\n)(?:(?:am|is|are|was|were|do|does|did|has|have|should|must)(?:n['’]t)? |(?:can|could|will|would|may) (?!you (?!recommend (?:it|that|this)|say|agree)))[^?\n]{1,300}\?|, (?:right|correct|\w+n['’]t \w+)\?/i;
/** The same without a question mark. */
const IMPLICIT_YES_OR_NO_QUESTION =
  /^(?:is|are|was|were|does|did|should) (?:it|this|that|there|the|I|we|they)\b|\b(?:tell me|know|wonder(?:ing)?) (?:if|whether)\b/im;

const asksYesOrNo = (context: string): boolean =>
  (context.includes('?') && YES_OR_NO_QUESTION.test(context)) || IMPLICIT_YES_OR_NO_QUESTION.test(context);

/** In the answer to such a request, a filler phrase may be part of the requested text. */
const ASKS_FOR_REWORDING = /\b(?:translate|rewrite|rephrase|paraphrase|proofread|repeat)\b/i;
const ASKS_FOR_MESSAGE =
  /\b(?:write|draft|compose|generate|create)\b[^.?!\n]{0,60}\b(?:e-?mail|letter|message|a text|note|reply|response|post|tweet|announcement|invitation|dialog(?:ue)?)\b/i;
/** An introduction shows that the phrase before it addresses the user. */
const INTRODUCTION = /^(?:here|below|I\b|the (?:\w+ ){0,2}(?:translation|sentence|text))/i;

/** The system prompt and the question that the turn at `index` answers. */
export const getFillerContext = (turns: Turn[], index: number): string =>
  (turns[0]?.role === 'system' ? `${turns[0].text}\n` : '') + getPrecedingUserText(turns, index);

const TRANSLATE_STEM = /\b(?:tradu[czi]|[uü]e?bersetz|vertaal|terjemah|cevir|przet[lł]umacz)/i;
const MAX_CHECKED_LINES = 8;

/** An English answer to a prompt in another language is often a translation, and the other checks cannot read that prompt. */
const hasOtherLanguage = (context: string): boolean =>
  TRANSLATE_STEM.test(context) ||
  context.split('\n', MAX_CHECKED_LINES).some((line) => detectOtherLanguage(line) !== undefined);

/** Whether the prompt prescribes or quotes `phrase`. */
const isQuoted = (phrase: string, context: string): boolean =>
  context.toLowerCase().includes(phrase.trim().toLowerCase());

/** Whether the turn at `index` starts with a filler phrase, such as "Great question!" but not "Certainly not." */
export function hasLeadingFiller(turns: Turn[], index: number): boolean {
  const { text } = turns[index];
  return LEADING_FILLER.test(text) && stripLeadingFiller(text, getFillerContext(turns, index)) !== text;
}

/** Never returns a blank text, and keeps an affirmative that answers a yes-or-no question in `context`. */
export function stripLeadingFiller(text: string, context: string): string {
  let rest = text;
  for (let match = LEADING_FILLER.exec(rest); match; match = LEADING_FILLER.exec(rest)) {
    const after = rest.slice(match[0].length);
    if (!LETTER_OR_NUMBER.test(after) || (AFFIRMATIVE_START.test(rest) && asksYesOrNo(context))) break;
    if (
      isQuoted(match[0], context) ||
      hasOtherLanguage(context) ||
      (ASKS_FOR_REWORDING.test(context) && !INTRODUCTION.test(after) && !LEADING_FILLER.test(after))
    )
      break;
    rest = /, +$/.test(match[0]) ? after[0].toUpperCase() + after.slice(1) : after;
  }
  return rest;
}

const TRAILING_FILLER_CORE = /\b(?:hope (?:this|that|it)|feel free to|let me know|hesitate to|anything else)\b/i;
/** A sentence with any other word has content: "Let me know which size you want." */
const TRAILING_FILLER_WORDS = new Set(
  `a about additional again am and answer answered answers any anything are ask assist assistance can clarification
  clarifies concerns contact d do don else feel for free further future have help helped helpful helps hesitate hope i
  if in information is it just know let like me more need not or other out please question questions reach s t that
  the there this to today useful want was with would you your`.split(/\s+/),
);
const MAX_TRAILING_FILLER_LENGTH = 200;
const CODE_OR_QUOTE_LINE = /^(?: {4}|\t| *(?:>|#|\/\/|--|\*|\|))/;

/** Strips trailing filler sentences outside code. Keeps a question if `isAnswered`. Never returns a blank text. */
export function stripTrailingFiller(text: string, context: string, isAnswered: boolean): string {
  let rest = text;
  let codeEnd: number | undefined;
  for (;;) {
    const trimmed = rest.trimEnd();
    const start = findLastSentenceStart(trimmed);
    const sentence = trimmed.slice(start);
    if (start === 0 || !isTrailingFiller(sentence) || (isAnswered && sentence.endsWith('?'))) return rest;
    if (
      isQuoted(sentence.replace(/[.!?]$/, ''), context) ||
      ASKS_FOR_MESSAGE.test(context) ||
      ASKS_FOR_REWORDING.test(context) ||
      hasOtherLanguage(context)
    )
      return rest;
    codeEnd ??= findFencedCode(text).at(-1)?.end ?? 0;
    const lineStart = findLineStart(text, start);
    const before = trimmed.slice(0, start).trimEnd();
    // After a colon the sentence is the requested content, such as a translation.
    const isContent =
      start < codeEnd || before.endsWith(':') || CODE_OR_QUOTE_LINE.test(text.slice(lineStart, lineStart + 8));
    if (isContent || before === '') return rest;
    rest = before;
  }
}

/** Returns 0 if the text is one sentence, or if its last sentence is too long to be filler. */
function findLastSentenceStart(text: string): number {
  for (let index = text.length - 2; index > 0 && index >= text.length - MAX_TRAILING_FILLER_LENGTH; index--) {
    const code = text.charCodeAt(index);
    if (code === 0x0a || (code === 0x20 && '.!?'.includes(text[index - 1]))) return index + 1;
  }
  return 0;
}

function isTrailingFiller(sentence: string): boolean {
  if (!TRAILING_FILLER_CORE.test(sentence)) return false;
  return sentence
    .toLowerCase()
    .split(/[ ,.!?'’]+/)
    .every((word) => word === '' || TRAILING_FILLER_WORDS.has(word));
}

export const FILLER =
  /\b(?:hope th(?:is|at) help|feel free to (?:ask|reach out|let me know|contact)|let me know if you (?:have|need)|i['’]m (?:here|happy) to help|don['’]t hesitate to|in conclusion\b|in summary\b|to summari[sz]e\b|worth noting\b|as an? (?:ai|language model)\b|please note\b)/;
const SENTENCE_GAP = /(?<=[.!?])\s+/;

/** Returns the fraction of sentences with a filler phrase. `text` must be in lower case. */
export function computeFillerRatio(text: string): number {
  if (!findTextFlags(text, FILLER_FLAG)) return 0;
  const sentences = text.trim().split(SENTENCE_GAP);
  return sentences.filter((sentence) => FILLER.test(sentence)).length / sentences.length;
}
