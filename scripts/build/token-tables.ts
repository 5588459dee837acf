// Converts js-tiktoken's vocabularies into the kernel's read-only tables; see src/kernel/token-layout.ts.
import { writeFileSync } from 'node:fs';
import { Kernel } from '../../src/kernel/kernel.ts';
import { getAssetUrl } from '../../src/kernel/modules.ts';
import { TABLE_BYTES } from '../../src/kernel/token-layout.ts';
import { ENCODINGS } from '../../src/text/tokens/encodings.ts';

const kernel = new Kernel(4 * 2 ** 20);
for (const encoding of ENCODINGS) {
  const { default: vocabulary } = await import(`js-tiktoken/ranks/${encoding}`);
  // One line: a marker, the first rank (0), then every token in base 64 in order of rank.
  const tokens = (vocabulary.bpe_ranks as string)
    .split(' ')
    .slice(2)
    .map((base64, rank) => ({ bytes: Buffer.from(base64, 'base64'), rank }))
    .sort((a, b) => a.bytes.length - b.bytes.length);
  let address = kernel.textAddress;
  for (const { bytes, rank } of tokens) {
    address = kernel.bytes.writeUInt8(bytes.length, kernel.bytes.writeInt32LE(rank, address));
    address += bytes.copy(kernel.bytes, address);
  }
  const region = kernel.reserveRegion(encoding, TABLE_BYTES);
  const failedRank = kernel.functions.buildTokenTables(
    kernel.textAddress,
    tokens.length,
    region,
    kernel.scratchAddress,
  );
  if (failedRank >= 0)
    throw new Error(`Token ${failedRank} of ${encoding} has no last merge, or the merge table is full.`);
  writeFileSync(getAssetUrl(`${encoding}.bin`), kernel.bytes.subarray(region, region + TABLE_BYTES));
}
