/** Mixes `value` into a running 32-bit hash. */
export const combineHashes = (hash: number, value: number): number => {
  const product = Math.imul(hash ^ value, 0x9e3779b1);
  return product ^ (product >>> 15);
};
