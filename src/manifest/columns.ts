import { hashString, StringInterner } from '../dedup/string-interner.ts';
import { ensureCapacity, StringColumn } from '../util/columns.ts';
import { NOT_FOUND } from '../util/hash-table.ts';

/** Maps dense ids to integers in a typed array. An unset id reads as NOT_FOUND. */
export class IdColumn {
  #values: Int32Array | Float64Array;

  /** Pass `Float64Array` for integers of more than 31 bits. */
  constructor(ArrayType: Int32ArrayConstructor | Float64ArrayConstructor = Int32Array) {
    this.#values = new ArrayType(1024);
  }

  at(id: number): number {
    return id >= 0 && id < this.#values.length ? this.#values[id] - 1 : NOT_FOUND;
  }

  set(id: number, value: number): void {
    this.#values = ensureCapacity(this.#values, id + 1);
    this.#values[id] = value + 1;
  }

  /** Treats an unset id as 0. */
  increment(id: number, amount: number): void {
    this.set(id, Math.max(0, this.at(id)) + amount);
  }
}

/** The planner looks up one key, source or content several times in a row, so the last result is cached. */
export class CachingInterner extends StringInterner {
  #lastText: string | undefined;
  #lastHash: Uint32Array = new Uint32Array();
  #lastId = NOT_FOUND;

  override find(text: string): number {
    if (text !== this.#lastText) {
      this.#lastText = text;
      this.#lastHash = hashString(text);
      this.#lastId = this.findHash(this.#lastHash);
    }
    return this.#lastId;
  }

  override add(text: string): number {
    if (this.find(text) === NOT_FOUND) this.#lastId = this.addHash(this.#lastHash);
    return this.#lastId;
  }
}

const STRINGS_PER_PAGE = 4096;

/** An interner with reverse lookup. Strings are stored in pages, so that growing never copies all of them. */
export class StringTable extends CachingInterner {
  readonly #pages: StringColumn[] = [];

  override add(value: string): number {
    const previousSize = this.size;
    const id = super.add(value);
    if (id === previousSize) {
      if (id % STRINGS_PER_PAGE === 0) this.#pages.push(new StringColumn());
      this.#pages[this.#pages.length - 1].push(value);
    }
    return id;
  }

  at(id: number): string {
    return this.#pages[Math.floor(id / STRINGS_PER_PAGE)].at(id % STRINGS_PER_PAGE) ?? '';
  }
}

export class IdSet {
  #members = new Uint8Array(1024);

  has(id: number): boolean {
    return id >= 0 && id < this.#members.length && this.#members[id] === 1;
  }

  add(id: number): void {
    this.#members = ensureCapacity(this.#members, id + 1);
    this.#members[id] = 1;
  }
}

/** One linked list of item ids per content id. An item is in at most one list. */
export class ItemsByContent {
  readonly #first = new IdColumn();
  readonly #next = new IdColumn();

  /** Call in reverse item order. */
  prepend(content: number, item: number): void {
    this.#next.set(item, this.#first.at(content));
    this.#first.set(content, item);
  }

  getFirst(content: number): number {
    return this.#first.at(content);
  }

  getNext(item: number): number {
    return this.#next.at(item);
  }

  shift(content: number): number {
    const item = this.getFirst(content);
    if (item !== NOT_FOUND) this.#first.set(content, this.getNext(item));
    return item;
  }
}
