// Fuzzes the personal-data detector: npm run fuzz:pii -- [ROUNDS] [SEED]
import assert from 'node:assert/strict';
import { ALL_PII_TYPES, findPii, maskSpans, maskValue, PII_TYPES } from '../src/text/pii/index.ts';
import { Random } from '../src/util/random.ts';
import { generateEmbeddedValue, pickRandom } from './accuracy/pii-generators.ts';

// biome-ignore format: one row for each kind
const FRAGMENTS = [
  ...' \n\t.:@+-_/\\%&#()[]\'",=019afxAF', '::', '..', '12', '255', '4111', '0000', '(0)', 'db8',
  '%40', '%25', '%2B', '%20', '%C3', '%A9', '&#64;', '&nbsp;', '\\n', '\\u0040', '＠', '１', '\u00a0', '\u200b', '\u0301', '\ud83d', '😀', '中', 'é',
  'tel', 'call ', 'ssn ', 'iban', 'ip', 'com', 'www.', 'https://', 'mailto:', 'git', '555-123-4567', '123-45-6789', '[EMAIL]',
  'password', 'key', 'token', 'Bearer ', 'Fax', 'version ', '|', '|---|', '\u200e', '4155550132',
];

/** Small dotted numbers and long ids in a URL are spared by design, and a token may end in an underscore. */
function isAmbiguous(type: string, before: string, value: string): boolean {
  if (type === 'ipv4') return /^\d\d?\D+\d\d?\D+\d\d?\D|^0|\D0\D+0$/.test(value);
  return type === 'card' ? before.endsWith('=') && /^\d{17}/.test(value) : type === 'secret' && before.endsWith('_');
}

/** A value of any type, among ordinary words, is masked whole and nothing else is. */
export function checkEmbeddedValue(random: Random): void {
  const type = pickRandom(random, PII_TYPES);
  const { before, value, after } = generateEmbeddedValue(random, type);
  if (isAmbiguous(type, before, value)) return;
  const text = `Some words${before}${value}${after}and more.`;
  assert.equal(maskValue(text, PII_TYPES), `Some words${before}[${type.toUpperCase()}]${after}and more.`, text);
}

/** In a random concatenation of values and fragments, spans are in order and masking leaves nothing to find. */
export function checkRandomFragments(random: Random): void {
  const generateFragment = (): string => {
    if (random.nextInt(4)) return pickRandom(random, FRAGMENTS);
    const { value } = generateEmbeddedValue(random, pickRandom(random, PII_TYPES));
    return random.nextInt(4) ? value : value.slice(random.nextInt(value.length));
  };
  const text = Array.from({ length: 1 + random.nextInt(10) }, generateFragment).join('');
  const types = pickRandom(random, [PII_TYPES, ALL_PII_TYPES, ALL_PII_TYPES.filter(() => random.nextInt(2))]);
  const spans = findPii(text, types);
  const context = JSON.stringify({ text, types });
  for (const [index, { type, start, end }] of spans.entries()) {
    assert.ok(
      types.includes(type) && start >= (spans[index - 1]?.end ?? 0) && start < end && end <= text.length,
      context,
    );
  }
  const masked = maskSpans(text, spans);
  assert.ok(masked.isWellFormed() || !text.isWellFormed(), context);
  assert.equal(maskValue(masked, types), masked, context);
}

if (import.meta.main) {
  const [rounds = 200_000, seed = Date.now() % 1e6] = process.argv.slice(2).map(Number);
  console.log(`${rounds} rounds from seed ${seed}`);
  const random = new Random(seed);
  let failureCount = 0;
  for (let round = 0; round < rounds && failureCount < 20; round++) {
    try {
      checkEmbeddedValue(random);
      checkRandomFragments(random);
    } catch (error) {
      failureCount++;
      console.log(
        error instanceof assert.AssertionError
          ? `${error.message.split('\n')[0]}\n  actual: ${JSON.stringify(error.actual)}`
          : error,
      );
    }
  }
  console.log(`${failureCount} failures`);
  process.exitCode = failureCount ? 1 : 0;
}
