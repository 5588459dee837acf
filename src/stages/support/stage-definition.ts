import type * as z from 'zod';
import type { Variant } from '../../dedup/match.ts';
import type { Counts } from '../../util/counts.ts';
import type { JsonObject } from '../../util/json.ts';
import type { ChunkData } from './chunk-data.ts';
import type { UserStageRef } from './load-user-stage.ts';
import type { MaskOptions } from './masker.ts';
import type { PipelineDocument } from './pipeline-document.ts';
import type { TextRecord } from './text-record.ts';

export type Shape = Record<string, z.ZodType>;
export type ShapeValues<Schemas extends Shape> = z.output<z.ZodObject<Schemas>>;

/** The title and description of an option, for Console's form, `--help` and the docs. */
export const describeOption = (title: string, description: string) => ({ title, description });

/** A constraint between options. It receives those that are valid, and returns a message that starts with a name. */
export type OptionRule<Values> = (values: Partial<Values>) => string | false | undefined;

/** The options that a stage may read in addition to its own. */
export interface SharedOptions extends MaskOptions {
  preset?: string | undefined;
  /** Manifest rows have no annotations, so there a stage that would only annotate is left out. */
  mode: 'clean' | 'estimate' | 'manifest';
  maxChars?: number | undefined;
  tokenizer: string;
  completeSnapshot: boolean;
  /** Set by the command and the library. The Actor runs no user code. */
  userStages?: UserStageRef[];
}

export type StageOptions<OptionShape extends Shape> = NoInfer<
  SharedOptions & (keyof OptionShape extends never ? unknown : ShapeValues<OptionShape>)
>;

/** `Stage.processDocument` for a built-in stage, which may give several reasons. */
export type DocumentProcessor = (
  document: PipelineDocument,
) => { text?: string; rejectReason?: string | string[] } | undefined;

/** What a stage's counters see of a record. For a duplicate, it omits what the later stages found. */
export interface CountedRecord<Annotations> {
  isKept: boolean;
  variant: Variant | undefined;
  annotations: Partial<Annotations>;
  stageData: JsonObject;
  /** The chunks that are written. */
  chunks: readonly ChunkData[];
  droppedChunkCount: number;
}

/** Reads the input before the run. Neither method consumes or charges a record. */
export interface InputPreview {
  peekRecords(count: number): Promise<TextRecord[]>;
  /** Visits every record that the run will read. The text is read only if `readRecord` is called. */
  scanRecords(
    visit: (row: Pick<TextRecord, 'url' | 'id'> & { readRecord(): TextRecord | undefined }) => void,
  ): Promise<void>;
}

export type Counters = Record<string, number | Counts>;

/** A built-in stage. Flags, the Actor's schemas, row fields, SUMMARY and stored settings derive from it. */
export interface StageDefinition<
  OptionShape extends Shape,
  Fields extends Shape,
  State extends Counters,
  Summary,
  Context,
> {
  name: string;
  /** Increment it only when duplicate indexes saved with the earlier version must be refused. */
  version: number;
  /** The section of Console's form that shows `options`. */
  section: 'reading' | 'duplicates' | 'filters' | 'output';
  options: OptionShape;
  optionRules?: OptionRule<StageOptions<OptionShape>>[];
  /** The annotations that it sets. Each is a field of record rows, and is null where the stage did not run. */
  fields?: Fields;
  /** The initial values of its SUMMARY counters. The values of separate shards are added. */
  counters?: State;
  updateCounters?(
    counters: NoInfer<State>,
    record: CountedRecord<NoInfer<{ [Name in keyof Fields]: z.output<Fields[Name]> }>>,
  ): void;
  /** Returns its SUMMARY keys. By default they are the counters, with each map in descending order. */
  summarize?(counters: NoInfer<State>, options: StageOptions<OptionShape>): Summary;
  /**
   * Returns the settings that change a record's hashes, its labels or whether it is kept. A saved duplicate index
   * requires equal settings; a setting that older indexes lack must be undefined at its old value.
   */
  getSettings?(options: StageOptions<OptionShape>): JsonObject;
  /** Whether a saved index can be used although its value of the setting `name` differs from `current`. */
  acceptsSetting?(name: string, stored: unknown, current: unknown): boolean;
  /** Computes, before the run, the JSON value that `createProcessor` receives. `saved` is that of the previous run. */
  buildContext?(
    options: StageOptions<OptionShape>,
    input: InputPreview,
    saved: Context | undefined,
  ): Promise<Context | undefined>;
  /** Whether it also runs on rejected documents and duplicates. */
  runsOnRejected?: boolean;
  /**
   * Imports what the stage needs. Returns undefined if the options leave it nothing to do.
   * `reservedFields` holds the names of all built-in row fields.
   */
  createProcessor(
    options: StageOptions<OptionShape>,
    context: NoInfer<Context> | undefined,
    reservedFields: ReadonlySet<string>,
  ): Promise<DocumentProcessor | undefined>;
}

/** Returns its argument, with the type parameters inferred. */
export function defineStage<
  OptionShape extends Shape,
  Fields extends Shape = Record<never, never>,
  State extends Counters = Record<never, never>,
  Summary = State,
  Context = unknown,
>(
  definition: StageDefinition<OptionShape, Fields, State, Summary, Context>,
): StageDefinition<OptionShape, Fields, State, Summary, Context> {
  return definition;
}
