import type { Source } from '../core/source.ts';
import { InputReader } from '../pipeline/input/input-reader.ts';
import type { Options } from '../pipeline/options.ts';
import { type FileRuntime, writeRunFile } from '../pipeline/output/run-files.ts';
import type { Runtime } from '../pipeline/runtime.ts';
import { buildRunContext } from '../pipeline/stage-runner.ts';
import { renderManifestPage } from '../report/manifest-page.ts';
import { REPORT_FILE } from '../report/run-header.ts';
import { Masker } from '../stages/support/masker.ts';
import { ChangeSampleCollector } from './change-samples.ts';
import { ContentChanges } from './content-changes.ts';
import { decideDeletion } from './deletion.ts';
import { DeliveredRows } from './delivered-rows.ts';
import { countEntries, getOrCreateScopeMetadata, type ScopeMetadata, serializeManifest } from './format.ts';
import { applySampleIdField, checkIdentifiers, getPlanWarnings } from './input-checks.ts';
import { Planner } from './planner.ts';
import { loadPreviousManifest, type ManifestStorage, type PreviousManifest } from './previous-manifest.ts';
import { ItemReader } from './reader.ts';
import { type ClassifiedItem, RecordProcessor } from './record-processor.ts';
import { DeferredItemSpool, RowBuffer } from './row-buffer.ts';
import { EMPTY_DETAILS } from './rows.ts';
import { DELETION_BLOCKERS, type DeletionBlocker } from './states.ts';
import { createConflictError } from './store-update.ts';
import { ItemStats, type ManifestSummary, type PlanHeader } from './summary.ts';
import { type ParsedBatch, readOnThreads } from './threads.ts';

export type { ManifestStorage } from './previous-manifest.ts';
export type { ManifestRow } from './rows.ts';
export type { ManifestPlan, ManifestSummary } from './summary.ts';

type PlanDecision = ReturnType<typeof decideDeletion>;

export const MANIFEST_FILE = 'NEXT_MANIFEST.jsonl';
const PLAN_FILE = 'MANIFEST_PLAN.json';
const ESTIMATED_ABSENT_ROW_BYTES = 700;

/**
 * Compares the input with the previous manifest. If the source fails after its first record, writes the plan and the
 * next manifest with deletion blocked, and then throws the source's error.
 */
export async function runManifest(
  sources: Source[],
  inputOptions: Options,
  runtime: Runtime,
  storage: ManifestStorage,
): Promise<ManifestSummary> {
  const previous = await loadPreviousManifest(storage, runtime);
  await using input = new InputReader(sources, applySampleIdField(sources, inputOptions), runtime);
  const options = await input.resolveOptions();
  await checkIdentifiers(input, options, previous.key === null);
  await using deferredItems = await DeferredItemSpool.open(runtime.spoolDirectory);
  const run = new ManifestRun(input, options, runtime, previous, deferredItems);
  const summary = await run.writeOutputFiles(await run.writePlanRows(), storage.lockNamed);
  if (input.error) throw input.error;
  return summary;
}

class ManifestRun {
  readonly #input: InputReader;
  readonly #options: Options;
  readonly #runtime: Runtime;
  readonly #previous: PreviousManifest;
  readonly #deferredItems: DeferredItemSpool;
  readonly #scopeMetadata: ScopeMetadata;
  readonly #deliveredRows: DeliveredRows;
  readonly #planner: Planner;
  readonly #processor: RecordProcessor;
  readonly #stats: ItemStats;
  readonly #masker: Masker;
  readonly #samples: ChangeSampleCollector;
  readonly #rowBuffer: RowBuffer;
  /** Rows are written before they are charged, so records with a deferred item are charged last. */
  #deferredRecordCount = 0;
  #seenPreviousItemCount = 0;

  constructor(
    input: InputReader,
    options: Options,
    runtime: Runtime,
    previous: PreviousManifest,
    deferredItems: DeferredItemSpool,
  ) {
    const { itemTable } = previous.manifest;
    this.#input = input;
    this.#options = options;
    this.#runtime = runtime;
    this.#previous = previous;
    this.#deferredItems = deferredItems;
    this.#scopeMetadata = getOrCreateScopeMetadata(previous.manifest, options.manifestScope);
    this.#deliveredRows = new DeliveredRows(runtime.restartState?.previousStopState);
    this.#planner = new Planner(
      itemTable,
      {
        scope: options.manifestScope,
        parserVersion: options.parserVersion ?? '',
        chunkerVersion: options.chunkerVersion ?? '',
      },
      this.#deliveredRows,
    );
    this.#processor = new RecordProcessor(this.#planner, runtime.billing, options.chunking);
    this.#stats = new ItemStats(itemTable, options.chunking);
    this.#masker = new Masker(options);
    this.#samples = new ChangeSampleCollector((key) => this.#masker.maskValue(key));
    this.#rowBuffer = new RowBuffer(input, this.#stats, this.#samples);
  }

  /** Writes the rows of input items as they are read, then those of deferred items, then those of absent items. */
  async writePlanRows(): Promise<PlanDecision> {
    const [input, planner, rowBuffer] = [this.#input, this.#planner, this.#rowBuffer];
    const { previousItemCount } = planner.itemTable;
    if (previousItemCount > 0 && this.#runtime.billing?.reserve(previousItemCount, 0) === false)
      return this.#skipPlanning();

    this.#scopeMetadata.context = await buildRunContext(input, this.#options, this.#scopeMetadata.context);
    const reader = await ItemReader.create(this.#options, this.#scopeMetadata.context);
    const settings = { options: this.#options, context: this.#scopeMetadata.context, refs: input.refs };
    await input.forEachBatch(
      (batch: ParsedBatch) => this.#processBatch(batch, reader),
      (batches) => readOnThreads(batches, reader, { ...settings, threadCount: this.#runtime.threadCount }),
    );
    const decision = this.#decideDeletion();
    for await (const [provisional, details] of this.#deferredItems) {
      const diff = planner.finalizeDiff(provisional);
      this.#addFinalRow([diff, details]);
      rowBuffer.addBillableCounts(0, this.#processor.countBillableChunks([[diff, details]]));
      if (rowBuffer.isFull) await rowBuffer.flush();
    }
    for (const diff of planner.iterateAbsentItems()) {
      this.#addFinalRow([diff, EMPTY_DETAILS]);
      if (rowBuffer.isFull) await rowBuffer.flush();
    }
    rowBuffer.addBillableCounts(this.#deferredRecordCount + previousItemCount, 0);
    await rowBuffer.flush();
    if (input.stopReason || input.error) this.#runtime.restartState?.setStopState(this.#deliveredRows.serialize());
    return decision;
  }

  /** Adds a row that depends on the whole input. */
  #addFinalRow([diff, details]: ClassifiedItem): void {
    const item = this.#planner.itemTable.keys.find(diff.key);
    this.#rowBuffer.add([diff, details], this.#deliveredRows.has(item, diff.state));
    this.#deliveredRows.add(item, diff.state);
  }

  /** Writes the output files, and then updates the named store's pointer. */
  async writeOutputFiles(decision: PlanDecision, lockStore: ManifestStorage['lockNamed']): Promise<ManifestSummary> {
    const [input, runtime] = [this.#input, this.#runtime];
    const { manifest, key, storeUpdate } = this.#previous;
    const contents = new ContentChanges(manifest.itemTable);
    const header = this.#createPlanHeader(decision, contents);
    // Nobody applies the plan of a failed or aborted run, so the next run must not build on it.
    const isApplicable = !input.error && input.stopReason !== 'ABORTED';
    const saveManifest = async (name: string, path: string): Promise<void> => {
      await storeUpdate?.writeManifest(path, isApplicable);
      await runtime.saveFile(name, path);
    };
    const { spoolDirectory } = runtime;
    await writeFragments({ spoolDirectory, saveFile: saveManifest }, MANIFEST_FILE, serializeManifest(manifest));
    await writeFragments(runtime, PLAN_FILE, contents.serializePlan(header));
    await runtime.billing?.flushWrites();

    await using _lock = isApplicable ? await lockStore?.() : undefined;
    if (isApplicable && (await storeUpdate?.hasConcurrentUpdate())) input.error = createConflictError();
    const updatesStore = isApplicable && !input.error;
    input.warnings.push(...getPlanWarnings({ ...header, ...this.#processor.counts }));
    const summary: ManifestSummary = {
      mode: 'manifest',
      ...(await input.createSummary([MANIFEST_FILE, PLAN_FILE, REPORT_FILE])),
      ...this.#processor.counts,
      ...header,
      store_updated: storeUpdate ? updatesStore : null,
    };
    const blockers = header.deletion.blocked_reasons.map((reason) => DELETION_BLOCKERS[reason]);
    const report = renderManifestPage(summary, blockers, this.#samples.getSamples());
    await writeRunFile(runtime, REPORT_FILE, (file) => file.write(report));
    await runtime.finish(summary, storeUpdate && updatesStore ? () => storeUpdate.updatePointer(key) : undefined);
    return summary;
  }

  async #processBatch({ rows, start, source, startInSource, records }: ParsedBatch, reader: ItemReader): Promise<void> {
    let processedRowCount = 0;
    try {
      for (const row of rows) {
        const sourceRef = `${this.#input.refs[source]}#${startInSource + processedRowCount}`;
        const record = records?.[processedRowCount] ?? reader.read(row, start + processedRowCount, sourceRef);
        const result = this.#processor.processRecord(record, sourceRef);
        if (!result) {
          this.#input.stopReason = 'CHARGE_LIMIT';
          break;
        }
        const final = result.items.filter(([diff]) => !diff.isProvisional);
        for (const item of result.items) (item[0].isProvisional ? this.#deferredItems : this.#rowBuffer).add(item);
        const hasDeferredItems = final.length < result.items.length;
        if (hasDeferredItems) this.#deferredRecordCount += result.billableRecords;
        this.#rowBuffer.addBillableCounts(
          hasDeferredItems ? 0 : result.billableRecords,
          this.#processor.countBillableChunks(final),
        );
        this.#seenPreviousItemCount += result.items.filter(([diff]) => diff.previousContentHash !== null).length;
        processedRowCount++;
      }
      const unseen = Math.max(0, this.#planner.itemTable.previousItemCount - this.#seenPreviousItemCount);
      this.#input.pendingOutputBytes = this.#deferredItems.byteCount + unseen * ESTIMATED_ABSENT_ROW_BYTES;
    } finally {
      await this.#rowBuffer.flush(rows.slice(0, processedRowCount));
    }
  }

  /** Used when the budget cannot cover the previous entries: carries them over without rows or a charge. */
  #skipPlanning(): PlanDecision {
    this.#input.stopReason = 'CHARGE_LIMIT';
    this.#input.warnings.push(
      "The maximum charge does not cover the previous manifest's entries, so nothing was compared.",
    );
    const decision = this.#decideDeletion();
    for (const diff of this.#planner.iterateAbsentItems()) this.#stats.add(diff, EMPTY_DETAILS);
    return decision;
  }

  #decideDeletion(): PlanDecision {
    const { stopReason, error } = this.#input;
    const blockers: DeletionBlocker[] = [];
    if (!this.#options.completeSnapshot) blockers.push('NOT_COMPLETE_SNAPSHOT');
    if (stopReason) blockers.push(stopReason);
    if (error || this.#input.hasIncompleteSource) blockers.push('SOURCE_ERROR');
    if (!stopReason && !error && this.#planner.seenItemCount === 0) blockers.push('EMPTY_INPUT');
    if (this.#processor.hasUnidentifiedRecords) blockers.push('UNIDENTIFIED_RECORDS');
    // The document row that reports a failure follows its chunks, so the last document's may not have been read.
    const { lastSourceId } = this.#processor;
    if ((stopReason || error) && this.#options.preset === 'pdf-actor-chunks' && lastSourceId !== undefined)
      this.#planner.markSourceFailed(lastSourceId);
    return decideDeletion(this.#planner, blockers, this.#options.maxDeleteShare, this.#scopeMetadata);
  }

  #createPlanHeader(decision: PlanDecision, contents: ContentChanges): PlanHeader {
    const { manifest, key, storeUpdate } = this.#previous;
    const { counts } = this.#stats;
    return {
      manifest_scope: this.#options.manifestScope,
      parser_version: this.#options.parserVersion ?? null,
      chunker_version: this.#options.chunkerVersion ?? null,
      previous_manifest_key: key,
      next_manifest_key: storeUpdate?.ownKey ?? MANIFEST_FILE,
      previous_entries: manifest.itemTable.previousItemCount,
      next_entries: countEntries(manifest.itemTable),
      ...decision,
      ...counts,
      // Examples appear in SUMMARY and the report, so they are masked, unlike the keys in the rows.
      example_keys: this.#masker.maskValue(counts.example_keys),
      ...contents.getCounts(),
    };
  }
}

const writeFragments = (runtime: FileRuntime, name: string, fragments: Iterable<string>): Promise<string> =>
  writeRunFile(runtime, name, (file) => {
    for (const fragment of fragments) file.write(fragment);
  });
