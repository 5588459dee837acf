// Joins Markdown blocks, indenting them for the lists and block quotes that are open.

/** Deeper lists and quotes are written at this level, so that indentation cannot dominate the output. */
const MAX_INDENT_LEVEL = 10;

interface Indent {
  /** The list marker or `> `. */
  readonly marker: string;
  /** The prefix of every line after the first. */
  readonly continuation: string;
  isStarted: boolean;
}

export class BlockWriter {
  readonly #parts: string[] = [];
  readonly #indents: Indent[] = [];
  #ignoredIndentCount = 0;
  #wasInListItem = false;

  /** `marker` is `> ` for a block quote, else a list marker with its trailing space. */
  pushIndent(marker: string): void {
    if (this.#indents.length === MAX_INDENT_LEVEL) this.#ignoredIndentCount++;
    else
      this.#indents.push({
        marker,
        continuation: marker === '> ' ? marker : ' '.repeat(marker.length),
        isStarted: false,
      });
  }

  popIndent(): void {
    if (this.#ignoredIndentCount > 0) this.#ignoredIndentCount--;
    else this.#indents.pop();
  }

  /** Makes the next block start after a blank line even if it is a list item. */
  endTightList(): void {
    this.#wasInListItem = false;
  }

  writeBlock(lines: string[]): void {
    if (lines.length === 0) return;
    let sharedPrefix = '';
    let firstPrefix = '';
    let nextPrefix = '';
    let startsListItem = false;
    for (const indent of this.#indents) {
      if (indent.isStarted) sharedPrefix += indent.continuation;
      else startsListItem ||= indent.marker !== '> ';
      firstPrefix += indent.isStarted ? indent.continuation : indent.marker;
      nextPrefix += indent.continuation;
      indent.isStarted = true;
    }
    if (this.#parts.length > 0 && !(startsListItem && this.#wasInListItem)) this.#parts.push(sharedPrefix.trimEnd());
    this.#wasInListItem = this.#indents.some(({ marker }) => marker !== '> ');
    for (const [index, line] of lines.entries())
      this.#parts.push(index === 0 ? firstPrefix + line : line === '' ? nextPrefix.trimEnd() : nextPrefix + line);
  }

  toString(): string {
    return this.#parts.join('\n');
  }
}
