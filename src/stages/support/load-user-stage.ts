import { statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { CleanerError } from '../../core/errors.ts';
import type { Stage } from '../../core/stage.ts';

/** A user's stage after validation. With `url` it is plain JSON, so that threads and queue workers can import it. */
export type UserStageRef = Pick<Stage, 'name' | 'version'> & ({ url: string } | { stage: Stage });

const createStageError = (detail: string, cause?: unknown): CleanerError =>
  new CleanerError('INVALID_INPUT', `stages: ${detail}`, { cause });

/** Imports and validates each module path, file URL or stage object of the `stages` option. */
export async function resolveUserStages(specifiers: readonly (string | URL | Stage)[]): Promise<UserStageRef[]> {
  const refs = await Array.fromAsync(specifiers, async (specifier, index): Promise<UserStageRef> => {
    if (typeof specifier !== 'string' && !(specifier instanceof URL)) {
      const { name, version } = validateStage(specifier, `element ${index}`);
      return { name, version, stage: specifier };
    }
    const url = getVersionedUrl(`${specifier}`);
    const { name, version } = await importStage(url);
    return { name, version, url };
  });
  const repeated = refs.find(({ name }, index) => refs.findIndex((ref) => ref.name === name) < index);
  if (repeated) throw createStageError(`two stages have the name ${repeated.name}`);
  return refs;
}

export const loadUserStage = async (ref: UserStageRef): Promise<Stage> =>
  'stage' in ref ? ref.stage : importStage(ref.url);

/** The query makes a long-lived process import an edited file again, and invalidates a queue's cached shards. */
function getVersionedUrl(specifier: string): string {
  const url = specifier.startsWith('file:') ? new URL(specifier) : pathToFileURL(specifier);
  const stats = statSync(url, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw createStageError(`${specifier} is not a file`);
  url.searchParams.set('version', `${stats.size}-${stats.mtimeMs}`);
  return url.href;
}

async function importStage(url: string): Promise<Stage> {
  const path = decodeURIComponent(new URL(url).pathname);
  const module = await import(url).catch((error) =>
    Promise.reject(createStageError(`${path} cannot be imported: ${error}`, error)),
  );
  return validateStage(module.default, `the default export of ${path}`);
}

function validateStage(stage: Partial<Stage> | undefined, label: string): Stage {
  const missing = [
    !(typeof stage?.name === 'string' && stage.name) && 'a string name',
    !Number.isFinite(stage?.version) && 'a numeric version',
    typeof stage?.processDocument !== 'function' && 'a processDocument function',
  ].filter(Boolean);
  if (missing.length > 0) throw createStageError(`${label} needs ${missing.join(', ')}`);
  return stage as Stage;
}
