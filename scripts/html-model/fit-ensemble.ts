// Gradient boosting with logistic loss, on histograms of the quantized features.
import { FEATURE_LEVELS, type FeatureTable, MAX_FEATURE_COUNT } from '../../src/text/html/feature-table.ts';
import {
  findLeaf,
  LEAF_COUNT,
  LEAF_SCALE,
  type TreeEnsemble,
  toProbability,
} from '../../src/text/html/tree-ensemble.ts';
import type { Random } from '../../src/util/random.ts';

export interface TrainingPage {
  table: FeatureTable;
  /** The rows of `table` to fit. */
  rows: number[];
  labels: Float32Array;
  /** Per block. The weights of a page's content sum to about 1. */
  weights: Float32Array;
}

export interface BoostingOptions {
  treeCount: number;
  learningRate: number;
  /** L2 regularization of the leaf values, in the unit of the weights. */
  regularization: number;
}

const FEATURE_SAMPLE_RATIO = 0.3;
/** A row with a smaller gradient is sampled in proportion to it and reweighted. */
const MIN_SAMPLED_GRADIENT = 0.004;
/** Blocks of one page are correlated, so each tree sees a sample of whole pages. */
const PAGE_SAMPLE_RATIO = 0.6;

interface Sample {
  values: Uint8Array;
  offset: number;
  gradient: number;
  hessian: number;
}

function findBestSplit(samples: Sample[], columns: number[], regularization: number): [number, number] {
  const histogram = new Float64Array(columns.length * FEATURE_LEVELS * 2);
  let [gradientSum, hessianSum] = [0, 0];
  for (const { values, offset, gradient, hessian } of samples) {
    gradientSum += gradient;
    hessianSum += hessian;
    for (let index = 0; index < columns.length; index++) {
      const bin = 2 * (index * FEATURE_LEVELS + values[offset + columns[index]]);
      histogram[bin] += gradient;
      histogram[bin + 1] += hessian;
    }
  }
  const computeGain = (gradient: number, hessian: number): number => gradient ** 2 / (hessian + regularization);
  let bestGain = computeGain(gradientSum, hessianSum) + 1e-6;
  let bestSplit: [number, number] = [0, FEATURE_LEVELS - 1];
  for (const [index, column] of columns.entries()) {
    let [gradient, hessian] = [0, 0];
    for (let level = 0; level < FEATURE_LEVELS - 1; level++) {
      gradient += histogram[2 * (index * FEATURE_LEVELS + level)];
      hessian += histogram[2 * (index * FEATURE_LEVELS + level) + 1];
      const gain = computeGain(gradient, hessian) + computeGain(gradientSum - gradient, hessianSum - hessian);
      if (gain > bestGain) [bestGain, bestSplit] = [gain, [column, level]];
    }
  }
  return bestSplit;
}

export function fitEnsemble(pages: TrainingPage[], options: BoostingOptions, random: Random): TreeEnsemble {
  const { treeCount, learningRate, regularization } = options;
  const featureNames = [...pages[0].table.names];
  const features = new Uint8Array(treeCount * LEAF_COUNT);
  const thresholds = new Uint8Array(treeCount * LEAF_COUNT);
  const leaves = new Int16Array(treeCount * LEAF_COUNT);
  const ensemble = { featureNames, features, thresholds, leaves };
  const pageSums = pages.map(({ labels }) => new Int32Array(labels.length));

  for (let tree = 0; tree < leaves.length; tree += LEAF_COUNT) {
    const rootSamples: Sample[] = [];
    for (const [pageIndex, { table, rows, labels, weights }] of pages.entries()) {
      if (random.nextFloat() > PAGE_SAMPLE_RATIO) continue;
      for (const row of rows) {
        const probability = toProbability(pageSums[pageIndex][row]);
        const gradient = weights[row] * (labels[row] - probability);
        const hessian = weights[row] * probability * (1 - probability);
        const rate = Math.min(1, (Math.abs(gradient) + hessian) / MIN_SAMPLED_GRADIENT);
        if (random.nextFloat() < rate)
          rootSamples.push({
            values: table.values,
            offset: row * MAX_FEATURE_COUNT,
            gradient: gradient / rate,
            hessian: hessian / rate,
          });
      }
    }
    const growNode = (node: number, samples: Sample[]): void => {
      if (node >= LEAF_COUNT) {
        const gradient = samples.reduce((sum, sample) => sum + sample.gradient, 0);
        const hessian = samples.reduce((sum, sample) => sum + sample.hessian, regularization);
        leaves[tree + node - LEAF_COUNT] = Math.round((LEAF_SCALE * learningRate * gradient) / hessian);
        return;
      }
      const columns = [...featureNames.keys()].filter(() => random.nextFloat() < FEATURE_SAMPLE_RATIO);
      const [column, threshold] = findBestSplit(samples, columns, regularization);
      features[tree + node] = column;
      thresholds[tree + node] = threshold;
      const children: Sample[][] = [[], []];
      for (const sample of samples) children[sample.values[sample.offset + column] > threshold ? 1 : 0].push(sample);
      growNode(2 * node, children[0]);
      growNode(2 * node + 1, children[1]);
    };
    growNode(1, rootSamples);
    for (const [pageIndex, { table, rows }] of pages.entries())
      for (const row of rows) pageSums[pageIndex][row] += leaves[findLeaf(ensemble, tree, table, row)];
  }
  return ensemble;
}
