/** Maps each item state to the action that the user applies to the index. */
export const ACTION_BY_STATE = {
  new: 'upsert',
  changed: 'upsert',
  unchanged: 'none',
  reindex_required: 'upsert',
  unknown: 'none',
  removed: 'delete',
  moved: 'upsert',
  conflict: 'review',
  other_scope: 'none',
} as const;

export type ItemState = keyof typeof ACTION_BY_STATE;
export type ItemAction = (typeof ACTION_BY_STATE)[ItemState];

export const ITEM_STATES = Object.keys(ACTION_BY_STATE) as ItemState[];

/** The reasons that block deletion, with their user-facing descriptions. */
export const DELETION_BLOCKERS = {
  NOT_COMPLETE_SNAPSHOT: 'completeSnapshot is not set',
  RECORD_CAP_REACHED: 'the run stopped at maxRecords',
  CHARGE_LIMIT: 'the run stopped at its maximum charge',
  TIMEOUT: 'the run stopped before its timeout',
  ABORTED: 'the run was stopped',
  SOURCE_ERROR: 'the source could not be read to its end',
  EMPTY_INPUT: 'the input holds no items',
  UNIDENTIFIED_RECORDS: 'a record without a source id could be any of the missing items',
  TOO_MANY_MISSING: 'more than maxDeleteShare of the sources are missing',
  CONTENT_COLLAPSE: 'too many sources lost their text',
} as const;

export type DeletionBlocker = keyof typeof DELETION_BLOCKERS;
