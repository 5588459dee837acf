import { Counter } from './counter.ts';

export interface Issue {
  line: number;
  reason: string;
}

/** Counts issues by reason, and keeps the first `maxExamples`. */
export class IssueLog {
  readonly examples: Issue[] = [];
  readonly #reasonCounts = new Counter();
  readonly #maxExamples: number;

  constructor(maxExamples = 5) {
    this.#maxExamples = maxExamples;
  }

  add(line: number, reason: string): void {
    this.#reasonCounts.add(reason);
    if (this.examples.length < this.#maxExamples) this.examples.push({ line, reason });
  }

  get counts(): Record<string, number> {
    return this.#reasonCounts.toObject();
  }
}
