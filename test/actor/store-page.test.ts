import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parseInput } from '../../src/actor/input.ts';
import { cleanRecords } from '../../src/run/local.ts';
import { ROOT, readJson } from '../support/cli.ts';
import { getNamedExample } from '../support/docs.ts';

const page = readFileSync(join(ROOT, '.actor', readJson(join(ROOT, '.actor/actor.json')).readme), 'utf8');
const readExample = (name: string) => JSON.parse(getNamedExample(`store-${name}`, '../.actor/README.md'));

test('the Store page has no npm commands and no relative links', () => {
  assert.match(page, /How much does it cost/);
  assert.doesNotMatch(page, /\bnp[mx] |\]\((?!https:)/);
});

test('its inputs are valid, and the first produces the output that it shows', async () => {
  assert.equal(parseInput({ ...readExample('manifest'), datasetId: 'crawl' }).mode, 'manifest');
  const { datasetId, ...options } = readExample('input');
  assert.equal(parseInput(readExample('input')).datasetId, datasetId);
  const markdown =
    '# Fares\n\nA return ticket to the island costs twelve euros. Write to desk@example.com to book for a group.';
  const crawl = [{ url: 'https://example.com/fares', markdown, metadata: { title: 'Island ferry' } }];
  assert.partialDeepStrictEqual((await cleanRecords(crawl, options)).rows[0], readExample('output'));
});

test('the form labels that it names exist', () => {
  const { properties } = readJson(join(ROOT, '.actor/input_schema.json'));
  const getLabels = ({ title, groupCaption, enumTitles }) => [title, groupCaption, enumTitles].flat();
  const labels = Object.values(properties).flatMap(getLabels);
  const consoleLabels = ['Start', 'Report', 'Integrations', 'Run succeeded', 'Input', 'Issues'];
  const boldTexts = page.slice(page.indexOf('## How to')).matchAll(/\*\*(.+?)\*\*/g);
  const isKnown = (text) => [...labels, ...consoleLabels].some((label) => label?.split(':')[0] === text);
  assert.deepEqual([...boldTexts.map(([, text]) => text).filter((text) => !isKnown(text))], []);
});
