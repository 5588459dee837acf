import { Random } from '../util/random.ts';
import { Sketches } from './sketches.ts';

/** HNSW's M: the links that a new node creates per layer. A node keeps at most twice as many. */
const LINK_COUNT = 16;
/** HNSW's ef: the search beam width on the bottom layer and on the upper layers. */
const BEAM_WIDTH = { bottom: 64, upper: 4 };

/** The number of nearest nodes by sketch distance that are reranked by exact cosine. */
const RERANK_COUNT = 24;

/** Single precision can leave the cosine of equal vectors just under 1. */
const EPSILON = 1e-6;

export interface Neighbor {
  /** Vectors are numbered from 0 in the order in which they were added. */
  id: number;
  similarity: number;
}

/** The cosine similarity of two unit vectors. */
export function similarity(a: Float32Array, b: Float32Array): number {
  let sum0 = 0;
  let sum1 = 0;
  let sum2 = 0;
  let sum3 = 0;
  let index = 0;
  // Four accumulators break the dependency chain between additions.
  for (; index + 3 < a.length; index += 4) {
    sum0 += a[index] * b[index];
    sum1 += a[index + 1] * b[index + 1];
    sum2 += a[index + 2] * b[index + 2];
    sum3 += a[index + 3] * b[index + 3];
  }
  for (; index < a.length; index++) sum0 += a[index] * b[index];
  return sum0 + sum1 + sum2 + sum3;
}

interface Node {
  id: number;
  distance: number;
  /** Whether the search has visited this node's neighbors. */
  isExpanded: boolean;
}

/**
 * Approximate nearest-neighbor index (HNSW: Malkov and Yashunin, 2016). The graph search uses sketch distances and can
 * miss a match; every reported match is verified by its cosine. Construction is deterministic.
 */
export class VectorIndex {
  /** How many pairs of sketches have been compared. */
  comparisonCount = 0;
  readonly #vectors: Float32Array[] = [];
  readonly #sketches = new Sketches();
  /** The adjacency lists of each layer, indexed by node id. */
  readonly #layers: number[][][] = [];
  readonly #lastVisit: number[] = [];
  readonly #random = new Random();
  #visit = 0;
  #entry = 0;

  /** The nearest vector, if it reaches the threshold. */
  find(vector: Float32Array, threshold: number): Neighbor | undefined {
    return this.#rerank(vector, this.#search(vector, 0)[0], threshold);
  }

  /** Like `find` among the ids that satisfy `isEligible`, and adds the vector when there is no match. */
  findOrAdd(vector: Float32Array, threshold: number, isEligible?: (id: number) => boolean): Neighbor | undefined {
    const topLayer = Math.floor(-Math.log(1 - this.#random.nextFloat()) / Math.log(LINK_COUNT));
    const nearest = this.#search(vector, topLayer);
    const match = this.#rerank(
      vector,
      isEligible ? nearest[0]?.filter(({ id }) => isEligible(id)) : nearest[0],
      threshold,
    );
    if (match) return match;

    const id = this.#vectors.push(vector) - 1;
    this.#lastVisit.push(0);
    if (topLayer >= this.#layers.length) this.#entry = id;
    for (let layer = 0; layer <= topLayer; layer++) {
      this.#layers[layer] ??= [];
      const links = this.#layers[layer];
      links[id] = this.#selectNeighbors(nearest[layer] ?? [], LINK_COUNT);
      for (const neighbor of links[id]) {
        if (links[neighbor].push(id) > 2 * LINK_COUNT) links[neighbor] = this.#pruneLinks(neighbor, links[neighbor]);
      }
    }
    return undefined;
  }

  #rerank(vector: Float32Array, nearest: Node[] | undefined, threshold: number): Neighbor | undefined {
    let best: Neighbor | undefined;
    for (const { id } of nearest?.slice(0, RERANK_COUNT) ?? []) {
      const cosine = similarity(vector, this.#vectors[id]);
      if (cosine > (best?.similarity ?? threshold - EPSILON)) best = { id, similarity: cosine };
    }
    return best;
  }

  /** The nearest nodes per layer, using the wide beam from `wideBeamLayer` down. The query uses the next free id. */
  #search(vector: Float32Array, wideBeamLayer: number): Node[][] {
    const query = this.#vectors.length;
    this.#sketches.set(query, vector);
    const nearest: Node[][] = [];
    for (let layer = this.#layers.length - 1; layer >= 0; layer--) {
      const starts = nearest[layer + 1]?.map(({ id }) => id) ?? [this.#entry];
      nearest[layer] = this.#searchLayer(
        query,
        starts,
        layer,
        layer > wideBeamLayer ? BEAM_WIDTH.upper : BEAM_WIDTH.bottom,
      );
    }
    return nearest;
  }

  /** Beam search: expands the nearest unexpanded node until none remains. Returns the beam, nearest first. */
  #searchLayer(query: number, starts: number[], layer: number, width: number): Node[] {
    const visit = ++this.#visit;
    const beam: Node[] = [];
    for (let ids = starts; ;) {
      for (const id of ids) {
        if (this.#lastVisit[id] === visit) continue;
        this.#lastVisit[id] = visit;
        const distance = this.#measureDistance(query, id);
        if (beam.length === width && distance >= beam[width - 1].distance) continue;
        let index = Math.min(beam.length, width - 1);
        for (; index > 0 && beam[index - 1].distance > distance; index--) beam[index] = beam[index - 1];
        beam[index] = { id, distance, isExpanded: false };
      }
      const next = beam.find(({ isExpanded }) => !isExpanded);
      if (!next) return beam;
      next.isExpanded = true;
      ids = this.#layers[layer][next.id];
    }
  }

  /** HNSW's neighbor heuristic: skips a candidate that is nearer to an already selected node than to the new one. */
  #selectNeighbors(nearestFirst: Omit<Node, 'isExpanded'>[], limit: number): number[] {
    const selected: number[] = [];
    for (const { id, distance } of nearestFirst) {
      if (selected.length === limit) break;
      if (selected.every((other) => this.#measureDistance(id, other) >= distance)) selected.push(id);
    }
    return selected;
  }

  /** Prunes below the maximum link count, so that pruning runs less often. */
  #pruneLinks(node: number, links: number[]): number[] {
    const neighbors = links.map((id) => ({ id, distance: this.#measureDistance(node, id) }));
    neighbors.sort((a, b) => a.distance - b.distance);
    return this.#selectNeighbors(neighbors, 1.5 * LINK_COUNT);
  }

  #measureDistance(a: number, b: number): number {
    this.comparisonCount++;
    return this.#sketches.distance(a, b);
  }
}
