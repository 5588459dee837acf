import { join } from 'node:path';
import { DIFFERENCES } from '../../dedup/comparison.ts';
import { type Decision, DuplicateClassifier, type SimilarEntry } from '../../dedup/duplicate-classifier.ts';
import { SIGNATURE_LENGTH } from '../../text/minhash.ts';
import { openRecordCache, PASSES_FILTERS, readFlags } from '../shard-files.ts';
import { RandomAccessReader, Uint32Reader, Uint32Writer } from '../uint32-file.ts';
import { RESULT_FILE, type TaskRunner, type WorkDirectory } from '../work-directory.ts';
import { countExactTasks } from './exact.ts';
import { countNearTasks } from './near.ts';

// A decision is two words: the earlier position, then the index in KINDS shifted by 8, plus the count of equal lanes.
const DECISION_WORDS = 2;
const KINDS = [undefined, 'EXACT_DUPLICATE', 'NEAR_DUPLICATE', ...DIFFERENCES] as const;

/** Classifies each record in input order, from the pairs that the `exact` and `near` phases found. */
export const resolveDuplicates: TaskRunner = (work, _index, directory) => {
  using stack = new DisposableStack();
  const openPairFiles = (phase: 'exact' | 'near', taskCount: number): PairFiles =>
    new PairFiles(
      Array.from({ length: taskCount }, (_, task) => stack.use(new Uint32Reader(work.getTaskPath(phase, task)))),
    );
  const exactPairs = openPairFiles('exact', countExactTasks(work));
  const nearPairs = openPairFiles('near', countNearTasks(work));
  const records = openRecordCache(work, stack.use(new RandomAccessReader()));
  const classifier = new DuplicateClassifier(work.plan.options.nearDupThreshold, records);
  const output = stack.use(new Uint32Writer(join(directory, RESULT_FILE)));
  const flags = readFlags(work);

  function classifyPosition(position: number): Decision {
    if (position === exactPairs.nextPosition) return classifier.classifyExactCopy(exactPairs.readPairs()[0].entry);
    if (position === nearPairs.nextPosition)
      return classifier.classifySimilar(records.get(position), nearPairs.readPairs());
    return undefined;
  }

  for (let position = 0; position < flags.length; position++) {
    const decision = classifyPosition(position);
    classifier.recordDecision(position, decision, (flags[position] & PASSES_FILTERS) !== 0);
    const kind = KINDS.indexOf(decision && (decision.reason ?? decision.difference));
    output.write(decision?.entry ?? 0);
    output.write((kind << 8) | ((decision?.similarity ?? 0) * SIGNATURE_LENGTH));
  }
};

/** Merges files of triples: a position, an earlier position and their count of equal lanes, ascending by the first. */
class PairFiles {
  nextPosition = Infinity;
  readonly #readers: Uint32Reader[];

  constructor(readers: Uint32Reader[]) {
    this.#readers = readers;
    this.#findNextPosition();
  }

  /** Returns the distinct earlier records that are paired with `nextPosition`, and advances. */
  readPairs(): SimilarEntry[] {
    const pairs = new Map<number, SimilarEntry>();
    for (const reader of this.#readers) {
      while (reader.peek() === this.nextPosition) {
        reader.next();
        const [entry, laneCount] = [reader.next(), reader.next()];
        if (!pairs.has(entry)) pairs.set(entry, { entry, similarity: laneCount / SIGNATURE_LENGTH });
      }
    }
    this.#findNextPosition();
    return [...pairs.values()];
  }

  #findNextPosition(): void {
    this.nextPosition = this.#readers.reduce((min, reader) => Math.min(min, reader.peek() ?? Infinity), Infinity);
  }
}

/** Reads the decisions for one shard's rows, in order. */
export class DecisionReader implements Disposable {
  readonly #reader: Uint32Reader;

  constructor(work: WorkDirectory, shard: number) {
    this.#reader = new Uint32Reader(work.getTaskPath('resolve', 0), work.layout.starts[shard] * DECISION_WORDS);
  }

  next(): Decision {
    const [entry, code] = [this.#reader.next(), this.#reader.next()];
    const [kind, similarity] = [KINDS[code >>> 8], (code & 0xff) / SIGNATURE_LENGTH];
    if (kind === 'EXACT_DUPLICATE' || kind === 'NEAR_DUPLICATE') return { reason: kind, entry, similarity };
    return kind && { difference: kind, variantKey: 0, entry, similarity };
  }

  [Symbol.dispose](): void {
    this.#reader[Symbol.dispose]();
  }
}
