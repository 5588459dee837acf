// Counts the labelled names of pii.jsonl.gz that are fully masked, under any name type.
import { join } from 'node:path';
import { NameFinder } from '../../src/models/name-finder.ts';
import { exitWithUsage, getExportDirectory, NER_MODEL, readRows } from './common.ts';

interface LabeledRow {
  text: string;
  spans: { type: string; start: number; end: number }[];
}

const [dataDirectory, modelsDirectory] = process.argv.slice(2);
if (!modelsDirectory) exitWithUsage('npm run check:names -- DATA_DIR MODELS_DIR');

const rows = (await readRows(join(dataDirectory, 'pii.jsonl.gz'))) as unknown as LabeledRow[];
await using finder = await NameFinder.load({ model: getExportDirectory(modelsDirectory, NER_MODEL) });
const found = await finder.findNames(rows.map(({ text }) => text));

for (const type of ['PERSON', 'ORGANIZATION', 'GPE']) {
  const isMasked = rows.flatMap(({ text, spans }, row) => {
    const isCovered = (index: number): boolean =>
      !/\p{L}/u.test(text[index]) || found[row].some(({ start, end }) => start <= index && index < end);
    return spans
      .filter((span) => span.type === type)
      .map(({ start, end }) => Array.from({ length: end - start }, (_, offset) => start + offset).every(isCovered));
  });
  const masked = isMasked.filter(Boolean).length;
  console.log(
    `${type}: ${masked} of ${isMasked.length} masked whole (${((100 * masked) / isMasked.length).toFixed(1)}%)`,
  );
}
const spans = found.flatMap((spans, row) => spans.map((span) => ({ ...span, labels: rows[row].spans })));
const onLabels = spans.filter(({ start, end, labels }) =>
  labels.some((label) => label.start < end && start < label.end),
);
console.log(`${onLabels.length} of ${spans.length} masks fall on labelled personal data`);
