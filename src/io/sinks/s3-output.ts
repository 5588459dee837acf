import { createReadStream, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import {
  connectToS3,
  createS3Error,
  getS3Status,
  listObjects,
  parseS3Location,
  throwMissingS3Packages,
} from '../s3-client.ts';
import type { OutputDirectory } from './output-directory.ts';
import { S3Lock } from './s3-lock.ts';

/** S3 takes 10,000 parts of at least 5 MB. */
const MAX_PART_COUNT = 10_000;
const MIN_PART_BYTES = 16 * 1024 * 1024;

const loadUploader = () => import('@aws-sdk/lib-storage').catch(throwMissingS3Packages);

const throwWriteError = (error: unknown, location: string): never => {
  throw createS3Error(error, 'OUTPUT_FAILED', `write ${location}`);
};

/** The object appears only when all of it has been uploaded. */
export async function uploadFile(path: string, location: string): Promise<void> {
  const [{ client }, { Upload }] = await Promise.all([connectToS3(), loadUploader()]);
  const partSize = Math.max(MIN_PART_BYTES, Math.ceil(statSync(path).size / MAX_PART_COUNT));
  await new Upload({ client, params: { ...parseS3Location(location), Body: createReadStream(path) }, partSize })
    .done()
    .catch((error) => throwWriteError(error, location));
}

/** Returns undefined if another run holds the lock `lockName`. A wrong bucket or wrong credentials fail here, before the run. */
export async function openS3Directory(location: string, lockName: string): Promise<OutputDirectory | undefined> {
  const root = location.replace(/\/?$/, '/');
  const [{ sdk, client }] = await Promise.all([connectToS3(), loadUploader()]);
  const onError = (error: unknown): never => throwWriteError(error, location);
  const files = await listObjects(root, 1).catch(onError);
  const lock = await S3Lock.acquire({ sdk, client }, root + lockName).catch(onError);
  if (!lock) return undefined;
  return {
    stagingParent: tmpdir(),
    existingNames: files.map(({ path }) => path),
    getLocation: (name) => root + name,
    async readText(name) {
      try {
        return await (
          await client.send(new sdk.GetObjectCommand(parseS3Location(root + name)))
        ).Body?.transformToString();
      } catch (error) {
        return getS3Status(error) === 404 ? undefined : onError(error);
      }
    },
    async commitFile(name, path) {
      await lock.renew().catch(onError);
      await uploadFile(path, root + name);
    },
    async removeFile(name) {
      await client
        .send(new sdk.DeleteObjectCommand(parseS3Location(root + name)))
        .catch((error) => throwWriteError(error, root + name));
    },
    [Symbol.asyncDispose]: () => lock[Symbol.asyncDispose](),
  };
}
