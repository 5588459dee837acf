// Detects soft 404s, maintenance pages, bot challenges, login walls and "enable JavaScript" notices. A page is one when
// it has such a message and too little other text to be an article that quotes the message.
import { ParsedText, type TextInput } from '../parsed-text.ts';
import * as lists from './error-phrases.ts';
import * as wordLists from './error-words.ts';
import { PhraseSets } from './phrase-sets.ts';
import { measureProse, type ProseCounts } from './prose-counts.ts';
import { readSentences, type Sentence } from './sentences.ts';

/** Including link targets, since a soft 404 has the site's menus around it. */
const MAX_PAGE_WORDS = 4000;
/** The number of characters outside links, not counting whitespace and punctuation in prose. */
const MAX_UNLINKED_SIZE = { withPhrase: 1200, withFailure: 250 };
/** The maximum number of other words (neither error vocabulary nor function words), by what the page has. */
const MAX_OTHER_WORDS = { titleAndStatement: 60, openingTitle: 15 };
/** Otherwise, the number of message words that it needs for each other word. */
const MIN_MESSAGE_RATIO = 1.5;
/** A phrase accounts for this many words of its sentence per word of its own. */
const PHRASE_WORD_WEIGHT = 5;
const MIN_LABEL_FRACTION = 0.75;
const MIN_VOCABULARY_FRACTION = 0.25;
const MIN_SUBJECT_WORDS = 3;
/** Without a title, a message beside many links may be a notice on a listing page. */
const LINK_WORD_WEIGHT = 1 / 8;

interface PageFeatures {
  messageWords: number;
  formWords: number;
  otherWords: number;
  linkWords: number;
  found: Set<'title' | 'openingTitle' | 'errorLabel' | 'status' | 'statement' | 'password' | 'login'>;
  /** Of the sentences after the title: the words of those with an error page's wording, and the other words of the rest. */
  visitorWords: number;
  subjectWords: number;
}

const FAILURE_WORDS = {
  subjects: [wordLists.SUBJECTS],
  failures: [wordLists.FAILURES],
  negations: [wordLists.NEGATIONS],
  actions: [wordLists.ACTIONS],
};

const SENTENCE_PHRASES = new PhraseSets({
  titles: [lists.ERROR_TITLES],
  ambiguousTitles: [lists.AMBIGUOUS_TITLES],
  pronouns: [wordLists.PERSONAL_PRONOUNS],
  functionWords: [wordLists.FUNCTION_WORDS],
  statuses: [lists.STATUS_LABELS],
  errorLabels: [lists.ERROR_TITLES, lists.STATUS_LABELS, lists.LABEL_FILLERS],
  statements: [lists.ERROR_STATEMENTS],
  supporting: [lists.SUPPORTING_PHRASES],
  ...FAILURE_WORDS,
  vocabulary: [wordLists.ERROR_VOCABULARY, wordLists.SUBJECTS, wordLists.FAILURES, wordLists.ACTIONS],
  neutral: [
    wordLists.ERROR_VOCABULARY,
    wordLists.SUBJECTS,
    wordLists.FAILURES,
    wordLists.NEGATIONS,
    wordLists.ACTIONS,
    wordLists.FUNCTION_WORDS,
  ],
  documentation: [lists.DOCUMENTATION_PHRASES],
  passwords: [lists.PASSWORD_LABELS],
  logins: [lists.LOGIN_LABELS],
  formLabels: [lists.PASSWORD_LABELS, lists.LOGIN_LABELS, lists.LOGIN_FORM_LABELS],
});
type SentenceCounts = ReturnType<typeof SENTENCE_PHRASES.countMatchedWords>;

/** Every error page has one of `phrases`, or else is very short and reports a failure. */
const TRIGGERS = new PhraseSets({
  phrases: [lists.ERROR_TITLES, lists.STATUS_LABELS, lists.ERROR_STATEMENTS, lists.PASSWORD_LABELS],
  ...FAILURE_WORDS,
});

const reportsFailure = (counts: Record<keyof typeof FAILURE_WORDS, number>): boolean =>
  counts.subjects > 0 && (counts.failures > 0 || (counts.negations > 0 && counts.actions > 0));

/** Whether a normalized Markdown or plain text is an error page. Documentation about errors is not. */
export function isErrorPage(input: TextInput, proseCounts?: ProseCounts): boolean {
  const parsed = ParsedText.from(input);
  const counts = proseCounts ?? measureProse(parsed);
  const unlinkedSize = counts.spacedLetters + counts.unspacedLetters - counts.linkLetters + counts.verbatimLength;
  if (unlinkedSize > MAX_UNLINKED_SIZE.withPhrase || parsed.wordCount > MAX_PAGE_WORDS) return false;
  const triggers = TRIGGERS.countMatchedWords(parsed);
  if (triggers.phrases === 0 && !(unlinkedSize <= MAX_UNLINKED_SIZE.withFailure && reportsFailure(triggers)))
    return false;

  const features: PageFeatures = {
    messageWords: 0,
    formWords: 0,
    otherWords: 0,
    linkWords: 0,
    visitorWords: 0,
    subjectWords: 0,
    found: new Set(),
  };
  for (const sentence of readSentences(parsed)) {
    const phraseCounts = SENTENCE_PHRASES.countMatchedWords(sentence.words);
    if (sentence.kind !== 'links' && phraseCounts.documentation > 0) return false;
    addSentence(features, sentence, phraseCounts);
    if (features.otherWords > MAX_OTHER_WORDS.titleAndStatement) return false;
  }
  return isConclusive(features);
}

function addSentence(features: PageFeatures, { kind, words: { wordCount } }: Sentence, counts: SentenceCounts): void {
  const { found } = features;
  const consistsOf = (matchedCount: number): boolean => matchedCount >= MIN_LABEL_FRACTION * wordCount;
  const isOpening = kind === 'heading' || features.messageWords + features.formWords + features.otherWords === 0;
  if (kind === 'verbatim') {
    features.otherWords += wordCount;
  } else if (kind === 'links') {
    features.linkWords += wordCount;
  } else if (consistsOf(counts.errorLabels)) {
    features.messageWords += wordCount;
    if (counts.titles > 0) found.add(isOpening ? 'openingTitle' : 'title');
    if (counts.ambiguousTitles < wordCount) found.add('errorLabel');
    if (counts.statuses > 0) found.add('status');
  } else if (consistsOf(counts.formLabels)) {
    features.formWords += wordCount;
    if (counts.passwords > 0) found.add('password');
    if (counts.logins > 0) found.add('login');
  } else {
    const statementWords = counts.statements;
    const phraseWords = Math.min(wordCount, (statementWords + counts.supporting) * PHRASE_WORD_WEIGHT);
    features.messageWords += Math.max(phraseWords, counts.vocabulary);
    features.otherWords += wordCount - Math.max(phraseWords, counts.neutral);
    if ((statementWords > 0 && phraseWords === wordCount) || (reportsFailure(counts) && consistsOf(counts.neutral)))
      found.add('statement');
    if (kind === 'heading' && consistsOf(counts.statements)) found.add('title');
    if (!found.has('openingTitle')) return;
    if (phraseWords > 0 || counts.pronouns > 0 || counts.vocabulary >= MIN_VOCABULARY_FRACTION * wordCount)
      features.visitorWords += wordCount;
    // Without a function word, the sentence may be in a language whose error vocabulary is not listed.
    else if (counts.functionWords > 0) features.subjectWords += wordCount - counts.neutral;
  }
}

/** Whether the title is one such as "404", and the text below it is about that subject instead of addressing a visitor. */
const isArticle = ({ found, subjectWords, visitorWords }: PageFeatures): boolean =>
  !found.has('errorLabel') && subjectWords >= Math.max(MIN_SUBJECT_WORDS, visitorWords);

function isConclusive(features: PageFeatures): boolean {
  const { messageWords, formWords, otherWords, linkWords, found } = features;
  const hasTitle = found.has('title') || found.has('openingTitle');
  if (hasTitle && found.has('statement')) return true;
  if (found.has('openingTitle') && otherWords <= MAX_OTHER_WORDS.openingTitle && !isArticle(features)) return true;
  const isLoginForm = found.has('password') && found.has('login');
  if (!isLoginForm && !hasTitle && !found.has('status') && !found.has('statement')) return false;
  return messageWords + formWords >= MIN_MESSAGE_RATIO * otherWords + (isLoginForm ? 0 : linkWords * LINK_WORD_WEIGHT);
}
