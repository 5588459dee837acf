import { findMatchEnd } from '../markdown/ranges.ts';
import {
  findBoundaryAtOrAfter,
  findBoundaryAtOrBefore,
  isSeparator,
  joinsPrevious,
  skipSeparators,
  trimSeparators,
} from './graphemes.ts';
import type { CodePointOffsetMap } from './offset-map.ts';
import { type ChunkLimits, CUT_COST, type Piece } from './piece.ts';

/** Where a sentence ends, or a list item or a quoted line begins. */
const SENTENCE_END = /[.!?؟।]["')\]”’]?(?=[ \n])|[。！？][」』）”]?|\n(?= {0,16}(?:[-*+>]|\d{1,3}[.)]) )/g;
const LINE_END = /\n/g;
const TRAILING_WHITESPACE = / {0,3}\n/y;
const WORD_END = /[ \t]/g;

/** Text without separators is split into this many pieces per chunk, so that its chunks come out nearly full. */
const RUN_PIECES_PER_CHUNK = 10;

/** Splits pieces until each fits a chunk: at sentences, lines, words and graphemes, in that order of preference. */
export class PieceSplitter {
  readonly #text: string;
  readonly #offsetMap: CodePointOffsetMap;
  readonly #limits: ChunkLimits;
  readonly #pieces: Piece[] = [];

  constructor(text: string, offsetMap: CodePointOffsetMap, limits: ChunkLimits) {
    this.#text = text;
    this.#offsetMap = offsetMap;
    this.#limits = limits;
  }

  splitBlocks(blocks: Piece[]): Piece[] {
    const { size, overlap } = this.#limits;
    // The limit for prose is below `size`, to leave room for the overlap or for its heading.
    const proseLimit = Math.min(size - overlap, size / 2);
    const splitWord = (word: Piece): void => this.#splitRun(word);
    const splitWords = (limit: number) => (line: Piece) =>
      this.#splitAt(WORD_END, CUT_COST.word, line, limit, splitWord);
    const splitLines = (limit: number) => (block: Piece) =>
      this.#splitAt(LINE_END, CUT_COST.line, block, limit, splitWords(limit));
    const splitVerbatim = splitLines(size);
    const splitSentence = splitLines(proseLimit);
    for (let i = 0; i < blocks.length; i++) {
      const block = blocks[i];
      if (block.kind === 'prose') this.#splitAt(SENTENCE_END, CUT_COST.sentence, block, proseLimit, splitSentence);
      else splitVerbatim(block);
    }
    return this.#pieces;
  }

  #addIfWithinLimit(limit: number, piece: Piece): boolean {
    const fits = this.#offsetMap.countCodePoints(piece.start, piece.end) <= limit;
    if (fits) this.#pieces.push(piece);
    return fits;
  }

  #splitAt(delimiter: RegExp, cost: number, piece: Piece, limit: number, splitFurther: (part: Piece) => void): void {
    if (this.#addIfWithinLimit(limit, piece)) return;
    const text = this.#text;
    const content = text.slice(piece.start, piece.end);
    let { start, cutCost } = piece;
    const addPart = (cut: number): void => {
      const end = trimSeparators(text, start, cut);
      if (end > start) {
        splitFurther({ kind: piece.kind, start, end, cutCost, headingPath: piece.headingPath });
        const isAtLineEnd = delimiter === SENTENCE_END && findMatchEnd(TRAILING_WHITESPACE, text, end) > 0;
        cutCost = isAtLineEnd ? CUT_COST.sentenceAtLineEnd : cost;
      }
    };
    delimiter.lastIndex = 0;
    while (delimiter.test(content)) {
      const cut = piece.start + delimiter.lastIndex;
      if (delimiter === WORD_END ? !isSeparator(text, cut - 1) : joinsPrevious(text, cut) && text[cut - 1] !== '\n')
        continue;
      addPart(cut);
      const next = skipSeparators(text, cut, piece.end);
      start = delimiter === WORD_END ? next : extendToLineStart(text, cut, next);
      delimiter.lastIndex = next - piece.start;
    }
    addPart(piece.end);
  }

  #splitRun(word: Piece): void {
    const { size, overlap } = this.#limits;
    if (this.#addIfWithinLimit(size, word)) return;
    const text = this.#text;
    const step = Math.max(1, Math.floor(Math.min(size - overlap, size / RUN_PIECES_PER_CHUNK)));
    let { cutCost } = word;
    for (let start = word.start; start < word.end; cutCost = CUT_COST.grapheme) {
      let end = start + step >= word.end ? word.end : findBoundaryAtOrBefore(text, start, start + step);
      if (end === start) end = findBoundaryAtOrAfter(text, start, start + 1);
      this.#pieces.push({ kind: word.kind, start, end, cutCost, headingPath: word.headingPath });
      start = end;
    }
  }
}

/** Moves `first` back to the start of its line, when that line begins at or after `cut`. */
function extendToLineStart(text: string, cut: number, first: number): number {
  for (let index = first; index >= cut; index--) if (text[index - 1] === '\n') return index;
  return first;
}
