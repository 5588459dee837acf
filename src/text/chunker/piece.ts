export type PieceKind = 'heading' | 'prose' | 'indented' | 'code' | 'table';

/** A range of text that is never split between chunks. `start` and `end` are string indexes. */
export interface Piece {
  kind: PieceKind;
  start: number;
  end: number;
  /** The cost of starting a chunk at this piece. */
  cutCost: number;
  headingPath: string[];
}

/** In tenths of a chunk: a cut that costs 10 more than another is worth one more chunk to avoid. */
export const CUT_COST = {
  heading: 7,
  block: 10,
  afterColon: 13,
  /** Also the end of a list item. In plain text without blank lines, this is the end of a paragraph. */
  sentenceAtLineEnd: 15,
  sentence: 24,
  line: 26,
  word: 40,
  grapheme: 50,
  afterHeading: 80,
} as const;

export interface ChunkLimits {
  size: number;
  overlap: number;
}

/** A section or a chunk below this fraction of `size` is merged with an adjacent one where possible. */
export const MIN_SIZE_FRACTION = 0.25;
