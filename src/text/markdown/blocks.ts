// The Markdown blocks of a text, from the scanner in kernel/assembly/blocks.
import * as layout from '../../kernel/block-layout.ts';
import { createMemory, instantiateModule } from '../../kernel/modules.ts';
import { findFrontMatterEnd, findHtmlRule, findLinkDefinitionEnd, hasHtmlTerminator } from './block-patterns.ts';
import type { Range } from './ranges.ts';

export type BlockKind =
  | 'heading'
  | 'paragraph'
  | 'table'
  | 'fencedCode'
  | 'indentedCode'
  /** A `<pre>`, `<script>`, `<style>` or `<textarea>` element. */
  | 'htmlCode'
  | 'html'
  | 'frontMatter'
  | 'thematicBreak'
  | 'linkDefinition';

/** A leaf block, from the start of its first line to the end of its last, without the line feed. */
export interface Block extends Range {
  kind: BlockKind;
  /** The offset after the indentation, block quote markers and list markers of the first line. */
  contentStart: number;
  /** The number of block quotes and list items around the block. */
  depth: number;
  /** 1 to 6 for a heading, else 0. */
  level: number;
  /** A heading's Markdown source without its markers, else empty. */
  title: string;
  /** The end of a table's delimiter row. It is `start` for rows without a header, and for other kinds. */
  headerEnd: number;
  /** Whether a fenced code block has a closing line. */
  isClosed: boolean;
  /** Whether collapsing the whitespace after the first line's list marker would change how a later line is parsed. */
  hasSignificantPadding: boolean;
}

const KINDS: Record<number, BlockKind> = {
  [layout.HEADING]: 'heading',
  [layout.PARAGRAPH]: 'paragraph',
  [layout.TABLE]: 'table',
  [layout.FENCED_CODE]: 'fencedCode',
  [layout.INDENTED_CODE]: 'indentedCode',
  [layout.HTML_CODE]: 'htmlCode',
  [layout.HTML]: 'html',
  [layout.FRONT_MATTER]: 'frontMatter',
  [layout.THEMATIC_BREAK]: 'thematicBreak',
  [layout.LINK_DEFINITION]: 'linkDefinition',
};

/** A text of more code units gets a scanner of its own, whose memory is released afterwards. */
const THREAD_CAPACITY = 1 << 20;
const ATX_CLOSING_MARKER = /[ \t]#+$/;

export function isCodeBlock({ kind }: Block): boolean {
  return kind === 'fencedCode' || kind === 'indentedCode' || kind === 'htmlCode';
}

let threadScanner: BlockScanner | undefined;

/** The leaf blocks of a Markdown text, in order. Only whitespace lies between them. */
export function scanBlocks(text: string): Block[] {
  if (text.length > THREAD_CAPACITY) return new BlockScanner(text.length).scanText(text);
  threadScanner ??= new BlockScanner(THREAD_CAPACITY);
  return threadScanner.scanText(text);
}

/** An instance of the scanner. Its memory holds a text of up to `capacity` code units, then its blocks. */
class BlockScanner {
  readonly #scanBlocks: (length: number, frontMatterEnd: number, output: number) => number;
  readonly #bytes: Buffer;
  readonly #int32s: Int32Array;
  readonly #outputAddress: number;
  #text = '';

  constructor(capacity: number) {
    this.#outputAddress = layout.TEXT_ADDRESS + 4 * Math.ceil(capacity / 2) + layout.PADDING_BYTES;
    // A block and its line feed take at least two code units.
    const memory = createMemory(this.#outputAddress + layout.BLOCK_BYTES * (capacity / 2 + 2));
    this.#scanBlocks = instantiateModule('blocks.wasm', {
      env: { memory },
      host: {
        findHtmlRule: (offset: number, isInParagraph: number) => findHtmlRule(this.#text, offset, isInParagraph !== 0),
        hasHtmlTerminator: (rule: number, start: number, end: number) =>
          hasHtmlTerminator(this.#text.slice(start, end), rule),
        findLinkDefinitionEnd: (offset: number) => findLinkDefinitionEnd(this.#text, offset),
      },
    }).scanBlocks as () => number;
    this.#bytes = Buffer.from(memory.buffer);
    this.#int32s = new Int32Array(memory.buffer);
  }

  scanText(text: string): Block[] {
    this.#text = text;
    this.#bytes.write(text, layout.TEXT_ADDRESS, 'utf16le');
    const end = this.#scanBlocks(text.length, findFrontMatterEnd(text), this.#outputAddress) >>> 2;
    this.#text = '';
    const blocks: Block[] = [];
    for (let index = this.#outputAddress >>> 2; index < end; index += layout.BLOCK_BYTES >> 2)
      blocks.push(readBlock(text, this.#int32s, index));
    return blocks;
  }
}

/** Reads the fields of the record at `index`, in the order of assembly/blocks/block-list.ts. */
function readBlock(text: string, int32s: Int32Array, index: number): Block {
  const end = int32s[index + 1];
  const contentStart = int32s[index + 2];
  const shape = int32s[index + 5];
  const flags = int32s[index + 6];
  const level = (shape >> 8) & 0xff;
  return {
    kind: KINDS[shape & 0xff],
    start: int32s[index],
    end,
    contentStart,
    depth: shape >> 16,
    level,
    title: level === 0 ? '' : readTitle(text, contentStart, end, level, int32s[index + 4]),
    headerEnd: int32s[index + 3],
    isClosed: (flags & 0xff) !== 0,
    hasSignificantPadding: (flags & 0xff00) !== 0,
  };
}

function readTitle(text: string, contentStart: number, end: number, level: number, underlinedEnd: number): string {
  if (underlinedEnd > 0) return text.slice(contentStart, underlinedEnd).trim();
  const title = text.slice(contentStart + level, end).trimEnd();
  return (title.endsWith('#') ? title.replace(ATX_CLOSING_MARKER, '') : title).trim();
}
