import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CleanerError } from '../core/errors.ts';
import { isAbortError, throwIfAborted } from '../io/file-errors.ts';
import { isUrl } from '../io/locations.ts';
import { assertDistinctPaths, writeFileAtomically } from '../io/sinks/output-file.ts';
import { openInput } from '../io/sources/open-source.ts';
import { listInputLocations, resolveInputs } from '../io/sources/resolve-inputs.ts';
import { createTempDirectory } from '../io/temp-directory.ts';
import { FORMAT_VERSION } from '../manifest/format.ts';
import { REPORT_FILE } from '../report/run-header.ts';
import { getSourceOptions, resolveRunOptions } from '../run/local.ts';
import { loadTokenizer } from '../tokenizer/index.ts';
import { type Changes, collectChanges } from './changes.ts';
import type { ChunkEmbedder } from './embedders/embedder.ts';
import { createEmbedder } from './embedders/index.ts';
import { type EmbeddingOptions, type ParsedSyncOptions, parseSyncOptions, type SyncOptions } from './options.ts';
import { createPlan, type Plan } from './plan.ts';
import { inspectTarget, STATE_VERSION, type SyncState, type TargetStatus } from './state.ts';
import { openVectorStore } from './stores/index.ts';
import type { VectorRecord, VectorStore } from './stores/vector-store.ts';
import type { SyncProgress, SyncSummary } from './summary.ts';
import { VectorStager } from './vector-stager.ts';

/** The limit of most open embedding models. It is used when the model's own is unknown or higher. */
const DEFAULT_MAX_TOKENS = 512;

export interface SyncControls {
  /** Stops the run with `status: "stopped"`, unless it is already writing rows. */
  signal?: AbortSignal;
  onProgress?: (progress: SyncProgress) => void;
}

/** What the steps after planning share. */
interface SyncRun extends SyncControls {
  options: ParsedSyncOptions;
  embedder: ChunkEmbedder;
  store: VectorStore;
  status: TargetStatus;
  plan: Plan;
  changes: Changes;
}

export async function runSync(
  locations: string[],
  target: string,
  { signal, onProgress, ...input }: SyncOptions & SyncControls,
): Promise<SyncSummary> {
  const options = parseSyncOptions(input);
  if (locations.length === 0) throw new CleanerError('INVALID_INPUT', 'sync needs at least one input');
  const excludedLocations = [isUrl(target) ? [] : target || [], options.report ?? []].flat();
  const inputs = await resolveInputs(locations, { excludedLocations, signal });
  if (options.report) assertDistinctPaths(listInputLocations(inputs), [options.report]);
  await using embedder = await createEmbedder(options, input.tokenizer || undefined);
  const runOptions = await resolveRunOptions({
    ...options,
    tokenizer: embedder.tokenizer,
    chunkMaxTokens: resolveChunkMaxTokens(options, embedder),
  });
  await using store = await openVectorStore(target, { table: options.table, isReadOnly: options.dryRun });
  const status = await inspectTarget(store, embedder.modelId, options);

  using spool = createTempDirectory();
  await using openedSources = new AsyncDisposableStack();
  const sources = await Array.fromAsync(inputs, async (each) =>
    openedSources.use(await openInput(each, { ...getSourceOptions(options), signal })),
  );
  const plan = await createPlan(
    sources,
    runOptions,
    { store, status, directory: spool.path },
    {
      signal,
      onProgress: ({ recordsRead, fraction }) => onProgress?.({ phase: 'planning', count: recordsRead, fraction }),
    },
  );
  if (options.report) await writeFileAtomically(options.report, await readFile(join(spool.path, REPORT_FILE)));
  const changes = await collectChanges(spool.path, plan.summary, status.replacesVectors ? store : undefined);
  return await executePlan({ options, embedder, store, status, plan, changes, signal, onProgress });
}

export async function embedQueries(queries: string[], input: EmbeddingOptions): Promise<number[][]> {
  await using embedder = await createEmbedder(parseSyncOptions(input));
  const batchSize = embedder.batchLimits.texts;
  const vectors: number[][] = [];
  for (let start = 0; start < queries.length; start += batchSize) {
    for (const vector of await embedder.embedTexts(queries.slice(start, start + batchSize))) vectors.push([...vector]);
  }
  return vectors;
}

function resolveChunkMaxTokens({ chunkMaxTokens }: ParsedSyncOptions, { maxTokens }: ChunkEmbedder): number {
  if (chunkMaxTokens === undefined) return Math.min(maxTokens ?? Infinity, DEFAULT_MAX_TOKENS);
  if (chunkMaxTokens <= (maxTokens ?? Infinity)) return chunkMaxTokens;
  throw new CleanerError('INVALID_INPUT', `chunkMaxTokens: must be at most ${maxTokens}, the embedding model's limit`);
}

async function executePlan(run: SyncRun): Promise<SyncSummary> {
  const { options, embedder, store, status, plan, changes, signal } = run;
  const stager = new VectorStager(store, embedder, changes, {
    scope: options.manifestScope,
    isReembedding: options.reembed || status.replacesVectors,
    dimension: status.replacesVectors ? undefined : status.state?.dimension,
    signal,
  });
  const { required, embedded } = stager;
  try {
    throwIfAborted(signal);
    await stager.findMissingVectors(() => loadTokenizer(embedder.tokenizer));
    if (options.dryRun) return createSummary(run, stager, 'dry_run');
    const reportProgress = (): void =>
      run.onProgress?.({ phase: 'embedding', count: embedded.texts, fraction: embedded.tokens / required.tokens });
    if (required.texts > 0) reportProgress();
    await stager.stageVectors(reportProgress);
  } catch (error) {
    if (!isAbortError(error)) throw error;
    return createSummary(run, stager, 'stopped');
  }
  await writeChanges(run, stager);
  // A bad or partial crawl must not discard what a killed run embedded for the pages that it lacks.
  if (!plan.summary.hold && plan.summary.deletion.blocked_reasons.every((reason) => reason === 'NOT_COMPLETE_SNAPSHOT'))
    await stager.clearStagedVectors();
  return createSummary(run, stager, 'applied');
}

/** Records the model before the first row, and the scopes' metadata after the last. Writes only what differs. */
async function writeChanges(run: SyncRun, stager: VectorStager): Promise<void> {
  const { store, status, changes } = run;
  const { replacesVectors } = status;
  const dimension = await stager.resolveDimension();
  if (dimension === undefined) {
    if (!status.hasTable) return;
    throw new CleanerError('INVALID_INPUT', 'reembed: there is no row to embed');
  }
  let storedState = JSON.stringify(status.state);
  const updateState = async (values: Pick<SyncState, 'is_replacing_vectors' | 'scopes'>): Promise<void> => {
    const state: SyncState = {
      version: STATE_VERSION,
      manifest_version: FORMAT_VERSION,
      model: run.embedder.modelId,
      dimension,
      ...values,
    };
    if (JSON.stringify(state) === storedState) return;
    storedState = JSON.stringify(state);
    await store.writeState(storedState);
  };
  async function* readUpserts(): AsyncGenerator<VectorRecord[]> {
    let count = 0;
    for await (const records of stager.readVectorRecords()) {
      yield records;
      count += records.length;
      run.onProgress?.({ phase: 'writing', count, fraction: count / changes.upsertCount });
    }
  }
  if (changes.upsertCount + changes.deletedIds.length > 0) {
    await updateState({ is_replacing_vectors: replacesVectors, scopes: status.state?.scopes ?? [] });
    await store.applyChanges({ dimension, replacesVectors, upserts: readUpserts(), deletedIds: changes.deletedIds });
  }
  await updateState({ is_replacing_vectors: false, scopes: run.plan.scopes });
}

function createSummary(run: SyncRun, stager: VectorStager, status: SyncSummary['status']): SyncSummary {
  const { embedder, changes, plan } = run;
  const { texts, tokens } = status === 'dry_run' ? stager.required : stager.embedded;
  const { previous_entries, next_entries, states } = plan.summary;
  const isStopped = status === 'stopped';
  // When vectors are replaced, the unchanged chunks are among the upserts.
  const chunkCount = changes.upsertCount + (run.status.replacesVectors ? 0 : states.unchanged);
  return {
    table: run.options.table,
    model: embedder.modelId,
    dimension: stager.dimension ?? null,
    status,
    rows: isStopped
      ? { upserted: 0, deleted: 0, total: previous_entries }
      : { upserted: changes.upsertCount, deleted: changes.deletedIds.length, total: next_entries },
    embeddings: { computed: texts, saved: isStopped ? 0 : chunkCount - texts, tokens },
    plan: plan.summary,
    warnings: [...plan.summary.warnings, ...embedder.getWarnings()],
  };
}
