// Runs the manifest planner against the manifest that the target table holds.
import { createReadStream } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import type { Source } from '../core/source.ts';
import { OutputFile } from '../io/sinks/output-file.ts';
import { FORMAT_VERSION, type Header, type ScopeMetadata, serializeHeader } from '../manifest/format.ts';
import { MANIFEST_FILE, type ManifestStorage, type ManifestSummary, runManifest } from '../manifest/run.ts';
import type { Options } from '../pipeline/options.ts';
import { LocalRuntime, type RunControls } from '../run/local-runtime.ts';
import { readJsonLines } from './changes.ts';
import type { TargetStatus } from './state.ts';
import type { VectorStore } from './stores/vector-store.ts';

const ENTRIES_FILE = 'previous-entries.jsonl';

export interface Plan {
  summary: ManifestSummary;
  /** The scopes' metadata after the plan is applied. */
  scopes: ScopeMetadata[];
}

/** Writes the files of a manifest run to `directory`. */
export async function createPlan(
  sources: Source[],
  options: Options,
  { store, status, directory }: { store: VectorStore; status: TargetStatus; directory: string },
  controls: RunControls,
): Promise<Plan> {
  const previous = await exportManifest(store, status, join(directory, ENTRIES_FILE));
  await using runtime = await LocalRuntime.open({ outdir: directory, inputs: [], workers: 1, ...controls });
  const summary = await runManifest(sources, options, runtime, { previous });
  const [header] = await Readable.from(readJsonLines<Header>(join(directory, MANIFEST_FILE)))
    .take(1)
    .toArray();
  return { summary, scopes: header.scopes };
}

/** Returns undefined for a first run. The entries are spooled to `path`, because the header needs their count. */
async function exportManifest(
  store: VectorStore,
  { hasTable, state }: TargetStatus,
  path: string,
): Promise<ManifestStorage['previous']> {
  if (!hasTable) return undefined;
  await using file = await OutputFile.open(path);
  let entryCount = 0;
  for await (const records of store.readRecords(['manifest_entry'])) {
    for (const { manifest_entry } of records) file.writeLine(manifest_entry);
    entryCount += records.length;
  }
  await file.commit();
  async function* readBytes(): AsyncGenerator<Buffer> {
    yield Buffer.from(serializeHeader(entryCount, state?.scopes ?? [], state?.manifest_version ?? FORMAT_VERSION));
    yield* createReadStream(path);
  }
  return { key: 'manifest_entry.jsonl', store: { read: async () => Readable.from(readBytes()) } };
}
