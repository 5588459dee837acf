import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openShard } from '../shards.ts';
import { RESULT_FILE, type TaskRunner } from '../work-directory.ts';

/** Counts the rows of a shard, so that users' stages can be given each record's position in the run. */
export const countShardRows: TaskRunner = async ({ plan }, index, directory) => {
  await using source = await openShard(plan.shards[index], plan.reading);
  let rowCount = 0;
  for await (const rows of source.readRows()) rowCount += rows.length;
  writeFileSync(join(directory, RESULT_FILE), `${rowCount}`);
};
