// The block structure of CommonMark 0.31, with GitHub's tables and with front matter. It is more lenient than the
// specification in one respect: a fence that has a closing line is code at any indentation, also inside an HTML block.
import * as layout from '../../block-layout';
import { appendBlock, Block, nextBlock, setNextBlock } from './block-list';
import * as containers from './containers';
import { hasClosingLine, isFenceClosedAt, openFence, skipContentLines } from './fence';
import { findHtmlRule, findLinkDefinitionEnd, hasHtmlTerminator } from './host';
import * as syntax from './syntax';
import * as text from './text';

/** A longer heading is prose that happens to match; as a heading, it would be repeated in every chunk below it. */
const MAX_HEADING_LENGTH = 500;
const NO_BLOCK = -1;

let lineStart = 0;
let lineEnd = 0;
let previousLineStart = 0;
/** Set by the first component tag. MDX has no indented code. */
let isMdx = false;
let lastBlock = changetype<Block>(0);
/** The kind of `lastBlock` if the next line may continue it, else `NO_BLOCK`. */
let openKind = NO_BLOCK;
/** The rule of the open HTML block. */
let htmlRule = layout.NO_RULE;

/**
 * Writes the leaf blocks of the text at `TEXT_ADDRESS` from `output` on, and returns the address after the last.
 * `frontMatterEnd` is 0 if the text has no front matter.
 */
export function scanBlocks(length: i32, frontMatterEnd: i32, output: usize): usize {
  text.openText(length);
  setNextBlock(output);
  containers.resetContainers();
  lineStart = 0;
  lineEnd = frontMatterEnd;
  isMdx = false;
  openKind = NO_BLOCK;
  if (frontMatterEnd > 0) addBlock(layout.FRONT_MATTER);
  for (let start = frontMatterEnd > 0 ? frontMatterEnd + 1 : 0; start < length; start = lineEnd + 1) {
    previousLineStart = lineStart;
    lineStart = start;
    lineEnd = text.findCodeUnit(text.LINE_FEED, start, length);
    scanLine();
    if (openKind === layout.FENCED_CODE && lastBlock.depth === 0) lastBlock.end = lineEnd = skipContentLines(lineEnd);
  }
  return changetype<usize>(nextBlock);
}

function scanLine(): void {
  containers.matchLine(lineStart, lineEnd);
  if (openKind === layout.FENCED_CODE && continueFence()) return;
  if ((openKind === layout.HTML || openKind === layout.HTML_CODE) && continueHtml()) return;
  if (!containers.isAtLineEnd() && (openKind !== layout.PARAGRAPH || isAtMarker()))
    containers.checkPaddingAtBlockStart();
  while (isAtMarker()) {
    if (startLeafBlock()) return;
    if (!startContainer()) break;
    openKind = NO_BLOCK;
  }
  if (containers.isAtLineEnd()) scanBlankLine();
  else scanTextLine();
}

function isAtMarker(): bool {
  return syntax.isMarker(text.getCodeUnit(containers.cursor));
}

function isIndented(): bool {
  return containers.getIndent() >= containers.CODE_INDENT;
}

/** The kind of the open block if the line matches all its containers, else `NO_BLOCK`. */
function getContinuedKind(): i32 {
  return containers.isFullyMatched() ? openKind : NO_BLOCK;
}

function scanBlankLine(): void {
  containers.closeUnmatched();
  openKind = NO_BLOCK;
  // A line of only container markers is an empty paragraph, so that the blocks cover the text.
  if (!text.isBlankToLineEnd(lineStart)) addBlock(layout.PARAGRAPH);
}

function scanTextLine(): void {
  const continuedKind = getContinuedKind();
  if (openKind === layout.PARAGRAPH || continuedKind === layout.TABLE || (continuedKind !== NO_BLOCK && isIndented()))
    lastBlock.end = lineEnd;
  else openBlock(isIndented() && !isMdx ? layout.INDENTED_CODE : layout.PARAGRAPH);
}

function startContainer(): bool {
  if (!containers.canOpenContainer()) return false;
  if (text.getCodeUnit(containers.cursor) === text.GREATER_THAN) {
    containers.openQuote();
    return true;
  }
  const markerEnd = syntax.findListMarkerEnd(containers.cursor, getContinuedKind() === layout.PARAGRAPH);
  if (markerEnd > 0) containers.openListItem(markerEnd);
  return markerEnd > 0;
}

/** Returns false if the line at the cursor is text or starts a container. */
function startLeafBlock(): bool {
  if (isAtFenceMark()) return startFence(isIndented());
  if (isIndented()) return false;
  switch (text.getCodeUnit(containers.cursor)) {
    case text.HASH:
      return addAtxHeading();
    case text.LESS_THAN:
      return startHtml();
    case text.OPEN_BRACKET:
      return addLinkDefinition();
    case text.EQUALS:
      return addSetextHeading(1);
    case text.HYPHEN:
      return addSetextHeading(2) || startTable() || addThematicBreak();
    case text.ASTERISK:
    case text.UNDERSCORE:
      return addThematicBreak();
    case text.COLON:
      return startTable();
    case text.PIPE:
      return startTable() || startTableRows();
    default:
      return false;
  }
}

function isAtFenceMark(): bool {
  const codeUnit = text.getCodeUnit(containers.cursor);
  return codeUnit === text.BACKTICK || codeUnit === text.TILDE;
}

function startFence(needsClosingLine: bool): bool {
  if (!openFence(containers.cursor, containers.getIndent(), lineEnd)) return false;
  if (needsClosingLine && !hasClosingLine()) return false;
  openBlock(layout.FENCED_CODE);
  return true;
}

function continueFence(): bool {
  if (!containers.isFullyMatched() && (containers.hasUnmatchedQuote() || !hasClosingLine())) {
    openKind = NO_BLOCK;
    return false;
  }
  lastBlock.end = lineEnd;
  lastBlock.isClosed = isFenceClosedAt(containers.cursor, containers.getIndent());
  if (lastBlock.isClosed) openKind = NO_BLOCK;
  return true;
}

function startHtml(): bool {
  htmlRule = findHtmlRule(containers.cursor, openKind === layout.PARAGRAPH);
  if (htmlRule === layout.NO_RULE) return false;
  openBlock(htmlRule === layout.CODE_ELEMENT_RULE ? layout.HTML_CODE : layout.HTML);
  if (htmlRule !== layout.COMPONENT_RULE) return continueHtml();
  isMdx = true;
  openKind = NO_BLOCK;
  return true;
}

function continueHtml(): bool {
  const start = containers.cursor;
  if (!containers.isFullyMatched() || (containers.isAtLineEnd() && htmlRule === layout.ELEMENT_RULE)) {
    openKind = NO_BLOCK;
    return false;
  }
  if (htmlRule === layout.ELEMENT_RULE) {
    if (isAtFenceMark() && startFence(true)) return true;
    if (syntax.containsPreTag(start, lineEnd)) {
      if (lastBlock.start === lineStart) lastBlock.kind = <u8>layout.HTML_CODE;
      else openBlock(layout.HTML_CODE);
      htmlRule = layout.CODE_ELEMENT_RULE;
    }
  }
  lastBlock.end = lineEnd;
  const mayEnd = htmlRule !== layout.ELEMENT_RULE && text.findCodeUnit(text.GREATER_THAN, start, lineEnd) < lineEnd;
  if (mayEnd && hasHtmlTerminator(htmlRule, start, lineEnd)) openKind = NO_BLOCK;
  return true;
}

function addAtxHeading(): bool {
  const markerEnd = syntax.findAtxMarkerEnd(containers.cursor);
  if (markerEnd === 0 || lineEnd - containers.cursor > MAX_HEADING_LENGTH) return false;
  addBlock(layout.HEADING);
  lastBlock.level = <u8>(markerEnd - containers.cursor);
  return true;
}

function addSetextHeading(level: u8): bool {
  if (getContinuedKind() !== layout.PARAGRAPH || lastBlock.end - lastBlock.contentStart > MAX_HEADING_LENGTH)
    return false;
  if (!syntax.isSetextUnderline(containers.cursor)) return false;
  lastBlock.kind = <u8>layout.HEADING;
  lastBlock.level = level;
  lastBlock.titleEnd = lastBlock.end;
  lastBlock.end = lineEnd;
  openKind = NO_BLOCK;
  return true;
}

function addThematicBreak(): bool {
  if (!syntax.isThematicBreak(containers.cursor)) return false;
  addBlock(layout.THEMATIC_BREAK);
  return true;
}

function addLinkDefinition(): bool {
  if (openKind === layout.PARAGRAPH || !syntax.isDefinitionLabel(containers.cursor)) return false;
  const end = findLinkDefinitionEnd(containers.cursor);
  if (end === 0) return false;
  lineEnd = end;
  addBlock(layout.LINK_DEFINITION);
  return true;
}

/** At a delimiter row, starts a table whose header row is the previous line. */
function startTable(): bool {
  const continuedKind = getContinuedKind();
  if (continuedKind === NO_BLOCK || continuedKind === layout.INDENTED_CODE) return false;
  if (lastBlock.headerEnd > lastBlock.start || !syntax.isDelimiterRow(containers.cursor)) return false;
  if (lastBlock.start < previousLineStart) {
    lastBlock.end = previousLineStart - 1;
    addBlock(layout.TABLE);
    lastBlock.start = previousLineStart;
    lastBlock.contentStart = text.skipQuotedIndentation(previousLineStart);
  }
  openKind = layout.TABLE;
  lastBlock.kind = <u8>layout.TABLE;
  lastBlock.headerEnd = lastBlock.end = lineEnd;
  return true;
}

/** A line that starts with a pipe is a table row even if no delimiter row follows. */
function startTableRows(): bool {
  if (getContinuedKind() === layout.TABLE) return false;
  openBlock(layout.TABLE);
  return true;
}

/** Adds a block that ends with the current line. */
function addBlock(kind: i32): void {
  containers.closeUnmatched();
  lastBlock = appendBlock(kind, lineStart, lineEnd, containers.cursor, containers.depth);
  openKind = NO_BLOCK;
}

/** Adds a block that the next line may continue. */
function openBlock(kind: i32): void {
  addBlock(kind);
  openKind = kind;
}
