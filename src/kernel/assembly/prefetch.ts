// WebAssembly has no prefetch instruction, but the loads of a short loop are all in flight together.

const SINK = memory.data(4, 4);

/** Stores a value that depends on the loaded bytes, so that the compiler keeps the loads. */
export function keepLoads(bytes: i32): void {
  store<i32>(SINK, bytes);
}

/** Brings into the CPU cache the line at each of the 32-bit addresses from `start` to `end`. */
export function prefetchAddresses(start: usize, end: usize): void {
  let bytes = 0;
  for (let entry = start; entry < end; entry += 4) bytes |= load<u8>(load<usize>(entry));
  keepLoads(bytes);
}
