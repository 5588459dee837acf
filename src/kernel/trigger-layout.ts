// The trigger table that scripts/build/triggers/table.ts writes and assembly/triggers reads. A trigger is a regular
// expression with a set of flags. Offsets are in bytes from the start of the table, unless stated otherwise.

/** Triggers are divided into this many groups, each with one bit in the pair table and one forward automaton. */
export const GROUP_COUNT = 8;
export const MAX_GROUP_SIZE = 16;
/** Stands for the start and the end of the text. It occurs in no UTF-8 sequence. */
export const BOUNDARY_BYTE = 0xff;

/** The pair filter processes this many offsets at a time. */
export const WINDOW_BYTES = 2048;
/** The pair filter compares this many overlapping pairs of bytes. */
export const PAIR_COUNT = 6;
/** The first of those pairs begins this many bytes before the match. */
export const PAIR_LOOKBEHIND = 1;
/**
 * 8 bytes per pair of text bytes, of which byte `PAIR_COUNT - 1 - position` has one bit per group: 0 if a trigger of
 * the group accepts the pair at `position`. The other bytes, and those before the table, are 0.
 */
export const PAIRS = 64;

/** `GROUP_BYTES` per group. The fields that follow are relative to the group, and have 32 bits. */
export const GROUPS = PAIRS + 8 * 0x10000;
/** It evaluates the group's triggers together, for as long as that takes few states. */
export const GROUP_AUTOMATON = 0;
/** The union of the flags of the group's triggers. */
export const GROUP_FLAGS = 4;
/** `TRIGGER_BYTES` per trigger. */
export const GROUP_TRIGGERS = 8;

export const TRIGGER_FLAGS = 0;
/** The automata that read forward and backward from the start of a match. */
export const TRIGGER_FORWARD = 4;
export const TRIGGER_BACKWARD = 8;
/** How many characters the backward automaton reads. */
export const TRIGGER_LOOKBEHIND_LENGTH = 12;
export const TRIGGER_BYTES = 16;
export const GROUP_BYTES = GROUP_TRIGGERS + MAX_GROUP_SIZE * TRIGGER_BYTES;
export const AUTOMATA = GROUPS + GROUP_COUNT * GROUP_BYTES;

// The fields of a deterministic automaton, relative to its start. Its states are numbered with the final ones first.
/** One byte per text byte: its class. */
export const BYTE_CLASSES = 0;
export const ROW_BYTES = 0x100;
export const FINAL_STATE_COUNT = ROW_BYTES + 4;
export const START_STATE = FINAL_STATE_COUNT + 4;
/**
 * One row of 16-bit values per state: the next state for each class, then two masks with one bit per trigger:
 * those that have not failed, and those among them that are undecided.
 */
export const ROWS = START_STATE + 4;

/** The output has three 32-bit values per line: its start and end in UTF-16 code units, and its flags. */
export const LINE_FIELD_COUNT = 3;
