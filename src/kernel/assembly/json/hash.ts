// Computes a 128-bit hash from a tape without cached strings. Key order, escapes and layout do not affect it.
// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript has 64-bit integers
import {
  ARRAY,
  ASCII_STRING,
  HASH_ADDRESS,
  KEY_STACK_ADDRESS,
  NUMBER,
  OBJECT,
  SELECTED_KEYS_ADDRESS,
  TOKEN_TYPE_BITS,
  TOKEN_TYPE_MASK,
  UTF8_STRING,
} from '../../json-layout';
import { hashText } from '../xxh64';
import { isDigit } from './values';
import { collapseWhitespace } from './whitespace';

/** Up to this many digits, no two decimals without trailing zeros are the same double. */
const MAX_EXACT_DIGITS = 15;

let nextToken: usize = 0;
let nextText: usize = 0;
/** The two halves of the hash of the latest value. */
let low: u64 = 0;
let high: u64 = 0;
let collapsesWhitespace = false;
/** Cleared at a repeated key or a number that `JSON.stringify` may write differently. */
let isCanonical = true;

/** The finalizer of SplitMix64, a bijection. */
function mix(value: u64): u64 {
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

/** Combines two hashes in an order-dependent way. */
function combine(first: u64, second: u64): u64 {
  return inline.always(mix(rotl<u64>(first, 23) * 0x9e3779b97f4a7c15 + second + 1));
}

function isCanonicalNumber(text: usize, length: usize): bool {
  if (length > <usize>MAX_EXACT_DIGITS) return false;
  const end = text + length;
  const isNegative = load<u8>(text) === 0x2d;
  if (isNegative) text++;
  // Negative zero, and the little-endian text "0.000000", below which an exponent is used.
  if (isNegative && length === 2) return load<u8>(text) !== 0x30;
  if (length >= 8 && load<u64>(text) === 0x3030303030302e30) return false;
  for (; text < end; text++) {
    const byte: u32 = load<u8>(text);
    if (!isDigit(byte) && (byte !== 0x2e || load<u8>(end - 1) === 0x30)) return false;
  }
  return true;
}

function hashNextText(length: usize, collapses: bool): void {
  hashText(nextText, collapses ? collapseWhitespace(nextText, length) : length, HASH_ADDRESS);
  nextText += length;
  low = load<u64>(HASH_ADDRESS);
  high = load<u64>(HASH_ADDRESS, 8);
}

/** The members' hashes are added, so their order does not matter. Key hashes are pushed from `keyStack` upwards. */
function hashObject(memberCount: u32, keyStack: usize): void {
  const keyStackEnd = min(keyStack + 4 * <usize>memberCount, <usize>SELECTED_KEYS_ADDRESS);
  if (keyStackEnd === <usize>SELECTED_KEYS_ADDRESS) isCanonical = false;
  let lowSum: u64 = OBJECT;
  let highSum: u64 = OBJECT;
  for (let member: usize = 0; member < memberCount; member++) {
    hashNextText(load<u32>(nextToken) >> TOKEN_TYPE_BITS, false);
    nextToken += 4;
    const keyLow = low;
    const keyHigh = high;
    if (isCanonical) {
      for (let other: usize = 0; other < member; other++)
        if (load<u32>(keyStack + 4 * other) === <u32>keyLow) isCanonical = false;
      store<u32>(keyStack + 4 * member, <u32>keyLow);
    }
    hashValue(keyStackEnd);
    lowSum += combine(keyLow, low);
    highSum += combine(keyHigh, high);
  }
  low = lowSum;
  high = highSum;
}

function hashArray(elementCount: u32, keyStack: usize): void {
  let arrayLow: u64 = ARRAY;
  let arrayHigh: u64 = ARRAY;
  for (let element: u32 = 0; element < elementCount; element++) {
    hashValue(keyStack);
    arrayLow = combine(arrayLow, low);
    arrayHigh = combine(arrayHigh, high);
  }
  low = arrayLow;
  high = arrayHigh;
}

function hashValue(keyStack: usize): void {
  const type = load<u32>(nextToken) & TOKEN_TYPE_MASK;
  const payload = load<u32>(nextToken) >> TOKEN_TYPE_BITS;
  nextToken += 4;
  if (type === ASCII_STRING || type === UTF8_STRING) {
    hashNextText(payload, collapsesWhitespace);
    return;
  }
  if (type === OBJECT) hashObject(payload, keyStack);
  else if (type === ARRAY) hashArray(payload, keyStack);
  else {
    if (type === NUMBER && !isCanonicalNumber(nextText, payload)) isCanonical = false;
    hashNextText(payload, false);
  }
  low = combine(type, low);
  high = combine(type, high);
}

/**
 * Writes the hash to `HASH_ADDRESS`. With `collapses`, string values are compared after `collapseWhitespace`. Returns
 * false if the output of `JSON.stringify` for the same value may have another hash.
 */
export function hashTape(tape: usize, text: usize, collapses: bool): bool {
  nextToken = tape;
  nextText = text;
  collapsesWhitespace = collapses;
  isCanonical = true;
  hashValue(KEY_STACK_ADDRESS);
  store<u64>(HASH_ADDRESS, low);
  store<u64>(HASH_ADDRESS, high, 8);
  return isCanonical;
}
