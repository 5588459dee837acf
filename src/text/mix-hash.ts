/** MurmurHash3's finalizer: a permutation of 32-bit values in which every bit depends on every other. */
export function mixHash32(value: number): number {
  let mixed = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}
