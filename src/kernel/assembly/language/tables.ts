// The addresses of the language detector's tables; see ../../language-layout.ts.
import { CHARACTERS, OBSERVATIONS } from '../../language-layout';

export let region: usize = 0;
export let ngramTable: usize = 0;

/** Must precede the other functions of this directory. */
export function setLanguageTables(regionAddress: usize, ngramTableAddress: usize): void {
  region = regionAddress;
  ngramTable = ngramTableAddress;
}

export function getEntry(codeUnit: u32): u32 {
  return load<u32>(region + 4 * codeUnit, CHARACTERS);
}

/** A script index, `MARK` or `NOT_A_LETTER`. */
export function getCharacterClass(codeUnit: u32): u32 {
  return load<u8>(region + 4 * codeUnit, CHARACTERS);
}

export function writeObservations(matched: f64, total: f64): void {
  store<f64>(region, matched, OBSERVATIONS);
  store<f64>(region, total, OBSERVATIONS + 8);
}
