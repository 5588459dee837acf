import { throwIfAborted } from '../io/file-errors.ts';
import { hashHex } from '../text/hash.ts';
import type { Tokenizer } from '../tokenizer/index.ts';
import type { Changes } from './changes.ts';
import type { ChunkEmbedder } from './embedders/embedder.ts';
import { createTargetError } from './state.ts';
import type { ChunkRecord, VectorRecord, VectorStore, VectorsByKey } from './stores/vector-store.ts';

export interface StagerOptions {
  scope: string;
  /** Separates the vectors of a `reembed` run from older ones of a model with the same name. */
  isReembedding: boolean;
  /** The dimension that vectors must have, unless the table is new or its vectors are replaced. */
  dimension: number | undefined;
  signal: AbortSignal | undefined;
}

/**
 * Saves the vector of every upsert in the target before any row changes. A killed run thus loses at most one embedding
 * batch, and overwriting a row cannot lose a vector that a later row reuses.
 */
export class VectorStager {
  dimension: number | undefined;
  /** What `findMissingVectors` found. */
  readonly required = { texts: 0, tokens: 0 };
  /** What `stageVectors` has embedded so far. */
  readonly embedded = { texts: 0, tokens: 0 };
  readonly #store: VectorStore;
  readonly #embedder: ChunkEmbedder;
  readonly #changes: Changes;
  readonly #signal: AbortSignal | undefined;
  readonly #group: string;
  readonly #keyPrefix: string;
  /** The contents that are not staged yet: the token count of one to embed, or null for one to copy from the table. */
  readonly #missingContents = new Map<string, number | null>();
  #hadStagedVectors = false;

  constructor(store: VectorStore, embedder: ChunkEmbedder, changes: Changes, options: StagerOptions) {
    this.dimension = options.dimension;
    this.#store = store;
    this.#embedder = embedder;
    this.#changes = changes;
    this.#signal = options.signal;
    this.#group = hashHex(options.scope, 16);
    this.#keyPrefix = hashHex(JSON.stringify([embedder.modelId, options.isReembedding]), 16);
  }

  /** Reads only. `loadTokenizer` is called if there is something to embed. */
  async findMissingVectors(loadTokenizer: () => Promise<Tokenizer>): Promise<void> {
    const stagedKeys = new Set(await this.#store.readStagedKeys(this.#group));
    this.#hadStagedVectors = stagedKeys.size > 0;
    let tokenizer: Tokenizer | undefined;
    for await (const upserts of this.#changes.readUpserts()) {
      throwIfAborted(this.#signal);
      for (const { record, isReusable } of upserts) {
        const hash = record.content_hash;
        if (stagedKeys.has(this.#keyPrefix + hash) || this.#missingContents.has(hash)) continue;
        if (isReusable) {
          this.#missingContents.set(hash, null);
          continue;
        }
        tokenizer ??= await loadTokenizer();
        const tokenCount = tokenizer.countText(record.embedding_text);
        this.#missingContents.set(hash, tokenCount);
        this.required.texts++;
        this.required.tokens += tokenCount;
      }
    }
  }

  /** Call after `findMissingVectors`. */
  async stageVectors(onProgress: () => void): Promise<void> {
    const { batchLimits } = this.#embedder;
    let batch: ChunkRecord[] = [];
    let batchTokens = 0;
    const flushBatch = async (): Promise<void> => {
      if (batch.length === 0) return;
      await this.#embedRecords(batch);
      this.embedded.texts += batch.length;
      this.embedded.tokens += batchTokens;
      [batch, batchTokens] = [[], 0];
      onProgress();
    };
    for await (const upserts of this.#changes.readUpserts()) {
      const reusedRecords: ChunkRecord[] = [];
      for (const { record } of upserts) {
        const tokenCount = this.#missingContents.get(record.content_hash);
        this.#missingContents.delete(record.content_hash);
        if (tokenCount === null) reusedRecords.push(record);
        if (typeof tokenCount !== 'number') continue;
        if (batch.length >= batchLimits.texts || batchTokens + tokenCount > batchLimits.tokens) await flushBatch();
        batch.push(record);
        batchTokens += tokenCount;
      }
      if (reusedRecords.length > 0) await this.#copyVectors(reusedRecords);
    }
    await flushBatch();
  }

  /** Yields the upserts with their vectors. Call after `stageVectors`. */
  async *readVectorRecords(): AsyncGenerator<VectorRecord[]> {
    for await (const upserts of this.#changes.readUpserts()) {
      const keys = upserts.map(({ record }) => this.#keyPrefix + record.content_hash);
      const vectors = await this.#store.readStagedVectors(this.#group, keys);
      yield upserts.map(({ record }, index) => ({ ...record, vector: this.#checkVector(vectors.get(keys[index])) }));
    }
  }

  /** Returns undefined if there are no upserts and no dimension was given. Call after `stageVectors`. */
  async resolveDimension(): Promise<number | undefined> {
    // All vectors can come from a killed run. Reading a batch of them sets the dimension.
    if (this.dimension === undefined) for await (const _ of this.readVectorRecords()) break;
    return this.dimension;
  }

  async clearStagedVectors(): Promise<void> {
    if (this.#hadStagedVectors || this.#changes.upsertCount > 0) await this.#store.clearStagedVectors(this.#group);
  }

  async #embedRecords(records: ChunkRecord[]): Promise<void> {
    throwIfAborted(this.#signal);
    const texts = records.map(({ embedding_text }) => embedding_text);
    const vectors = await this.#embedder.embedTexts(texts, this.#signal);
    await this.#saveVectors(records, (_, index) => vectors[index]);
  }

  async #copyVectors(records: ChunkRecord[]): Promise<void> {
    const vectors = await this.#store.readVectors(records.map(({ content_hash }) => content_hash));
    await this.#saveVectors(records, ({ content_hash }) => vectors.get(content_hash));
  }

  #saveVectors(
    records: ChunkRecord[],
    getVector: (record: ChunkRecord, index: number) => Float32Array | undefined,
  ): Promise<void> {
    const vectors: VectorsByKey = new Map(
      records.map((record, index) => [
        this.#keyPrefix + record.content_hash,
        this.#checkVector(getVector(record, index)),
      ]),
    );
    return this.#store.stageVectors(this.#group, vectors);
  }

  #checkVector(vector: Float32Array | undefined): Float32Array {
    if (!vector)
      throw createTargetError('a stored vector was removed by another program. Run again, or pass --reembed');
    this.dimension ??= vector.length;
    if (vector.length === this.dimension) return vector;
    throw createTargetError(
      `${this.#embedder.modelId} returned a vector of dimension ${vector.length}, but the others have ` +
        `${this.dimension}. To embed all rows again, pass --reembed`,
    );
  }
}
