import { NOT_FOUND } from '../util/hash-table.ts';
import { ItemsByContent } from './columns.ts';
import type { ItemTable } from './item-table.ts';

/** Derives from a finished plan which contents to embed, which to delete, and which are shared between items. */
export class ContentChanges {
  readonly #itemTable: ItemTable;
  readonly #itemsByContent = new ItemsByContent();

  constructor(itemTable: ItemTable) {
    this.#itemTable = itemTable;
    for (let item = itemTable.keys.size - 1; item >= 0; item--) {
      const content = itemTable.nextContentByItem.at(item);
      if (content !== NOT_FOUND) this.#itemsByContent.prepend(content, item);
    }
  }

  getCounts(): { contents_to_delete: number; duplicate_group_count: number } {
    const countItems = (contents: IteratorObject<number>): number => contents.reduce((sum) => sum + 1, 0);
    return {
      contents_to_delete: countItems(this.#iterateUnreferencedContents()),
      duplicate_group_count: countItems(this.#iterateSharedContents()),
    };
  }

  /**
   * Yields MANIFEST_PLAN.json in fragments: the fields of `header`, then three arrays of up to millions of elements.
   */
  *serializePlan(header: object): Generator<string> {
    const serializeHash = (content: number): string => `"${this.#itemTable.contents.at(content)}"`;
    yield JSON.stringify(header, null, 2).replace(/\n}$/, '');
    yield* serializeArrayField('embed_contents', this.#iterateAddedContents().map(serializeHash));
    yield* serializeArrayField('delete_contents', this.#iterateUnreferencedContents().map(serializeHash));
    const groups = this.#iterateSharedContents().map(
      (content) => `{"content_hash": ${serializeHash(content)}, "item_keys": ${this.#serializeItemKeys(content)}}`,
    );
    yield* serializeArrayField('duplicate_groups', groups);
    yield '\n}\n';
  }

  #serializeItemKeys(content: number): string {
    const keys: string[] = [];
    for (
      let item = this.#itemsByContent.getFirst(content);
      item !== NOT_FOUND;
      item = this.#itemsByContent.getNext(item)
    ) {
      keys.push(this.#itemTable.keys.at(item));
    }
    return JSON.stringify(keys);
  }

  *#iterateAddedContents(): Generator<number> {
    for (let content = this.#itemTable.previousContentCount; content < this.#itemTable.contents.size; content++)
      yield content;
  }

  *#iterateUnreferencedContents(): Generator<number> {
    for (let content = 0; content < this.#itemTable.previousContentCount; content++) {
      if (this.#itemsByContent.getFirst(content) === NOT_FOUND) yield content;
    }
  }

  *#iterateSharedContents(): Generator<number> {
    for (let content = 0; content < this.#itemTable.contents.size; content++) {
      if (this.#itemsByContent.getNext(this.#itemsByContent.getFirst(content)) !== NOT_FOUND) yield content;
    }
  }
}

function* serializeArrayField(name: string, elements: Iterable<string>): Generator<string> {
  yield `,\n  "${name}": [`;
  let isEmpty = true;
  for (const element of elements) {
    yield `${isEmpty ? '' : ','}\n    ${element}`;
    isEmpty = false;
  }
  yield isEmpty ? ']' : '\n  ]';
}
