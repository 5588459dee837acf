// XXH64 (https://github.com/Cyan4973/xxHash/blob/dev/doc/xxhash_spec.md) of a text that is already in memory.
// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript has 64-bit integers

const PRIME_1: u64 = 0x9e3779b185ebca87;
const PRIME_2: u64 = 0xc2b2ae3d27d4eb4f;
const PRIME_3: u64 = 0x165667b19e3779f9;
const PRIME_4: u64 = 0x85ebca77c2b2ae63;
const PRIME_5: u64 = 0x27d4eb2f165667c5;

function applyRound(accumulator: u64, lane: u64): u64 {
  return rotl<u64>(accumulator + lane * PRIME_2, 31) * PRIME_1;
}

function mergeAccumulator(hash: u64, accumulator: u64): u64 {
  return (hash ^ applyRound(0, accumulator)) * PRIME_1 + PRIME_4;
}

function computeXxh64(text: usize, length: usize, seed: u64): u64 {
  const end = text + length;
  let address = text;
  let hash = seed + PRIME_5;
  if (length >= 32) {
    let first = seed + PRIME_1 + PRIME_2;
    let second = seed + PRIME_2;
    let third = seed;
    let fourth = seed - PRIME_1;
    for (; address + 32 <= end; address += 32) {
      first = inline.always(applyRound(first, load<u64>(address)));
      second = inline.always(applyRound(second, load<u64>(address, 8)));
      third = inline.always(applyRound(third, load<u64>(address, 16)));
      fourth = inline.always(applyRound(fourth, load<u64>(address, 24)));
    }
    hash = rotl<u64>(first, 1) + rotl<u64>(second, 7) + rotl<u64>(third, 12) + rotl<u64>(fourth, 18);
    hash = mergeAccumulator(mergeAccumulator(mergeAccumulator(mergeAccumulator(hash, first), second), third), fourth);
  }
  hash += <u64>length;
  for (; address + 8 <= end; address += 8)
    hash = rotl<u64>(hash ^ applyRound(0, load<u64>(address)), 27) * PRIME_1 + PRIME_4;
  if (address + 4 <= end) {
    hash = rotl<u64>(hash ^ (<u64>load<u32>(address) * PRIME_1), 23) * PRIME_2 + PRIME_3;
    address += 4;
  }
  for (; address < end; address++) hash = rotl<u64>(hash ^ (<u64>load<u8>(address) * PRIME_5), 11) * PRIME_1;
  hash = (hash ^ (hash >> 33)) * PRIME_2;
  hash = (hash ^ (hash >> 29)) * PRIME_3;
  return hash ^ (hash >> 32);
}

/** Writes 16 bytes to `output`: XXH64 with the seeds 0 and 1. */
export function hashText(text: usize, length: usize, output: usize): void {
  store<u64>(output, computeXxh64(text, length, 0));
  store<u64>(output, computeXxh64(text, length, 1), 8);
}
