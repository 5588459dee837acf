// The rare patterns that stay regular expressions. text/markdown/block-patterns.ts implements and documents these.

export declare function findHtmlRule(offset: i32, isInParagraph: bool): i32;
export declare function hasHtmlTerminator(rule: i32, start: i32, end: i32): bool;
export declare function findLinkDefinitionEnd(offset: i32): i32;
