import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serialize } from 'node:v8';
import { CleanerError } from '../../core/errors.ts';
import { computeBandKey, computeBandLayout } from '../../dedup/bands.ts';
import { encodeRecord } from '../../dedup/record-encoding.ts';
import { OutputFile } from '../../io/sinks/output-file.ts';
import { Analyzer, type RowAnalysis } from '../../pipeline/analyzer.ts';
import { readBatches } from '../../pipeline/input/batches.ts';
import { hash128 } from '../../text/hash.ts';
import { SIGNATURE_LENGTH } from '../../text/minhash.ts';
import { FILES, HAS_FINGERPRINT, HAS_SIGNATURE, HASH_WORDS, PASSES_FILTERS, type ShardResult } from '../shard-files.ts';
import { hasChanged, openShard } from '../shards.ts';
import { Uint32Writer } from '../uint32-file.ts';
import { RESULT_FILE, type TaskRunner } from '../work-directory.ts';

const NO_HASH = new Uint32Array(HASH_WORDS);
const NO_SIGNATURE = new Uint16Array(SIGNATURE_LENGTH);

/** Runs every per-record stage on a shard. */
export const analyzeShard: TaskRunner = async (work, index, directory, reportRowCount) => {
  const { plan } = work;
  const { options, context, reading } = plan;
  const shard = plan.shards[index];
  const { bands, bandLength } = computeBandLayout(options.nearDupThreshold);
  const analyzer = await Analyzer.create(options, context);
  await using source = await openShard(shard, reading);
  await using analysesFile = await OutputFile.open(join(directory, FILES.analyses));
  await using records = await OutputFile.open(join(directory, FILES.records));
  using writers = new DisposableStack();
  const open = (name: string): Uint32Writer => writers.use(new Uint32Writer(join(directory, name)));
  const [flags, hashes, recordEnds, chunks, ids] = [
    FILES.flags,
    FILES.hashes,
    FILES.recordEnds,
    FILES.chunks,
    FILES.ids,
  ].map(open);
  const bandFiles = Array.from({ length: options.nearDedup ? bands : 0 }, (_, band) => open(FILES.band(band)));
  const recordEnd = new Float64Array(1);
  const recordEndWords = new Uint32Array(recordEnd.buffer);
  recordEnds.writeArray(recordEndWords);
  let rows = 0;
  let chunkCount = 0;

  function writeHashWithRow(file: Uint32Writer, hash: Uint32Array): void {
    file.writeArray(hash, HASH_WORDS);
    file.write(rows);
  }

  function writeColumns(analysis: RowAnalysis): void {
    const fingerprint = analysis?.fingerprint;
    const signature = fingerprint?.signature ?? NO_SIGNATURE;
    const passesFilters = analysis?.reasons.length === 0;
    flags.write(
      (fingerprint ? HAS_FINGERPRINT : 0) |
        (fingerprint?.signature ? HAS_SIGNATURE : 0) |
        (passesFilters ? PASSES_FILTERS : 0),
    );
    hashes.writeArray(fingerprint?.hash ?? NO_HASH, HASH_WORDS);
    for (let band = 0; band < bandFiles.length; band++)
      bandFiles[band].write(computeBandKey(signature, band, bandLength));
    if (fingerprint) records.write(encodeRecord(fingerprint, 0, passesFilters));
    recordEnd[0] = records.bytesWritten;
    recordEnds.writeArray(recordEndWords);
    if (analysis?.id) writeHashWithRow(ids, hash128(analysis.id));
    for (const chunk of analysis?.chunks ?? []) writeHashWithRow(chunks, chunk.textHash ?? chunk.hash);
    chunkCount += analysis?.chunks?.length ?? 0;
    // The records file has them, and they would be most of a short record's analysis.
    if (fingerprint) fingerprint.signature = fingerprint.digest = undefined;
    rows++;
  }

  for await (const batch of readBatches([source])) {
    const analyses = batch.rows.map((row, i) => analyzer.analyzeRow(row, (shard.start ?? 0) + batch.start + i));
    analyses.forEach(writeColumns);
    const bytes = serialize(analyses);
    analysesFile.write(new Uint8Array(Uint32Array.of(bytes.length, analyses.length).buffer));
    analysesFile.write(bytes);
    reportRowCount(rows);
  }
  if (await hasChanged(shard))
    throw new CleanerError(
      'RUN_CHANGED',
      'the size or modification time changed during analysis; run the command again',
    );
  await Promise.all([analysesFile.commit(), records.commit()]);
  const result: ShardResult = {
    rows,
    chunks: chunkCount,
    format: source.format ?? null,
    encoding: source.encoding ?? null,
    warnings: source.warnings ?? [],
  };
  writeFileSync(join(directory, RESULT_FILE), JSON.stringify(result));
};
