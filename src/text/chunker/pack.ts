import { findBoundaryAtOrAfter, isSeparator, skipSeparators } from './graphemes.ts';
import type { CodePointOffsetMap } from './offset-map.ts';
import { type ChunkLimits, MIN_SIZE_FRACTION, type Piece } from './piece.ts';

/** The pieces of one chunk, and the minimum string index at which its overlap may start. */
export interface PieceGroup {
  pieces: Piece[];
  minOverlapStart: number;
}

const SMALL_CHUNK_COST = 15;
const MAX_JITTER = 3;
const JITTER_CHARS = 24;

/**
 * Chooses the minimum-cost cuts that keep every chunk within `size`, by dynamic programming. Each cost includes a hash
 * of the text after the cut, so an edit elsewhere leaves the cuts unchanged; greedy packing would shift them all.
 */
export function packPieces(
  text: string,
  offsetMap: CodePointOffsetMap,
  pieces: Piece[],
  { size, overlap }: ChunkLimits,
  firstOverlapStart: number,
): PieceGroup[] {
  const pieceCount = pieces.length;
  const starts: number[] = [];
  const ends: number[] = [];
  const overlapStarts: number[] = [];
  for (let index = 0; index < pieceCount; index++) {
    starts.push(offsetMap.toOffset(pieces[index].start));
    ends.push(offsetMap.toOffset(pieces[index].end));
    let minOverlapStart = Math.max(offsetMap.toOffset(firstOverlapStart), starts[0] - overlap);
    if (index > 0) {
      const overlaps = allowsOverlap(pieces[index - 1], pieces[index]);
      minOverlapStart = overlaps ? Math.max(overlapStarts[index - 1], ends[index - 1] - overlap) : starts[index];
    }
    overlapStarts.push(Math.min(starts[index], Math.max(minOverlapStart, ends[index] - size)));
  }

  // costs[i] is the minimum cost of the cuts up to piece i; firstPieces[i] starts the chunk that ends before piece i.
  const costs = [0];
  const firstPieces = [0];
  // First pieces that give a chunk of valid size, in order of cost: a sliding-window minimum.
  const window: number[] = [];
  let windowHead = 0;
  let nextCandidate = 0;
  let minCandidate = 0;
  for (let cut = 1; cut <= pieceCount; cut++) {
    const end = ends[cut - 1];
    while (minCandidate < cut - 1 && end - overlapStarts[minCandidate] > size) minCandidate++;
    for (; nextCandidate < cut && end - starts[nextCandidate] >= size * MIN_SIZE_FRACTION; nextCandidate++) {
      while (window.length > windowHead && costs[window[window.length - 1]] > costs[nextCandidate]) window.pop();
      window.push(nextCandidate);
    }
    while (windowHead < window.length && window[windowHead] < minCandidate) windowHead++;
    const smallCandidate = Math.max(nextCandidate, minCandidate);
    const smallCost = smallCandidate < cut ? costs[smallCandidate] + SMALL_CHUNK_COST : Infinity;
    const fullCost = windowHead < window.length ? costs[window[windowHead]] : Infinity;
    firstPieces.push(fullCost <= smallCost ? window[windowHead] : smallCandidate);
    costs.push(
      Math.min(fullCost, smallCost) + (cut < pieceCount ? pieces[cut].cutCost + computeJitter(text, pieces[cut]) : 0),
    );
  }

  const groups: PieceGroup[] = [];
  for (let cut = pieceCount; cut > 0; cut = firstPieces[cut]) {
    groups.push({
      pieces: pieces.slice(firstPieces[cut], cut),
      minOverlapStart: offsetMap.toIndex(overlapStarts[firstPieces[cut]]),
    });
  }
  return groups.reverse();
}

/** No overlap precedes a heading, or follows the end of a code block or table. */
function allowsOverlap(previous: Piece, piece: Piece): boolean {
  if (piece.kind === 'heading') return false;
  return (previous.kind !== 'code' && previous.kind !== 'table') || previous.kind === piece.kind;
}

function computeJitter(text: string, piece: Piece): number {
  let hash = 0;
  const end = Math.min(piece.end, piece.start + JITTER_CHARS);
  for (let index = piece.start; index < end; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x9e3779b1);
  return (MAX_JITTER * (hash >>> 8)) / 2 ** 24;
}

/** Where a chunk's overlap with the `previous` pieces begins: at a line in code, else at a word, else at a grapheme. */
export function findOverlapStart(text: string, previous: Piece[], minOverlapStart: number, ownStart: number): number {
  const piece = previous.find((candidate) => candidate.end > minOverlapStart);
  if (!piece) return ownStart;
  if (piece.start >= minOverlapStart) return piece.start;
  const nextPieceStart = previous.find((candidate) => candidate.start >= minOverlapStart)?.start ?? ownStart;
  if (piece.kind !== 'prose') return nextPieceStart;
  for (let index = minOverlapStart - 1; index < piece.end; index++) {
    if (isSeparator(text, index)) return skipSeparators(text, index, piece.end);
  }
  return nextPieceStart === ownStart || nextPieceStart === piece.end
    ? findBoundaryInPiece(text, piece, minOverlapStart, nextPieceStart)
    : nextPieceStart;
}

function findBoundaryInPiece(text: string, piece: Piece, minOverlapStart: number, nextPieceStart: number): number {
  const boundary = findBoundaryAtOrAfter(text, piece.start, minOverlapStart);
  return boundary < piece.end ? boundary : nextPieceStart;
}
