// Selects the lines that the scanners read. The conditions are in scripts/build/triggers/personal-data.ts.
import type { Kernel } from '../../kernel/kernel.ts';
import { LINE_FIELD_COUNT } from '../../kernel/trigger-layout.ts';
import { getThreadKernel } from '../encoded-text.ts';
import type { Range } from '../markdown.ts';
import { ParsedText, type TextInput } from '../parsed-text.ts';

export interface CandidateLine extends Range {
  /** The scanners that may find a value that begins in the line; see scan-flags.ts. */
  flags: number;
}

const NO_LINES: readonly CandidateLine[] = [];
/** A string up to this length is encoded into scratch memory, so that the document's encoding stays in the kernel. */
const MAX_SCRATCH_LENGTH = 1 << 14;
/** The kernel reads this far before and after a text. */
const PADDING_BYTES = 64;

/** The lines that have one of `flags`, in order. Nearly all lines have none. */
export function findCandidateLines(
  input: TextInput,
  flags: number,
  tableName = 'pii-triggers.bin',
): readonly CandidateLine[] {
  if (typeof input !== 'string' || input.length > MAX_SCRATCH_LENGTH) {
    const parsed = ParsedText.from(input);
    return parsed.withUtf8(({ kernel, address, length }) =>
      searchBytes(kernel, address, length, parsed.text, tableName, flags, kernel.scratchAddress),
    );
  }
  const kernel = getThreadKernel();
  const address = kernel.scratchAddress + PADDING_BYTES;
  const length = kernel.bytes.write(input, address);
  return searchBytes(kernel, address, length, input, tableName, flags, (address + length + PADDING_BYTES) & -4);
}

/** The `length` bytes at `address` are the encoding of `text`. */
function searchBytes(
  kernel: Kernel,
  address: number,
  length: number,
  text: string,
  tableName: string,
  flags: number,
  output: number,
): readonly CandidateLine[] {
  const table = kernel.loadTable(tableName);
  const lineCount = kernel.functions.findTriggerLines(address, length, length === text.length, table, flags, output);
  return lineCount === 0 ? NO_LINES : readLines(kernel.int32s, output / 4, lineCount);
}

function readLines(int32s: Int32Array, firstIndex: number, lineCount: number): CandidateLine[] {
  const lines: CandidateLine[] = [];
  for (let index = firstIndex; lines.length < lineCount; index += LINE_FIELD_COUNT) {
    lines.push({ start: int32s[index], end: int32s[index + 1], flags: int32s[index + 2] });
  }
  return lines;
}
