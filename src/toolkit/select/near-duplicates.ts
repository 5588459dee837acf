import { tmpdir } from 'node:os';
import { isMetadataKey, MEDIA_KEYS } from '../../chat/fields.ts';
import { type ComparisonFields, type Conversation, getComparisonFields, readConversation } from '../../chat/index.ts';
import { computeConversationDigest } from '../../dedup/conversation-digest.ts';
import { computeDigest } from '../../dedup/digest.ts';
import { DuplicateIndex } from '../../dedup/duplicate-index.ts';
import { hash128 } from '../../text/hash.ts';
import { computeMinHash } from '../../text/minhash.ts';
import { ParsedText } from '../../text/parsed-text.ts';
import { isObject, type JsonObject } from '../../util/json.ts';
import { computeJsonKey } from '../../util/json-key.ts';
import { type DedupTarget, getSimilarityText } from '../rows/row-keys.ts';

/** Exact duplicates are removed before this check, so it needs no hash. */
const NO_HASH = new Uint32Array(4);
const MIN_TEXT_LENGTH = 60;
/** Metadata of a conversation, but in other rows they name what the text describes. */
const SUBJECT_KEYS = ['title', 'model'];
const PROMPT_CONTEXT_KEYS = [
  ...MEDIA_KEYS,
  ...'system tools functions input context documents history turnAttributes unknownContent'.split(' '),
];

/** Applies the duplicate decision of `clean` to the rows of a file. */
export class NearDuplicateFinder implements Disposable {
  variantCount = 0;
  readonly #index: DuplicateIndex;
  readonly #target: DedupTarget;
  readonly #keepsVariants: boolean;

  constructor(target: DedupTarget, threshold: number, keepsVariants: boolean) {
    this.#index = new DuplicateIndex({ exactDedup: false, nearDedup: true, nearDupThreshold: threshold }, tmpdir());
    this.#target = target;
    this.#keepsVariants = keepsVariants;
  }

  /** Adds the row. Returns the line of the kept row of which it is a near duplicate, if any. */
  addRow(row: JsonObject, line: number): number | undefined {
    const comparedRow = readComparedRow(row, this.#target);
    const signature = comparedRow && computeMinHash(comparedRow.text);
    if (!signature) return undefined;
    const digest = this.#keepsVariants ? comparedRow.getDigest() : undefined;
    const fingerprint = { hash: NO_HASH, signature, digest, id: null, url: null };
    const decision = this.#index.classifyRecord(fingerprint);
    this.#index.addRecord(fingerprint, line, !decision?.reason, decision);
    if (decision?.reason) return this.#index.describeDecision(decision)?.first.position;
    if (decision) this.variantCount++;
    return undefined;
  }

  [Symbol.dispose](): void {
    this.#index[Symbol.dispose]();
  }
}

/** The text whose signature finds candidates, and the digest that decides. */
interface ComparedRow {
  text: ParsedText;
  getDigest(): Uint32Array;
}

/** Returns undefined for a row that has nothing to compare. */
function readComparedRow(row: JsonObject, target: DedupTarget): ComparedRow | undefined {
  const conversation = readConversation(row);
  if (!conversation) return target === 'record' ? readPlainRow(row) : undefined;
  const text = new ParsedText(getSimilarityText(row, target));
  function getDigest(): Uint32Array {
    if (target === 'code') return computeDigest([text]);
    const fields = getComparisonFields(conversation as Conversation);
    return computeConversationDigest(target === 'record' ? fields : selectPromptFields(fields));
  }
  return { text, getDigest };
}

/** Omits the assistant's turns, and the labels, scores and reference answers. */
function selectPromptFields({ context, prompt }: ComparisonFields): ComparisonFields {
  return {
    context: Object.fromEntries(Object.entries(context).filter(([key]) => PROMPT_CONTEXT_KEYS.includes(key))),
    prompt: prompt.filter(({ role }) => role === 'user'),
    answer: [],
    rejectedAnswer: [],
    otherFields: {},
  };
}

/** Long strings are texts, at any depth. Any other value, such as a price or a label, must be equal unless it is metadata. */
function readPlainRow(row: JsonObject): ComparedRow {
  const texts: string[] = [];
  const values: unknown[] = [];
  const metadata: unknown[] = [];
  function visitValue(value: unknown, key: string, isMetadata: boolean): void {
    if (Array.isArray(value)) for (const element of value) visitValue(element, key, isMetadata);
    else if (isObject(value)) {
      for (const name of Object.keys(value).sort()) {
        visitValue(value[name], name, isMetadata || (isMetadataKey(name) && !SUBJECT_KEYS.includes(name)));
      }
    } else if (typeof value === 'string' && isText(value, key, isMetadata)) texts.push(value);
    else (isMetadata ? metadata : values).push([key, typeof value === 'string' ? value.toLowerCase() : value]);
  }
  visitValue({ ...row, id: null }, '', false);
  // In a row without a text, such as an event, the ids and timestamps are the content.
  const context = [values, texts.length > 0 ? texts.length : metadata];
  return {
    text: new ParsedText(texts.length > 0 ? texts.join('\n') : getSimilarityText(row, 'record')),
    getDigest: () => computeDigest(texts, hash128(computeJsonKey(context))),
  };
}

/** `source` holds either a provenance label or the input of a translation or summary. */
function isText(value: string, key: string, isMetadata: boolean): boolean {
  if (isMetadata) return key === 'source' && value.length >= MIN_TEXT_LENGTH && !/^\w+:\/\//.test(value);
  return key === 'text' || value.length >= MIN_TEXT_LENGTH;
}
