import type { JsonObject } from '../util/json.ts';
import {
  ARRAY,
  ASCII_STRING,
  CACHE_SLOT_BITS,
  CACHED_STRING,
  FALSE,
  HAS_LONE_SURROGATE,
  MAX_SHORT_LENGTH,
  NEW_SHORT_STRING,
  NUMBER,
  OBJECT,
  SELECTS_MEMBERS,
  SHORT_LENGTH_BITS,
  TOKEN_TYPE_BITS,
  TOKEN_TYPE_MASK,
  TRUE,
  USES_CACHE,
  UTF8_STRING,
} from './json-layout.ts';
import { DEFAULT_CAPACITY, JsonScanner } from './json-scanner.ts';

export interface JsonParserOptions {
  maxDepth: number;
  /** Converts the source text of a number. */
  parseNumber(literal: string): unknown;
  /** The only top-level members to build. The others are still validated. */
  selectedKeys?: readonly string[];
}

/** The methods behind `Buffer#toString`, whose argument handling doubles the cost of a short string. */
type SlicingBuffer = Buffer & Record<'latin1Slice' | 'utf8Slice', (start: number, end: number) => string>;

/** Parses JSON objects from UTF-8. A SIMD scanner validates and decodes, and repeated short strings are built once. */
export class JsonParser {
  readonly #scanner: JsonScanner;
  readonly #words: Uint32Array;
  readonly #bytes: SlicingBuffer;
  readonly #maxDepth: number;
  readonly #scanOptions: number;
  readonly #parseNumber: JsonParserOptions['parseNumber'];
  /** Mirrors the scanner's short-string cache. */
  readonly #shortStrings: string[] = new Array(1 << CACHE_SLOT_BITS).fill('');
  #tokenIndex = 0;
  #textAddress = 0;

  constructor({ maxDepth, parseNumber, selectedKeys }: JsonParserOptions) {
    this.#scanner = new JsonScanner(DEFAULT_CAPACITY, selectedKeys);
    this.#scanOptions = USES_CACHE | (selectedKeys ? SELECTS_MEMBERS : 0);
    this.#words = this.#scanner.words;
    this.#bytes = this.#scanner.bytes as SlicingBuffer;
    this.#maxDepth = maxDepth;
    this.#parseNumber = parseNumber;
  }

  /**
   * Returns undefined if `json` is not a JSON object in UTF-8 within `maxDepth`, and also if it is longer than 256 kB
   * or has a lone surrogate. `JSON.parse` then decides.
   */
  parseObject(json: Uint8Array): JsonObject | undefined {
    const scanner = this.#scanner;
    if (json.length > scanner.capacity) return undefined;
    const flags = scanner.scanObject(json, this.#maxDepth, this.#scanOptions);
    if (flags === 0 || flags & HAS_LONE_SURROGATE) {
      // The scan has cached strings that `#shortStrings` will not receive.
      scanner.functions.clearStringCache();
      return undefined;
    }
    this.#tokenIndex = scanner.tapeAddress >> 2;
    this.#textAddress = scanner.textAddress;
    return this.#readValue() as JsonObject;
  }

  #readValue(): unknown {
    const token = this.#words[this.#tokenIndex++];
    const type = token & TOKEN_TYPE_MASK;
    const payload = token >>> TOKEN_TYPE_BITS;
    if (type === CACHED_STRING) return this.#shortStrings[payload];
    if (type === OBJECT) {
      const object: JsonObject = {};
      for (let member = 0; member < payload; member++) {
        const key = this.#readValue() as string;
        const value = this.#readValue();
        if (key !== '__proto__') object[key] = value;
        else Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
      }
      return object;
    }
    if (type === ASCII_STRING) return this.#readAscii(payload);
    if (type === ARRAY) {
      const array: unknown[] = [];
      for (let element = 0; element < payload; element++) array.push(this.#readValue());
      return array;
    }
    if (type === NEW_SHORT_STRING) {
      const text = this.#readAscii(payload & MAX_SHORT_LENGTH);
      this.#shortStrings[payload >> SHORT_LENGTH_BITS] = text;
      return text;
    }
    if (type === UTF8_STRING) return this.#readUtf8(payload);
    if (type === NUMBER) return this.#parseNumber(this.#readAscii(payload));
    return type === TRUE ? true : type === FALSE ? false : null;
  }

  #readAscii(length: number): string {
    this.#textAddress += length;
    return this.#bytes.latin1Slice(this.#textAddress - length, this.#textAddress);
  }

  #readUtf8(length: number): string {
    this.#textAddress += length;
    return this.#bytes.utf8Slice(this.#textAddress - length, this.#textAddress);
  }
}
