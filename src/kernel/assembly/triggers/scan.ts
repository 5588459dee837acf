// Finds the lines in which triggers match: a shift-or filter on pairs of bytes selects offsets, and automata test them.
import {
  BOUNDARY_BYTE,
  GROUP_AUTOMATON,
  GROUP_BYTES,
  GROUP_COUNT,
  GROUP_FLAGS,
  GROUP_TRIGGERS,
  GROUPS,
  PAIR_COUNT,
  PAIR_LOOKBEHIND,
  PAIRS,
  TRIGGER_BACKWARD,
  TRIGGER_BYTES,
  TRIGGER_FLAGS,
  TRIGGER_FORWARD,
  TRIGGER_LOOKBEHIND_LENGTH,
  WINDOW_BYTES,
} from '../../trigger-layout';
import { matchMissingFlag } from '../bit-masks';
import { matchBackward, matchForward, rejectsByte } from './automaton';
import { convertLineOffsets, LINE_BYTES, LINE_END, LINE_FLAGS, writeLine } from './lines';

/** The filter's result for an offset is complete this many bytes later. */
const DELAY: usize = PAIR_COUNT - 1 - PAIR_LOOKBEHIND;
/** `DELAY` unused bytes, then one per offset of the window, with a 0 bit for each group that may match there. */
const CANDIDATES = memory.data(WINDOW_BYTES + 64, 64);

/**
 * Adds the three pairs at `address` to `state`, whose low three bytes are then complete. Reading an entry `count` bytes
 * early shifts it by that many bytes, since the previous entry ends in zeros.
 */
function shiftPairs(table: usize, address: usize, state: u64): u64 {
  const first = load<u64>(table + 8 * <usize>load<u16>(address), PAIRS);
  const second = load<u64>(table + 8 * <usize>load<u16>(address, 1), PAIRS - 1);
  const third = load<u64>(table + 8 * <usize>load<u16>(address, 2), PAIRS - 2);
  return (state >> 24) | (first | second | third);
}

/** Fills `CANDIDATES` for `length` offsets from `start`. */
function filterPairs(table: usize, start: usize, length: usize): void {
  let state = inline.always(shiftPairs(table, start - 3, 0));
  for (let offset: usize = 0; offset < length + DELAY; offset += 12) {
    const address = start + offset;
    state = inline.always(shiftPairs(table, address, state));
    store<u32>(offset, <u32>state, CANDIDATES);
    state = inline.always(shiftPairs(table, address + 3, state));
    store<u32>(offset, <u32>state, CANDIDATES + 3);
    state = inline.always(shiftPairs(table, address + 6, state));
    store<u32>(offset, <u32>state, CANDIDATES + 6);
    state = inline.always(shiftPairs(table, address + 9, state));
    store<u32>(offset, <u32>state, CANDIDATES + 9);
  }
}

/** The subset of `pendingFlags` that the triggers of `groupMask` set at `address`. */
function matchGroups(table: usize, groupMask: u32, address: usize, pendingFlags: u32): u32 {
  let flags: u32 = 0;
  for (let groups = groupMask; groups !== 0; groups &= groups - 1) {
    const group = table + GROUPS + <usize>ctz(groups) * GROUP_BYTES;
    if ((load<u32>(group, GROUP_FLAGS) & pendingFlags) === 0) continue;
    const masks = inline.always(matchForward(table + load<usize>(group, GROUP_AUTOMATON), address));
    for (let triggers = masks & 0xffff; triggers !== 0; triggers &= triggers - 1) {
      const trigger = group + GROUP_TRIGGERS + <usize>ctz(triggers) * TRIGGER_BYTES;
      const newFlags = load<u32>(trigger, TRIGGER_FLAGS) & pendingFlags & ~flags;
      const backward = table + load<usize>(trigger, TRIGGER_BACKWARD);
      if (newFlags === 0 || inline.always(rejectsByte(backward, <usize>load<u8>(address - 1)))) continue;
      const isUndecided = (masks >> (16 + ctz(triggers))) & 1;
      if (isUndecided && matchForward(table + load<usize>(trigger, TRIGGER_FORWARD), address) === 0) continue;
      if (matchBackward(backward, address, load<i32>(trigger, TRIGGER_LOOKBEHIND_LENGTH))) flags |= newFlags;
    }
  }
  return flags;
}

function getGroupMask(table: usize, enabledFlags: u32): u32 {
  let groupMask: u32 = 0;
  for (let index = 0; index < GROUP_COUNT; index++) {
    const groupFlags = load<u32>(table + GROUP_BYTES * index, GROUPS + GROUP_FLAGS);
    groupMask |= (<u32>((groupFlags & enabledFlags) !== 0)) << index;
  }
  return groupMask;
}

/**
 * Writes to `output` each line of the text in which a trigger with one of `enabledFlags` begins, and returns their
 * count. `output` needs `LINE_BYTES` per line.
 */
export function findTriggerLines(
  text: usize,
  length: usize,
  isAscii: bool,
  table: usize,
  enabledFlags: u32,
  output: usize,
): u32 {
  const textEnd = text + length;
  const byteBefore = load<u8>(text - 1);
  const byteAfter = load<u8>(textEnd);
  store<u8>(text - 1, BOUNDARY_BYTE);
  store<u8>(textEnd, BOUNDARY_BYTE);
  const enabledGroups = getGroupMask(table, enabledFlags);
  let outputEnd = output;
  let lineEnd: usize = 0;
  for (let window = text; window < textEnd; window += WINDOW_BYTES) {
    const windowLength = min<usize>(textEnd - window, WINDOW_BYTES);
    filterPairs(table, window, windowLength);
    for (let block: usize = 0; block < windowLength; block += 64) {
      for (
        let bits = inline.always(matchMissingFlag(CANDIDATES + DELAY + block, enabledGroups));
        bits !== 0;
        bits &= bits - 1
      ) {
        const offset = block + <usize>ctz(bits);
        if (offset >= windowLength) break;
        const address = window + offset;
        const lineFlags = address <= lineEnd ? load<u32>(outputEnd - LINE_BYTES, LINE_FLAGS) : 0;
        const flags = matchGroups(
          table,
          ~(<u32>load<u8>(CANDIDATES + DELAY + offset)) & enabledGroups,
          address,
          enabledFlags & ~lineFlags,
        );
        if (flags === 0) continue;
        if (lineFlags !== 0) {
          store<u32>(outputEnd - LINE_BYTES, lineFlags | flags, LINE_FLAGS);
        } else {
          writeLine(outputEnd, address, flags, text, textEnd);
          lineEnd = load<usize>(outputEnd, LINE_END);
          outputEnd += LINE_BYTES;
        }
      }
    }
  }
  store<u8>(text - 1, byteBefore);
  store<u8>(textEnd, byteAfter);
  convertLineOffsets(output, outputEnd, text, isAscii);
  return <u32>((outputEnd - output) / LINE_BYTES);
}
