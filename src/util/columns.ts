type Column = Int32Array | Uint32Array | Uint8Array | Float64Array;

/** The column itself when it has room for `length` values, else a copy with twice the room. */
export function ensureCapacity<T extends Column>(column: T, length: number): T {
  if (length <= column.length) return column;
  const larger = new (column.constructor as new (length: number) => T)(Math.max(length, column.length * 2));
  larger.set(column);
  return larger;
}

/** Millions of short strings, kept outside the JavaScript heap. An absent string takes no space. */
export class StringColumn {
  #bytes = Buffer.allocUnsafeSlow(1 << 16);
  #ends = new Float64Array(1024);
  #length = 0;

  push(value: string | null | undefined): void {
    let end = this.#start(this.#length);
    if (value) {
      const needed = end + value.length * 3;
      if (needed > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], Math.ceil(needed * 1.5));
      end += this.#bytes.write(value, end);
    }
    this.#ends = ensureCapacity(this.#ends, this.#length + 1);
    this.#ends[this.#length++] = end;
  }

  at(index: number): string | null {
    return this.#bytes.toString('utf8', this.#start(index), this.#ends[index]) || null;
  }

  #start(index: number): number {
    return index === 0 ? 0 : this.#ends[index - 1];
  }
}
