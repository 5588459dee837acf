// Validates and decodes JSON strings. Each `scan` function returns the address after its token, or INVALID.
// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript has 64-bit integers
import {
  ASCII_STRING,
  CACHE_ADDRESS,
  CACHE_SLOT_BITS,
  CACHE_SLOT_BYTES,
  CACHED_STRING,
  HAS_LONE_SURROGATE,
  HAS_NON_ASCII,
  MAX_SHORT_LENGTH,
  NEW_SHORT_STRING,
  SHORT_LENGTH_BITS,
  UTF8_STRING,
} from '../../json-layout';
import { appendToken, textEnd } from './tape';

export const INVALID: usize = 0;
export const QUOTE: u32 = 0x22;
const BACKSLASH: u32 = 0x5c;
const GOLDEN_RATIO: u64 = 0x9e3779b97f4a7c15;

/** `HAS_NON_ASCII` and `HAS_LONE_SURROGATE`, for the strings since `resetStringFlags`. */
export let stringFlags: u32 = 0;

export function resetStringFlags(): void {
  stringFlags = 0;
}

export function clearStringCache(): void {
  memory.fill(CACHE_ADDRESS, 0, CACHE_SLOT_BYTES << CACHE_SLOT_BITS);
}

/** Returns the value of the four hexadecimal digits at `address`, or -1. */
function parseHexDigits(address: usize): i32 {
  let value = 0;
  for (let index: usize = 0; index < 4; index++) {
    const byte: u32 = load<u8>(address + index);
    if (byte - 0x30 < 10) value = value * 16 + byte - 0x30;
    else if ((byte | 0x20) - 0x61 < 6) value = value * 16 + (byte | 0x20) - 0x57;
    else return -1;
  }
  return value;
}

/** Returns the byte that a backslash and `letter` stand for, or 0. */
function decodeShortEscape(letter: u32): u32 {
  if (letter === 0x6e) return 0x0a;
  if (letter === QUOTE || letter === BACKSLASH || letter === 0x2f) return letter;
  if (letter === 0x74) return 0x09;
  if (letter === 0x72) return 0x0d;
  return letter === 0x62 ? 0x08 : letter === 0x66 ? 0x0c : 0;
}

/** Returns the code point of the `\u` escape or the surrogate pair of escapes at `address`, or -1. */
function decodeUnicodeEscape(address: usize): i32 {
  if (load<u16>(address) !== 0x755c) return -1;
  const unit = parseHexDigits(address + 2);
  if (unit >> 11 !== 0x1b) return unit;
  const next = load<u16>(address, 6) === 0x755c ? parseHexDigits(address + 8) : -1;
  if (unit < 0xdc00 && next >> 10 === 0x37) return 0x10000 + ((unit & 0x3ff) << 10) + (next & 0x3ff);
  stringFlags |= HAS_LONE_SURROGATE;
  return unit;
}

/** Returns the address after the encoded code point. */
function writeUtf8(address: usize, codePoint: i32): usize {
  const tailLength = <i32>(codePoint >= 0x80) + <i32>(codePoint >= 0x800) + <i32>(codePoint >= 0x10000);
  store<u8>(address++, tailLength === 0 ? codePoint : (0xff80 >> tailLength) | (codePoint >> (6 * tailLength)));
  for (let shift = 6 * tailLength - 6; shift >= 0; shift -= 6)
    store<u8>(address++, 0x80 | ((codePoint >> shift) & 0x3f));
  return address;
}

/** Looks up the `length` bytes at `textEnd` in a direct-mapped cache, which the reader of the tape mirrors. */
function appendShortString(length: usize): void {
  const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const text = v128.and(v128.load(textEnd), i8x16.lt_s(lanes, i8x16.splat(<i8>length)));
  // The last lane is nonzero, so that no entry equals an empty slot.
  const entry = i8x16.replace_lane(text, 15, <i8>length + 1);
  const hash = (<u64>i64x2.extract_lane(entry, 0) * GOLDEN_RATIO + <u64>i64x2.extract_lane(entry, 1)) * GOLDEN_RATIO;
  const slot = <usize>(hash >> (64 - CACHE_SLOT_BITS));
  const address = <usize>CACHE_ADDRESS + slot * CACHE_SLOT_BYTES;
  if (v128.any_true(v128.xor(v128.load(address), entry))) {
    v128.store(address, entry);
    inline.always(appendToken(NEW_SHORT_STRING, (slot << SHORT_LENGTH_BITS) | length, length));
  } else inline.always(appendToken(CACHED_STRING, slot, 0));
}

/** Appends the string at `address` to the tape. */
export function scanString(address: usize, usesCache: bool): usize {
  if (load<u8>(address++) !== QUOTE) return INVALID;
  let output = textEnd;
  let nonAsciiBits = 0;
  while (true) {
    const bytes = v128.load(address);
    v128.store(output, bytes);
    const delimiters = v128.or(i8x16.eq(bytes, i8x16.splat(0x22)), i8x16.eq(bytes, i8x16.splat(0x5c)));
    const stops = i8x16.bitmask(v128.or(delimiters, i8x16.lt_u(bytes, i8x16.splat(0x20))));
    nonAsciiBits |= i8x16.bitmask(bytes) & (stops ^ (stops - 1));
    if (stops === 0) {
      address += 16;
      output += 16;
      continue;
    }
    address += ctz(stops);
    output += ctz(stops);
    const stop: u32 = load<u8>(address);
    if (stop === QUOTE) break;
    if (stop !== BACKSLASH) return INVALID;
    const byte = inline.always(decodeShortEscape(load<u8>(address, 1)));
    if (byte !== 0) {
      store<u8>(output++, byte);
      address += 2;
      continue;
    }
    const codePoint = decodeUnicodeEscape(address);
    if (codePoint < 0) return INVALID;
    nonAsciiBits |= codePoint >> 7;
    output = writeUtf8(output, codePoint);
    address += codePoint > 0xffff ? 12 : 6;
  }
  const length = output - textEnd;
  if (nonAsciiBits !== 0) stringFlags |= HAS_NON_ASCII;
  if (usesCache && nonAsciiBits === 0 && length <= <usize>MAX_SHORT_LENGTH) inline.always(appendShortString(length));
  else inline.always(appendToken(nonAsciiBits === 0 ? ASCII_STRING : UTF8_STRING, length, length));
  return address + 1;
}
