import type { JsonObject } from '../util/json.ts';

/** One input record on its way through the stages. */
export interface Document {
  /** The 0-based index of the record in the run, counted over all sources. */
  readonly position: number;
  /** The normalized text. For a conversation, its turns joined by blank lines. */
  readonly text: string;
  /** The value of `idField`, the URL and the title, or null where the row has none. They are not masked. */
  readonly id: string | null;
  readonly url: string | null;
  readonly title: string | null;
  /** The input row. It must not be modified. */
  readonly row: Readonly<JsonObject>;
  /** JSON values that become fields of the record's output rows. */
  readonly annotations: JsonObject;
  /** Replaces the text of a page, or the text of each turn of a conversation, by what `edit` returns for it. */
  editText(edit: (text: string) => string): void;
}
