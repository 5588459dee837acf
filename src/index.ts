export { CleanerError, type ErrorCode } from './core/errors.ts';
export type { ManifestPlan, ManifestRow, ManifestSummary } from './manifest/run.ts';
export * from './models/index.ts';
// These three also take the options that need a model.
export {
  type DecontaminateOptions,
  type DecontaminateReport,
  decontaminateJsonl,
  type RedactPiiOptions,
  type RedactPiiReport,
  redactPiiJsonl,
  type SelectOptions,
  type SelectReport,
  selectJsonl,
} from './models/index.ts';
export type { CleanOptions } from './pipeline/options.ts';
export type { Cluster, ClusterMember } from './pipeline/output/clusters.ts';
export type { ChunkRow, EstimateRow, Reason, RecordRow } from './pipeline/output/rows.ts';
export type { Progress as RunProgress } from './pipeline/runtime.ts';
export type { CleanSummary, EstimateSummary, RunSummary, StopReason } from './pipeline/summary.ts';
export { cleanFilesOnQueue, type QueueOptions } from './queue/coordinator.ts';
export { runWorker, type WorkerOptions } from './queue/worker.ts';
export { type CleanedRecords, cleanFiles, cleanRecords } from './run/local.ts';
export type { Summary } from './run/run-mode.ts';
export * from './toolkit/index.ts';
