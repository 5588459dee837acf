import { createReadStream, statSync } from 'node:fs';
import { join } from 'node:path';
import { OutputFile } from '../../io/sinks/output-file.ts';
import { getExportStem } from '../../pipeline/output/export-sink.ts';
import { formatPartName, isPartFull } from '../../pipeline/output/run-files.ts';
import { Uint32Reader } from '../uint32-file.ts';
import { RESULT_FILE, readJson, type TaskRunner, type WorkDirectory } from '../work-directory.ts';
import { getLengthsFileName } from './write.ts';

/** A file of the run, as byte ranges of the shards' outputs. */
export interface Assembly {
  name: string;
  ranges: { path: string; start: number; end: number }[];
}

/** The rows come first, since they take longest. */
export function planAssembly(work: WorkDirectory, rowsName: string): Assembly[] {
  const rows = work.plan.shards.map((_, shard) => work.getTaskPath('write', shard, 'rows'));
  const stem = getExportStem(work.plan.options);
  return [
    { name: rowsName, ranges: rows.map((path) => ({ path, start: 0, end: statSync(path).size })) },
    ...(stem ? planParts(work, 'exported', stem) : []),
    ...planParts(work, 'rejected', 'rejected'),
  ];
}

function planParts(work: WorkDirectory, output: 'exported' | 'rejected', stem: string): Assembly[] {
  const parts: Assembly['ranges'][] = [[]];
  let [lines, bytes] = [0, 0];
  work.plan.shards.forEach((_, shard) => {
    using lengths = new Uint32Reader(work.getTaskPath('write', shard, getLengthsFileName(output)));
    let range = { path: work.getTaskPath('write', shard, output), start: 0, end: 0 };
    parts.at(-1)?.push(range);
    while (lengths.peek() !== undefined) {
      if (isPartFull(lines, bytes)) {
        range = { ...range, start: range.end };
        parts.push([range]);
        [lines, bytes] = [0, 0];
      }
      const length = lengths.next();
      range.end += length;
      bytes += length;
      lines++;
    }
  });
  return parts.map((ranges, index) => ({
    name: formatPartName(stem, parts.length === 1 ? undefined : index + 1),
    ranges,
  }));
}

export const assembleFile: TaskRunner = async (work, index, directory) => {
  await using file = await OutputFile.open(join(directory, RESULT_FILE));
  for (const { path, start, end } of readJson<Assembly[]>(work.getSharedPath('assembly'))[index].ranges) {
    if (start === end) continue;
    for await (const bytes of createReadStream(path, { start, end: end - 1, highWaterMark: 1 << 20 }))
      file.write(bytes);
  }
  await file.commit();
};
