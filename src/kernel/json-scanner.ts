import { isUtf8 } from 'node:buffer';
import { HAS_NON_ASCII, OBJECT, SELECTED_KEYS_ADDRESS, TOKEN_TYPE_MASK } from './json-layout.ts';
import { instantiateModule, PAGE_BYTES } from './modules.ts';

/** The exports of assembly/json-scanner.ts, whose modules document them. */
interface ScannerFunctions {
  memory: WebAssembly.Memory;
  scanJson(start: number, end: number, tape: number, text: number, maxDepth: number, options: number): number;
  clearStringCache(): void;
  hashTape(tape: number, text: number, collapsesWhitespace: boolean): number;
}

/** The scanner reads and writes whole vectors past the end of a buffer. */
const PADDING_BYTES = 64;
/** The input capacity of a scanner that is reused for every row. */
export const DEFAULT_CAPACITY = 4 * PAGE_BYTES;

const alignToVector = (address: number): number => Math.ceil(address / 16) * 16;

/** An instance of the JSON scanner, with buffers for an input of up to `capacity` bytes, its tape and its text. */
export class JsonScanner {
  readonly functions: ScannerFunctions;
  readonly bytes: Buffer;
  readonly words: Uint32Array;
  readonly capacity: number;
  readonly inputAddress: number;
  readonly textAddress: number;
  readonly tapeAddress: number;

  /** `selectedKeys` are the top-level members that a scan with `SELECTS_MEMBERS` keeps. */
  constructor(capacity: number, selectedKeys: readonly string[] = []) {
    this.functions = instantiateModule('json-scanner.wasm') as unknown as ScannerFunctions;
    this.capacity = capacity;
    const keysEnd = selectedKeys.reduce((end, key) => end + 4 + Buffer.byteLength(key), SELECTED_KEYS_ADDRESS + 4);
    const bufferBytes = alignToVector(capacity + PADDING_BYTES);
    this.inputAddress = alignToVector(keysEnd);
    this.textAddress = this.inputAddress + bufferBytes;
    this.tapeAddress = this.textAddress + bufferBytes;
    // A token has four bytes. Invalid input, such as `[[[`, can have one for each byte.
    this.functions.memory.grow(Math.ceil((this.tapeAddress + 4 * bufferBytes) / PAGE_BYTES));
    this.bytes = Buffer.from(this.functions.memory.buffer);
    this.words = new Uint32Array(this.functions.memory.buffer);
    let address = SELECTED_KEYS_ADDRESS;
    for (const key of selectedKeys) {
      address = this.bytes.writeInt32LE(Buffer.byteLength(key), address);
      address += this.bytes.write(key, address);
    }
    this.bytes.writeInt32LE(-1, address);
  }

  /** Returns the flags of json-layout.ts: 0 unless `json` is a JSON object in UTF-8 within `maxDepth`. */
  scanObject(json: Uint8Array, maxDepth: number, options: number): number {
    this.bytes.set(json, this.inputAddress);
    const flags = this.scanInput(json.length, maxDepth, options);
    if ((this.words[this.tapeAddress >> 2] & TOKEN_TYPE_MASK) !== OBJECT) return 0;
    return flags & HAS_NON_ASCII && !isUtf8(json) ? 0 : flags;
  }

  /** Like `scanObject`, for an object or array in `length` bytes of valid UTF-8 at `inputAddress`. */
  scanInput(length: number, maxDepth: number, options: number): number {
    const { inputAddress, tapeAddress, textAddress } = this;
    this.bytes[inputAddress + length] = 0;
    return this.functions.scanJson(inputAddress, inputAddress + length, tapeAddress, textAddress, maxDepth, options);
  }
}
