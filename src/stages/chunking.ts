import * as z from 'zod';
import { hash128, hashHex } from '../text/hash.ts';
import { serializeText } from '../text/json-string.ts';
import { normalize } from '../text/normalize.ts';
import { ParsedText } from '../text/parsed-text.ts';
import { loadTokenizer } from '../tokenizer/index.ts';
import { Masker } from './support/masker.ts';
import { defineStage, describeOption } from './support/stage-definition.ts';

const CHARS_PER_APPROXIMATE_TOKEN = 4;

const OPTIONS = {
  chunking: z
    .boolean()
    .default(false)
    .meta(describeOption('Cut into chunks', 'Write chunk rows in place of record rows.')),
  chunkSize: z.int().min(100).default(1500).meta(describeOption('Chunk size', 'Maximum characters in a chunk.')),
  chunkOverlap: z
    .int()
    .min(0)
    .default(150)
    .meta(describeOption('Chunk overlap', 'Maximum characters repeated from the previous chunk. Below the size.')),
  chunkMaxTokens: z
    .int()
    .min(64)
    .optional()
    .meta(describeOption('Maximum tokens in a chunk', 'Cut smaller, down to 100 characters, until a chunk fits.')),
  embeddingText: z
    .boolean()
    .default(false)
    .meta(
      describeOption(
        'Text to embed',
        'Add embedding_text to each chunk: its title and headings, then its text with tables and code completed.',
      ),
    ),
  chunkDedup: z
    .boolean()
    .default(false)
    .meta(describeOption('Drop repeated chunks', 'Drop a chunk whose text came earlier in the run, free of charge.')),
};

/** Cuts the final text into chunks. */
export const chunkingStage = defineStage({
  name: 'chunking',
  version: 1,
  section: 'output',
  options: OPTIONS,
  optionRules: [
    ({ chunkOverlap = 0, chunkSize = Infinity }) =>
      chunkOverlap >= chunkSize && 'chunkOverlap: must be below chunkSize',
    ({ preset, chunking }) => preset === 'chat' && chunking && 'chunking: conversations are not cut into chunks',
    ({ embeddingText, chunking }) => embeddingText && chunking === false && 'embeddingText: needs chunking',
    ({ chunkDedup, chunking }) => chunkDedup && chunking === false && 'chunkDedup: needs chunking',
    ({ chunkDedup, mode }) =>
      chunkDedup && mode === 'manifest' && 'chunkDedup: manifest mode keeps every location of a repeated chunk',
  ],
  counters: { chunks_written: 0, chunks_over_max_tokens: 0, duplicate_chunks_dropped: 0 },

  updateCounters(counters, { chunks, droppedChunkCount }) {
    counters.duplicate_chunks_dropped += droppedChunkCount;
    counters.chunks_written += chunks.length;
    for (const chunk of chunks) if (chunk.isOverMaxTokens) counters.chunks_over_max_tokens++;
  },

  async createProcessor(options) {
    if (!options.chunking) return undefined;
    const [{ chunkText }, tokenizer] = await Promise.all([
      import('../text/chunker/index.ts'),
      loadTokenizer(options.tokenizer),
    ]);
    const masker = new Masker(options);
    const chunkOptions = {
      size: options.chunkSize,
      overlap: options.chunkOverlap,
      maxTokens: options.chunkMaxTokens,
      countTokens: tokenizer.countText,
    };
    return (document) => {
      const { id, url, text, origin, content } = document;
      const documentId = masker.maskId(origin?.document_id ?? null) ?? hashHex(id ?? url ?? text, 16);
      const documentHash = hash128(documentId);
      const outerPath = origin?.heading_path ?? [];
      const title = masker.maskValue(options.embeddingText ? normalize(document.title ?? '') : '');
      // Headings are masked again, because removing their markup can join the parts of a value.
      const getFullPath = (headingPath: string[]): string[] =>
        joinHeadingPaths(masker.maskValue(outerPath), masker.maskValue(headingPath));
      const getEmbeddingTitles = options.embeddingText
        ? (headingPath: string[]) => [title, ...getFullPath(headingPath)]
        : undefined;
      document.chunks = chunkText(content.parsedText, { ...chunkOptions, getEmbeddingTitles }).map((chunk, index) => {
        const parsed = new ParsedText(chunk.text);
        const textHash = hash128(parsed);
        return {
          documentId,
          index,
          hash: textHash.map((word, i) => word ^ documentHash[i]),
          textHash: options.chunkDedup ? textHash : undefined,
          textJson: serializeText(parsed).json,
          location: {
            char_start: chunk.charStart,
            char_end: chunk.charEnd,
            heading_path: getFullPath(chunk.headingPath),
            page_start: origin?.page_start ?? null,
            page_end: origin?.page_end ?? null,
            approx_tokens: Math.ceil((chunk.charEnd - chunk.charStart) / CHARS_PER_APPROXIMATE_TOKEN),
          },
          tokens: chunk.tokens,
          isOverMaxTokens: chunk.overMaxTokens,
          embedding: chunk.embedding,
        };
      });
      return undefined;
    };
  },
});

/** The text of a PDF chunk may start with headings that `outer`, its own path, already contains. */
function joinHeadingPaths(outer: string[], inner: string[]): string[] {
  const overlapIndex = outer.lastIndexOf(inner[0]);
  if (overlapIndex === -1) return outer.length === 0 ? inner : [...outer, ...inner];
  return inner.every((heading, i) => outer[overlapIndex + i] === heading)
    ? outer
    : [...outer.slice(0, overlapIndex), ...inner];
}
