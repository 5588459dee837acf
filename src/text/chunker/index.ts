import { ParsedText, type TextInput } from '../parsed-text.ts';
import { EmbeddingTextBuilder, type TokenLimit } from './embedding-text.ts';
import { mergeSmallSections } from './merge-sections.ts';
import { CodePointOffsetMap } from './offset-map.ts';
import { findOverlapStart, packPieces } from './pack.ts';
import type { ChunkLimits, Piece } from './piece.ts';
import { readSections } from './sections.ts';
import { PieceSplitter } from './split.ts';

export interface ChunkOptions extends TokenLimit {
  /** The most code points in a chunk, overlap included. */
  size: number;
  /** The most code points that a chunk repeats from the one before it. Below `size`. */
  overlap: number;
  /** If set, each chunk has an `embedding`, whose text starts with these titles and is what `maxTokens` bounds. */
  getEmbeddingTitles?: ((headingPath: string[]) => string[]) | undefined;
}

export interface Chunk {
  text: string;
  /** Offsets in code points; the end is exclusive. */
  charStart: number;
  charEnd: number;
  headingPath: string[];
  tokens: number;
  overMaxTokens: boolean;
  embedding?: { text: string; tokens: number };
}

/** `maxTokens` shrinks the size no further than this. */
const MIN_SIZE = 100;
const SHRINK_MARGIN = 0.9;

/** Splits Markdown or plain text into chunks. Only whitespace between chunks is omitted. */
export function chunkText(input: TextInput, options: ChunkOptions): Chunk[] {
  const parsed = ParsedText.from(input);
  const { text } = parsed;
  const { maxTokens = Infinity, countTokens, getEmbeddingTitles } = options;
  const embeddingBuilder = new EmbeddingTextBuilder(parsed, options);
  const offsetMap = new CodePointOffsetMap(text);
  const chunks: Chunk[] = [];
  let previous: Piece[] = [];

  function splitIntoChunks(blocks: Piece[], limits: ChunkLimits, minOverlapStart: number): void {
    if (offsetMap.countCodePoints(minOverlapStart, blocks[blocks.length - 1].end) <= limits.size) {
      emitChunk(blocks, limits, minOverlapStart);
      return;
    }
    const groups = packPieces(
      text,
      offsetMap,
      new PieceSplitter(text, offsetMap, limits).splitBlocks(blocks),
      limits,
      minOverlapStart,
    );
    for (let i = 0; i < groups.length; i++) emitChunk(groups[i].pieces, limits, groups[i].minOverlapStart);
  }

  function emitChunk(pieces: Piece[], limits: ChunkLimits, minOverlapStart: number): void {
    // The overlap must not include the whole previous chunk.
    const minStart = Math.max(minOverlapStart, (previous[0]?.start ?? 0) + 1);
    const start = findOverlapStart(text, previous, minStart, pieces[0].start);
    const end = pieces[pieces.length - 1].end;
    const content = text.slice(start, end);
    const headingPath = findCommonHeadingPath(pieces);
    const embeddingText =
      getEmbeddingTitles && embeddingBuilder.buildText(getEmbeddingTitles(headingPath), { start, end });
    const tokens = countTokens(embeddingText ?? content);
    const charStart = offsetMap.toOffset(start);
    const charEnd = offsetMap.toOffset(end);
    const length = Math.min(limits.size, charEnd - charStart);
    if (tokens > maxTokens && length > MIN_SIZE) {
      const size = Math.max(MIN_SIZE, Math.floor((length * SHRINK_MARGIN * maxTokens) / tokens));
      splitIntoChunks(pieces, { size, overlap: Math.floor((options.overlap * size) / options.size) }, start);
      return;
    }
    const chunk = { text: content, charStart, charEnd, headingPath, tokens, overMaxTokens: tokens > maxTokens };
    chunks.push(
      embeddingText ? { ...chunk, tokens: countTokens(content), embedding: { text: embeddingText, tokens } } : chunk,
    );
    previous = pieces;
  }

  const runs = mergeSmallSections(readSections(parsed), offsetMap, options.size);
  for (let i = 0; i < runs.length; i++) splitIntoChunks(runs[i], options, runs[i][0].start);
  return chunks;
}

/** The common prefix of the heading paths. Leading headings that are directly followed by a subheading are ignored. */
function findCommonHeadingPath(pieces: Piece[]): string[] {
  let first = 0;
  for (; first + 1 < pieces.length && pieces[first].kind === 'heading'; first++) {
    if (pieces[first + 1].headingPath.length <= pieces[first].headingPath.length) break;
  }
  const path = pieces[first].headingPath;
  let depth = path.length;
  for (let index = first + 1; index < pieces.length; index++) {
    const other = pieces[index].headingPath;
    if (other === pieces[index - 1].headingPath) continue;
    let shared = 0;
    while (shared < depth && shared < other.length && other[shared] === path[shared]) shared++;
    depth = shared;
  }
  return path.slice(0, depth);
}
