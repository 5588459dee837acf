import { hashHex } from '../../text/hash.ts';

/** The fields of a chunk row that locate the chunk in its document. */
export interface ChunkLocation {
  char_start: number;
  char_end: number;
  heading_path: string[];
  page_start: number | null;
  page_end: number | null;
  approx_tokens: number;
}

/** The part of a chunk row that does not depend on other records. */
export interface ChunkData {
  documentId: string;
  /** The 0-based index among the document's chunks, including those that `chunkDedup` drops. */
  index: number;
  /** The hash of the document id and the text. */
  hash: Uint32Array;
  /** The hash of the text alone. Set with `chunkDedup`. */
  textHash: Uint32Array | undefined;
  textJson: Uint8Array;
  location: ChunkLocation;
  tokens: number;
  isOverMaxTokens: boolean;
  /** Set with `embeddingText`. */
  embedding: { text: string; tokens: number } | undefined;
}

/** `occurrenceIndex` is the number of earlier chunks in the run with the same document id and text. */
export const computeChunkId = ({ hash }: ChunkData, occurrenceIndex: number): string =>
  hashHex(`${hash.join()}:${occurrenceIndex}`, 24);
