import { continuesToken, isInsideToken } from './boundaries.ts';
import { extractDigits, matchAt, testAt } from './regexp.ts';
import type { PiiSpan } from './types.ts';

const BRAND_PATTERNS = [
  /^4(?:\d{12}|\d{15}|\d{18})$/, // Visa
  /^(?:5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}$/, // Mastercard
  /^3[47]\d{13}$/, // American Express
  /^(?:6011|64[4-9]\d|65\d\d)\d{12,15}$/, // Discover
  /^(?:35\d{14,17}|(?:1800|2131)\d{11})$/, // JCB, and its older ranges
  /^(?:30[0-59]|3[689]\d)\d{11,16}$/, // Diners Club
  /^(?:62|81)\d{14,17}$/, // UnionPay
];

const CANDIDATE = /\d{4}[-\d .+]{9}/g;
const UNGROUPED = /\d{13}/y;
// Longest first, since a security code or a year may follow the number.
export const LAYOUTS = [
  /\d{13,19}(?:\.0(?!\d))?/y, // Data frames export a column with missing values as floats.
  /\d{4}([-.+]| - | {1,2})\d{4}\1\d{4}\1\d{4}\1\d{1,3}/y,
  /\d{4}([-.+]| - | {1,2})\d{4}\1\d{4}\1\d{1,7}/y,
  /\d{4}([-.+]| - | {1,2})\d{6}\1\d{4,5}/y,
  /\d{4}([- ])\d{3}\1\d{3}\1\d{3}/y,
  /\d{4}[- ]\d{4}[- ]\d{4}[- ]\d{4}/y,
  /\d{6}([- ])\d{10,13}|\d{8}[- ]\d{8}/y,
];
// Part of a longer number, a decimal fraction or a UUID.
const NUMBER_PREFIX = /(?<=\d\.?)|(?<=(?<![\w.,])0,)(?!\d+,\S)|(?<=\b(?:[a-f\d]{4}){1,2}-)\d{4}-/iy;
const NUMBER_SUFFIX = /\.\d|(?<=-\d{1,8})-[a-f\d]{4}/iy;

/** Words for a payment card. Without one, an ambiguous run of digits is not a card number. */
export const CARD_CUE =
  /card(?!\])|visa|amex|\b(?:cc|pan)\b|credit(?!_card\])|debit|karte|carte|tarjeta|cart[aã]|kaart|kart|kort|карт|卡|カード|카드|بطاقة|कार्ड/i;
const CUE_DISTANCE = 48;
// One in ten numbers passes the Luhn check, so a run of digits in these positions needs a cue word.
const AMBIGUOUS_POSITIONS = [
  // Visa no longer issues 13-digit numbers, while timestamps, barcodes and amounts have that length.
  /\d{13}(?!\d)/y,
  /(?<=(?:nonce|hash|seed|timestamp)["']? ?[:=] ?["']?)/iy,
  // An id in a URL's query.
  /(?<=[?&;](?:[\w.-]{0,24}(?:[_.-]id|Id|ID)|[a-z]?id|ID)s?=)/y,
  // Post and article ids have 17 to 19 digits: in a URL, or under a key that ends in "id".
  /(?<=[a-z]\/|[?&][\w.-]{1,32}=|id["']? ?[:=] ?["']?)\d{17}/iy,
  // An operand or the result of a calculation.
  /(?<=[\d)] ?[+*×÷^] ?|[\d)] [-/x] |(?:[\d)!] ?|\n)= ?(?<![?&]\w{1,32}=))|\d+ ?[+*×÷^=] ?[\d(]|\d+ [-/x] \d{3}/y,
];

export function scanCards(text: string, spans: PiiSpan[]): void {
  let from = 0;
  for (let match = matchAt(CANDIDATE, text, 0); match; match = matchAt(CANDIDATE, text, from)) {
    const start = match.index;
    const isEmbedded = testAt(NUMBER_PREFIX, text, start) || isInsideToken(text, start);
    const end = isEmbedded ? undefined : findCardEnd(text, start);
    if (end && !isOtherNumber(text, start)) spans.push({ type: 'card', start, end });
    from = end ?? start + 4;
  }
}

function findCardEnd(text: string, start: number): number | undefined {
  for (const layout of LAYOUTS) {
    const candidate = matchAt(layout, text, start)?.[0];
    if (!candidate) continue;
    const end = start + candidate.length;
    if (continuesToken(text, end) || testAt(NUMBER_SUFFIX, text, end)) continue;
    const digits = extractDigits(candidate.replace(/(?<=\d{13})\.0$/, ''));
    if (passesLuhn(digits) && BRAND_PATTERNS.some((brand) => brand.test(digits))) return end;
  }
  return undefined;
}

function isOtherNumber(text: string, start: number): boolean {
  return (
    testAt(UNGROUPED, text, start) &&
    AMBIGUOUS_POSITIONS.some((pattern) => testAt(pattern, text, start)) &&
    !CARD_CUE.test(text.slice(Math.max(0, start - CUE_DISTANCE), start))
  );
}

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let index = 0; index < digits.length; index++) {
    const value = Number(digits[digits.length - 1 - index]) * (index % 2 ? 2 : 1);
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}
