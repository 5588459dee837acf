import { BYTE_CLASSES, FINAL_STATE_COUNT, ROW_BYTES, ROWS, START_STATE } from '../../../src/kernel/trigger-layout.ts';
import { type ByteSet, deriveTerm, FALSE, hasByte, type Term, TRUE } from './terms.ts';

export const ALL_BYTES = Array.from({ length: 0x100 }, (_, byte) => byte);
const MAX_STATE_COUNT = 0x10000;
/** The product of automata grows exponentially, so only this many of its shallowest states are built. */
const MAX_PRODUCT_STATE_COUNT = 1000;
const [FAILED, MATCHED, UNDECIDED] = [0, 1, 0x10001];

/** A deterministic automaton that evaluates up to 16 terms. State 0 is the start. */
export interface Automaton {
  /** The bytes of each class. No transition distinguishes the bytes of one class. */
  classes: number[][];
  /** By state, the union of `MATCHED` or `UNDECIDED` for each term, shifted by the term's index. */
  masks: number[];
  /** By state and class, the next state. */
  transitions: number[][];
}

/** Partitions the bytes by `getKey`. */
const groupBytes = (getKey: (byte: number) => string): number[][] => [...Map.groupBy(ALL_BYTES, getKey).values()];

function findByteClasses(term: Term): number[][] {
  const reachable = new Set([term]);
  const byteSets = new Set<ByteSet>();
  for (const { bytes, operands } of reachable) {
    byteSets.add(bytes);
    for (const operand of operands) reachable.add(operand);
  }
  return groupBytes((byte) => Array.from(byteSets, (bytes) => +hasByte(bytes, byte)).join(''));
}

export function buildAutomaton(term: Term): Automaton {
  const classes = findByteClasses(term);
  const indexesByTerm = new Map([[term, 0]]);
  const automaton: Automaton = { classes, masks: [], transitions: [] };
  for (const state of indexesByTerm.keys()) {
    if (indexesByTerm.size > MAX_STATE_COUNT) throw new RangeError(`An automaton exceeds ${MAX_STATE_COUNT} states.`);
    automaton.masks.push(state === TRUE ? MATCHED : state === FALSE ? FAILED : UNDECIDED);
    automaton.transitions.push(
      classes.map(([byte]) => indexesByTerm.getOrInsert(deriveTerm(state, byte), indexesByTerm.size)),
    );
  }
  return minimizeAutomaton(automaton);
}

/** Runs automata of one term each together. Past `MAX_PRODUCT_STATE_COUNT`, it stops with some of them undecided. */
export function buildProduct(automata: Automaton[]): Automaton {
  const classLists = automata.map(({ classes }) =>
    ALL_BYTES.map((byte) => classes.findIndex((bytes) => bytes.includes(byte))),
  );
  const classes = groupBytes((byte) => classLists.map((list) => list[byte]).join());
  const masks: number[] = [];
  /** By state, those of `automata`, or undefined where the product stops. */
  const tuples: (number[] | undefined)[] = [];
  const indexesByKey = new Map<string | number, number>();
  const addState = (tuple: number[]): number => {
    const key = String.fromCharCode(...tuple);
    if (indexesByKey.has(key)) return indexesByKey.get(key) as number;
    const mask = tuple.reduce((union, state, index) => union | (automata[index].masks[state] << index), 0);
    const isExpanded = tuples.length < MAX_PRODUCT_STATE_COUNT && mask >>> 16 !== 0;
    const index = indexesByKey.getOrInsertComputed(isExpanded ? key : mask, () => {
      tuples.push(isExpanded ? tuple : undefined);
      return masks.push(mask) - 1;
    });
    indexesByKey.set(key, index);
    return index;
  };
  addState(automata.map(() => 0));
  const transitions: number[][] = [];
  for (const [state, tuple] of tuples.entries()) {
    const getNextState = (byte: number): number =>
      tuple ? addState(tuple.map((part, index) => automata[index].transitions[part][classLists[index][byte]])) : state;
    transitions.push(classes.map(([byte]) => getNextState(byte)));
  }
  return { classes, masks, transitions };
}

/** Numbers the distinct `keys` in the order of their first occurrence. */
function numberKeys(keys: unknown[]): number[] {
  const numbers = new Map<unknown, number>();
  return keys.map((key) => numbers.getOrInsert(key, numbers.size));
}

/** Merges equivalent states by Moore's algorithm. */
function minimizeAutomaton({ classes, masks, transitions }: Automaton): Automaton {
  let blocks = numberKeys(masks);
  for (let previous: number[] = []; blocks.some((block, state) => block !== previous[state]);) {
    previous = blocks;
    blocks = numberKeys(
      transitions.map((row, state) => String.fromCharCode(previous[state], ...row.map((next) => previous[next]))),
    );
  }
  const representatives = [...new Map(blocks.map((block, state) => [block, state])).values()];
  return {
    classes,
    masks: representatives.map((state) => masks[state]),
    transitions: representatives.map((state) => transitions[state].map((next) => blocks[next])),
  };
}

/** The format is described in src/kernel/trigger-layout.ts. */
export function serializeAutomaton({ classes, masks, transitions }: Automaton): Buffer {
  const isFinal = (state: number): boolean => transitions[state].every((next) => next === state);
  const finalStates = [...masks.keys()].filter(isFinal);
  const orderedStates = [...finalStates, ...masks.keys().filter((state) => !isFinal(state))];
  const indexesByState = new Map(orderedStates.map((state, index) => [state, index]));
  const rows = orderedStates.flatMap((state) => [
    ...transitions[state].map((next) => indexesByState.get(next) as number),
    masks[state] & 0xffff,
    masks[state] >>> 16,
  ]);
  const header = Buffer.alloc(ROWS);
  for (const [index, bytes] of classes.entries()) for (const byte of bytes) header[BYTE_CLASSES + byte] = index;
  header.writeUInt32LE(2 * (classes.length + 2), ROW_BYTES);
  header.writeUInt32LE(finalStates.length, FINAL_STATE_COUNT);
  header.writeUInt32LE(indexesByState.get(0) as number, START_STATE);
  return Buffer.concat([header, Buffer.from(Uint16Array.from(rows).buffer)]);
}
