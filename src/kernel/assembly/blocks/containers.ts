// Tracks the open block quotes and list items, and a cursor that moves past their markers on the current line.
import { Block, nextBlock } from './block-list';
import { CARRIAGE_RETURN, GREATER_THAN, getCodeUnit, SPACE, TAB } from './text';

/** The indentation, in columns, at which a line is code. */
export const CODE_INDENT = 4;
/** Deeper markers are text, which keeps the cost of a line bounded. */
const MAX_DEPTH = 32;
const TAB_WIDTH = 4;

/** An open block quote or list item. */
@unmanaged
class Container {
  /** A list item's content indentation relative to its parent, in columns; 0 for a block quote. */
  width: i32;
  /** The columns of whitespace after a list marker, less the one that is required. */
  padding: i32;
  /** The block on the container's first line. */
  firstBlock: Block;
  /** The end of that line, if the line has nothing after the list marker; else -1. */
  emptyLineEnd: i32;
}

const CONTAINERS = memory.data(offsetof<Container>() * MAX_DEPTH, 4);

/** The offset of the next character that is not whitespace, or the end of the line. */
export let cursor = 0;
/** How many containers the current line continues or opens. */
export let depth = 0;
export let containerCount = 0;
let lineStart = 0;
let lineEnd = 0;
let column = 0;
/** The column at which the content of the innermost matched container starts. */
let contentColumn = 0;

function getContainer(index: i32): Container {
  return changetype<Container>(CONTAINERS + offsetof<Container>() * index);
}

export function resetContainers(): void {
  cursor = depth = containerCount = 0;
}

/** The cursor's indentation within the innermost matched container, in columns. */
export function getIndent(): i32 {
  return column - contentColumn;
}

export function isAtLineEnd(): bool {
  return cursor === lineEnd;
}

export function isFullyMatched(): bool {
  return depth === containerCount;
}

export function hasUnmatchedQuote(): bool {
  for (let index = depth; index < containerCount; index++) if (getContainer(index).width === 0) return true;
  return false;
}

export function canOpenContainer(): bool {
  return depth < MAX_DEPTH && getIndent() < CODE_INDENT;
}

/** Moves to a new line, and past the markers and indentation of the containers that it continues. */
export function matchLine(start: i32, end: i32): void {
  cursor = lineStart = start;
  lineEnd = end;
  column = contentColumn = depth = 0;
  skipWhitespace();
  while (depth < containerCount && matchContainer(getContainer(depth))) depth++;
}

export function closeUnmatched(): void {
  containerCount = depth;
}

export function openQuote(): void {
  skipQuoteMarker();
  pushContainer(0, 0, -1);
}

export function openListItem(markerEnd: i32): void {
  const markerEndColumn = column + markerEnd - cursor;
  cursor = markerEnd;
  column = markerEndColumn;
  skipWhitespace();
  const spaceCount = column - markerEndColumn;
  const padding = isAtLineEnd() || spaceCount > CODE_INDENT ? 0 : spaceCount - 1;
  const width = markerEndColumn + 1 + padding - contentColumn;
  contentColumn += width;
  if (depth > 0) {
    const parent = getContainer(depth - 1);
    if (parent.firstBlock === nextBlock && parent.width > 0) nextBlock.hasSignificantPadding = true;
  }
  pushContainer(width, padding, isAtLineEnd() ? lineEnd : -1);
}

/** Marks the innermost list item if, without its padding, a block that starts at the cursor would be code. */
export function checkPaddingAtBlockStart(): void {
  if (depth === 0) return;
  const item = getContainer(depth - 1);
  if (item.padding > 0 && getIndent() + item.padding >= CODE_INDENT) item.firstBlock.hasSignificantPadding = true;
}

function pushContainer(width: i32, padding: i32, emptyLineEnd: i32): void {
  const container = getContainer(depth);
  container.width = width;
  container.padding = padding;
  container.firstBlock = nextBlock;
  container.emptyLineEnd = emptyLineEnd;
  containerCount = ++depth;
}

function matchContainer(container: Container): bool {
  if (container.width === 0) {
    if (getIndent() >= CODE_INDENT || getCodeUnit(cursor) !== GREATER_THAN) return false;
    skipQuoteMarker();
    return true;
  }
  // A list item can begin with at most one blank line.
  if (isAtLineEnd()) return container.emptyLineEnd !== lineStart - 1;
  if (getIndent() >= container.width) {
    contentColumn += container.width;
    return true;
  }
  // Without its padding, the item would contain this line.
  if (getIndent() >= container.width - container.padding) container.firstBlock.hasSignificantPadding = true;
  return false;
}

function skipQuoteMarker(): void {
  cursor++;
  const markerEndColumn = ++column;
  skipWhitespace();
  contentColumn = min(column, markerEndColumn + 1);
}

function skipWhitespace(): void {
  for (; ; cursor++) {
    const codeUnit = getCodeUnit(cursor);
    if (codeUnit === SPACE) column++;
    else if (codeUnit === TAB) column += TAB_WIDTH - (column % TAB_WIDTH);
    else if (codeUnit !== CARRIAGE_RETURN) break;
  }
}
