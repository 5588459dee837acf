export interface ChunkEmbedder extends AsyncDisposable {
  /** Identifies the vector space. It is recorded in the target, so its format must not change. */
  readonly modelId: string;
  /** The name of the model's tokenizer, for `loadTokenizer`. */
  readonly tokenizer: string;
  /** The model's input limit, including special tokens. Undefined if it is unknown. */
  readonly maxTokens: number | undefined;
  /** Limits on one call of `embedTexts`. */
  readonly batchLimits: { texts: number; tokens: number };
  /** Returns one vector for each text, in order. */
  embedTexts(texts: string[], signal?: AbortSignal): Promise<Float32Array[]>;
  getWarnings(): string[];
}

/** The default request limit of Text Embeddings Inference, which is the lowest among common servers. */
export const DEFAULT_BATCH_SIZE = 32;
