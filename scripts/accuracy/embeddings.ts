// Chunks as MiniLM reads them: truncation, and retrieval beside LangChain's splitter.
import { type ChunkRow, cleanRecords } from '../../src/index.ts';
import { type Page, RAG_OPTIONS, SITES } from './pages.ts';
import { compareRetrieval } from './retrieval/comparison.ts';
import { countMiniLmTokens, MINILM, MINILM_MAX_TOKENS, scoreWithMiniLm } from './retrieval/minilm.ts';
import { type AccuracyResult, readRows } from './support.ts';

async function measureTruncation(dataDirectory: string, name: string): Promise<AccuracyResult> {
  const options = { ...RAG_OPTIONS, tokenizer: MINILM, chunkMaxTokens: MINILM_MAX_TOKENS };
  const chunks = (await cleanRecords(await readRows<Page>(dataDirectory, name), options)).rows as ChunkRow[];
  const truncated = chunks.filter((chunk) => countMiniLmTokens(chunk.embedding_text as string) > MINILM_MAX_TOKENS);
  return {
    description: `Chunks of ${name} that MiniLM truncates, with chunkMaxTokens ${MINILM_MAX_TOKENS}`,
    measuredValue: `${truncated.length} of ${chunks.length}`,
    target: 'none',
    met: chunks.length > 0 && truncated.length === 0,
  };
}

export async function measure(dataDirectory: string): Promise<AccuracyResult[]> {
  return [
    ...(await Array.fromAsync([...SITES, 'crawl'], (name) => measureTruncation(dataDirectory, name))),
    await compareRetrieval(dataDirectory, 'MiniLM', scoreWithMiniLm, [1500]),
  ];
}
