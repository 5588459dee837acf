import { isRoleName } from '../../chat/turn.ts';
import { findPii, type MaskFormatter, mapEntries, maskValue, type PiiType } from '../../text/pii/index.ts';
import { editJsonText, joinFieldPath } from '../../util/json.ts';
import { asNumber, isJsonObject, type JsonObject } from '../rows/json-values.ts';

/** Keys whose URL values locate the source of a row, an image or a schema. */
export const LINK_KEY =
  /^(?:\$schema|\$id|\$ref|source|license|images?|videos?|audios?|(?:image|video|audio|file)_url|uri|file_uri|fileUri)$/;
const METADATA_LINK_KEY = /(?:^|_)(?:url|uri|link)s?$/i;
export const ID_KEY = /^id$|_id$|[a-z]Id$/;

/** The kinds of content part and tool call, and JSON Schema's types. */
const TYPE_NAMES = new Set(
  'text image image_url thinking function tool_use tool_result object array string number integer boolean'.split(' '),
);

/** Whether a value is structural, such as a role name. Redacting it would invalidate the row. */
export function isStructuralValue(key: string, value: unknown): boolean {
  if (typeof value !== 'string') return false;
  return key === 'role' || key === 'from' ? isRoleName(value) : key === 'type' && TYPE_NAMES.has(value);
}

/** What follows from a field's path alone, computed once for all rows. */
interface Field {
  path: string | undefined;
  isLink: boolean;
  isId: boolean;
  hasPiiInKey: boolean;
  children: Map<string, Field>;
}

/** Bounds the memory when keys are data, as in a map from ids to scores. */
const MAX_CACHED_FIELDS = 10_000;
const MAX_CACHED_KEY_LENGTH = 100;

/** Masks personal data anywhere in a row, except in numeric ids, embedded files and source URLs. */
export class RowMasker {
  readonly #types: readonly PiiType[];
  readonly #nonUrlTypes: readonly PiiType[];
  readonly #formatMask: MaskFormatter;
  readonly #root: Field = { path: undefined, isLink: false, isId: false, hasPiiInKey: false, children: new Map() };
  #cachedFieldCount = 0;

  /** `formatMask` is called for each value that is found, and returns its replacement. */
  constructor(types: readonly PiiType[], formatMask: MaskFormatter) {
    this.#types = types;
    this.#nonUrlTypes = types.filter((type) => type !== 'url');
    this.#formatMask = formatMask;
  }

  /** Returns the masked row. May mutate `row`. */
  maskRow(row: JsonObject): JsonObject {
    return this.#maskObject(row, this.#root);
  }

  #getField(parent: Field, key: string): Field {
    let field = parent.children.get(key);
    if (field) return field;
    field = {
      path: joinFieldPath(parent.path, key),
      isLink: parent.isLink || LINK_KEY.test(key) || (parent === this.#root && METADATA_LINK_KEY.test(key)),
      isId: ID_KEY.test(key),
      hasPiiInKey: /[\d@:]/.test(key) && findPii(key, this.#nonUrlTypes).length > 0,
      children: new Map(),
    };
    if (key.length <= MAX_CACHED_KEY_LENGTH && this.#cachedFieldCount++ < MAX_CACHED_FIELDS)
      parent.children.set(key, field);
    return field;
  }

  #maskObject(object: JsonObject, parent: Field): JsonObject {
    let hasPiiInKeys = false;
    for (const key in object) {
      const value = object[key];
      if (isStructuralValue(key, value)) continue;
      const field = this.#getField(parent, key);
      if (field.isId && asNumber(value) !== undefined) continue;
      const masked = this.#maskField(value, field);
      if (masked !== value) object[key] = masked;
      hasPiiInKeys ||= field.hasPiiInKey;
    }
    if (!hasPiiInKeys) return object;
    const options = { formatMask: this.#formatMask };
    return mapEntries(object, (key, value) => [maskValue(key, this.#nonUrlTypes, options), value]) as JsonObject;
  }

  #maskField(value: unknown, field: Field): unknown {
    const formatMask = this.#formatMask;
    if (typeof value === 'string') {
      const types = field.isLink && !/\s/.test(value) ? this.#nonUrlTypes : this.#types;
      // Tool arguments and replies are JSON inside a string, and must still be JSON afterwards.
      return editJsonText(value, (part, fieldPath) => maskValue(part, types, { formatMask, fieldPath }), field.path);
    }
    if (isJsonObject(value)) return this.#maskObject(value, field);
    if (!Array.isArray(value)) return maskValue(value, this.#nonUrlTypes, { formatMask, fieldPath: field.path });
    for (let index = 0; index < value.length; index++) value[index] = this.#maskField(value[index], field);
    return value;
  }
}
