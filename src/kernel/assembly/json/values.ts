// Validates JSON and writes its tape. Each `scan` function returns the address after its token, or INVALID.
// The input must be followed by a zero byte, which ends every loop, and by 15 more readable bytes.
import {
  ARRAY,
  FALSE,
  IS_VALID,
  NULL,
  NUMBER,
  OBJECT,
  SELECTED_KEYS_ADDRESS,
  SELECTS_MEMBERS,
  TRUE,
  USES_CACHE,
} from '../../json-layout';
import { INVALID, QUOTE, resetStringFlags, scanString, stringFlags } from './strings';
import { appendToken, seekOutput, storeToken, tapeEnd, textEnd } from './tape';

const COMMA: u32 = 0x2c;
const COLON: u32 = 0x3a;
const OPEN_BRACE: u32 = 0x7b;
const CLOSE_BRACE: u32 = 0x7d;
const OPEN_BRACKET: u32 = 0x5b;
const CLOSE_BRACKET: u32 = 0x5d;

function readByte(address: usize): u32 {
  return load<u8>(address);
}

export function isDigit(byte: u32): bool {
  return byte - 0x30 < 10;
}

function skipWhitespace(address: usize): usize {
  let byte = readByte(address);
  while (byte <= 0x20 && (byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09)) byte = readByte(++address);
  return address;
}

function skipDigits(address: usize): usize {
  if (!isDigit(readByte(address))) return INVALID;
  while (isDigit(readByte(address))) address++;
  return address;
}

function skipNumber(address: usize): usize {
  if (readByte(address) === 0x2d) address++;
  address = readByte(address) === 0x30 ? address + 1 : skipDigits(address);
  if (address !== INVALID && readByte(address) === 0x2e) address = skipDigits(address + 1);
  if (address === INVALID || (readByte(address) | 0x20) !== 0x65) return address;
  const sign = readByte(address + 1);
  return skipDigits(address + (sign === 0x2b || sign === 0x2d ? 2 : 1));
}

/** Scans a literal or a number. */
function scanScalar(address: usize): usize {
  // The little-endian words "true", "null" and "fals".
  const word = load<u32>(address);
  if (word === 0x65757274 || word === 0x6c6c756e) {
    appendToken(word === 0x65757274 ? TRUE : NULL, 0, 0);
    return address + 4;
  }
  if (word === 0x736c6166) {
    appendToken(FALSE, 0, 0);
    return readByte(address + 4) === 0x65 ? address + 5 : INVALID;
  }
  const end = skipNumber(address);
  if (end === INVALID) return INVALID;
  for (let offset: usize = 0; address + offset < end; offset += 16)
    v128.store(textEnd + offset, v128.load(address + offset));
  appendToken(NUMBER, end - address, end - address);
  return end;
}

/** `depth` is the number of containers that may still be opened. */
function scanValue(address: usize, depth: u32, usesCache: bool): usize {
  const first = readByte(address);
  if (first === QUOTE) return scanString(address, usesCache);
  if (first !== OPEN_BRACE && first !== OPEN_BRACKET) return scanScalar(address);
  return scanContainer(address, depth, usesCache, false);
}

/** Returns the address of the value that follows a key. */
function skipColon(keyEnd: usize): usize {
  if (keyEnd === INVALID) return INVALID;
  const colon = inline.always(skipWhitespace(keyEnd));
  return readByte(colon) === COLON ? inline.always(skipWhitespace(colon + 1)) : INVALID;
}

/** The list at `SELECTED_KEYS_ADDRESS` has each key after its u32 byte length, and ends with the length -1. */
function isSelectedKey(key: usize, keyLength: usize): bool {
  let entry: usize = SELECTED_KEYS_ADDRESS;
  for (let length = load<i32>(entry); length >= 0; length = load<i32>(entry)) {
    if (<usize>length === keyLength && memory.compare(entry + 4, key, length) === 0) return true;
    entry += 4 + length;
  }
  return false;
}

/** With `selectsMembers`, members that are not selected are validated and then removed from the tape. */
function scanContainer(address: usize, depth: u32, usesCache: bool, selectsMembers: bool): usize {
  if (depth === 0) return INVALID;
  const isObject = readByte(address) === OPEN_BRACE;
  const closer = isObject ? CLOSE_BRACE : CLOSE_BRACKET;
  const token = tapeEnd;
  seekOutput(token + 4, textEnd);
  let itemCount: usize = 0;
  address = inline.always(skipWhitespace(address + 1));
  for (let hasItem = readByte(address) !== closer; hasItem;) {
    const itemTape = tapeEnd;
    const itemText = textEnd;
    let isKept = true;
    if (isObject) {
      if (selectsMembers) {
        // The key is scanned again after the lookup, because only a key that stays on the tape may enter the cache.
        if (scanString(address, false) === INVALID) return INVALID;
        isKept = isSelectedKey(itemText, textEnd - itemText);
        seekOutput(itemTape, itemText);
      }
      address = inline.always(skipColon(scanString(address, usesCache && isKept)));
      if (address === INVALID) return INVALID;
    }
    address = inline.always(scanValue(address, depth - 1, usesCache && isKept));
    if (address === INVALID) return INVALID;
    if (isKept) itemCount++;
    else seekOutput(itemTape, itemText);
    address = inline.always(skipWhitespace(address));
    hasItem = readByte(address) === COMMA;
    if (hasItem) address = inline.always(skipWhitespace(address + 1));
  }
  storeToken(token, isObject ? OBJECT : ARRAY, itemCount);
  return readByte(address) === closer ? address + 1 : INVALID;
}

/**
 * Writes the tape of the object or array from `start` to `end`, which may nest `maxDepth` deep. `options` and the
 * returned flags are those of json-layout.ts.
 */
export function scanJson(start: usize, end: usize, tape: usize, text: usize, maxDepth: u32, options: u32): u32 {
  seekOutput(tape, text);
  resetStringFlags();
  start = skipWhitespace(start);
  if (readByte(start) !== OPEN_BRACE && readByte(start) !== OPEN_BRACKET) return 0;
  const valueEnd = scanContainer(start, maxDepth, (options & USES_CACHE) !== 0, (options & SELECTS_MEMBERS) !== 0);
  return valueEnd !== INVALID && skipWhitespace(valueEnd) === end ? IS_VALID | stringFlags : 0;
}
