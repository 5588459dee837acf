// Runs the deterministic automata of a trigger table. The text must have `BOUNDARY_BYTE` on both sides.
import { BOUNDARY_BYTE, BYTE_CLASSES, FINAL_STATE_COUNT, ROW_BYTES, ROWS, START_STATE } from '../../trigger-layout';

/** A trigger that is undecided after this many bytes counts as matched, which bounds the work per offset. */
const MAX_MATCH_BYTES: usize = 512;

function getNextState(automaton: usize, state: usize, byte: usize): usize {
  const column = automaton + 2 * <usize>load<u8>(automaton + byte, BYTE_CLASSES);
  return <usize>load<u16>(column + state * load<usize>(automaton, ROW_BYTES), ROWS);
}

/** The triggers that have not failed in the low half, and those that are undecided in the high half. */
function getTriggerMasks(automaton: usize, state: usize): u32 {
  return load<u32>(automaton + (state + 1) * load<usize>(automaton, ROW_BYTES) - 4, ROWS);
}

/** Reads from `start` on, and returns the masks of the last state; see `getTriggerMasks`. */
export function matchForward(automaton: usize, start: usize): u32 {
  const finalCount = load<usize>(automaton, FINAL_STATE_COUNT);
  let state = load<usize>(automaton, START_STATE);
  for (let address = start; state >= finalCount && address < start + MAX_MATCH_BYTES; address++) {
    state = inline.always(getNextState(automaton, state, <usize>load<u8>(address)));
  }
  return inline.always(getTriggerMasks(automaton, state));
}

/** Whether `automaton` fails at its first byte, if that is `byte`. */
export function rejectsByte(automaton: usize, byte: usize): bool {
  const state = inline.always(getNextState(automaton, load<usize>(automaton, START_STATE), byte));
  return inline.always(getTriggerMasks(automaton, state)) === 0;
}

/** Whether `automaton` accepts the `maxLength` characters before `end`, read backward. */
export function matchBackward(automaton: usize, end: usize, maxLength: i32): bool {
  const finalCount = load<usize>(automaton, FINAL_STATE_COUNT);
  let state = load<usize>(automaton, START_STATE);
  for (let address = end - 1, remaining = maxLength; state >= finalCount; address--) {
    const byte = remaining > 0 ? <usize>load<u8>(address) : <usize>BOUNDARY_BYTE;
    remaining -= <i32>((byte & 0xc0) !== 0x80);
    state = inline.always(getNextState(automaton, state, byte));
  }
  return inline.always(getTriggerMasks(automaton, state)) !== 0;
}
