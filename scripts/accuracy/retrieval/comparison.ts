// Compares the chunker with LangChain's recursive splitter by how much of each answer a search retrieves.
import { RecursiveCharacterTextSplitter } from '@langchain/textsplitters';
import { chunkText } from '../../../src/text/chunker/index.ts';
import { CodePointOffsetMap } from '../../../src/text/chunker/offset-map.ts';
import { formatPercent } from '../pages.ts';
import { type AccuracyResult, readRows } from '../support.ts';

/** Returns, for each query, the score of each document. */
export type Scorer = (queries: string[], documents: string[]) => Promise<Float64Array[]>;

interface Corpus {
  id: string;
  text: string;
}

interface Question {
  question: string;
  corpus_id: string;
  /** The answer's ranges, in code points. */
  spans: [number, number][];
}

interface Passage {
  corpusId: string;
  text: string;
  charStart: number;
  charEnd: number;
}

const OVERLAP_FRACTION = 0.1;
/** The first has the target; the others are reported beside it. */
const RETRIEVED_CHAR_COUNTS = [4000, 2000, 8000];

const computeMean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
const getMeanLength = (passages: Passage[]): number => computeMean(passages.map(({ text }) => text.length));

function splitWithChunker(corpora: Corpus[], size: number): Passage[] {
  const options = { size, overlap: Math.round(size * OVERLAP_FRACTION), countTokens: () => 0 };
  return corpora.flatMap(({ id, text }) => chunkText(text, options).map((chunk) => ({ corpusId: id, ...chunk })));
}

async function splitWithLangChain(corpora: Corpus[], chunkSize: number): Promise<Passage[]> {
  const chunkOverlap = Math.round(chunkSize * OVERLAP_FRACTION);
  const splitter = new RecursiveCharacterTextSplitter({ chunkSize, chunkOverlap });
  const passages: Passage[] = [];
  for (const corpus of corpora) {
    const offsetMap = new CodePointOffsetMap(corpus.text);
    let end = 0;
    for (const text of await splitter.splitText(corpus.text)) {
      const start = corpus.text.indexOf(text, end - chunkOverlap);
      if (start === -1) throw new Error(`A chunk of ${corpus.id} is not in its text`);
      end = start + text.length;
      passages.push({
        corpusId: corpus.id,
        text,
        charStart: offsetMap.toOffset(start),
        charEnd: offsetMap.toOffset(end),
      });
    }
  }
  return passages;
}

/** Finds by bisection the size at which LangChain's chunks have `meanLength`. */
async function splitToMeanLength(corpora: Corpus[], meanLength: number): Promise<Passage[]> {
  let [low, high] = [Math.floor(meanLength), Math.ceil(2 * meanLength)];
  while (high - low > 1) {
    const size = (low + high) >> 1;
    if (getMeanLength(await splitWithLangChain(corpora, size)) < meanLength) low = size;
    else high = size;
  }
  return splitWithLangChain(corpora, high);
}

/** The fraction of the answer's characters in the first `charCount` characters of the ranked passages. */
function computeRecall({ corpus_id, spans }: Question, ranked: Passage[], charCount: number): number {
  const missing = new Set(spans.flatMap(([start, end]) => Array.from({ length: end - start }, (_, i) => start + i)));
  const answerLength = missing.size;
  let remaining = charCount;
  for (const { corpusId, charStart, charEnd } of ranked) {
    const end = Math.min(charEnd, charStart + remaining);
    if (corpusId === corpus_id) for (let offset = charStart; offset < end; offset++) missing.delete(offset);
    remaining -= end - charStart;
    if (remaining === 0) break;
  }
  return 1 - missing.size / answerLength;
}

/** For each of RETRIEVED_CHAR_COUNTS, the recall of each question. All corpora share one index. */
async function measureRecalls(questions: Question[], passages: Passage[], score: Scorer): Promise<number[][]> {
  const scores = await score(
    questions.map(({ question }) => question),
    passages.map(({ text }) => text),
  );
  const rankings = scores.map((row) => [...row.keys()].sort((a, b) => row[b] - row[a]).map((index) => passages[index]));
  return RETRIEVED_CHAR_COUNTS.map((charCount) =>
    questions.map((question, index) => computeRecall(question, rankings[index], charCount)),
  );
}

/**
 * Compares recall, averaged over `sizes`. The two are level unless the 95% confidence interval of their difference,
 * paired by question, lies below zero.
 */
export async function compareRetrieval(
  dataDirectory: string,
  name: string,
  score: Scorer,
  sizes: number[],
): Promise<AccuracyResult> {
  const corpora = await readRows<Corpus>(dataDirectory, 'retrieval/corpora');
  const questions = await readRows<Question>(dataDirectory, 'retrieval/questions');
  const runs = await Array.fromAsync(sizes, async (size) => {
    const passages = splitWithChunker(corpora, size);
    const peerPassages = await splitToMeanLength(corpora, getMeanLength(passages));
    return Array.fromAsync([passages, peerPassages], async (list) => ({
      meanLength: getMeanLength(list),
      recalls: await measureRecalls(questions, list, score),
    }));
  });
  const lengths = [0, 1].map((side) => computeMean(runs.map((run) => run[side].meanLength)).toFixed(0));
  const comparisons = RETRIEVED_CHAR_COUNTS.map((charCount, index) => {
    const [recalls, peerRecalls] = [0, 1].map((side) =>
      questions.map((_, question) => computeMean(runs.map((run) => run[side].recalls[index][question]))),
    );
    const differences = recalls.map((recall, question) => 100 * (recall - peerRecalls[question]));
    const mean = computeMean(differences);
    const margin = 1.96 * Math.sqrt(computeMean(differences.map((value) => (value - mean) ** 2)) / differences.length);
    const [recall, peerRecall] = [recalls, peerRecalls].map((list) => formatPercent(computeMean(list), 1));
    const difference = `${mean.toFixed(1)} ± ${margin.toFixed(1)}`;
    return {
      text: `${charCount} characters: ${recall} and ${peerRecall} (${difference})`,
      isLevel: mean + margin >= 0,
    };
  });
  return {
    description: `${name} recall beside LangChain's, chunkSize ${sizes.join(', ')} (mean lengths ${lengths.join(' and ')})`,
    measuredValue: comparisons.map(({ text }) => text).join('; '),
    target: `level or above at ${RETRIEVED_CHAR_COUNTS[0]} characters`,
    met: comparisons[0].isLevel,
  };
}
