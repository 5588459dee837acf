import type { EmbeddingOptions } from '../options.ts';
import type { ChunkEmbedder } from './embedder.ts';

/** `tokenizer` is set only if the user chose one. The model is loaded, or first requested, by `embedTexts`. */
export async function createEmbedder(options: EmbeddingOptions, tokenizer?: string): Promise<ChunkEmbedder> {
  return options.embeddingUrl === undefined
    ? (await import('./local.ts')).createLocalEmbedder(options, tokenizer)
    : (await import('./endpoint.ts')).createEndpointEmbedder(options, tokenizer);
}
