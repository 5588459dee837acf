// Writes the tokens of a digest section, and scans the gaps between words for them; see ../digest-layout.ts.
import { IS_BANG, IS_MARKUP_SYMBOL, IS_PROSE_SYMBOL, IS_SYMBOL } from '../character-table';
import { MAX_TOKEN_DISTANCE, STRONG_FLAG, SYMBOL_FLAG, TOKEN_DISTANCE_SHIFT, TOKEN_HASH_MASK } from '../digest-layout';
import { decodeMultibyte, getCharacterEntry, getUtf8Width } from './characters';

const MINUS_SIGN = 0x2212;
const MAX_CUT_TARGET_BYTES: usize = 200;
/**
 * Two tables of plain bytes by their low four bits, and the mask of those bits. They are in memory because V8 builds a
 * vector constant anew in each iteration.
 */
// biome-ignore format: one vector per line
const PLAIN_BYTES = memory.data<u8>([
  0x20, 0, 0x22, 0, 0, 0, 0, 0x27, 0, 0, 0x0a, 0x3b, 0x2c, 0, 0x2e, 0x5f,
  0x60, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x3a, 0, 0x5c, 0, 0, 0x3f,
  15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15,
], 16);

/** The address after the last token. */
export let tokensEnd: usize = 0;
/** The end of the latest link target. Words and symbols before it are skipped. */
export let skipEnd: usize = 0;
/** A hash of the sequence of symbols and brackets. It is significant only with `hasOperator`. */
export let symbolsHash: u32 = 0;
/** Whether the text has a symbol that is neither Markdown syntax nor punctuation between words. */
export let hasOperator = false;
/** The hash of the operator that ends a word in the latest gap, as in `C++`, or 0. */
export let suffixHash: u32 = 0;
let lastTokenWord = 0;
/** The address up to which a search has shown that no link target is closed. */
let unclosedEnd: usize = 0;

export function combineHashes(hash: u32, value: u32): u32 {
  const product = (hash ^ value) * 0x9e3779b1;
  return product ^ (product >>> 15);
}

export function resetTokens(tokens: usize): void {
  tokensEnd = tokens;
  skipEnd = unclosedEnd = 0;
  lastTokenWord = symbolsHash = 0;
  hasOperator = false;
}

export function addToken(wordIndex: i32, value: u32): void {
  const distance = min(wordIndex - lastTokenWord, MAX_TOKEN_DISTANCE);
  lastTokenWord += distance;
  store<u32>(tokensEnd, (distance << TOKEN_DISTANCE_SHIFT) | value);
  tokensEnd += 4;
}

function isBracket(byte: u32): bool {
  return (byte | 1) === 0x29 || (byte | 0x20) === 0x7b || (byte | 0x20) === 0x7d;
}

/** Returns the address of the first parenthesis or line feed from `start` on, or else `textEnd`. */
function findTargetDelimiter(start: usize, textEnd: usize): usize {
  for (let address = start; address < textEnd; address += 16) {
    const bytes = v128.load(address);
    const isParenthesis = i8x16.eq(v128.or(bytes, i8x16.splat(1)), i8x16.splat(0x29));
    const matches = i8x16.bitmask(v128.or(isParenthesis, i8x16.eq(bytes, i8x16.splat(0x0a))));
    if (matches !== 0) return min(address + ctz(matches), textEnd);
  }
  return textEnd;
}

/** Returns the number of leading bytes at `address`, up to 16, that are spaces or punctuation which `scanGap` ignores. */
export function countPlainBytes(address: usize): u32 {
  const bytes = v128.load(address);
  const lowBits = v128.and(bytes, v128.load(PLAIN_BYTES, 32));
  const isPlain = v128.or(
    i8x16.eq(bytes, i8x16.swizzle(v128.load(PLAIN_BYTES), lowBits)),
    i8x16.eq(bytes, i8x16.swizzle(v128.load(PLAIN_BYTES, 16), lowBits)),
  );
  return ctz(~i8x16.bitmask(isPlain));
}

/** If the `]` at `bracket` is followed by `(target)` or by `: target`, sets `skipEnd` to the end of the target. */
function findLinkTarget(bracket: usize, textEnd: usize): void {
  let end = bracket + 2;
  const next = load<u8>(bracket, 1);
  if (next === 0x3a /* : */ && end < textEnd && load<u8>(end) === 0x20) {
    let hasSlash = false;
    for (end++; end < textEnd && load<u8>(end) > 0x20; end++) hasSlash = hasSlash || load<u8>(end) === 0x2f;
    if (hasSlash) skipEnd = end;
  } else if (next === 0x28 /* ( */ && bracket >= unclosedEnd) {
    let depth = 1;
    while (depth > 0) {
      end = findTargetDelimiter(end, textEnd);
      if (end === textEnd || load<u8>(end) === 0x0a) break;
      depth += load<u8>(end++) === 0x28 ? 1 : -1;
    }
    // A text may be cut off inside a target.
    if (depth === 0 || (end === textEnd && end - bracket < MAX_CUT_TARGET_BYTES)) skipEnd = end;
    else unclosedEnd = end;
  }
}

/**
 * Adds a token for each run of symbols from `gapStart` up to `gapEnd`, which lie before the word `wordIndex`.
 * With `isBeforeDigit`, returns the sign of that number, which is no token. Else returns 0.
 * With `isAfterDigit`, a `!` at `gapStart` may be a factorial.
 */
export function scanGap(
  text: usize,
  textEnd: usize,
  gapStart: usize,
  gapEnd: usize,
  table: usize,
  wordIndex: i32,
  isAfterDigit: bool,
  isBeforeDigit: bool,
): u32 {
  suffixHash = 0;
  let isLineStart = gapStart === text;
  let address = max(gapStart, skipEnd);
  while (address < gapEnd) {
    const plainCount = min(inline.always(countPlainBytes(address)), <u32>(gapEnd - address));
    const nonSpaces = i8x16.bitmask(i8x16.ne(v128.load(address), i8x16.splat(0x20))) & ((1 << plainCount) - 1);
    isLineStart = select<bool>(isLineStart, load<u8>(address + 31 - clz(nonSpaces)) === 0x0a, nonSpaces === 0);
    address += plainCount;
    if (address === gapEnd) break;
    if (plainCount === 16) continue;

    const runStart = address;
    let runHash: u32 = 0;
    let runLength = 0;
    let lastCodePoint = 0;
    let commonFlags = IS_MARKUP_SYMBOL | IS_PROSE_SYMBOL | IS_BANG;
    let lead: u32 = 0;
    do {
      lead = load<u8>(address);
      let codePoint: i32 = lead;
      let width: usize = 1;
      if (lead >= 0x80) {
        codePoint = inline.always(decodeMultibyte(address));
        width = inline.always(getUtf8Width(lead));
      }
      const entry = inline.always(getCharacterEntry(table, codePoint));
      if (!(entry & IS_SYMBOL)) break;
      address += width;
      lastCodePoint = select<i32>(0x2d, codePoint, codePoint === MINUS_SIGN);
      runHash = inline.always(combineHashes(runHash, lastCodePoint));
      runLength++;
      commonFlags &= entry;
    } while (address < gapEnd);
    if (runLength === 0) {
      if (isBracket(lead)) symbolsHash = inline.always(combineHashes(symbolsHash, lead));
      if (lead === 0x5d /* ] */) findLinkTarget(address, textEnd);
      isLineStart = false;
      address = max(address + inline.always(getUtf8Width(lead)), skipEnd);
      continue;
    }
    const isOnlyBangs = (commonFlags & IS_BANG) !== 0;
    const isOnlyMarkup = (commonFlags & IS_MARKUP_SYMBOL) !== 0;
    const isOnlyProseSymbols = (commonFlags & IS_PROSE_SYMBOL) !== 0;
    const isBeforeWord = address === gapEnd && gapEnd < textEnd;
    const isAfterWord = runStart === gapStart && gapStart > text;
    const isSign = runLength === 1 && (lastCodePoint === 0x2b || lastCodePoint === 0x2d);
    const isPrefix = isBeforeWord && !isAfterWord && (isSign || isOnlyBangs);
    const isLineMarker = isOnlyMarkup && isLineStart && !isBeforeWord;
    const isFactorial = isOnlyBangs && isAfterWord && isAfterDigit;
    if (!isLineMarker && (isPrefix || isFactorial || !isOnlyBangs))
      symbolsHash = inline.always(combineHashes(symbolsHash, runHash));
    const isOperator = isPrefix || isFactorial || !(isOnlyProseSymbols || isLineMarker);
    if (isOperator) {
      hasOperator = true;
      if (isAfterWord) suffixHash = runHash;
    }
    if (isSign && isPrefix && isBeforeDigit) return lastCodePoint;
    // Bullets, heading markers and rules are Markdown syntax, and `!` is an operator only beside its operand.
    const isMarkup = isLineMarker || (isOnlyMarkup && runLength >= 3);
    if (isOnlyBangs ? isBeforeWord || isFactorial : !isMarkup) {
      const isUnderline = isLineStart && runLength >= 3;
      const isArithmetic = isAfterDigit && isBeforeDigit && lastCodePoint !== 0x7c;
      const flags = SYMBOL_FLAG | select<u32>(STRONG_FLAG, 0, (isOperator || isArithmetic) && !isUnderline);
      inline.always(addToken(wordIndex, flags | (runHash & TOKEN_HASH_MASK)));
    }
  }
  return 0;
}
