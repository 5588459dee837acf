import { runInBatches } from './batches.ts';
import { createModelError } from './model-source.ts';
import { DEFAULT_NER_MODEL, type ModelOptions } from './options.ts';
import { loadModel, type Model, type Sequence } from './runtime.ts';
import { createSpecialTokenTemplate, type SpecialTokenTemplate } from './token-budget.ts';

export type NameType = 'PERSON' | 'ORG' | 'GPE' | 'LOC';

/** Offsets are UTF-16 and `end` is exclusive, as in the pattern detector's spans. */
export interface NameSpan {
  type: NameType;
  start: number;
  end: number;
}

const NAME_TYPES = new Map<string, NameType>([
  ['PER', 'PERSON'],
  ['PERSON', 'PERSON'],
  ['ORG', 'ORG'],
  ['ORGANIZATION', 'ORG'],
  ['GPE', 'GPE'],
  ['LOC', 'LOC'],
  ['LOCATION', 'LOC'],
]);

const MAX_TOKENS = 512;
/** The fraction of a window, at each end that adjoins another window, that serves only as context. */
const OVERLAP_RATIO = 1 / 8;
const MAX_WORD_CHARS = 128;

/** Words as BERT splits them: each punctuation mark and each Han character is one. */
const WORD = /[^\s\p{P}$+<=>^`|~\p{Unified_Ideograph}]+|\S/gu;

interface Word {
  start: number;
  end: number;
  ids: number[];
  label?: string;
}

interface Window extends Sequence {
  /** The words that this window labels; `position` is the token index of the first. */
  words: Word[];
  position: number;
}

/**
 * Finds people, organizations and locations. The tokenizer returns no offsets and truncates silently, so words are
 * tokenized individually and long text is processed in overlapping windows. A word takes the label of its first token.
 */
export class NameFinder implements AsyncDisposable {
  readonly model: Model;

  private constructor(model: Model) {
    this.model = model;
  }

  static async load(options: ModelOptions): Promise<NameFinder> {
    const model = await loadModel('token-classification', DEFAULT_NER_MODEL, options);
    if (Object.values(model.labels).some(getNameType)) return new NameFinder(model);
    await model[Symbol.asyncDispose]();
    throw createModelError(`${model.name} has no label for people, organizations or locations.`);
  }

  async findNames(texts: string[], onProgress?: (fraction: number) => void): Promise<NameSpan[][]> {
    const { model } = this;
    const template = createSpecialTokenTemplate(model, 1, MAX_TOKENS);
    const wordIds = new Map<string, number[]>();
    const maxWordTokens = Math.floor(template.tokenBudget / 4);
    const encode = (word: string): number[] => model.tokenizer.encode(word).slice(0, maxWordTokens);
    const wordLists = texts.map((text) => splitWords(text, (word) => wordIds.getOrInsertComputed(word, encode)));
    const windows = wordLists.flatMap((words) => createWindows(words, template));
    await runInBatches(model, windows, {
      outputNames: ['logits'],
      onProgress,
      readOutput({ values, width, isPerToken }, { words, position }) {
        if (!isPerToken) throw createModelError(`${model.name} does not label tokens.`);
        for (const word of words) {
          const logits = values.subarray(position * width, (position + 1) * width);
          word.label = model.labels[logits.indexOf(Math.max(...logits))];
          position += word.ids.length;
        }
      },
    });
    return wordLists.map(mergeLabeledWords);
  }

  [Symbol.asyncDispose](): PromiseLike<void> {
    return this.model[Symbol.asyncDispose]();
  }
}

const getNameType = (label = ''): NameType | undefined => NAME_TYPES.get(label.replace(/^[BIELSU]-/, '').toUpperCase());

function splitWords(text: string, encode: (word: string) => number[]): Word[] {
  if (!/\p{L}/u.test(text)) return [];
  const words: Word[] = [];
  for (const { 0: word, index: start } of text.matchAll(WORD)) {
    // Byte-level tokenizers encode a word differently after a space.
    const ids = encode((text[start - 1] === ' ' ? ' ' : '') + word.slice(0, MAX_WORD_CHARS));
    if (ids.length > 0) words.push({ start, end: start + word.length, ids });
  }
  return words;
}

function createWindows(words: Word[], { tokenBudget, offset, addSpecialTokens }: SpecialTokenTemplate): Window[] {
  /** Returns the word index reached from `from` in direction `step` within a budget of `tokens`. */
  const advanceByTokens = (from: number, step: 1 | -1, tokens: number): number => {
    let index = from;
    for (let remainingTokens = tokens; ; index += step) {
      remainingTokens -= words[step === 1 ? index : index - 1]?.ids.length ?? Infinity;
      if (remainingTokens < 0) return index;
    }
  };
  const getTokenIds = (from: number, to: number): number[] => words.slice(from, to).flatMap(({ ids }) => ids);
  const overlapTokens = tokenBudget * OVERLAP_RATIO;
  const windows: Window[] = [];
  for (let labelStart = 0; labelStart < words.length;) {
    const first = advanceByTokens(labelStart, -1, overlapTokens);
    const end = advanceByTokens(first, 1, tokenBudget);
    const labelEnd = end === words.length ? end : advanceByTokens(end, -1, overlapTokens);
    const position = offset + getTokenIds(first, labelStart).length;
    windows.push({ ...addSpecialTokens(getTokenIds(first, end)), words: words.slice(labelStart, labelEnd), position });
    labelStart = labelEnd;
  }
  return windows;
}

function mergeLabeledWords(words: Word[]): NameSpan[] {
  const spans: NameSpan[] = [];
  let currentSpan: NameSpan | undefined;
  for (const { start, end, label = '' } of words) {
    const type = getNameType(label);
    if (currentSpan && currentSpan.type === type && !/^[BSU]-/.test(label)) {
      currentSpan.end = end;
    } else {
      currentSpan = type && { type, start, end };
      if (currentSpan) spans.push(currentSpan);
    }
  }
  return spans;
}
