/** Returns the byte length of the character at `address` if JavaScript's `\s` matches it, and otherwise 0. */
function getWhitespaceLength(address: usize): usize {
  const first: u32 = load<u8>(address);
  if (first < 0x80) return first === 0x20 || first - 0x09 < 5 ? 1 : 0;
  if (first === 0xc2) return load<u8>(address, 1) === 0xa0 ? 2 : 0;
  if (first >> 4 !== 0x0e) return 0;
  const code = ((first & 0x0f) << 12) | ((<u32>load<u8>(address, 1) & 0x3f) << 6) | (<u32>load<u8>(address, 2) & 0x3f);
  if (code - 0x2000 <= 0x0a || code - 0x2028 <= 1 || code === 0x202f || code === 0x205f) return 3;
  return code === 0x1680 || code === 0x3000 || code === 0xfeff ? 3 : 0;
}

/** Trims a UTF-8 text and replaces each run of whitespace with one space, in place. Returns the new byte length. */
export function collapseWhitespace(text: usize, length: usize): usize {
  const end = text + length;
  let output = text;
  let followsSpace = true;
  for (let address = text; address < end;) {
    if (address + 16 <= end) {
      // A block of printable ASCII without adjacent spaces is copied whole.
      const bytes = v128.load(address);
      const spaces = i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(0x20)));
      const stops =
        i8x16.bitmask(i8x16.lt_s(bytes, i8x16.splat(0x20))) | (spaces & ((spaces << 1) | <i32>followsSpace));
      if (stops === 0) {
        v128.store(output, bytes);
        address += 16;
        output += 16;
        followsSpace = spaces >= 0x8000;
        continue;
      }
    }
    for (const blockEnd = min(address + 16, end); address < blockEnd;) {
      const whitespaceLength = inline.always(getWhitespaceLength(address));
      store<u8>(output, whitespaceLength === 0 ? load<u8>(address) : 0x20);
      output += <usize>(whitespaceLength === 0 || !followsSpace);
      followsSpace = whitespaceLength !== 0;
      address += max<usize>(whitespaceLength, 1);
    }
  }
  return output - text - <usize>(followsSpace && output > text);
}
