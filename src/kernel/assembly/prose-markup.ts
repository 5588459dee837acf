// Skips the Markdown and HTML syntax inside prose. Each function takes the address of a construct's first byte and the
// end of the range, and returns the address after the construct, or `start` if there is none.

/** No construct is longer, which keeps failed matches from making a line's cost quadratic. */
const MAX_CONSTRUCT_BYTES: usize = 2000;
const LINE_FEED: u32 = 0x0a;

function readByte(address: usize, end: usize): u32 {
  return address < end ? <u32>load<u8>(address) : 0;
}

function isDigit(byte: u32): bool {
  return byte - 0x30 < 10;
}

function isLetter(byte: u32): bool {
  return (byte | 0x20) - 0x61 < 26;
}

function skipRun(start: usize, end: usize, byte: u32): usize {
  let address = start;
  while (readByte(address, end) === byte) address++;
  return address;
}

/** The address of the first byte that equals `a`, `b` or `c`, or `end`. It reads up to 15 bytes past `end`. */
function findAny(start: usize, end: usize, a: u32, b: u32, c: u32): usize {
  for (let address = start; address < end; address += 16) {
    const bytes = v128.load(address);
    const isAOrB = v128.or(i8x16.eq(bytes, i8x16.splat(<i8>a)), i8x16.eq(bytes, i8x16.splat(<i8>b)));
    const mask = i8x16.bitmask(v128.or(isAOrB, i8x16.eq(bytes, i8x16.splat(<i8>c))));
    if (mask !== 0) return min(address + <usize>ctz(mask), end);
  }
  return end;
}

/** Indentation, block quote markers, and one list or heading marker with an optional check box. */
export function skipLineMarkers(start: usize, end: usize): usize {
  let markerStart = start;
  let byte = readByte(markerStart, end);
  while (byte === 0x20 || byte === 0x09 || byte === 0x3e) byte = readByte(++markerStart, end);
  let address = markerStart;
  if (byte === 0x2d || byte === 0x2b || byte === 0x2a) {
    address++; // - + *
  } else if (byte === 0x23) {
    address = skipRun(address, end, byte); // #
  } else if (isDigit(byte)) {
    while (address < markerStart + 3 && isDigit(readByte(address, end))) address++;
    byte = readByte(address++, end);
    if (byte !== 0x2e && byte !== 0x29) return markerStart; // . )
  }
  if (readByte(address, end) !== 0x20) return markerStart;
  address = skipRun(address, end, 0x20);
  const box = readByte(address + 1, end) | 0x20;
  const hasBox =
    readByte(address, end) === 0x5b && (box === 0x20 || box === 0x78) && readByte(address + 2, end) === 0x5d;
  return hasBox && readByte(address + 3, end) === 0x20 ? address + 4 : address;
}

/** A line of one of `- = _ * : ~` and spaces: a rule, an underline or the delimiter of an aside. */
export function skipDecoration(start: usize, end: usize): usize {
  const mark = readByte(start, end);
  if (mark !== 0x2d && mark !== 0x3d && mark !== 0x5f && mark !== 0x2a && mark !== 0x3a && mark !== 0x7e) return start;
  let address = start;
  while (readByte(address, end) === mark || readByte(address, end) === 0x20) address++;
  return address === end || readByte(address, end) === LINE_FEED ? address : start;
}

/** A code span up to the next run of as many backticks on its line, or else only the opening run. */
export function skipInlineCode(start: usize, end: usize): usize {
  const contentStart = skipRun(start, end, 0x60);
  const limit = min(end, contentStart + MAX_CONSTRUCT_BYTES);
  let address = findAny(contentStart, limit, 0x60, LINE_FEED, LINE_FEED);
  while (readByte(address, limit) === 0x60) {
    const runEnd = skipRun(address, limit, 0x60);
    if (runEnd - address === contentStart - start) return runEnd;
    address = findAny(runEnd, limit, 0x60, LINE_FEED, LINE_FEED);
  }
  return contentStart;
}

/** `](target "title")`, which may hold parentheses that are not nested. */
export function skipLinkTarget(start: usize, end: usize): usize {
  if (readByte(start + 1, end) !== 0x28) return start;
  const limit = min(end, start + MAX_CONSTRUCT_BYTES);
  let depth = 1;
  for (let address = start + 2; depth < 3; address++) {
    address = findAny(address, limit, 0x28, 0x29, LINE_FEED);
    const byte = readByte(address, limit);
    if (byte !== 0x28 && byte !== 0x29) break;
    depth += byte === 0x28 ? 1 : -1;
    if (depth === 0) return address + 1;
  }
  return start;
}

/** From the opening byte at `start` to the next `close`, if no other opening byte comes first. */
function skipDelimited(start: usize, end: usize, close: u32): usize {
  const limit = min(end, start + MAX_CONSTRUCT_BYTES);
  const address = findAny(start + 1, limit, <u32>load<u8>(start), close, close);
  return readByte(address, limit) === close ? address + 1 : start;
}

/** An HTML tag or comment. */
export function skipTag(start: usize, end: usize): usize {
  const next = readByte(start + 1, end);
  return isLetter(next) || next === 0x2f || next === 0x21 ? skipDelimited(start, end, 0x3e) : start;
}

/** `{{ ... }}`, `{% ... %}`, `{#id}`, `{ .class }` or a JSX comment. */
export function skipTemplateTag(start: usize, end: usize): usize {
  const next = readByte(start + 1, end);
  if (next === 0x25 || next === 0x23 || next === 0x2f || next === 0x20) return skipDelimited(start, end, 0x7d);
  if (next !== 0x7b) return start;
  const innerEnd = skipDelimited(start + 1, end, 0x7d);
  return innerEnd > start + 1 && readByte(innerEnd, end) === 0x7d ? innerEnd + 1 : start;
}

/** `&name;` or `&#123;`. */
export function skipEntity(start: usize, end: usize): usize {
  const nameStart = start + (readByte(start + 1, end) === 0x23 ? 2 : 1);
  let address = nameStart;
  while (address < nameStart + 8 && (isLetter(readByte(address, end)) || isDigit(readByte(address, end)))) address++;
  return address >= nameStart + 2 && readByte(address, end) === 0x3b ? address + 1 : start;
}

/** The part of a URL from `://` on. */
export function skipUrl(start: usize, end: usize): usize {
  if (readByte(start + 1, end) !== 0x2f || readByte(start + 2, end) !== 0x2f) return start;
  let address = start + 3;
  while (readByte(address, end) - 0x21 < 0x5e) address++;
  return address;
}
