// Loads the WebAssembly modules that the build writes to dist/assets.
import { readFileSync } from 'node:fs';

export const PAGE_BYTES = 0x10000;

/** The relative path is valid from both src/kernel and dist/kernel. */
export const getAssetUrl = (name: string): URL => new URL(`../../dist/assets/${name}`, import.meta.url);

/** The operating system commits only the pages that are written. */
export const createMemory = (byteLength: number): WebAssembly.Memory =>
  new WebAssembly.Memory({ initial: Math.ceil(byteLength / PAGE_BYTES) });

const compiledModules = new Map<string, WebAssembly.Module>();

/** Returns the exports of a new instance of the file `name`, which is compiled once per thread. */
export function instantiateModule(name: string, imports?: WebAssembly.Imports): WebAssembly.Exports {
  const compiled = compiledModules.getOrInsertComputed(
    name,
    () => new WebAssembly.Module(readFileSync(getAssetUrl(name))),
  );
  return new WebAssembly.Instance(compiled, imports).exports;
}
