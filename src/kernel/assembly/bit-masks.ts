// Tests 64 bytes at once. In a mask, bit `i` stands for the byte at `address + i`.

function combineMasks(first: v128, second: v128, third: v128, fourth: v128): u64 {
  const low = i8x16.bitmask(first) | (i8x16.bitmask(second) << 16);
  const high = i8x16.bitmask(third) | (i8x16.bitmask(fourth) << 16);
  return <u64>(<u32>low) | ((<u64>high) << 32);
}

/** The bytes that have the single bit `flag`. */
export function matchFlag(address: usize, flag: i32): u64 {
  const shift = clz(flag) - 24;
  return inline.always(
    combineMasks(
      i16x8.shl(v128.load(address), shift),
      i16x8.shl(v128.load(address, 16), shift),
      i16x8.shl(v128.load(address, 32), shift),
      i16x8.shl(v128.load(address, 48), shift),
    ),
  );
}

export function matchByte(address: usize, byte: i32): u64 {
  const bytes = i8x16.splat(<i8>byte);
  return inline.always(
    combineMasks(
      i8x16.eq(v128.load(address), bytes),
      i8x16.eq(v128.load(address, 16), bytes),
      i8x16.eq(v128.load(address, 32), bytes),
      i8x16.eq(v128.load(address, 48), bytes),
    ),
  );
}

/** The bytes in which the bits of `flags` differ from `expected`. */
function matchOtherFlags(address: usize, flags: i32, expected: i32): u64 {
  const bits = i8x16.splat(<i8>flags);
  const expectedBits = i8x16.splat(<i8>expected);
  return ~inline.always(
    combineMasks(
      i8x16.eq(v128.and(v128.load(address), bits), expectedBits),
      i8x16.eq(v128.and(v128.load(address, 16), bits), expectedBits),
      i8x16.eq(v128.and(v128.load(address, 32), bits), expectedBits),
      i8x16.eq(v128.and(v128.load(address, 48), bits), expectedBits),
    ),
  );
}

/** The bytes that have any bit of `flags`. */
export function matchAnyFlag(address: usize, flags: i32): u64 {
  return inline.always(matchOtherFlags(address, flags, 0));
}

/** The bytes that lack a bit of `flags`. */
export function matchMissingFlag(address: usize, flags: i32): u64 {
  return inline.always(matchOtherFlags(address, flags, flags));
}

/**
 * Writes `base + i` for each bit `i` of `mask`, `stride` bytes apart from `output` on, and returns the address after the
 * last. It writes whole groups of four, which makes the number of iterations more predictable.
 */
export function writeBitOffsets(mask: u64, base: usize, output: usize, stride: usize): usize {
  let remaining = mask;
  for (let address = output; remaining !== 0; address += 4 * stride) {
    store<usize>(address, base + <usize>ctz(remaining));
    remaining &= remaining - 1;
    store<usize>(address + stride, base + <usize>ctz(remaining));
    remaining &= remaining - 1;
    store<usize>(address + 2 * stride, base + <usize>ctz(remaining));
    remaining &= remaining - 1;
    store<usize>(address + 3 * stride, base + <usize>ctz(remaining));
    remaining &= remaining - 1;
  }
  return output + stride * <usize>popcnt(mask);
}
