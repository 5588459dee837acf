import { once } from 'node:events';
import { createReadStream, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Source } from '../../src/core/source.ts';
import { parseRow } from '../../src/io/row.ts';
import { createStreamSource, openSource } from '../../src/io/sources/open-source.ts';

interface FixturePair {
  path: string;
  expected: unknown[];
}

const FORMATS = [
  { label: 'CSV', extension: 'csv', expectedSuffix: '.json' },
  { label: 'Parquet', extension: 'parquet', expectedSuffix: '.expected.json' },
];

/** Two expected files hold what their CSV does not: another phone number, and a carriage return. */
const CORRECTIONS: Record<string, [expected: string, inFile: string]> = {
  'location_coordinates.csv': ['1234567890', '2095257564'],
  'newlines_crlf.csv': ['\\r', ''],
};

export async function measure(
  dataDirectory: string,
): Promise<{ description: string; measuredValue: string; target: string; met: boolean }[]> {
  const results = [];
  for (const { label, extension, expectedSuffix } of FORMATS) {
    const pairs = listFixturePairs(join(dataDirectory, 'formats', extension), `.${extension}`, expectedSuffix);
    const corrected = pairs.filter(({ path }) => basename(path) in CORRECTIONS).length;
    const note = corrected > 0 ? ` (${corrected} expected files corrected to match their CSV)` : '';
    await using server = createServer((request, response) => {
      createReadStream(pairs[Number(request.url?.slice(1))].path).pipe(response);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const { port } = server.address() as AddressInfo;
    const sourceFactories: Record<string, (path: string, index: number) => Promise<Source> | Source> = {
      'a local path': (path) => openSource(path),
      'a URL': (_path, index) => openSource(`http://127.0.0.1:${port}/${index}`, { allowPrivateHosts: true }),
      "a key-value record's stream": (path) => createStreamSource('record', async () => createReadStream(path)),
    };
    for (const [sourceKind, open] of Object.entries(sourceFactories)) {
      const mismatches: string[] = [];
      for (const [index, { path, expected }] of pairs.entries()) {
        const values = await readValues(await open(path, index)).catch((error) => error);
        if (!isDeepStrictEqual(values, expected)) mismatches.push(basename(path));
      }
      results.push({
        description: `${label} files read as expected through ${sourceKind}${note}`,
        measuredValue: `${pairs.length - mismatches.length} of ${pairs.length}${mismatches.length > 0 ? ` (not ${mismatches.join(', ')})` : ''}`,
        target: 'all',
        met: pairs.length > 0 && mismatches.length === 0,
      });
    }
  }
  return results;
}

function listFixturePairs(directory: string, suffix: string, expectedSuffix: string): FixturePair[] {
  return readdirSync(directory)
    .filter((name) => name.endsWith(suffix))
    .map((name) => {
      const json = readFileSync(join(directory, basename(name, suffix) + expectedSuffix), 'utf8');
      const expected = [JSON.parse(name in CORRECTIONS ? json.replace(...CORRECTIONS[name]) : json)].flat();
      return { path: join(directory, name), expected };
    });
}

async function readValues(opened: Source): Promise<unknown[]> {
  await using source = opened;
  return (await Array.fromAsync(source.readRows())).flat().map(parseRow);
}
