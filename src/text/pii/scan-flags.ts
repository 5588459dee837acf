// One bit per scanner. The kernel sets a scanner's flag on each line in which it may find a value.
import type { PiiType } from './types.ts';

// The scanners run in this order. Where two match the same characters, the earlier one takes precedence.
export const URL = 1 << 0;
export const TOKEN = 1 << 1;
export const CREDENTIAL = 1 << 2;
export const ASSIGNMENT = 1 << 3;
export const EMAIL = 1 << 4;
export const IBAN = 1 << 5;
export const CARD = 1 << 6;
export const IPV6 = 1 << 7;
export const IPV4 = 1 << 8;
export const SSN = 1 << 9;
export const INTERNATIONAL_PHONE = 1 << 10;
export const PHONE_LAYOUT = 1 << 11;
export const CUED_PHONE = 1 << 12;
export const SPELLED_EMAIL = 1 << 13;
export const EMPHASIZED_VALUE = 1 << 14;
export const WRAPPED_VALUE = 1 << 15;
/** Private keys are searched in the whole text. */
export const PRIVATE_KEY = 1 << 16;
/** An escape sequence may hide a value, so the flags of the unescaped line apply too. */
export const ESCAPED = 1 << 17;
/** A row of a table with a number, or a header that names a secret. */
export const TABLE_ROW = 1 << 18;
/** The line ends in the name of a secret, so its scanner also reads the lines that follow. */
export const NEXT_LINE_SECRET = 1 << 19;
/** The rows of an INSERT statement follow. */
export const SQL_VALUES = 1 << 20;

export const SECRET = TOKEN | CREDENTIAL | ASSIGNMENT | PRIVATE_KEY | NEXT_LINE_SECRET;
/** The values that consist of groups of digits. */
export const NUMBERS = IBAN | CARD | SSN | INTERNATIONAL_PHONE | PHONE_LAYOUT | CUED_PHONE;

const FLAGS_BY_TYPE: Record<PiiType, number> = {
  email: EMAIL | SPELLED_EMAIL,
  phone: INTERNATIONAL_PHONE | PHONE_LAYOUT | CUED_PHONE,
  iban: IBAN,
  card: CARD,
  ipv4: IPV4,
  ipv6: IPV6,
  ssn: SSN,
  secret: SECRET,
  url: URL,
};

/** The flags that a search for `types` enables. */
export function getScanFlags(types: readonly PiiType[]): number {
  let flags = 0;
  for (const type of types) flags |= FLAGS_BY_TYPE[type];
  if (flags & (EMAIL | NUMBERS)) flags |= EMPHASIZED_VALUE | WRAPPED_VALUE;
  return flags & ~URL ? flags | ESCAPED | TABLE_ROW | SQL_VALUES : flags;
}
