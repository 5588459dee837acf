// Finds, in one pass, everything in a text that a normalization rule may change.
import {
  FLAG_TABLE_LENGTH,
  FOLDABLE,
  FOLDABLE_COUNT,
  MAY_BE_DATA_URI,
  MAY_BE_INVISIBLE,
  MAY_BE_MOJIBAKE,
  MOJIBAKE_CONTINUATION,
  MOJIBAKE_LEAD,
  NON_STARTER,
  OFFSETS,
  TEXT_FLAGS,
  WHITESPACE_COUNT,
} from '../normalization-layout';
import { decodeMultibyte, getUtf8Width } from './characters';

/** The little-endian bytes of `data`. */
const DATA_SCHEME: u32 = 0x61746164;

function matchLanes(bytes: v128, byte: i8): v128 {
  return i8x16.eq(bytes, i8x16.splat(byte));
}

function matchBlank(bytes: v128): v128 {
  return v128.or(inline.always(matchLanes(bytes, 0x20)), inline.always(matchLanes(bytes, 0x09)));
}

function getFlags(address: usize, table: usize): i32 {
  const codePoint = inline.always(decodeMultibyte(address));
  return codePoint < FLAG_TABLE_LENGTH ? <i32>load<u8>(table + codePoint) : MAY_BE_INVISIBLE;
}

/** The UTF-16 length of the characters that start in the `laneMask` lanes of `bytes`. */
function countCodeUnits(bytes: v128, laneMask: i32): i32 {
  const starts = i8x16.bitmask(i8x16.gt_s(bytes, i8x16.splat(<i8>0xbf)));
  const pairStarts = i8x16.bitmask(i8x16.ge_u(bytes, i8x16.splat(<i8>0xf0)));
  return popcnt((starts & laneMask) | ((pairStarts & laneMask) << 16));
}

/**
 * Writes the values that normalization-layout.ts lists to `output`. The offsets are ascending UTF-16 offsets of:
 * - each space or tab that ends a line, or that starts a run of them after other text on its line;
 * - each `FOLDABLE` character, and each `NON_STARTER` that another one follows.
 */
export function scanForNormalization(text: usize, length: usize, table: usize, output: usize): void {
  const end = text + length;
  const whitespaceOffsets = output + 4 * OFFSETS;
  const foldableOffsets = whitespaceOffsets + 4 * length;
  let whitespaceCount = 0;
  let foldableCount = 0;
  let textFlags = 0;
  let codeUnitCount = 0;
  // Until the end of the scan, a line feed precedes the text and 16 letters follow it.
  const precedingByte = load<u8>(text - 1);
  store<u8>(text - 1, 0x0a);
  v128.store(end, i8x16.splat(0x78));
  for (let address = text; address < end; address += 16) {
    const bytes = v128.load(address);
    const previous = v128.load(address - 1);
    const next = v128.load(address, 1);
    const isBlank = inline.always(matchBlank(bytes));
    const isAfterWhitespace = v128.or(inline.always(matchBlank(previous)), inline.always(matchLanes(previous, 0x0a)));
    const isExtra = v128.and(
      isBlank,
      v128.or(inline.always(matchLanes(next, 0x0a)), v128.andnot(inline.always(matchBlank(next)), isAfterWhitespace)),
    );
    // Adding 1 makes DEL and all bytes outside ASCII but 0xFF, which UTF-8 lacks, negative.
    const isControlOrMultibyte = v128.andnot(
      i8x16.lt_s(i8x16.add(bytes, i8x16.splat(1)), i8x16.splat(0x21)),
      v128.or(isBlank, inline.always(matchLanes(bytes, 0x0a))),
    );
    const isSchemeEnd = v128.and(inline.always(matchLanes(bytes, 0x3a)), inline.always(matchLanes(previous, 0x61)));
    if (!v128.any_true(v128.or(v128.or(isExtra, isControlOrMultibyte), isSchemeEnd))) {
      codeUnitCount += 16;
      continue;
    }

    if ((i8x16.bitmask(isControlOrMultibyte) & ~i8x16.bitmask(bytes)) !== 0) textFlags |= MAY_BE_INVISIBLE;
    for (let lanes = i8x16.bitmask(isSchemeEnd); lanes !== 0; lanes &= lanes - 1) {
      if (load<u32>(address + ctz(lanes) - 4) === DATA_SCHEME) textFlags |= MAY_BE_DATA_URI;
    }
    for (let lanes = i8x16.bitmask(isExtra); lanes !== 0; lanes &= lanes - 1) {
      const offset = codeUnitCount + inline.always(countCodeUnits(bytes, (lanes - 1) & ~lanes));
      store<i32>(whitespaceOffsets + 4 * whitespaceCount++, offset);
    }
    for (let lanes = i8x16.bitmask(i8x16.ge_u(bytes, i8x16.splat(<i8>0xc0))); lanes !== 0; lanes &= lanes - 1) {
      const lead = address + ctz(lanes);
      const flags = inline.always(getFlags(lead, table));
      if ((flags & ~MOJIBAKE_CONTINUATION) === 0) continue;
      const nextLead = lead + inline.always(getUtf8Width(load<u8>(lead)));
      const nextFlags = load<u8>(nextLead) < 0x80 ? 0 : getFlags(nextLead, table);
      textFlags |= flags & MAY_BE_INVISIBLE;
      if (flags & MOJIBAKE_LEAD && nextFlags & MOJIBAKE_CONTINUATION) textFlags |= MAY_BE_MOJIBAKE;
      if (flags & FOLDABLE || flags & nextFlags & NON_STARTER) {
        const offset = codeUnitCount + inline.always(countCodeUnits(bytes, (lanes - 1) & ~lanes));
        store<i32>(foldableOffsets + 4 * foldableCount++, offset);
      }
    }
    codeUnitCount += inline.always(countCodeUnits(bytes, 0xffff));
  }
  store<u8>(text - 1, precedingByte);
  store<u8>(end, 0);
  store<i32>(output, textFlags, 4 * TEXT_FLAGS);
  store<i32>(output, whitespaceCount, 4 * WHITESPACE_COUNT);
  store<i32>(output, foldableCount, 4 * FOLDABLE_COUNT);
}
