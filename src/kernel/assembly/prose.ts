// Counts the characters, words, links and repeated lines of a document's prose, for the quality rules.
import {
  BLANK,
  HAS_LETTER,
  IGNORED,
  LETTER,
  LETTERED_WORD_COUNT,
  LINK_COUNT,
  LINK_LETTER_COUNT,
  MARKUP,
  OUTPUT_LENGTH,
  PUNCTUATION,
  ROLE_MASK,
  ROLE_TABLE_LENGTH,
  STARTS_WORD,
  SUSPECT,
  SUSPECT_COUNT,
  SYMBOL,
  UNSPACED_LETTER,
  WORD_COUNT,
} from '../prose-layout';
import { decodeMultibyte, getUtf8Width } from './characters';
import { appendLine, countRepeatedLines } from './prose-lines';
import {
  skipDecoration,
  skipEntity,
  skipInlineCode,
  skipLineMarkers,
  skipLinkTarget,
  skipTag,
  skipTemplateTag,
  skipUrl,
} from './prose-markup';

const LINE_FEED = 0x0a;
/** The little-endian bytes of `lyph` and `(cid`, which precede the markup character of a PDF glyph id. */
const GLYPH_SUFFIX: u32 = 0x6870796c;
const CID_PREFIX: u32 = 0x64696328;
const GLYPH_ID_SUSPECTS = 3;
const FIRST_INVISIBLE_PLANE = 0xe0000;

/** The letter count at the `[` of the latest link, and whether the latest `[` opened an image. */
let labelStartLetters = 0;
let isImageOpen = false;

/**
 * Writes `OUTPUT_LENGTH` 32-bit counts to `output`. `ranges` holds `rangeCount` ascending pairs of 32-bit UTF-16
 * offsets into the UTF-8 text at `text`, each pair covering whole lines. `roles` is the role table, and `lineTable` has
 * `8 << LINE_TABLE_BITS` bytes that only this function writes. It reads up to 15 bytes past the text, and
 * overwrites 12 bytes per line after `ranges`.
 */
export function measureProse(
  text: usize,
  isAscii: bool,
  ranges: usize,
  rangeCount: i32,
  roles: usize,
  lineTable: usize,
  output: usize,
): void {
  memory.fill(output, 0, OUTPUT_LENGTH * 4);
  labelStartLetters = 0;
  isImageOpen = false;
  const lines = ranges + 8 * rangeCount;
  let linesEnd = lines;
  let end = text;
  let endOffset = 0;
  for (let index = 0; index < rangeCount; index++) {
    const startOffset = load<i32>(ranges + index * 8);
    let address = isAscii ? text + startOffset : skipCodeUnits(end, startOffset - endOffset);
    endOffset = load<i32>(ranges + index * 8, 4);
    end = isAscii ? text + endOffset : skipCodeUnits(address, endOffset - startOffset);
    while (address < end) {
      if (load<u8>(address) !== LINE_FEED) {
        const lineStart = address;
        const wordsBefore = getCount(output, WORD_COUNT);
        address = measureLine(skipDecoration(skipLineMarkers(address, end), end), end, roles, output);
        if (getCount(output, WORD_COUNT) > wordsBefore) linesEnd = appendLine(lineStart, address, linesEnd);
      }
      address++;
    }
  }
  countRepeatedLines(lines, linesEnd, lineTable, output);
}

function getCount(output: usize, index: i32): i32 {
  return load<i32>(output + index * 4);
}

function addCount(output: usize, index: i32, amount: i32): void {
  store<i32>(output + index * 4, getCount(output, index) + amount);
}

/** The address `count` UTF-16 code units after `start`. A character of four bytes is two units. */
function skipCodeUnits(start: usize, count: i32): usize {
  let address = start;
  let remaining = count;
  for (; remaining > 20; address += 16) {
    const bytes = v128.load(address);
    remaining -= popcnt(i8x16.bitmask(i8x16.gt_s(bytes, i8x16.splat(<i8>0xbf))));
    remaining -= popcnt(i8x16.bitmask(i8x16.ge_u(bytes, i8x16.splat(<i8>0xf0))));
  }
  for (; ; address++) {
    const byte = <i32>load<u8>(address);
    if ((byte & 0xc0) === 0x80) continue;
    if (remaining <= 0) break;
    remaining -= byte >= 0xf0 ? 2 : 1;
  }
  return address;
}

/** A bit for each of the 16 bytes that is one of the `count` values from `first` on. */
function maskRange(bytes: v128, first: i8, count: i8): i32 {
  return i8x16.bitmask(i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(first)), i8x16.splat(count)));
}

/** Counts up to the next line feed outside a tag, and returns its address or `end`. */
function measureLine(start: usize, end: usize, roles: usize, output: usize): usize {
  let address = start;
  let words = 0;
  let letteredWords = 0;
  /** The union of the `HAS_LETTER` and `STARTS_WORD` bits in the current word. */
  let wordBits = 0;
  while (address < end) {
    const byte = <i32>load<u8>(address);
    let role = <i32>load<u8>(roles + byte);
    let next = address + 1;
    if (byte >= 0x80) {
      role = inline.always(getMultibyteRole(address, roles));
      next = address + getUtf8Width(byte);
      if (role === LETTER || role === UNSPACED_LETTER) {
        // Takes the whole run of non-ASCII letters with this role.
        let letterCount = 1;
        for (
          ;
          next < end && load<u8>(next) >= 0x80 && inline.always(getMultibyteRole(next, roles)) === role;
          letterCount++
        )
          next += getUtf8Width(load<u8>(next));
        addCount(output, role >> 2, letterCount - 1);
      } else if (role > ROLE_MASK) {
        const isInRun = address > start && load<u8>(address - 1) >= 0x80;
        addCount(output, SUSPECT_COUNT, <i32>((role & SUSPECT) !== 0 || isInRun));
        role &= ROLE_MASK;
      }
    } else if (role === LETTER || byte === 0x20) {
      // Takes up to 16 ASCII letters, spaces and the punctuation ' ( ) , - . at once.
      const bytes = v128.load(address);
      let letterMask = inline.always(maskRange(v128.or(bytes, i8x16.splat(0x20)), 0x61, 26));
      let spaceMask = i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(0x20)));
      let punctuationMask = inline.always(maskRange(bytes, 0x27, 3)) | inline.always(maskRange(bytes, 0x2c, 3));
      const length = min(ctz(~(letterMask | spaceMask | punctuationMask)), <i32>(end - address));
      const takenMask = (1 << length) - 1;
      letterMask &= takenMask;
      spaceMask &= takenMask;
      punctuationMask &= takenMask;
      // The addition carries the bit after each space past any punctuation, to the first letter of the word.
      const startMask = punctuationMask + (spaceMask << 1);
      const firstLetterMask = startMask + (~wordBits & HAS_LETTER);
      letteredWords += popcnt(firstLetterMask & letterMask);
      words += popcnt((startMask + ((~wordBits & STARTS_WORD) >> 1)) & letterMask);
      const endsWithoutLetter = (firstLetterMask >> length) & 1;
      wordBits = select<i32>(select<i32>(0, wordBits, spaceMask), LETTER, endsWithoutLetter);
      addCount(output, LETTER >> 2, popcnt(letterMask));
      addCount(output, PUNCTUATION >> 2, popcnt(punctuationMask));
      address += length;
      continue;
    } else if (role === MARKUP) {
      if (byte === LINE_FEED) break;
      const markupEnd = skipMarkup(address, start, end, output);
      if (markupEnd > address) {
        address = markupEnd;
        continue;
      }
      role = byte === 0x5b || byte === 0x5d || byte === 0x3a ? PUNCTUATION : SYMBOL; // [ ] :
    }
    const addedBits = role & ~wordBits;
    letteredWords += addedBits & HAS_LETTER;
    words += (addedBits & STARTS_WORD) >> 1;
    addCount(output, role >> 2, <i32>(role !== BLANK));
    wordBits = select<i32>(0, wordBits | role, role === BLANK);
    address = next;
  }
  addCount(output, WORD_COUNT, words);
  addCount(output, LETTERED_WORD_COUNT, letteredWords);
  return address;
}

function getMultibyteRole(address: usize, roles: usize): i32 {
  const codePoint = inline.always(decodeMultibyte(address));
  if (codePoint < ROLE_TABLE_LENGTH) return <i32>load<u8>(roles + codePoint);
  return codePoint < FIRST_INVISIBLE_PLANE ? UNSPACED_LETTER : IGNORED;
}

/** Returns the address after the syntax at `address`, or `address` if the character there is ordinary text. */
function skipMarkup(address: usize, lineStart: usize, end: usize, output: usize): usize {
  const byte = <i32>load<u8>(address);
  if (address >= lineStart + 4) {
    const previous = load<u32>(address - 4) | 0x20202020;
    if (previous === GLYPH_SUFFIX || previous === CID_PREFIX) addCount(output, SUSPECT_COUNT, GLYPH_ID_SUSPECTS);
  }
  if (byte === 0x60) return skipInlineCode(address, end); // `
  if (byte === 0x3c) return skipTag(address, end); // <
  if (byte === 0x7b) return skipTemplateTag(address, end); // {
  if (byte === 0x26) return skipEntity(address, end); // &
  if (byte === 0x3a) return skipUrl(address, end); // :
  const letters = getCount(output, LETTER >> 2) + getCount(output, UNSPACED_LETTER >> 2);
  if (byte === 0x5b) {
    isImageOpen = address > lineStart && load<u8>(address - 1) === 0x21; // ![
    if (!isImageOpen) labelStartLetters = letters;
    return address;
  }
  const targetEnd = skipLinkTarget(address, end);
  if (targetEnd > address && !isImageOpen) {
    addCount(output, LINK_COUNT, 1);
    addCount(output, LINK_LETTER_COUNT, letters - labelStartLetters);
    labelStartLetters = letters;
  }
  isImageOpen = false;
  return targetEnd;
}
