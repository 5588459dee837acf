import { hashHex } from '../../text/hash.ts';
import { containsPii, maskValue, type PiiType } from '../../text/pii/index.ts';

export interface MaskOptions {
  pii: 'off' | 'flag' | 'mask';
  piiTypes: PiiType[];
}

/** Masks the values that accompany a text. Unless `pii` is `mask`, each method returns its argument. */
export class Masker {
  readonly isEnabled: boolean;
  readonly #types: PiiType[];

  constructor({ pii, piiTypes }: MaskOptions) {
    this.isEnabled = pii === 'mask';
    this.#types = piiTypes;
  }

  maskValue<Value>(value: Value): Value {
    return this.isEnabled ? (maskValue(value, this.#types) as Value) : value;
  }

  /** Masks would make distinct ids equal, so an id that contains personal data is replaced by its hash. */
  maskId(id: string | null): string | null {
    return this.isEnabled && id !== null && containsPii(id, this.#types) ? hashHex(id, 24) : id;
  }
}
