import type { Duplicate, IndexedRecord } from '../../dedup/match.ts';
import { AppendLog } from '../../io/append-log.ts';
import { ensureCapacity } from '../../util/columns.ts';
import { formatClusterId, getRecordId, roundSimilarity } from '../record-result.ts';

export interface ClusterMember {
  record_id: string;
  url: string | null;
  reason: Duplicate['reason'];
  similarity_estimate: number;
}

/** An element of clusters.json. */
export interface Cluster {
  cluster_id: string;
  /** The first record and its duplicates. */
  size: number;
  first: { record_id: string; url: string | null; kept: boolean; run?: string };
  duplicates: ClusterMember[];
}

interface TextWriter {
  write(text: string): void;
}

// The elements of a cluster in `#clusters`: its size, and the log entries of its first record and its latest duplicate.
const [SIZE, FIRST_ENTRY, LAST_ENTRY, CLUSTER_LENGTH] = [0, 1, 2, 3];

/** The duplicate clusters, ordered by their first duplicate. Their members are JSON in a temporary file. */
export class Clusters implements Disposable {
  size = 0;
  /** The duplicates whose first record is from an earlier run, and those runs. */
  readonly earlierRunMatches = { duplicateCount: 0, runs: new Set<string>() };
  /** An entry for each member. That of a first record starts with the cluster's id and a line feed. */
  readonly #log: AppendLog;
  /** For each log entry, the next one of its cluster, or 0. */
  #nextEntries = new Int32Array(1024);
  #clusters = new Int32Array(1024);
  /** By the run and position of a first record, its cluster's index plus one. */
  readonly #clusterNumbers = new Map<string | undefined, Int32Array>();

  constructor(spoolDirectory: string) {
    this.#log = new AppendLog(spoolDirectory);
  }

  add(recordId: string, url: string | null, { first, reason, similarity }: Duplicate): void {
    if (first.run) {
      this.earlierRunMatches.duplicateCount++;
      this.earlierRunMatches.runs.add(first.run);
    }
    const offset = CLUSTER_LENGTH * this.#getOrCreateCluster(first);
    const member: ClusterMember = {
      record_id: recordId,
      url,
      reason,
      similarity_estimate: roundSimilarity(similarity),
    };
    const entry = this.#log.entryCount;
    this.#log.appendText(JSON.stringify(member));
    this.#nextEntries = ensureCapacity(this.#nextEntries, entry + 1);
    this.#nextEntries[this.#clusters[offset + LAST_ENTRY]] = entry;
    this.#clusters[offset + LAST_ENTRY] = entry;
    this.#clusters[offset + SIZE]++;
  }

  /** Returns the `count` largest clusters, ties in their order, each with its first `maxDuplicates` duplicates. */
  getLargest(count: number, maxDuplicates: number): Cluster[] {
    const getSize = (cluster: number): number => this.#clusters[CLUSTER_LENGTH * cluster + SIZE];
    const largest: number[] = [];
    for (let cluster = 0; cluster < this.size; cluster++) {
      let rank = largest.length;
      while (rank > 0 && getSize(largest[rank - 1]) < getSize(cluster)) rank--;
      if (rank < count) largest.splice(rank, 0, cluster);
      if (largest.length > count) largest.pop();
    }
    return largest.map((cluster) => {
      const pieces: string[] = [];
      this.#writeCluster({ write: (text) => pieces.push(text) }, cluster, maxDuplicates);
      return JSON.parse(pieces.join(''));
    });
  }

  /** Writes a JSON array of `Cluster`, one on each line. */
  write(file: TextWriter): void {
    file.write('[');
    for (let cluster = 0; cluster < this.size; cluster++) {
      file.write(cluster === 0 ? '\n' : ',\n');
      this.#writeCluster(file, cluster, Infinity);
    }
    file.write('\n]\n');
  }

  [Symbol.dispose](): void {
    this.#log[Symbol.dispose]();
  }

  #getOrCreateCluster(first: IndexedRecord): number {
    const { position, id, url, kept, run } = first;
    let numbers = this.#clusterNumbers.get(run);
    if (!numbers || position >= numbers.length) {
      numbers = ensureCapacity(numbers ?? new Int32Array(), position + 1);
      this.#clusterNumbers.set(run, numbers);
    }
    if (numbers[position] > 0) return numbers[position] - 1;
    const offset = CLUSTER_LENGTH * this.size;
    this.#clusters = ensureCapacity(this.#clusters, offset + CLUSTER_LENGTH);
    this.#clusters[offset + SIZE] = 1;
    this.#clusters[offset + FIRST_ENTRY] = this.#clusters[offset + LAST_ENTRY] = this.#log.entryCount;
    const labels: Cluster['first'] = { record_id: getRecordId(id, position), url, kept, run };
    this.#log.appendText(`${JSON.stringify(formatClusterId(first))}\n${JSON.stringify(labels)}`);
    numbers[position] = ++this.size;
    return this.size - 1;
  }

  #writeCluster(file: TextWriter, cluster: number, maxDuplicates: number): void {
    const size = this.#clusters[CLUSTER_LENGTH * cluster + SIZE];
    let entry = this.#clusters[CLUSTER_LENGTH * cluster + FIRST_ENTRY];
    const header = this.#log.readText(entry);
    const idEnd = header.indexOf('\n');
    file.write(
      `{"cluster_id":${header.slice(0, idEnd)},"size":${size},"first":${header.slice(idEnd + 1)},"duplicates":[`,
    );
    for (let index = 0; index < Math.min(size - 1, maxDuplicates); index++) {
      entry = this.#nextEntries[entry];
      file.write(`${index > 0 ? ',' : ''}${this.#log.readText(entry)}`);
    }
    file.write(']}');
  }
}
