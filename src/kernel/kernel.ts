// Instantiates the WebAssembly kernel and lays out its memory: table regions, then texts, their kinds and words, and scratch.

import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { DigestFunctions } from './digest-functions.ts';
import type { LanguageFunctions } from './language-functions.ts';
import { createMemory, getAssetUrl, instantiateModule, PAGE_BYTES } from './modules.ts';

/** The exports of assembly/index.ts, where they are documented. Addresses are byte offsets into the memory. */
export interface KernelFunctions extends DigestFunctions, LanguageFunctions {
  classifyBytes(text: number, length: number, characterTable: number, kinds: number): void;
  scanForNormalization(text: number, length: number, flagTable: number, output: number): void;
  findWords(text: number, length: number, kinds: number, characterTable: number, output: number): number;
  writeJsonString(text: number, length: number, output: number): number;
  splitOnWhitespace(text: number, length: number, kinds: number, words: number): number;
  measureRepeatedGrams(text: number, words: number, wordCount: number): number;
  hashText(text: number, length: number, output: number): void;
  computeSignature(words: number, wordCount: number, signature: number): void;
  countPhraseWords(hashes: number, wordCount: number, table: number, counts: number): number;
  exceedsRepeatCount(hashes: number, wordCount: number, maxRepeats: number, scratch: number): number;
  measureProse(
    text: number,
    isAscii: boolean,
    ranges: number,
    rangeCount: number,
    roles: number,
    lineTable: number,
    output: number,
  ): void;
  findTriggerLines(
    text: number,
    length: number,
    isAscii: boolean,
    table: number,
    flags: number,
    output: number,
  ): number;
  countTokens(text: number, length: number, kinds: number, region: number, isO200k: boolean, scratch: number): number;
  buildTokenTables(tokens: number, tokenCount: number, region: number, scratch: number): number;
}

const MAX_MEMORY_BYTES = 2 ** 32 - PAGE_BYTES;
/** The first page holds the module's static data. */
const REGIONS_START = PAGE_BYTES;
const REGIONS_END = 32 * 2 ** 20;
/** Vector loads may read this far past the end of a text or its kinds. */
export const PADDING_BYTES = 128;
/** A word takes 12 bytes, and two bytes of text with its separator. */
export const WORD_BYTES_PER_TEXT_BYTE = 6;
/** Merging a text that is one unbroken piece needs this much. */
const SCRATCH_BYTES_PER_TEXT_BYTE = 28;

const alignUp = (size: number, alignment: number): number => Math.ceil(size / alignment) * alignment;

/** An instance with a memory of fixed size, so that views of it are never detached. */
export class Kernel {
  readonly functions: KernelFunctions;
  readonly bytes: Buffer;
  readonly int32s: Int32Array;
  /** The maximum length in bytes of the text. */
  readonly capacity: number;
  readonly textAddress = REGIONS_END;
  readonly kindsAddress: number;
  readonly wordsAddress: number;
  /** At least 28 bytes per byte of `capacity`. Any call may overwrite it. */
  readonly scratchAddress: number;
  readonly #regionAddresses = new Map<string, number>();
  #nextRegionAddress = REGIONS_START;

  constructor(capacity: number) {
    this.capacity = capacity;
    const paddedCapacity = alignUp(capacity + PADDING_BYTES, 64);
    this.kindsAddress = this.textAddress + paddedCapacity;
    this.wordsAddress = this.kindsAddress + paddedCapacity;
    this.scratchAddress = this.wordsAddress + WORD_BYTES_PER_TEXT_BYTE * paddedCapacity;
    const byteLength = this.scratchAddress + SCRATCH_BYTES_PER_TEXT_BYTE * paddedCapacity;
    if (byteLength > MAX_MEMORY_BYTES)
      throw new RangeError(`A text of ${capacity} bytes exceeds the limit of 112 MiB.`);
    const memory = createMemory(byteLength);
    this.functions = instantiateModule('kernel.wasm', { env: { memory } }) as unknown as KernelFunctions;
    this.bytes = Buffer.from(memory.buffer);
    this.int32s = new Int32Array(memory.buffer);
  }

  /** Returns the address of a zero-initialized region of `byteLength` bytes, the same for each call with `name`. */
  reserveRegion(name: string, byteLength: number): number {
    let address = this.#regionAddresses.get(name);
    if (address === undefined) {
      address = this.#nextRegionAddress;
      if (address + byteLength > REGIONS_END) throw new RangeError(`The kernel region ${name} exceeds REGIONS_END.`);
      this.#nextRegionAddress = alignUp(address + byteLength, 64);
      this.#regionAddresses.set(name, address);
    }
    return address;
  }

  /** Returns the address of a region of at least `minByteLength` bytes that starts with the file `name` of dist/assets. */
  loadTable(name: string, minByteLength = 0): number {
    return this.#regionAddresses.get(name) ?? this.#readTable(name, minByteLength);
  }

  #readTable(name: string, minByteLength: number): number {
    const descriptor = openSync(getAssetUrl(name), 'r');
    try {
      const { size } = fstatSync(descriptor);
      const address = this.reserveRegion(name, Math.max(size, minByteLength));
      readSync(descriptor, this.bytes, address, size, 0);
      return address;
    } finally {
      closeSync(descriptor);
    }
  }
}
