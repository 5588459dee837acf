import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { parseRow } from '../../src/io/row.ts';
import { openSource } from '../../src/io/sources/open-source.ts';

export interface AccuracyResult {
  description: string;
  measuredValue: string;
  target: string;
  /** Undefined when the check needs a peer that is not there. */
  met: boolean | undefined;
}

export async function readRows<Row>(dataDirectory: string, name: string): Promise<Row[]> {
  await using source = await openSource(join(dataDirectory, `${name}.jsonl.gz`));
  return (await Array.fromAsync(source.readRows())).flat().map((row) => parseRow(row) as Row);
}

/** Passes JSON through a script of this directory. Undefined unless `PYTHON` names an interpreter that has the module. */
export function runPeer<Output>(module: string, script: string, input: unknown): Output | undefined {
  const python = process.env.PYTHON;
  const hasIt = 'import importlib.util, sys; sys.exit(not importlib.util.find_spec(sys.argv[1]))';
  if (!python || spawnSync(python, ['-c', hasIt, module]).status !== 0) return undefined;
  const options = { input: JSON.stringify(input), encoding: 'utf8', maxBuffer: 2 ** 28 } as const;
  const run = spawnSync(python, [join(import.meta.dirname, script)], options);
  if (run.status !== 0) throw new Error(`${script} failed: ${run.stderr}`);
  return JSON.parse(run.stdout);
}
