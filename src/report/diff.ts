import { diffArrays } from 'diff/lib/diff/array.js';
import { getCharacterKind, LETTER_OR_MARK, NUMBER, OTHER, SPACE, UNSPACED } from '../text/character-kinds.ts';

/** Aligned substrings of two texts. `isSame` ignores whitespace. */
export interface DiffSpan {
  isSame: boolean;
  texts: [first: string, second: string];
}

// Diff time is quadratic in the edit count, so that count is capped. A timeout would make the output nondeterministic.
const MAX_SENTENCE_EDITS = 300;
const MAX_WORD_EDITS = 200;
const MAX_UNSPLIT_LINE_LENGTH = 400;
const WINDOW_WORD_COUNT = 400;

/** Diffs by line, then lazily by word within the lines that differ. */
export function* diffTexts(first: string, second: string): Generator<DiffSpan> {
  for (const span of diffTokens(splitSentences(first), splitSentences(second), MAX_SENTENCE_EDITS)) {
    if (span.isSame) yield span;
    else yield* diffWords(...span.texts);
  }
}

/** Diffs `WINDOW_WORD_COUNT` words at a time. */
function* diffWords(first: string, second: string): Generator<DiffSpan> {
  let [firstOffset, secondOffset] = [0, 0];
  while (firstOffset < first.length && secondOffset < second.length) {
    const spans = diffTokens(splitWords(first, firstOffset), splitWords(second, secondOffset), MAX_WORD_EDITS);
    if (!spans.some(({ isSame }) => isSame)) break;
    // The two windows end at unaligned words, so a trailing difference is diffed again with the next window.
    if (!spans[spans.length - 1].isSame) spans.pop();
    for (const span of spans) {
      firstOffset += span.texts[0].length;
      secondOffset += span.texts[1].length;
      yield span;
    }
  }
  const texts: DiffSpan['texts'] = [first.slice(firstOffset), second.slice(secondOffset)];
  if (texts[0] || texts[1]) yield { isSame: texts[0].trim() === texts[1].trim(), texts };
}

/** Returns one differing span if the edit distance exceeds `maxEditLength`. */
function diffTokens(first: string[], second: string[], maxEditLength: number): DiffSpan[] {
  const trimAll = (parts: string[]): string[] => parts.map((part) => part.trim());
  const changes = diffArrays(trimAll(first), trimAll(second), { maxEditLength });
  if (!changes) return [{ isSame: false, texts: [first.join(''), second.join('')] }];
  const spans: DiffSpan[] = [];
  let [firstOffset, secondOffset] = [0, 0];
  for (const { added, removed, count } of changes) {
    const isSame = !added && !removed;
    if (spans.at(-1)?.isSame !== isSame) spans.push({ isSame, texts: ['', ''] });
    const { texts } = spans[spans.length - 1];
    if (!added) {
      texts[0] += first.slice(firstOffset, firstOffset + count).join('');
      firstOffset += count;
    }
    if (!removed) {
      texts[1] += second.slice(secondOffset, secondOffset + count).join('');
      secondOffset += count;
    }
  }
  return spans;
}

/** Splits into lines, each with its trailing line feeds. Lines over `MAX_UNSPLIT_LINE_LENGTH` split into sentences. */
const splitSentences = (text: string): string[] =>
  (text.match(/[^\n]+\n*|\n+/g) ?? []).flatMap((line) =>
    line.length > MAX_UNSPLIT_LINE_LENGTH ? line.split(/(?<=[.!?] |[。！？])(?!\n)/) : line,
  );

const WORD = LETTER_OR_MARK | NUMBER;

/** Splits into words and punctuation runs, each with its trailing whitespace. In unspaced scripts each letter is a word. */
function splitWords(text: string, from: number): string[] {
  const words: string[] = [];
  let [start, offset, previousKind] = [from, from, 0];
  while (offset < text.length && words.length < WINDOW_WORD_COUNT) {
    const codePoint = text.codePointAt(offset) as number;
    const kind = getCharacterKind(codePoint);
    const isMark = kind & OTHER && kind & LETTER_OR_MARK;
    const isBoundary =
      previousKind & SPACE || (previousKind | kind) & UNSPACED || !(previousKind & WORD) !== !(kind & WORD);
    if (isBoundary && offset > start && !isMark && !(kind & SPACE)) {
      words.push(text.slice(start, offset));
      start = offset;
    }
    if (!isMark) previousKind = kind;
    offset += codePoint > 0xffff ? 2 : 1;
  }
  if (words.length < WINDOW_WORD_COUNT) words.push(text.slice(start));
  return words;
}
