import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readConversation } from '../../chat/index.ts';
import type { Row } from '../../core/source.ts';
import { VERSION } from '../../core/version.ts';
import { formatCsvLine } from '../../io/formats/csv-writer.ts';
import { parseRow } from '../../io/row.ts';
import { assertDistinctPaths, OutputFile, writeFileAtomically } from '../../io/sinks/output-file.ts';
import { defineOperation, type LibraryOptions, type Params, runOperation } from '../operation.ts';
import { createInputError } from '../options/checks.ts';
import { nonEmptyText, required, toggle } from '../options/declare-option.ts';
import { htmlReportFile, inputFile } from '../options/shared-options.ts';
import { readJsonObject, redactLocation } from '../reports/report-file.ts';
import type { JsonObject } from '../rows/json-values.ts';
import { writeJsonFile } from '../rows/row-writer.ts';
import { drawSample, type SampleReport, samplingOptions } from '../select/sample.ts';
import { type Checksum, computeChecksum } from './checksum.ts';

const SAMPLE_FILE = 'audit_sample.jsonl';
const INDEX_FILE = 'audit_index.csv';
const README_FILE = 'AUDIT_README.md';
const SUMMARY_FILE = 'audit_summary.json';
const MANIFEST_FILE = 'manifest.json';

const ROW_COLUMNS = ['id', 'source', 'problem_id', 'difficulty_bucket'];
const COLUMNS = ['sample_idx', 'input_line_number', ...ROW_COLUMNS, 'has_tests', 'num_messages', 'num_tests'];
const REVIEWER_COLUMNS = ['review_status', 'review_label', 'notes'];

const OPTIONS = {
  input: inputFile,
  outdir: required(nonEmptyText(), 'directory for the bundle', { valueName: 'directory', role: 'output' }),
  ...samplingOptions,
  overwrite: toggle('replace a bundle even if it was edited'),
  reportHtml: htmlReportFile('write the sample as one HTML page, outside the bundle'),
};

export interface BundleFile extends Checksum {
  path: string;
}

export interface AuditReport extends SampleReport {
  outdir: string;
  schema: string | null;
  index_rows: number;
  bundle_files: BundleFile[];
}

const getAuditPaths = (outdir: string): string[] =>
  [SAMPLE_FILE, INDEX_FILE, README_FILE, SUMMARY_FILE, MANIFEST_FILE].map((name) => join(outdir, name));

export const operation = defineOperation({
  options: OPTIONS,
  examples: ['audit data.jsonl --outdir audit_bundle -n 200 --stratify source'],
  run: writeAuditBundle,
  listOutputFiles: ({ outdir }) => getAuditPaths(outdir),
});

export type AuditOptions = LibraryOptions<typeof OPTIONS, 'input' | 'outdir'>;

/** Writes a sample, a review sheet, a summary and checksums. The output is deterministic. */
export const auditBundle = (input: string, outdir: string, options: AuditOptions): Promise<AuditReport> =>
  runOperation(operation, { ...options, input, outdir });

async function writeAuditBundle(params: Params<typeof OPTIONS>): Promise<AuditReport> {
  const { input, outdir } = params;
  assertDistinctPaths([input], [...getAuditPaths(outdir), params.reportHtml]);
  if (!params.overwrite) await assertBundleUnmodified(outdir);

  await using sample = await OutputFile.open(join(outdir, SAMPLE_FILE));
  await using index = await OutputFile.open(join(outdir, INDEX_FILE));
  index.writeLine(formatCsvLine([...COLUMNS, ...REVIEWER_COLUMNS]));
  let indexRows = 0;
  const page = params.reportHtml
    ? new (await import('../reports/report-html.ts')).AuditPage(params.reportHtml)
    : undefined;
  const sampleReport = await drawSample(input, params, async (rows) => {
    for (const row of rows) {
      sample.writeLine(row.json);
      index.writeLine(formatIndexLine(++indexRows, row));
      page?.add(row);
    }
    await Promise.all([sample.drain(), index.drain()]);
  });
  await sample.commit();
  await index.commit();
  const inputPath = redactLocation(input);
  await writeFileAtomically(join(outdir, README_FILE), formatReadme(inputPath, sampleReport));

  const describeFile = async (path: string): Promise<BundleFile> => ({
    path,
    ...(await computeChecksum(join(outdir, path))),
  });
  const files = await Promise.all([SAMPLE_FILE, INDEX_FILE, README_FILE].map(describeFile));
  const report = {
    outdir,
    schema: params.schema ?? null,
    ...sampleReport,
    index_rows: indexRows,
    bundle_files: files,
  };
  await writeJsonFile(join(outdir, SUMMARY_FILE), {
    command: 'audit',
    version: VERSION,
    input_path: inputPath,
    ...report,
  });
  await writeJsonFile(join(outdir, MANIFEST_FILE), { files: [...files, await describeFile(SUMMARY_FILE)] });
  await page?.write(input, report);
  return report;
}

/** Protects a reviewer's edits: throws unless every existing file of the bundle matches its checksum. */
async function assertBundleUnmodified(outdir: string): Promise<void> {
  const manifest = await readJsonObject(join(outdir, MANIFEST_FILE), 'a manifest').catch((): JsonObject => ({}));
  const listedFiles = Array.isArray(manifest.files) ? (manifest.files as Partial<BundleFile>[]) : [];
  for (const name of [SAMPLE_FILE, INDEX_FILE, README_FILE, SUMMARY_FILE, MANIFEST_FILE]) {
    const path = join(outdir, name);
    if (!existsSync(path)) continue;
    const entry = listedFiles.find((file) => file?.path === (name === MANIFEST_FILE ? SUMMARY_FILE : name));
    if (entry && (name === MANIFEST_FILE || entry.sha256 === (await computeChecksum(path)).sha256)) continue;
    throw createInputError(
      `${path} was edited, or is not from an audit. Choose another directory, or use --overwrite.`,
    );
  }
}

function formatIndexLine(sampleIndex: number, row: Row): string {
  const value = parseRow(row) as JsonObject;
  const formatCell = (field: unknown): string | null =>
    field === undefined || field === null ? null : typeof field === 'string' ? field : JSON.stringify(field);
  const tests = Array.isArray(value.tests) ? value.tests.length : null;
  return formatCsvLine([
    sampleIndex,
    row.line,
    ...ROW_COLUMNS.map((name) => formatCell(value[name])),
    Boolean(tests),
    readConversation(value)?.turns.length,
    tests,
    ...REVIEWER_COLUMNS.map(() => null),
  ]);
}

const formatReadme = (
  input: string,
  { sampled_rows, valid_rows_seen, seed, stratify }: SampleReport,
): string => `# Audit bundle

${sampled_rows} of the ${valid_rows_seen} eligible rows of \`${input}\`, drawn with seed ${seed}${
  stratify ? ` in proportion to \`${stratify.join('`, `')}\`` : ''
}.

1. Open \`${INDEX_FILE}\` in a spreadsheet. Row N of it describes line N of \`${SAMPLE_FILE}\`, and
   \`input_line_number\` leads back to the full dataset.
2. Read each sampled row, and fill in \`${REVIEWER_COLUMNS.join('`, `')}\`.

\`${SUMMARY_FILE}\` has the settings and counts. \`${MANIFEST_FILE}\` has each file's SHA-256 from before the review.
`;
