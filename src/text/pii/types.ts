/** The default types of `clean`, `redact-pii` and the `pii_scan` preset. */
export const PII_TYPES = ['email', 'phone', 'iban', 'card', 'ipv4', 'ipv6', 'ssn', 'secret'] as const;

/** Every type that the detector knows. `redact-pii` also masks URLs. */
export const ALL_PII_TYPES = [...PII_TYPES, 'url'] as const;

export type PiiType = (typeof ALL_PII_TYPES)[number];

/** The subtypes of `secret`, which the toolkit's reports count separately. */
export const SECRET_KINDS = [
  'private_key',
  'aws_key',
  'aws_secret_key',
  'github_token',
  'openai_api_key',
  'vendor_token',
  'bearer_token',
  'generic_api_key',
  'password_literal',
] as const;

export type SecretKind = (typeof SECRET_KINDS)[number];

/** One value in a text. Offsets are those of `String.slice`. */
export interface PiiSpan {
  type: PiiType;
  start: number;
  end: number;
  secretKind?: SecretKind;
}

/** Returns the replacement text for a value. */
export type MaskFormatter = (span: PiiSpan) => string;

/** Adds every value of one kind in `text` to `spans`, in time linear in the text. */
export type Scanner = (text: string, spans: PiiSpan[], findValues: ValueFinder) => void;

/** The values in `text`, ordered and disjoint, of those scanners among `flags` whose types the caller has requested. */
export type ValueFinder = (text: string, flags: number) => PiiSpan[];
