import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { brotliDecompressSync, gunzipSync } from 'node:zlib';

export const createId = () => crypto.randomUUID().replaceAll('-', '').slice(0, 17);

export function decodeBody(bytes: Buffer, encoding?: string): Buffer {
  if (encoding === 'br') return brotliDecompressSync(bytes);
  return encoding === 'gzip' ? gunzipSync(bytes) : bytes;
}

/** Items as lines of JSON. */
export class Dataset {
  readonly id = createId();
  name?: string;
  lines: string[] = [];
  /** The time from which the item count, and the items themselves, include the items from index `start` on. */
  #pushes: { start: number; countedAt: number; visibleAt: number }[] = [];

  get length() {
    return this.lines.length;
  }

  slice(start: number, end: number) {
    return this.lines.slice(start, end);
  }

  push(items: object[], countedAt: number, visibleAt: number) {
    for (const item of items) this.lines.push(JSON.stringify(item));
    this.#pushes.push({ start: this.length - items.length, countedAt, visibleAt });
  }

  /** Counts the last `count` items at once, but returns them only from `visibleAt` on. */
  delayLastItems(count: number, visibleAt: number) {
    this.#pushes = [{ start: this.length - count, countedAt: 0, visibleAt }];
  }

  getItemCount(now: number) {
    return this.#pushes.find(({ countedAt }) => countedAt > now)?.start ?? this.length;
  }

  getVisibleCount(now: number) {
    return this.#pushes.find(({ visibleAt }) => visibleAt > now)?.start ?? this.length;
  }
}

/** A read-only dataset whose items stay in a JSONL file. */
export class FileDataset extends Dataset {
  readonly #path: string;
  readonly #starts = [0];

  constructor(path: string) {
    super();
    this.#path = path;
    for (let position = 0; ;) {
      const block = this.#read(position, 1 << 24);
      if (block.length === 0) {
        if (position > this.#starts.at(-1)) this.#starts.push(position);
        return;
      }
      for (let at = block.indexOf(10); at >= 0; at = block.indexOf(10, at + 1)) this.#starts.push(position + at + 1);
      position += block.length;
    }
  }

  override get length() {
    return this.#starts.length - 1;
  }

  override slice(start: number, end: number) {
    const [from, to] = [start, end].map((index) => this.#starts[Math.min(index, this.length)]);
    return splitLines(this.#read(from, to - from));
  }

  #read(position: number, length: number) {
    const file = openSync(this.#path, 'r');
    const bytes = Buffer.allocUnsafe(length);
    const count = readSync(file, bytes, 0, length, position);
    closeSync(file);
    return bytes.subarray(0, count);
  }
}

export const splitLines = (jsonl: Buffer) => jsonl.toString().split('\n').filter(Boolean);

/** Records are kept as they were uploaded. */
export class KeyValueStore {
  readonly id = createId();
  name?: string;
  /** Whether the Actor created this named store. With limited permissions it can open no other by name. */
  isCreatedByActor = true;
  readonly records = new Map<string, { bytes: Buffer; type: string; encoding?: string }>();

  keys() {
    return [...this.records.keys()].sort();
  }

  set(key: string, content: Buffer | string | { path: string }, type = 'application/octet-stream') {
    this.records.set(key, { bytes: content.path ? readFileSync(content.path) : Buffer.from(content), type });
  }

  bytes(key: string) {
    const record = this.records.get(key);
    return record && decodeBody(record.bytes, record.encoding);
  }

  json(key: string) {
    return this.records.has(key) ? JSON.parse(this.bytes(key).toString()) : undefined;
  }
}
