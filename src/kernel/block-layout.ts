// The interface of the Markdown block scanner. Both AssemblyScript and TypeScript import this file.

// The kinds of blocks; see `BlockKind`.
export const HEADING = 0;
export const PARAGRAPH = 1;
export const TABLE = 2;
export const FENCED_CODE = 3;
export const INDENTED_CODE = 4;
export const HTML_CODE = 5;
export const HTML = 6;
export const FRONT_MATTER = 7;
export const THEMATIC_BREAK = 8;
export const LINK_DEFINITION = 9;

/** The size of a `Block` of assembly/blocks/block-list.ts. */
export const BLOCK_BYTES = 28;

// The rules of HTML blocks, which differ in how they end.
export const NO_RULE = 0;
/** Ends before a blank line. */
export const ELEMENT_RULE = 1;
/** Ends with its line. */
export const COMPONENT_RULE = 2;
/** This rule and all later ones end with the line that has their terminator, whose last character is `>`. */
export const CODE_ELEMENT_RULE = 3;

/** The address of the UTF-16 text. */
export const TEXT_ADDRESS = 4096;
/** The scanner writes this many bytes of line feeds after the text. */
export const PADDING_BYTES = 32;
