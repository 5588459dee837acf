// Recall on the test values of Presidio, scrubadub and libphonenumber.
import { findPii, PII_TYPES } from '../../src/text/pii/index.ts';
import { type AccuracyResult, readRows } from './support.ts';

interface Vector {
  type: string;
  form?: string;
  text: string;
  spans: [start: number, end: number][];
  in_scope: boolean;
}

/** Values that the documentation excludes: other card brands, and loopback, unspecified and netmask addresses. */
const UNCLAIMED_VALUES: Record<string, RegExp> = {
  card: /^(?:1220|5019|6759)/,
  ip: /^(?:::(?:ffff:)?)?(?:127|255|0)\.|^::1?(?:\/|$)/,
};
/** `$` is the number. The set has no cue words, so each of its national numbers is tried after each of these. */
const CUE_TEMPLATES = [
  'Phone: $',
  'Please call me on $ tomorrow.',
  'My mobile number is $.',
  'Rufen Sie mich unter $ an.',
  'Mon numéro de téléphone est le $.',
  'Mi celular es $, gracias.',
  'Звоните по телефону $',
  '我的手机号是$，谢谢',
  '電話番号は$です。',
];

export async function measureVectors(dataDirectory: string): Promise<AccuracyResult[]> {
  const vectors = await readRows<Vector>(dataDirectory, 'pii-vectors');
  const values = vectors.flatMap((vector) =>
    vector.spans.map(([start, end]) => ({ ...vector, start, value: vector.text.slice(start, end) })),
  );
  const inScope = values.filter(({ in_scope }) => in_scope);
  const claimed = inScope.filter(({ type, value }) => !UNCLAIMED_VALUES[type]?.test(value));
  const nationalNumbers = values.filter(({ form }) => form === 'national');
  return [
    createResult(
      'PII masked: test vectors of the claimed types and brands',
      0.99,
      // A CIDR suffix or a zone name may stay.
      claimed.map(({ type, text, start, value }) =>
        isMasked(text, start, type === 'ip' ? value.replace(/[/%].*/, '') : value),
      ),
      `; ${inScope.length - claimed.length} unclaimed values excluded`,
    ),
    createResult(
      'PII masked: national mobile numbers after a cue word',
      0.95,
      CUE_TEMPLATES.flatMap((template) =>
        nationalNumbers.map(({ value }) => isMasked(template.replace('$', value), template.indexOf('$'), value)),
      ),
      ` (${nationalNumbers.length} numbers, ${CUE_TEMPLATES.length} phrases)`,
    ),
  ];
}

function isMasked(text: string, start: number, value: string): boolean {
  return findPii(text, PII_TYPES).some((span) => span.start <= start && span.end >= start + value.length);
}

function createResult(description: string, target: number, outcomes: boolean[], suffix: string): AccuracyResult {
  const rate = outcomes.filter(Boolean).length / outcomes.length;
  const measuredValue = `${(100 * rate).toFixed(2)}% of ${outcomes.length.toLocaleString('en')}${suffix}`;
  return { description, measuredValue, target: `${100 * target}%`, met: rate >= target };
}
