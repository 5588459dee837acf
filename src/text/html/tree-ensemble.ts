// Evaluates a sum of decision trees over a feature table.
import { type FeatureTable, MAX_FEATURE_COUNT } from './feature-table.ts';

/** Every tree has five levels of splits. */
export const LEAF_COUNT = 32;
/** Leaf values are log-odds, stored as integers in units of `1 / LEAF_SCALE`. */
export const LEAF_SCALE = 1000;

/**
 * Complete binary trees, `LEAF_COUNT` entries per tree in each array. Splits are in heap order from index 1: node `n`
 * continues at `2n + 1` if its feature exceeds its threshold, else at `2n`.
 */
export interface TreeEnsemble {
  readonly featureNames: string[];
  readonly features: Uint8Array;
  readonly thresholds: Uint8Array;
  readonly leaves: Int16Array;
}

/** The stored form: one string per tree, with its splits (`feature>threshold`) and then its leaves. */
export interface SerializedEnsemble {
  featureNames: string[];
  trees: string[];
}

export function serializeEnsemble({ featureNames, features, thresholds, leaves }: TreeEnsemble): SerializedEnsemble {
  const trees = Array.from({ length: leaves.length / LEAF_COUNT }, (_, tree) => {
    const nodes = Array.from({ length: LEAF_COUNT }, (_, node) => tree * LEAF_COUNT + node);
    const splits = nodes.slice(1).map((node) => `${features[node]}>${thresholds[node]}`);
    return [...splits, ...nodes.map((node) => leaves[node])].join(' ');
  });
  return { featureNames, trees };
}

export function deserializeEnsemble({ featureNames, trees }: SerializedEnsemble): TreeEnsemble {
  const fields = trees.map((tree) => tree.split(' '));
  const splits = fields.flatMap((tree) => ['0>0', ...tree.slice(0, LEAF_COUNT - 1)]).map((split) => split.split('>'));
  return {
    featureNames,
    features: Uint8Array.from(splits, ([feature]) => Number(feature)),
    thresholds: Uint8Array.from(splits, ([, threshold]) => Number(threshold)),
    leaves: Int16Array.from(
      fields.flatMap((tree) => tree.slice(LEAF_COUNT - 1)),
      Number,
    ),
  };
}

/** Returns the index in `ensemble.leaves` of the leaf that a row reaches in the tree that starts at index `tree`. */
export function findLeaf(
  { features, thresholds }: TreeEnsemble,
  tree: number,
  { values }: FeatureTable,
  row: number,
): number {
  const offset = row * MAX_FEATURE_COUNT;
  // One line per level, because V8 does not unroll the loop. The sign bit selects the child without a branch.
  let node = 2 + ((thresholds[tree + 1] - values[offset + features[tree + 1]]) >>> 31);
  node = 2 * node + ((thresholds[tree + node] - values[offset + features[tree + node]]) >>> 31);
  node = 2 * node + ((thresholds[tree + node] - values[offset + features[tree + node]]) >>> 31);
  node = 2 * node + ((thresholds[tree + node] - values[offset + features[tree + node]]) >>> 31);
  node = 2 * node + ((thresholds[tree + node] - values[offset + features[tree + node]]) >>> 31);
  return tree + node - LEAF_COUNT;
}

export const toProbability = (leafSum: number): number => 1 / (1 + Math.exp(-leafSum / LEAF_SCALE));

/** For each of `rows`, sets `probabilities[row]` to the probability that its block is main content. */
export function predictProbabilities(
  ensemble: TreeEnsemble,
  table: FeatureTable,
  rows: number[],
  probabilities: Float32Array,
): void {
  const { leaves } = ensemble;
  for (const row of rows) {
    let sum = 0;
    for (let tree = 0; tree < leaves.length; tree += LEAF_COUNT) sum += leaves[findLeaf(ensemble, tree, table, row)];
    probabilities[row] = toProbability(sum);
  }
}
