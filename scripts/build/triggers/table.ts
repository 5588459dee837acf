// Compiles triggers to the table that the kernel's `findTriggerLines` reads.
import * as layout from '../../../src/kernel/trigger-layout.ts';
import { ALL_BYTES, type Automaton, buildAutomaton, buildProduct, serializeAutomaton } from './automaton.ts';
import { convertPattern, type PatternTerms } from './pattern.ts';
import { deriveTerm, FALSE, type Term } from './terms.ts';

export interface Trigger {
  /** Set on each line in which `pattern` begins to match. */
  flags: number;
  /** It may match in more places; see pattern.ts. Its first bytes decide how often the automata run. */
  pattern: RegExp;
  /** How many characters the lookbehinds at the start of `pattern` can read. */
  lookbehindLength?: number;
}

const DEFAULT_LOOKBEHIND_LENGTH = 512;

/** The triggers of a group share their bits of the pair filter, so they should be similar in length and alphabet. */
export function compileTriggerTable(groups: Trigger[][]): Buffer {
  if (groups.length > layout.GROUP_COUNT || groups.some(({ length }) => length > layout.MAX_GROUP_SIZE))
    throw new RangeError(`The limit is ${layout.GROUP_COUNT} groups of ${layout.MAX_GROUP_SIZE} triggers.`);
  const header = Buffer.alloc(layout.AUTOMATA);
  header.fill(Buffer.alloc(8).fill(0xff, 0, layout.PAIR_COUNT), layout.PAIRS, layout.GROUPS);
  const parts = [header];
  const automataByTerm = new Map<Term, Automaton>();
  const getAutomaton = (term: Term): Automaton => automataByTerm.getOrInsertComputed(term, buildAutomaton);
  const offsetsByAutomaton = new Map<Automaton, number>();
  const linkAutomaton = (field: number, automaton: Automaton): void => {
    if (!offsetsByAutomaton.has(automaton)) {
      offsetsByAutomaton.set(
        automaton,
        parts.reduce((sum, { length }) => sum + length, 0),
      );
      parts.push(serializeAutomaton(automaton));
    }
    header.writeUInt32LE(offsetsByAutomaton.get(automaton) as number, field);
  };
  for (const [groupIndex, triggers] of groups.entries()) {
    const group = layout.GROUPS + groupIndex * layout.GROUP_BYTES;
    const terms = triggers.map(({ pattern }) => convertPattern(pattern));
    const product = buildProduct(terms.map(({ forward }) => getAutomaton(forward)));
    writePairs(header, groupIndex, terms, product);
    linkAutomaton(group + layout.GROUP_AUTOMATON, product);
    const groupFlags = triggers.reduce((union, { flags }) => union | flags, 0);
    header.writeUInt32LE(groupFlags, group + layout.GROUP_FLAGS);
    for (const [index, { flags, lookbehindLength = DEFAULT_LOOKBEHIND_LENGTH }] of triggers.entries()) {
      const trigger = group + layout.GROUP_TRIGGERS + index * layout.TRIGGER_BYTES;
      header.writeUInt32LE(flags, trigger + layout.TRIGGER_FLAGS);
      linkAutomaton(trigger + layout.TRIGGER_FORWARD, getAutomaton(terms[index].forward));
      linkAutomaton(trigger + layout.TRIGGER_BACKWARD, getAutomaton(terms[index].backward));
      header.writeUInt32LE(lookbehindLength, trigger + layout.TRIGGER_LOOKBEHIND_LENGTH);
    }
  }
  return Buffer.concat(parts);
}

const findAcceptedBytes = (term: Term): number[] => ALL_BYTES.filter((byte) => deriveTerm(term, byte) !== FALSE);

/** Clears the bit of group `groupIndex` for each pair of bytes that one of its triggers accepts at each position. */
function writePairs(table: Buffer, groupIndex: number, terms: PatternTerms[], automaton: Automaton): void {
  const { classes, masks, transitions } = automaton;
  const acceptPairs = (position: number, firstBytes: number[], secondBytes: number[]): void => {
    const column = layout.PAIRS + layout.PAIR_COUNT - 1 - position;
    for (const first of firstBytes)
      for (const second of secondBytes) table[column + 8 * (first + 0x100 * second)] &= ~(1 << groupIndex);
  };
  for (const { forward, backward } of terms) acceptPairs(0, findAcceptedBytes(backward), findAcceptedBytes(forward));
  const isLive = masks.map((mask) => mask !== 0);
  let currentStates = [0];
  for (let position = layout.PAIR_LOOKBEHIND; position < layout.PAIR_COUNT; position++) {
    const statesByClass = classes.map((_, index) =>
      [...new Set(currentStates.map((state) => transitions[state][index]))].filter((state) => isLive[state]),
    );
    for (const [first, nextStates] of statesByClass.entries()) {
      const secondClasses = classes.filter((_, second) =>
        nextStates.some((state) => isLive[transitions[state][second]]),
      );
      acceptPairs(position, classes[first], secondClasses.flat());
    }
    currentStates = [...new Set(statesByClass.flat())];
  }
}
