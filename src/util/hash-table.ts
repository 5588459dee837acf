export const NOT_FOUND = -1;

const KEY_WORDS = 3;
const SLOT_WORDS = KEY_WORDS + 1;

/** Maps the first 96 bits of a hash to a whole number, in 16 bytes a slot. */
export class HashTable {
  /** A slot's last word is its value plus one, so that zero means empty. */
  #slots = new Uint32Array(1024 * SLOT_WORDS);
  #size = 0;

  get(hash: Uint32Array): number {
    return this.#slots[this.#findSlot(hash, 0) + KEY_WORDS] - 1;
  }

  set(hash: Uint32Array, value: number): void {
    const slots = this.#slots;
    const slot = this.#findSlot(hash, 0);
    if (slots[slot + KEY_WORDS] === 0) this.#size++;
    for (let word = 0; word < KEY_WORDS; word++) slots[slot + word] = hash[word];
    slots[slot + KEY_WORDS] = value + 1;
    if (this.#size * SLOT_WORDS > slots.length * 0.7) this.#grow();
  }

  /** Counts one more sighting of the hash, and says how many came before. */
  incrementCount(hash: Uint32Array): number {
    const before = Math.max(0, this.get(hash));
    this.set(hash, before + 1);
    return before;
  }

  #findSlot(words: Uint32Array, offset: number): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    // The second word picks the slot, which leaves the first free for sharing hashes out among tables.
    for (let slot = (words[offset + 1] << 2) & mask; ; slot = (slot + SLOT_WORDS) & mask) {
      if (slots[slot + KEY_WORDS] === 0) return slot;
      if (
        slots[slot] === words[offset] &&
        slots[slot + 1] === words[offset + 1] &&
        slots[slot + 2] === words[offset + 2]
      ) {
        return slot;
      }
    }
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Uint32Array(old.length * 2);
    for (let from = 0; from < old.length; from += SLOT_WORDS) {
      if (old[from + KEY_WORDS] === 0) continue;
      const to = this.#findSlot(old, from);
      for (let word = 0; word < SLOT_WORDS; word++) this.#slots[to + word] = old[from + word];
    }
  }
}
