import { CARD_CUE } from './card.ts';
import { ADDRESS_CUE, VERSION_CUE } from './ipv4.ts';
import { isPhoneKey } from './phones/cues.ts';
import { classifyName, getSecretKind, type NameClass } from './secrets/names.ts';
import { SSN_CUE } from './ssn.ts';
import type { SecretKind } from './types.ts';

/** What the name of a JSON field or a table column says about its values. */
export interface FieldHint {
  /** A cue phrase that the scanners recognize, to be read before the value. */
  cue?: string;
  /** Set if the whole value may be a secret. */
  secret?: { nameClass: NameClass; secretKind: SecretKind };
}

const CUES_BY_NAME: [name: RegExp, cue: string][] = [
  [SSN_CUE, 'ssn: '],
  [/\bids?$/, 'id: '],
  [CARD_CUE, 'card: '],
  [new RegExp(`(?:${VERSION_CUE.source})$`, 'i'), 'version: '],
  [ADDRESS_CUE, 'ip: '],
];
const MAX_NAME_LENGTH = 96;
const MAX_CACHE_SIZE = 10_000;

const hintsByPath = new Map<string, FieldHint | undefined>();

/** `fieldPath` is a field's name, after those of its parents and a dot if it is nested. */
export function getFieldHint(fieldPath: string): FieldHint | undefined {
  if (hintsByPath.size >= MAX_CACHE_SIZE) hintsByPath.clear();
  return hintsByPath.getOrInsertComputed(fieldPath.slice(-MAX_NAME_LENGTH), createFieldHint);
}

function createFieldHint(fieldPath: string): FieldHint | undefined {
  const name = fieldPath.slice(fieldPath.lastIndexOf('.') + 1);
  const nameClass = classifyName(name);
  if (nameClass) return { secret: { nameClass, secretKind: getSecretKind(name, nameClass) } };
  // A generic name takes its meaning from the parent: phone.number, phones.home.
  const isGeneric = /^(?:value|number|home|work|office|main|primary|secondary)$/i.test(name);
  const words = (isGeneric ? fieldPath.split('.').slice(-2).join(' ') : name)
    .replace(/(?<=[a-z])(?=[A-Z])|[\d_\s-]+/g, ' ')
    .trim()
    .toLowerCase();
  if (words.endsWith('authorization')) return { cue: 'authorization: ' };
  if (isPhoneKey(words)) return { cue: 'phone: ' };
  const cue = CUES_BY_NAME.find(([pattern]) => pattern.test(words))?.[1];
  return cue ? { cue } : undefined;
}
