import assert from 'node:assert/strict';
import { join } from 'node:path';
import { cleanRecords } from '../../src/run/local.ts';
import { createTempDirectory, parseJsonl } from '../support/cli.ts';

export const createPage = (name, text = `All about ${name}.`, more = {}) => ({
  url: `https://example.com/${name}`,
  text,
  ...more,
});
export const createPages = (count, prefix = 'p') =>
  Array.from({ length: count }, (_, n) => createPage(`${prefix}${n}`));
const shortenKey = (key) => key.replace('https://example.com/', '');

/** Creates a manifest store, and returns a function that plans one run against it through the library. */
export function createWeeklyPlanner(defaults = {}) {
  const manifestStore = join(createTempDirectory(), 'store');
  return async (records, options = {}) => {
    const input = { mode: 'manifest', completeSnapshot: true, manifestStore, ...defaults, ...options };
    const { rows, summary, files } = await cleanRecords(records, input);
    return {
      rows,
      summary,
      files,
      plan: JSON.parse(files['MANIFEST_PLAN.json']),
      entries: parseJsonl(files['NEXT_MANIFEST.jsonl']).slice(1),
      states: Object.fromEntries(rows.map((row) => [shortenKey(row.item_key), row.state])),
      row: (key) => rows.find((row) => shortenKey(row.item_key) === key),
    };
  };
}

/** A vector store as in the manual, with a content's text in place of its embedding. */
export class InMemoryIndex {
  items = new Map();
  embeddings = new Map();

  apply(rows, plan) {
    const embeddedBefore = new Set(this.embeddings.keys());
    const embedded = new Set();
    for (const row of rows) {
      const { action, item_key, content_hash, embedding_reusable, text } = row;
      if (action === 'delete') assert.ok(this.items.delete(item_key), 'only what the index holds is deleted');
      if (action !== 'upsert') continue;
      assert.equal(embedding_reusable, embeddedBefore.has(content_hash));
      if (!embedding_reusable) {
        this.embeddings.set(content_hash, text);
        embedded.add(content_hash);
      }
      assert.equal(this.embeddings.get(content_hash), text);
      this.items.set(item_key, row);
    }
    assert.deepEqual(plan.embed_contents.toSorted(), [...embedded].sort());
    for (const hash of plan.delete_contents) assert.ok(this.embeddings.delete(hash));
    assert.deepEqual(
      new Set(this.embeddings.keys()),
      new Set(this.getContentHashes().values()),
      'no embedding is unused',
    );
  }

  getContentHashes = () => new Map(this.items.entries().map(([key, row]) => [key, row.content_hash]));

  /** Returns the title and the embedded text of each item in `scope`, by source id and chunk index. */
  getScopeItems = (scope) =>
    new Map(
      this.items
        .values()
        .filter((row) => row.manifest_scope === scope)
        .map((row) => [
          `${row.source_id}#${row.chunk_index ?? row.locator.chunk_index}`,
          `${row.title}: ${this.embeddings.get(row.content_hash)}`,
        ]),
    );
}
