const REDRAW_INTERVAL_MS = 200;

/** One line on standard error that is redrawn in place. It is written only to a terminal. */
export class ProgressLine implements Disposable {
  #drawnAt = performance.now();

  show(describe: () => string): void {
    if (!process.stderr.isTTY || performance.now() - this.#drawnAt < REDRAW_INTERVAL_MS) return;
    this.#drawnAt = performance.now();
    process.stderr.write(`\r${describe().slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
  }

  [Symbol.dispose](): void {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }
}
