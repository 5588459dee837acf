// Aligns a page's text blocks with its reference text, to find which blocks the reference contains.

const NGRAM_SIZE = 4;
/** A shorter block can match by chance, so it must also adjoin another match or be a whole line. */
const MIN_ANCHOR_WORD_COUNT = 6;
const MAX_WORD_GAP = 3;
const MAX_BLOCK_GAP = 12;

/** Returns, per block, the fraction of its words that are in the reference. Each reference word is used once. */
export function labelBlocks(blockWords: string[][], referenceLines: string[][]): Float32Array {
  const reference = referenceLines.flat();
  const labels = new Float32Array(blockWords.length);
  const isUsed = new Uint8Array(reference.length);
  const matches: ({ start: number; end: number } | undefined)[] = [];
  const getNgram = (words: string[], start: number): string => words.slice(start, start + NGRAM_SIZE).join(' ');
  const positionsByNgram = Map.groupBy(reference.keys(), (position) => getNgram(reference, position));

  let cursor = 0;
  for (const [index, words] of blockWords.entries()) {
    if (words.length < MIN_ANCHOR_WORD_COUNT) continue;
    const positions: number[] = [];
    let position = cursor;
    for (let offset = 0; offset + NGRAM_SIZE <= words.length;) {
      const candidates = positionsByNgram.get(getNgram(words, offset))?.filter((start) => !isUsed[start]);
      if (!candidates?.length) {
        offset++;
        continue;
      }
      position = candidates.find((start) => start >= position) ?? candidates[0];
      for (; offset < words.length && words[offset] === reference[position]; offset++) positions.push(position++);
    }
    if (positions.length < 0.5 * words.length) continue;
    for (const used of positions) isUsed[used] = 1;
    labels[index] = positions.length / words.length;
    matches[index] = { start: positions[0], end: position };
    cursor = position;
  }

  const tryMatch = (index: number, start: number): boolean => {
    const words = blockWords[index];
    if (!words.every((word, offset) => word === reference[start + offset] && !isUsed[start + offset])) return false;
    isUsed.fill(1, start, start + words.length);
    labels[index] = 1;
    matches[index] = { start, end: start + words.length };
    return true;
  };
  const isUnmatched = (index: number): boolean => !matches[index] && blockWords[index].length > 0;
  const extendMatches = (step: 1 | -1): void => {
    let anchor = -1;
    for (let index = step > 0 ? 0 : blockWords.length - 1; index in blockWords; index += step) {
      const match = matches[anchor];
      if (match && isUnmatched(index) && Math.abs(index - anchor) <= MAX_BLOCK_GAP) {
        const start = step > 0 ? match.end : match.start - blockWords[index].length;
        for (let gap = 0; gap <= MAX_WORD_GAP && !tryMatch(index, start + step * gap); gap++);
      }
      if (matches[index]) anchor = index;
    }
  };
  extendMatches(1);
  extendMatches(-1);

  // Lines that are still unmatched take the equal block nearest to the match of the text before them.
  const indexesByText = Map.groupBy(blockWords.keys(), (index) => blockWords[index].join(' '));
  let lineStart = 0;
  for (const line of referenceLines) {
    const candidates = indexesByText.get(line.join(' '))?.filter(isUnmatched);
    if (candidates?.length && !isUsed[lineStart]) {
      const previousIndex = matches.findLastIndex((match) => match && match.end <= lineStart);
      const anchor = previousIndex >= 0 ? previousIndex : matches.findIndex(Boolean);
      tryMatch(candidates.sort((a, b) => Math.abs(a - anchor) - Math.abs(b - anchor))[0], lineStart);
    }
    lineStart += line.length;
  }
  extendMatches(1);
  extendMatches(-1);
  return labels;
}
