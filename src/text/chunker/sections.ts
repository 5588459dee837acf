import { type Block, isCodeBlock } from '../markdown/blocks.ts';
import { findReferenceLabels } from '../markdown/links.ts';
import { convertHeadingToPlainText } from '../markdown/plain-text.ts';
import type { ParsedText } from '../parsed-text.ts';
import { trimSeparators } from './graphemes.ts';
import { CUT_COST, type Piece, type PieceKind } from './piece.ts';

/** A heading and the blocks up to the next one. Text before the first heading has level 0. */
export interface Section {
  level: number;
  blocks: Piece[];
}

/** Groups the Markdown blocks by heading, and gives each its heading path and cut cost. */
export function readSections(parsed: ParsedText): Section[] {
  const { text, blocks } = parsed;
  const references = findReferenceLabels(parsed);
  const sections: Section[] = [];
  const levels: number[] = [];
  let headingPath: string[] = [];
  let previous: Piece | undefined;
  let previousBlockEnd = 0;
  for (const block of blocks) {
    const { start, level } = block;
    const end = trimSeparators(text, start, block.end);
    if (end === start) continue;
    const kind = getPieceKind(text, block);
    const isAdjacent = start === previousBlockEnd + 1;
    previousBlockEnd = block.end;
    // Text without a blank line in it, such as a tight list, is one piece.
    if (previous && isAdjacent && isTextKind(previous.kind) && isTextKind(kind)) {
      previous.end = end;
      continue;
    }
    if (kind === 'heading') {
      while ((levels.at(-1) ?? 0) >= level) levels.pop();
      headingPath = [...headingPath.slice(0, levels.length), convertHeadingToPlainText(block.title, references)];
      levels.push(level);
    }
    if (kind === 'heading' || !previous) {
      sections.push({ level: kind === 'heading' ? level : 0, blocks: [] });
      previous = undefined;
    }
    previous = { kind, start, end, cutCost: getCutCost(text, previous), headingPath };
    sections[sections.length - 1].blocks.push(previous);
  }
  return sections;
}

/** A heading in a block quote or a list item is not part of the document's outline. */
function getPieceKind(text: string, block: Block): PieceKind {
  if (block.kind === 'heading' && block.depth === 0) return 'heading';
  if (block.kind === 'fencedCode') return 'code';
  if (block.kind === 'table') return 'table';
  return isCodeBlock(block) || text.startsWith('    ', block.start) ? 'indented' : 'prose';
}

function isTextKind(kind: PieceKind): boolean {
  return kind === 'prose' || kind === 'indented';
}

function getCutCost(text: string, previous: Piece | undefined): number {
  if (!previous) return CUT_COST.heading;
  if (previous.kind === 'heading') return CUT_COST.afterHeading;
  return text[previous.end - 1] === ':' ? CUT_COST.afterColon : CUT_COST.block;
}
