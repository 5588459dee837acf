// The fenced code block whose closing line has not been read yet.
import { CODE_INDENT } from './containers';
import {
  BACKTICK,
  findCodeUnit,
  findLineStart,
  getCodeUnit,
  isBlankToLineEnd,
  LINE_FEED,
  skipQuotedIndentation,
  skipRun,
  textLength,
} from './text';

const MIN_MARKER_LENGTH = 3;
/** Bounds the number of distinct searches, and with it the number of searches that read to the end of a text. */
const MAX_SEARCH_LENGTH = 8;
const UNKNOWN = -1;

let mark = 0;
let markerLength = 0;
let openingIndent = 0;
let openingLineEnd = 0;
/** The cached result of `hasClosingLine`, or `UNKNOWN`. */
let closingLineState = UNKNOWN;

/** Returns false if the backtick or tilde at `start` opens no fence. */
export function openFence(start: i32, indent: i32, lineEnd: i32): bool {
  mark = getCodeUnit(start);
  const markerEnd = skipRun(start, mark);
  markerLength = markerEnd - start;
  openingIndent = indent;
  openingLineEnd = lineEnd;
  closingLineState = UNKNOWN;
  return markerLength >= MIN_MARKER_LENGTH && !(mark === BACKTICK && findCodeUnit(mark, markerEnd, lineEnd) < lineEnd);
}

function isClosingMarker(start: i32): bool {
  const end = skipRun(start, mark);
  return end - start >= markerLength && isBlankToLineEnd(end);
}

/** The start of the next run of the mark that may be a closing marker, or `textLength`. */
function findMarker(start: i32): i32 {
  let offset = findCodeUnit(mark, start, textLength);
  while (offset < textLength) {
    const runEnd = skipRun(offset, mark);
    if (runEnd - offset >= min(markerLength, MAX_SEARCH_LENGTH)) break;
    offset = findCodeUnit(mark, runEnd, textLength);
  }
  return offset;
}

/** Whether the line whose content starts at `offset`, indented by `indent` columns, closes the block. */
export function isFenceClosedAt(offset: i32, indent: i32): bool {
  return indent < openingIndent + CODE_INDENT && isClosingMarker(offset);
}

/** From the line end `offset`, the end of the last line before the next one that might close the block. */
export function skipContentLines(offset: i32): i32 {
  const markerStart = findMarker(offset);
  if (markerStart < textLength) return findLineStart(markerStart) - 1;
  return textLength - <i32>(getCodeUnit(textLength - 1) === LINE_FEED);
}

/** Whether the marker's next occurrence is a closing line. */
export function hasClosingLine(): bool {
  if (closingLineState === UNKNOWN) {
    const start = findMarker(openingLineEnd);
    closingLineState = <i32>(isClosingMarker(start) && skipQuotedIndentation(findLineStart(start)) === start);
  }
  return closingLineState === 1;
}
