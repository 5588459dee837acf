import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { createReadError } from '../../io/file-errors.ts';

export interface Checksum {
  sha256: string;
  size_bytes: number;
}

/** Hashes the stored bytes, without decompression, so that the result equals `sha256sum`. */
export async function computeChecksum(path: string): Promise<Checksum> {
  const hash = createHash('sha256');
  const buffer = Buffer.allocUnsafeSlow(1 << 20);
  let size = 0;
  try {
    await using file = await open(path);
    for (let read = await file.read(buffer); read.bytesRead > 0; read = await file.read(buffer)) {
      hash.update(buffer.subarray(0, read.bytesRead));
      size += read.bytesRead;
    }
  } catch (error) {
    throw createReadError(error, path);
  }
  return { sha256: hash.digest('hex'), size_bytes: size };
}
