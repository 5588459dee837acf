import type { Source } from '../core/source.ts';
import type { Store } from '../io/store.ts';
import type { ManifestStorage, ManifestSummary } from '../manifest/run.ts';
import type { Options } from '../pipeline/options.ts';
import type { Runtime } from '../pipeline/runtime.ts';
import type { CleanSummary, EstimateSummary } from '../pipeline/summary.ts';

export type Summary = CleanSummary | EstimateSummary | ManifestSummary;

/** The stored state of earlier runs, as an entry point opens it. */
export interface Storage extends ManifestStorage {
  index?: Store;
}

/** Each mode loads only its own stages. */
export async function runMode(
  sources: Source[],
  options: Options,
  runtime: Runtime,
  storage: Storage,
): Promise<Summary> {
  switch (options.mode) {
    case 'clean':
      return (await import('../pipeline/run-clean.ts')).runClean(sources, options, runtime, storage.index);
    case 'estimate':
      return (await import('../pipeline/run-estimate.ts')).runEstimate(sources, options, runtime);
    case 'manifest':
      return (await import('../manifest/run.ts')).runManifest(sources, options, runtime, storage);
  }
}
