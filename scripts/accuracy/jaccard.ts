// True shingle Jaccard, independent of the product's word splitter so that it can serve as an oracle.
const UNSPACED = '[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}ー]';
export const WORD = new RegExp(`[${UNSPACED}&&[\\p{L}\\p{M}\\p{N}]]|[[\\p{L}\\p{M}\\p{N}]--${UNSPACED}]+`, 'gv');
const SHINGLE_WORDS = 5;
const TEXT_SLOTS = 2 ** 14;

export const splitWords = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

const wordNumbers = new Map<string, number>();

/** Each shingle as a 39-bit number. */
function computeShingles(text: string): Set<number> {
  const words = splitWords(text).map((word) => wordNumbers.getOrInsert(word, wordNumbers.size + 1));
  const shingles = new Set<number>();
  for (let start = 0; start < Math.max(Math.min(1, words.length), words.length - SHINGLE_WORDS + 1); start++) {
    let [low, high] = [1, 1];
    for (const word of words.slice(start, start + SHINGLE_WORDS)) {
      low = Math.imul(low ^ (low >>> 13) ^ word, 0x2c1b3c6d);
      high = Math.imul((high >>> 7) + word, 0x297a2d39);
    }
    shingles.add((high >>> 25) * 2 ** 32 + (low >>> 0));
  }
  return shingles;
}

export function computeJaccard(a: string, b: string): number {
  const [first, second] = [computeShingles(a), computeShingles(b)];
  const shared = first.intersection(second).size;
  return shared / (first.size + second.size - shared);
}

/** The Jaccard similarity of every pair, asked for as `(later, earlier)`. */
export function computeAllPairs(texts: string[]): (later: number, earlier: number) => number {
  if (texts.length > TEXT_SLOTS) throw new Error(`At most ${TEXT_SLOTS} texts can be compared in full.`);
  const sets = texts.map((text, index) =>
    Float64Array.from(computeShingles(text), (shingle) => shingle * TEXT_SLOTS + index),
  );
  const postings = new Float64Array(sets.reduce((sum, set) => sum + set.length, 0));
  let end = 0;
  for (const set of sets) {
    postings.set(set, end);
    end += set.length;
  }
  postings.sort();
  const shared = texts.map((_, later) => new Uint32Array(later));
  let textIndexes: number[] = [];
  postings.forEach((posting, i) => {
    const text = posting % TEXT_SLOTS;
    if (posting - text !== postings[i - 1] - (postings[i - 1] % TEXT_SLOTS)) textIndexes = [];
    for (const earlier of textIndexes) shared[text][earlier]++;
    textIndexes.push(text);
  });
  return (later, earlier) =>
    shared[later][earlier] / (sets[later].length + sets[earlier].length - shared[later][earlier] || 1);
}
