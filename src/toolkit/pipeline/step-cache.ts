import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { VERSION } from '../../core/version.ts';
import { isUrl } from '../../io/locations.ts';
import { listInputLocations, resolveInputs } from '../../io/sources/resolve-inputs.ts';
import { listShards } from '../package/shard-manifest.ts';
import { readJsonObject } from '../reports/report-file.ts';
import { isJsonObject, type JsonObject } from '../rows/json-values.ts';
import { writeJsonFile } from '../rows/row-writer.ts';
import type { PlannedStep } from './plan.ts';

const FILE_NAME = '.cleanllm-run.json';

/** Records finished steps in a file beside the pipeline's first output, so that a later run can skip them. */
export class StepCache {
  readonly #path: string | undefined;
  readonly #entries: JsonObject;

  private constructor(path: string | undefined, entries: JsonObject) {
    this.#path = path;
    this.#entries = entries;
  }

  /** A missing or corrupt cache file counts as empty. */
  static async open(steps: PlannedStep[]): Promise<StepCache> {
    const first = steps
      .flatMap(({ outputs, outputFiles }) => [...outputs, ...outputFiles])
      .find((output) => output !== '-' && !output.startsWith('/dev/'));
    const path = first && join(dirname(first), FILE_NAME);
    return new StepCache(path, path ? await readJsonObject(path, 'a step cache').catch(() => ({})) : {});
  }

  /** Identifies the step's params and the versions of its inputs. Undefined if an input has no version, such as a URL. */
  static async computeCacheKey({ type, params, inputs, outputs }: PlannedStep): Promise<string | undefined> {
    if (inputs.some(isUrl) || [...inputs, ...outputs].includes('-')) return undefined;
    const inputVersions = [];
    for (const input of inputs) {
      const stats = statSync(input, { throwIfNoEntry: false });
      if (stats?.isFile()) inputVersions.push(getFileVersion(input));
      else if (stats?.isDirectory()) inputVersions.push((await listDirectoryInputs(input)).map(getFileVersion));
      else return undefined;
    }
    return JSON.stringify([VERSION, type, params, inputVersions]);
  }

  /** Returns the step's report if it last ran with `cacheKey` and its outputs are unchanged. */
  getCachedReport(index: number, step: PlannedStep, cacheKey: string | undefined): JsonObject | undefined {
    const entry = this.#entries[index];
    if (cacheKey === undefined || !isJsonObject(entry) || entry.basis !== cacheKey) return undefined;
    return entry.outputs === getOutputVersions(step) && isJsonObject(entry.report) ? entry.report : undefined;
  }

  async saveReport(index: number, step: PlannedStep, cacheKey: string | undefined, report: object): Promise<void> {
    if (this.#path === undefined || cacheKey === undefined) return;
    this.#entries[index] = { basis: cacheKey, outputs: getOutputVersions(step), report };
    await writeJsonFile(this.#path, this.#entries);
  }
}

/** A step reads either the shards in a directory or the files that the row reader selects there. */
async function listDirectoryInputs(directory: string): Promise<string[]> {
  const shardNames = await listShards(directory).catch(() => []);
  const inputs = await resolveInputs([directory]).catch(() => []);
  return [...shardNames.map((name) => join(directory, name)), ...listInputLocations(inputs)];
}

/** Uses ctime, which changes even when a write preserves the size and the mtime. */
function getFileVersion(path: string): string {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return `${path} ${stats?.ino} ${stats?.size} ${stats?.ctimeNs}`;
}

/** An output directory may also hold other steps' files, so only its shards and the listed `outputFiles` count. */
function getOutputVersions({ outputs, outputFiles }: PlannedStep): string {
  const listFiles = (output: string): string[] =>
    statSync(output, { throwIfNoEntry: false })?.isDirectory()
      ? readdirSync(output)
          .filter((name) => name.startsWith('shard-'))
          .map((name) => join(output, name))
      : [output];
  return [...outputs.flatMap(listFiles), ...outputFiles].sort().map(getFileVersion).join('\n');
}
