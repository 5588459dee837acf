import { continuesToken, isInsideToken } from './boundaries.ts';
import { extractDigits, matchAt } from './regexp.ts';
import type { PiiSpan } from './types.ts';

// The countries of the ISO 13616 registry, and those that use the format without being in it.
const COUNTRIES_BY_LENGTH = {
  15: 'NO',
  16: 'BE',
  18: 'DK FI FK FO GL NL SD',
  19: 'MK SI',
  20: 'AT BA EE KZ LT LU MN XK',
  21: 'CH HR LI LV',
  22: 'BG BH CR DE GB GE IE ME RS VA',
  23: 'AE GI IL IQ OM SO TL',
  24: 'AD CZ ES MD PK RO SA SE SK TN VG',
  25: 'AO CV GW LY MZ PT ST',
  26: 'DZ IR IS TR',
  27: 'BI CF CG CM DJ FR GA GQ GR IT KM MC MG MR SM TD',
  28: 'AL AZ BF BJ BY CI CY DO GT HN HU LB MA ML NE NI PL SN SV TG',
  29: 'BR EG PS QA UA',
  30: 'JO KW MU YE',
  31: 'MT SC',
  32: 'LC',
  33: 'RU',
};
export const LENGTHS_BY_COUNTRY = new Map(
  Object.entries(COUNTRIES_BY_LENGTH).flatMap(([length, countries]) =>
    countries.split(' ').map((country) => [country, Number(length)] as const),
  ),
);

const CANDIDATE = /[a-z]{2} ?\d\d(?:[- .+]{0,2}[a-z\d]){11}/gi;
const patternsByLength = new Map<number, RegExp>();

export function scanIbans(text: string, spans: PiiSpan[]): void {
  for (let match = matchAt(CANDIDATE, text, 0); match; match = matchAt(CANDIDATE, text, match.index + 1)) {
    const start = match.index;
    const length = LENGTHS_BY_COUNTRY.get(text.slice(start, start + 2).toUpperCase());
    if (!length || isInsideToken(text, start)) continue;
    const candidate = matchAt(patternsByLength.getOrInsertComputed(length, createIbanPattern), text, start)?.[0];
    if (!candidate || continuesToken(text, start + candidate.length)) continue;
    if (!isProse(candidate) && passesMod97(candidate.replace(/[^a-z\d]/gi, ''))) {
      spans.push({ type: 'iban', start, end: start + candidate.length });
    }
  }
}

/** One in 97 sequences of ordinary words passes the mod-97 check. */
function isProse(candidate: string): boolean {
  return /[a-z]/.test(candidate) && (extractDigits(candidate).length < 8 || /[a-z]{5}/.test(candidate));
}

function createIbanPattern(length: number): RegExp {
  return new RegExp(String.raw`[a-z]{2}(?:(?:[-.+]| {1,2})?[a-z\d]){${length - 2}}`, 'iy');
}

function passesMod97(iban: string): boolean {
  let remainder = 0;
  for (const character of iban.slice(4) + iban.slice(0, 4)) {
    const value = Number.parseInt(character, 36);
    remainder = (remainder * (value < 10 ? 10 : 100) + value) % 97;
  }
  return remainder === 1;
}
