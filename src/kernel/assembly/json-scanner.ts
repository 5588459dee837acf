// The exports of the JSON scanner, which is compiled to its own module so that light commands do not load the kernel.
export { hashTape } from './json/hash';
export { clearStringCache } from './json/strings';
export { scanJson } from './json/values';
