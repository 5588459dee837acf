import { basename, join } from 'node:path';
import { MEDIA_KEYS } from '../../chat/fields.ts';
import { assertDistinctPaths, OutputFile } from '../../io/sinks/output-file.ts';
import { hashJsonValue, type JsonHash } from '../../kernel/json-hasher.ts';
import { Random } from '../../util/random.ts';
import { defineOperation, type LibraryOptions, type Params, runOperation } from '../operation.ts';
import { createInputError } from '../options/checks.ts';
import { boolean, nonEmptyText, number, withDefault } from '../options/declare-option.ts';
import { inputFile, randomSeed, readOptions } from '../options/shared-options.ts';
import { redactLocation } from '../reports/report-file.ts';
import { hashRow, JsonHashInterner } from '../rows/key-hash.ts';
import { getTurnsKey, hasMediaKey, KEY_FIELDS, toVerbatimKey } from '../rows/row-keys.ts';
import { defineRowMapper, LIGHT_MAPPER_BYTES, type ParsedRow } from '../rows/row-mapper.ts';
import { RowReader } from '../rows/row-reader.ts';
import { RowSpool } from '../rows/row-spool.ts';

const OPTIONS = {
  input: inputFile,
  outdir: withDefault(nonEmptyText(), '.', 'directory for NAME_train.jsonl and NAME_val.jsonl', {
    valueName: 'directory',
    shortFlag: 'o',
    aliases: ['output-dir'],
  }),
  ratio: withDefault(number({ min: 0, max: 1 }), 0.9, 'fraction of the rows for training', { valueName: 'fraction' }),
  seed: randomSeed,
  shuffle: withDefault(boolean(), true, 'shuffle; without it the last rows are for validation'),
  groupPrompts: withDefault(boolean(), true, 'keep rows with the same prompt in one set'),
  ...readOptions,
};

export interface SplitReport {
  total: number;
  train_count: number;
  val_count: number;
  distinct_prompts: number;
  invalid_json_rows: number;
  train_path: string;
  val_path: string;
  ratio: number;
  seed: number;
  shuffle: boolean;
}

function getSplitPaths(input: string, outdir: string): [train: string, validation: string] {
  const name = input === '-' ? 'stdin' : basename(redactLocation(input)).replace(/(?<=.)(\.\w+)?(\.gz|\.zst)?$/i, '');
  return [join(outdir, `${name}_train.jsonl`), join(outdir, `${name}_val.jsonl`)];
}

export const operation = defineOperation({
  options: OPTIONS,
  examples: ['split data.jsonl --outdir splits/ --ratio 0.95'],
  run: splitRows,
  listOutputFiles: ({ input, outdir }) => getSplitPaths(input, outdir),
});

export type SplitOptions = LibraryOptions<typeof OPTIONS, 'input' | 'outdir'>;

/** Rows with the same prompt go to the same set, so that no validation prompt occurs in training. */
export const splitJsonl = (input: string, outdir: string, options: SplitOptions = {}): Promise<SplitReport> =>
  runOperation(operation, { ...options, input, outdir });

/** The same text with another image is another prompt. A row without a prompt is grouped only with its copies. */
function hashGroupKey(row: ParsedRow): JsonHash {
  const { value } = row;
  const key = getTurnsKey(value, ['user']);
  if (key === undefined) return hashRow(row);
  if (hasMediaKey(value)) {
    const media = MEDIA_KEYS.flatMap((name) => value[name] || []);
    if (media.length > 0) key.push([toVerbatimKey(media)]);
  }
  return hashJsonValue(key, true);
}

export const rowMapper = defineRowMapper(import.meta.url, (_config: object) => hashGroupKey, LIGHT_MAPPER_BYTES);

async function splitRows(params: Params<typeof OPTIONS>): Promise<SplitReport> {
  const { input, outdir, ratio, seed, shuffle } = params;
  const random = new Random(seed);
  const [trainPath, validationPath] = getSplitPaths(input, outdir);
  assertDistinctPaths([input], [trainPath, validationPath]);

  await using reader = await RowReader.open(input, { ...params, selectedFields: KEY_FIELDS });
  using spool = new RowSpool();
  const prompts = new JsonHashInterner();
  const groups: number[] = [];
  await reader.forEachResult(rowMapper, {}, (promptHash, { json }) => {
    const promptIndex = prompts.add(promptHash);
    groups.push(params.groupPrompts ? promptIndex : groups.length);
    spool.add(json);
  });

  const needsBothSets = ratio > 0 && ratio < 1;
  if (needsBothSets && groups.every((group) => group === 0)) {
    throw createInputError(
      groups.length < 2
        ? `${reader.ref} has fewer than 2 rows, so it cannot be split.`
        : `All ${groups.length} rows have the same prompt, so one set would be empty. Use --no-group-prompts to split by row.`,
    );
  }

  const order = groups.map((_, row) => row);
  if (shuffle) random.shuffle(order);
  // The epsilon keeps 100 × 0.29 from rounding down to 28.
  const trainTarget = Math.floor(groups.length * ratio + 1e-9);
  const [train, validation] = partitionRows(order, groups, trainTarget, needsBothSets);
  await using trainFile = await OutputFile.openForRows(trainPath);
  await using validationFile = await OutputFile.openForRows(validationPath);
  await spool.writeParts([
    [trainFile, train],
    [validationFile, validation],
  ]);
  await trainFile.commit();
  await validationFile.commit();
  return {
    total: groups.length,
    train_count: train.length,
    val_count: validation.length,
    distinct_prompts: prompts.size,
    invalid_json_rows: reader.invalidRows,
    train_path: trainPath,
    val_path: validationPath,
    ratio,
    seed,
    shuffle,
  };
}

const [UNASSIGNED, TRAINING, VALIDATION] = [0, 1, 2];

function partitionRows(
  order: number[],
  groups: number[],
  trainTarget: number,
  needsBothSets: boolean,
): [train: number[], validation: number[]] {
  const sizes = new Uint32Array(groups.length);
  groups.forEach((group) => {
    sizes[group]++;
  });
  // At its first row, a group is assigned to training if that brings the training size closer to the target.
  const sets = new Uint8Array(groups.length);
  let trainSize = 0;
  order.forEach((row) => {
    const group = groups[row];
    if (sets[group] !== UNASSIGNED) return;
    sets[group] = trainSize + sizes[group] / 2 <= trainTarget ? TRAINING : VALIDATION;
    if (sets[group] === TRAINING) trainSize += sizes[group];
  });

  if (needsBothSets && (trainSize === 0 || trainSize === groups.length)) {
    // The empty set takes the smallest groups until it reaches its target. The largest group never moves.
    let missingRows = Math.max(1, trainSize === 0 ? trainTarget : groups.length - trainTarget);
    const groupsBySize = [...new Set(order.map((row) => groups[row]))].sort((a, b) => sizes[a] - sizes[b]);
    for (const group of groupsBySize.slice(0, -1)) {
      if (missingRows <= 0) break;
      sets[group] = trainSize === 0 ? TRAINING : VALIDATION;
      missingRows -= sizes[group];
    }
  }
  const selectRows = (set: number): number[] => order.filter((row) => sets[groups[row]] === set);
  return [selectRows(TRAINING), selectRows(VALIDATION)];
}
