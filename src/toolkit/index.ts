export type { Format } from '../chat/convert.ts';
export {
  type DownloadOptions,
  type DownloadReport,
  detectHfSchema,
  downloadFromHub,
  type HubSchema,
} from './hub/download.ts';
export { type CheckTurnsOptions, type CheckTurnsReport, checkTurnsJsonl } from './inspect/check-turns.ts';
export {
  type CompareFilesReport,
  type CompareOptions,
  type CompareReport,
  compareFiles,
  compareStats,
} from './inspect/compare.ts';
export {
  evaluateGate,
  type GateOptions,
  type GateReport,
  type GateResult,
  type GateRule,
  gateFiles,
} from './inspect/gate.ts';
export type { MixedColumn } from './inspect/preflight/column-types.ts';
export type { Framework } from './inspect/preflight/frameworks.ts';
export {
  type PreflightIssue,
  type PreflightOptions,
  type PreflightReport,
  preflightJsonl,
} from './inspect/preflight.ts';
export { type HealthReport, type HealthReportOptions, reportJsonl } from './inspect/report.ts';
export { type ScanOptions, type ScanReport, scanJsonl } from './inspect/scan.ts';
export { type StatsOptions, type StatsReport, statsJsonl } from './inspect/stats.ts';
export { type ValidateOptions, type ValidateReport, validateJsonl } from './inspect/validate.ts';
export type { Progress } from './operation.ts';
export { type AuditOptions, type AuditReport, auditBundle } from './package/audit.ts';
export { type MergeOptions, type MergeReport, mergeJsonl } from './package/merge.ts';
export { type MixOptions, type MixReport, type MixSource, type MixStrategy, mixJsonl } from './package/mix.ts';
export { type ShardOptions, type ShardReport, shardJsonl } from './package/shard.ts';
export { makeManifest, type ShardManifest } from './package/shard-manifest.ts';
export { type SplitOptions, type SplitReport, splitJsonl } from './package/split.ts';
export { getRecipe, RECIPES, type Recipe, type WriteRecipeOptions, writeRecipe } from './pipeline/recipes.ts';
export type { PipelineOptions, PipelineReport, StepResult } from './pipeline/run-pipeline.ts';
export type { Issue } from './reports/issue-log.ts';
export type { ReadOptions } from './rows/row-reader.ts';
export { type DropRule, FIX_PRESETS, type FixPreset, type FixRules } from './rules/fix-rules.ts';
export { SCHEMAS, type Schema } from './rules/row-schemas.ts';
export type { BenchmarkName } from './select/decontaminate/benchmarks.ts';
export type { BenchmarkMatch } from './select/decontaminate/matcher.ts';
export { type FilterOptions, type FilterReport, filterJsonl } from './select/filter.ts';
export { type SampleOptions, type SampleReport, sampleJsonl } from './select/sample.ts';
export { type ConvertOptions, type ConvertReport, convertJsonl } from './transform/convert.ts';
export { type FixOptions, type FixReport, fixJsonl } from './transform/fix.ts';
export { type RepairOptions, type RepairReport, repairJsonl } from './transform/repair.ts';
export {
  type ScoreSpread,
  scoreVerbosityJsonl,
  type VerbosityOptions,
  type VerbosityReport,
} from './transform/score-verbosity.ts';
