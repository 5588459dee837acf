import { hash128 } from '../text/hash.ts';
import { HashInterner } from '../util/hash-interner.ts';

/** UTF-8 cannot tell one half of a surrogate pair from another, but their escapes can. */
export const hashString = (text: string): Uint32Array => hash128(text.isWellFormed() ? text : JSON.stringify(text));

export class StringInterner extends HashInterner<string> {
  constructor() {
    super(hashString);
  }
}
