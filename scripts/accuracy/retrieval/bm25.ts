const K1 = 1.2;
const B = 0.75;

const splitTerms = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** The Okapi BM25 score of each document for each query, with Lucene's parameters and IDF. */
export async function scoreWithBm25(queries: string[], documents: string[]): Promise<Float64Array[]> {
  const termLists = documents.map(splitTerms);
  const meanLength = termLists.reduce((sum, terms) => sum + terms.length, 0) / documents.length;
  const postings = new Map<string, Map<number, number>>();
  for (const [index, terms] of termLists.entries()) {
    for (const term of terms) {
      const frequencies = postings.getOrInsertComputed(term, () => new Map());
      frequencies.set(index, (frequencies.get(index) ?? 0) + 1);
    }
  }
  return queries.map((query) => {
    const scores = new Float64Array(documents.length);
    for (const term of splitTerms(query)) {
      const frequencies = postings.get(term) ?? new Map<number, number>();
      const idf = Math.log(1 + (documents.length - frequencies.size + 0.5) / (frequencies.size + 0.5));
      for (const [index, frequency] of frequencies) {
        const lengthNorm = 1 - B + (B * termLists[index].length) / meanLength;
        scores[index] += (idf * frequency * (K1 + 1)) / (frequency + K1 * lengthNorm);
      }
    }
    return scores;
  });
}
