import { hash } from 'node:crypto';
import type { Row } from '../core/source.ts';
import { DuplicateIndex, estimateBytesPerRecord } from '../dedup/duplicate-index.ts';
import {
  createIndexError,
  listSegments,
  readParts,
  readSegments,
  type Segment,
  writeSegment,
} from '../dedup/saved-index.ts';
import type { Store } from '../io/store.ts';
import { formatCount } from '../util/format-number.ts';
import type { InputReader } from './input/input-reader.ts';
import type { Options } from './options.ts';
import { computeOnce, type Runtime } from './runtime.ts';
import { findIncompatibleSetting, getStageSettings, type RunContext } from './stage-runner.ts';

/** A local run repeats an earlier one if it has the same output directory and starts with this many equal rows. */
const IDENTITY_ROW_COUNT = 1000;
const MEGABYTE = 2 ** 20;
/** The memory that a run needs apart from the index. */
const BASE_MEMORY_BYTES = 320 * MEGABYTE;

/** A run's duplicate index, with the records that earlier runs saved in it. */
export interface PersistentIndex {
  index: DuplicateIndex;
  /** The context with which earlier runs hashed their records. */
  context?: RunContext;
  save(context: RunContext): Promise<void>;
}

export async function openPersistentIndex(
  store: Store | undefined,
  input: Pick<InputReader, 'peekRows'>,
  options: Options,
  runtime: Runtime,
): Promise<PersistentIndex> {
  if (!store) return { index: new DuplicateIndex(options, runtime.spoolDirectory), async save() {} };

  // Persisted, so that a restarted run never loads its own segment or one that was added meanwhile.
  let keys = await computeOnce(runtime, 'indexSegments', () => listSegments(store));
  for (;;) {
    try {
      return await loadSegments(store, keys, input, options, runtime);
    } catch (error) {
      // A concurrent run may have superseded a segment and removed it. A restartable run must see the same segments.
      const currentKeys = runtime.restartState ? keys : await listSegments(store);
      if (keys.every((key) => currentKeys.includes(key))) throw error;
      keys = currentKeys;
    }
  }
}

async function loadSegments(
  store: Store,
  keys: string[],
  input: Pick<InputReader, 'peekRows'>,
  options: Options,
  runtime: Runtime,
): Promise<PersistentIndex> {
  const isReadOnly = options.dedupIndexReadOnly;
  if (isReadOnly && keys.length === 0) throw createIndexError('to read is empty or missing');
  const allSegments = await readSegments(store, keys);

  const firstRows = await input.peekRows(IDENTITY_ROW_COUNT);
  const outputHash = runtime.outputLocation === undefined ? undefined : hash('sha256', runtime.outputLocation);
  const repeated = allSegments.findLast(
    ({ identity }) =>
      !isReadOnly &&
      identity?.outputHash === outputHash &&
      identity?.inputHash === hashRows(firstRows.slice(0, identity?.rowCount ?? 0)),
  );
  for (const segment of allSegments) if (segment !== repeated) checkSettings(segment, options);
  // A repeat sees what the repeated run saw, so it has the same output.
  const segments = allSegments.filter(({ sequence }) => sequence < (repeated?.sequence ?? Infinity));
  checkMemory(segments, options, runtime.memoryBytes);

  // In read-only mode, a changed copy of a test item must stay out of a training set, whatever its id.
  const index = new DuplicateIndex(options, runtime.spoolDirectory, { keepsUpdates: !isReadOnly });
  try {
    for (const segment of segments) await index.addEarlierRun(segment.run, readParts(store, segment));
  } catch (error) {
    index[Symbol.dispose]();
    throw error;
  }

  const latest = segments.at(-1);
  const header = {
    run: runtime.runId,
    sequence: repeated?.sequence ?? (latest?.sequence ?? 0) + 1,
    settings: getStageSettings(options),
    identity: outputHash ? { outputHash, rowCount: firstRows.length, inputHash: hashRows(firstRows) } : undefined,
    supersedes: repeated && [...(repeated.supersedes ?? []), repeated.run],
  };
  return {
    index,
    context: latest?.context,
    async save(context) {
      if (!isReadOnly) await writeSegment(store, { ...header, context }, index);
    },
  };
}

const hashRows = (rows: Row[]): string => hash('sha256', rows.map(({ json }) => hash('sha1', json)).join());

function checkSettings({ settings }: Segment, options: Options): void {
  const name = findIncompatibleSetting(settings, options);
  if (name === undefined) return;
  const [stored, current] = [settings, getStageSettings(options)].map(
    (values) => JSON.stringify(values[name]) ?? 'unset',
  );
  throw createIndexError(`was made with ${name} ${stored}, not ${current}; use the same settings or another index`);
}

/** Fails before any record is read or charged if the earlier runs' records cannot fit in `memoryBytes`. */
function checkMemory(segments: Segment[], options: Options, memoryBytes = Infinity): void {
  const recordCount = segments.reduce((sum, segment) => sum + segment.recordCount, 0);
  const requiredBytes = BASE_MEMORY_BYTES + recordCount * estimateBytesPerRecord(options);
  // A small index never fails a run that would have been attempted without it.
  if (requiredBytes <= Math.max(memoryBytes, 1.1 * BASE_MEMORY_BYTES)) return;
  const [required, available] = [requiredBytes, memoryBytes].map((bytes) => formatCount(Math.ceil(bytes / MEGABYTE)));
  throw createIndexError(
    `holds ${formatCount(recordCount)} records and needs ${required} MB of memory, but the run has ${available} MB; ` +
      'give the run more memory or start a new index',
  );
}
