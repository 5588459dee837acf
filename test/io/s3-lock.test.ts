import assert from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import * as sdk from '@aws-sdk/client-s3';
import { S3Lock } from '../../src/io/sinks/s3-lock.ts';
import { startServer } from './support.ts';

const LOCATION = 's3://results/.cleanllm.lock';

/** Serves one object, and applies the conditions of a write atomically. */
async function startMockS3({ supportsConditions }) {
  const object = { body: undefined, version: 0 };
  const server = await startServer(async (request, response) => {
    const body = await text(request);
    const { 'if-match': ifMatch, 'if-none-match': ifNoneMatch } = request.headers;
    const etag = object.body === undefined ? undefined : `"${object.version}"`;
    if (request.method === 'GET') {
      if (!etag) return response.writeHead(404).end();
      return response.writeHead(200, { etag, 'last-modified': new Date().toUTCString() }).end(object.body);
    }
    if ((ifMatch || ifNoneMatch) && !supportsConditions) return response.writeHead(501).end();
    if ((ifMatch && ifMatch !== etag) || (ifNoneMatch && etag)) return response.writeHead(412).end();
    Object.assign(object, { body: request.method === 'PUT' ? body : undefined, version: object.version + 1 });
    response.end();
  });
  const client = new sdk.S3Client({
    endpoint: server.url,
    region: 'us-east-1',
    forcePathStyle: true,
    credentials: { accessKeyId: 'dummy', secretAccessKey: 'dummy' },
  });
  return { object, acquire: () => S3Lock.acquire({ sdk, client }, LOCATION), [Symbol.dispose]: server[Symbol.dispose] };
}

test('of runs that start together, one gets the lock, and only its holder renews or releases it', async () => {
  using s3 = await startMockS3({ supportsConditions: true });
  const [lock, ...others] = (await Promise.all(Array.from({ length: 8 }, s3.acquire))).filter(Boolean);
  assert.deepEqual(others, []);
  await lock.renew();
  s3.object.body = 'otherhost-1 owner\n';
  await assert.rejects(lock.renew(), /another run took over/);
  await lock[Symbol.asyncDispose]();
  assert.equal(s3.object.body, 'otherhost-1 owner\n');
});

test('a server without conditional writes still refuses a later run', async () => {
  using s3 = await startMockS3({ supportsConditions: false });
  const lock = await s3.acquire();
  assert.equal(await s3.acquire(), undefined);
  await lock[Symbol.asyncDispose]();
  assert.equal(s3.object.body, undefined);
});
