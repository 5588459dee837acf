// The types that derive from the list of built-in stages.
import type { STAGES } from '../stages/index.ts';
import type { ShapeValues } from '../stages/support/stage-definition.ts';

type BuiltInStage = (typeof STAGES)[number];

type Intersect<Union> = (Union extends unknown ? (member: Union) => void : never) extends (all: infer All) => void
  ? { [Key in keyof All]: All[Key] }
  : never;

export type StageOptionShape = Intersect<BuiltInStage['options']>;

/** The annotations of all built-in stages. */
export type Annotations = ShapeValues<Intersect<NonNullable<BuiltInStage['fields']>>>;

export type StageFields = { [Name in keyof Annotations]: Annotations[Name] | null };

export type StageCounters = Intersect<NonNullable<BuiltInStage['counters']>>;

export type StageSummary = Intersect<ReturnType<NonNullable<BuiltInStage['summarize']>>>;
