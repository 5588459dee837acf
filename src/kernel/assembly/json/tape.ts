// The output of a scan. json-layout.ts describes the format.
import { TOKEN_TYPE_BITS } from '../../json-layout';

/** The addresses at which the next token and the next text are written. */
export let tapeEnd: usize = 0;
export let textEnd: usize = 0;

export function seekOutput(tape: usize, text: usize): void {
  tapeEnd = tape;
  textEnd = text;
}

export function storeToken(address: usize, type: u32, payload: usize): void {
  store<u32>(address, type | ((<u32>payload) << TOKEN_TYPE_BITS));
}

/** `textLength` bytes must already be at `textEnd`. */
export function appendToken(type: u32, payload: usize, textLength: usize): void {
  inline.always(storeToken(tapeEnd, type, payload));
  tapeEnd += 4;
  textEnd += textLength;
}
