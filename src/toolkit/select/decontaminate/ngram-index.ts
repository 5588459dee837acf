const MULTIPLIER = 0x9e3779b1 | 0;

/** An n-gram that occurs this often is common, such as "which of the following is an example of". */
const COMMON_NGRAM_MIN_TEXTS = 3;

export interface Overlap {
  /** The index of the text. */
  text: number;
  /** The number of its words that lie in n-grams shared with the row. */
  coveredWords: number;
  /** Whether any shared n-gram is not common. */
  isDistinctive: boolean;
}

/** Every n-gram of a list of texts, given as word hashes. */
export class NgramIndex {
  readonly #n: number;
  /** The concatenated texts. An n-gram is identified by the offset of its first word. */
  readonly #words: Uint32Array;
  readonly #textIndexByOffset: Uint32Array;
  /** A chained hash table. A link is an offset plus one, and 0 ends a chain. */
  readonly #heads: Uint32Array;
  readonly #links: Uint32Array;
  /** One bit per hash prefix in use. Unlike the table, it fits in the CPU cache. */
  readonly #filter: Uint32Array;
  readonly #filterShift: number;
  /** The last search that hit each n-gram, so that a repetitive row collects each hit once. */
  readonly #lastSearchIds: Uint32Array;
  #searchId = 0;

  constructor(texts: Uint32Array[], n: number) {
    const size = texts.reduce((total, words) => total + words.length, 0);
    const bits = Math.min(26, Math.max(10, 32 - Math.clz32(size)));
    this.#n = n;
    this.#words = new Uint32Array(size);
    this.#textIndexByOffset = new Uint32Array(size);
    this.#links = new Uint32Array(size);
    this.#lastSearchIds = new Uint32Array(size);
    this.#heads = new Uint32Array(1 << bits);
    this.#filter = new Uint32Array(1 << (bits - 2));
    this.#filterShift = 32 - (bits + 3);
    let start = 0;
    texts.forEach((words, text) => {
      this.#words.set(words, start);
      this.#textIndexByOffset.fill(text, start, start + words.length);
      const hashes = computeNgramHashes(words, n);
      for (let index = 0; index <= words.length - n; index++) this.#insert(hashes[index], start + index);
      start += words.length;
    });
  }

  /** The texts that share an n-gram with the row, in order. */
  findOverlaps(row: Uint32Array): Overlap[] {
    const hashes = computeNgramHashes(row, this.#n);
    const filter = this.#filter;
    const shift = this.#filterShift;
    // Each hit is an offset times two, plus one if the n-gram is distinctive.
    const hits: number[] = [];
    this.#searchId++;
    for (let index = 0, last = row.length - this.#n; index <= last; index++) {
      const bit = hashes[index] >>> shift;
      if (filter[bit >>> 5] & (1 << bit)) this.#collectHits(row, index, hashes[index], hits);
    }
    return hits.length === 0 ? [] : this.#groupHitsByText(new Uint32Array(hits).sort());
  }

  #insert(hash: number, offset: number): void {
    const bit = hash >>> this.#filterShift;
    this.#filter[bit >>> 5] |= 1 << bit;
    this.#links[offset] = this.#heads[bit >>> 3];
    this.#heads[bit >>> 3] = offset + 1;
  }

  #collectHits(row: Uint32Array, index: number, hash: number, hits: number[]): void {
    const first = hits.length;
    for (let link = this.#heads[hash >>> (this.#filterShift + 3)]; link !== 0; link = this.#links[link - 1]) {
      const offset = link - 1;
      let matchedWords = 0;
      while (matchedWords < this.#n && this.#words[offset + matchedWords] === row[index + matchedWords]) matchedWords++;
      if (matchedWords < this.#n) continue;
      if (this.#lastSearchIds[offset] === this.#searchId) return;
      this.#lastSearchIds[offset] = this.#searchId;
      hits.push(offset * 2);
    }
    if (hits.length - first < COMMON_NGRAM_MIN_TEXTS) for (let hit = first; hit < hits.length; hit++) hits[hit]++;
  }

  #groupHitsByText(hits: Uint32Array): Overlap[] {
    const findOverlaps: Overlap[] = [];
    let coveredEnd = 0;
    for (const hit of hits) {
      const offset = hit >>> 1;
      const text = this.#textIndexByOffset[offset];
      if (findOverlaps.at(-1)?.text !== text) findOverlaps.push({ text, coveredWords: 0, isDistinctive: false });
      const overlap = findOverlaps[findOverlaps.length - 1];
      overlap.coveredWords += offset + this.#n - Math.max(offset, coveredEnd);
      overlap.isDistinctive ||= (hit & 1) === 1;
      coveredEnd = offset + this.#n;
    }
    return findOverlaps;
  }
}

let hashBuffer = new Int32Array(4096);

/** A rolling hash of each n-gram, valid until the next call. */
function computeNgramHashes(words: Uint32Array, n: number): Int32Array {
  if (hashBuffer.length < words.length) hashBuffer = new Int32Array(words.length * 2);
  const hashes = hashBuffer;
  let hash = 0;
  let oldestFactor = 1;
  for (let index = 0; index < words.length; index++) {
    hash = Math.imul(hash + words[index], MULTIPLIER);
    if (index < n) oldestFactor = Math.imul(oldestFactor, MULTIPLIER);
    if (index < n - 1) continue;
    hashes[index - n + 1] = hash;
    hash = (hash - Math.imul(words[index - n + 1], oldestFactor)) | 0;
  }
  return hashes;
}
