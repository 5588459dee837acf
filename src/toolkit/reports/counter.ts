/** Counts occurrences by name. A Map is used because names may come from the data. */
export class Counter {
  total = 0;
  readonly #counts = new Map<string, number>();

  add(name: string): void {
    this.total++;
    this.#counts.set(name, (this.#counts.get(name) ?? 0) + 1);
  }

  /** Most frequent first. */
  toObject(): Record<string, number> {
    return Object.fromEntries([...this.#counts].sort(([, a], [, b]) => b - a));
  }
}
