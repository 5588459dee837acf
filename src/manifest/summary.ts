import type { RunSummary } from '../pipeline/summary.ts';
import type { Counts } from '../util/counts.ts';
import { IdSet } from './columns.ts';
import type { DeletionDecision, Hold } from './deletion.ts';
import type { ItemTable } from './item-table.ts';
import type { ItemDiff } from './planner.ts';
import type { RejectReason } from './reader.ts';
import type { ItemDetails } from './rows.ts';
import { ACTION_BY_STATE, ITEM_STATES, type ItemAction, type ItemState } from './states.ts';

const MAX_EXAMPLES = 5;

/** The total size of this run's items, split by whether they need a new embedding. */
export interface Volume {
  total: number;
  to_embed: number;
  saved: number;
}

export interface ItemCounts {
  states: Record<ItemState, number>;
  actions: Record<ItemAction, number>;
  /** `needed` counts contents, `reused` the upserts whose content was embedded before this run. */
  embeddings: { needed: number; reused: number };
  characters: Volume;
  /** Null without chunking, where tokens are not counted. */
  tokens: Volume | null;
  /** The first few keys in each state that occurs. */
  example_keys: Partial<Record<ItemState, string[]>>;
}

export interface RecordCounts {
  records_planned: number;
  /** Rows that the preset skips. */
  records_skipped: number;
  /** Records that gave no item, for the `reasons` below. */
  records_rejected: number;
  reasons: Counts<RejectReason>;
  /** The first few `source_ref` for each reason. */
  example_refs: Partial<Record<RejectReason, string[]>>;
  documents_failed: number;
}

/** The fields of MANIFEST_PLAN.json before its three arrays. SUMMARY has the same fields. */
export interface PlanHeader extends ItemCounts {
  manifest_scope: string;
  parser_version: string | null;
  chunker_version: string | null;
  /** Null in a first run. */
  previous_manifest_key: string | null;
  next_manifest_key: string;
  previous_entries: number;
  next_entries: number;
  deletion: DeletionDecision;
  hold: Hold | null;
  contents_to_delete: number;
  duplicate_group_count: number;
}

export interface ManifestPlan extends PlanHeader {
  embed_contents: string[];
  delete_contents: string[];
  duplicate_groups: { content_hash: string; item_keys: string[] }[];
}

export interface ManifestSummary extends RunSummary, RecordCounts, PlanHeader {
  mode: 'manifest';
  /** Whether the named store's pointer was updated. Null without a named store. */
  store_updated: boolean | null;
}

export function addExample<Key extends string>(
  examples: Partial<Record<Key, string[]>>,
  key: Key,
  value: string,
): void {
  examples[key] ??= [];
  if (examples[key].length < MAX_EXAMPLES) examples[key].push(value);
}

const createVolume = (): Volume => ({ total: 0, to_embed: 0, saved: 0 });

export class ItemStats {
  readonly counts: ItemCounts;
  readonly #itemTable: ItemTable;
  readonly #contentsToEmbed = new IdSet();

  constructor(itemTable: ItemTable, countsTokens: boolean) {
    this.#itemTable = itemTable;
    this.counts = {
      states: Object.fromEntries(ITEM_STATES.map((state) => [state, 0])) as Record<ItemState, number>,
      actions: { upsert: 0, delete: 0, none: 0, review: 0 },
      embeddings: { needed: 0, reused: 0 },
      characters: createVolume(),
      tokens: countsTokens ? createVolume() : null,
      example_keys: {},
    };
  }

  /** The diff must not be provisional. */
  add({ key, state, contentHash, embeddingReusable }: ItemDiff, { chars, tokens }: ItemDetails): void {
    const { counts } = this;
    const action = ACTION_BY_STATE[state];
    counts.states[state]++;
    counts.actions[action]++;
    addExample(counts.example_keys, state, key);
    if (action !== 'upsert' && state !== 'unchanged') return;

    const needsEmbedding = !embeddingReusable && this.#markForEmbedding(contentHash);
    if (needsEmbedding) counts.embeddings.needed++;
    if (action === 'upsert' && embeddingReusable) counts.embeddings.reused++;
    addVolume(counts.characters, chars ?? 0, needsEmbedding);
    if (counts.tokens) addVolume(counts.tokens, tokens ?? 0, needsEmbedding);
  }

  #markForEmbedding(contentHash: string): boolean {
    const content = this.#itemTable.contents.find(contentHash);
    const isFirst = !this.#contentsToEmbed.has(content);
    this.#contentsToEmbed.add(content);
    return isFirst;
  }
}

function addVolume(volume: Volume, size: number, needsEmbedding: boolean): void {
  volume.total += size;
  volume[needsEmbedding ? 'to_embed' : 'saved'] += size;
}
