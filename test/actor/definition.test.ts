import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { validateInputSchema } from '@apify/input_schema';
import * as schemas from '@apify/json_schemas';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { serializeInputSchema } from '../../scripts/input-schema.ts';
import { renderNotices } from '../../scripts/notices.ts';
import { parseInput } from '../../src/actor/input.ts';
import { ROOT, readJson } from '../support/cli.ts';

const resolveActorPath = (path: string) => join(ROOT, '.actor', path);
const actor = readJson(resolveActorPath('actor.json'));
const { properties } = readJson(resolveActorPath(actor.input));

for (const [path, validate] of [
  ['actor.json', schemas.getActorSchemaValidator()],
  [actor.input, schemas.getInputSchemaValidator()],
  [actor.output, schemas.getOutputSchemaValidator()],
  [actor.storages.dataset, schemas.getDatasetSchemaValidator()],
  [actor.storages.keyValueStore, schemas.getKeyValueStoreSchemaValidator()],
]) {
  test(`Apify's validator accepts ${path}`, () => {
    assert.ok(validate(readJson(resolveActorPath(path))), JSON.stringify(validate.errors));
  });
}

test("the input schema passes the checks of Apify's builder", () => {
  const ajv = new Ajv2019({ strict: false, code: { optimize: false }, inlineRefs: false });
  assert.doesNotThrow(() => validateInputSchema(ajv, readJson(resolveActorPath(actor.input))));
});

test('the input schema is the one that the options give', () => {
  assert.equal(
    readFileSync(resolveActorPath(actor.input), 'utf8'),
    serializeInputSchema(),
    'run `npm run generate:schemas`',
  );
});

test("the input schema has every field, with the Actor's own defaults", () => {
  const { payload: _, ...input } = parseInput({});
  const defaults = Object.fromEntries(Object.entries(properties).map(([name, field]) => [name, field.default]));
  // The default of maxChars depends on chunking, so the schema has none.
  assert.deepEqual(defaults, { ...input, maxChars: undefined });
});

test('actor.json names the Dockerfile and the version of the package', () => {
  assert.ok(existsSync(resolveActorPath(actor.dockerfile)));
  assert.ok(readJson(join(ROOT, 'package.json')).version.startsWith(`${actor.version}.`));
});

test('THIRD_PARTY_NOTICES is the one that the lock file gives', () => {
  assert.ok(
    readFileSync(join(ROOT, 'THIRD_PARTY_NOTICES'), 'utf8') === renderNotices(),
    'run `npm run generate:notices`',
  );
});
