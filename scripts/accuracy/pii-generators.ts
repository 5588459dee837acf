// Synthetic values of each type, in common formats. Nothing here reads the detector's tables.

import type { PII_TYPES } from '../../src/text/pii/types.ts';
import type { Random } from '../../src/util/random.ts';

export type MainType = (typeof PII_TYPES)[number];

export const pickRandom = <T>(random: Random, items: ArrayLike<T>): T => items[random.nextInt(items.length)];

const ALPHABETS: Record<string, string> = {
  '#': '0123456789',
  N: '23456789',
  '?': 'ABCDEFGHIJKLMNOPQRSTUVWXYZ',
  '*': '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ',
};
const fillLayout = (random: Random, layout: string): string =>
  layout.replace(/[#N?*]/g, (placeholder) => pickRandom(random, ALPHABETS[placeholder]));

// biome-ignore format: one row for each kind
const LOCAL_PARTS = [
  'info', 'front.desk', 'sales_team', 'x', 'user####', '########', 'news+weekly', 'First.Last', 'a-b-c', 'HELP',
  "o'clock", 'réservé', 'büro', 'señal.baja', 'zażółć', 'почта', 'ταχυδρομείο',
];
// biome-ignore format: one row for each kind
const DOMAINS = [
  'example.com', 'example.org', 'mail.example.co.uk', 'EXAMPLE.NET', 'my-shop.example', '163.example', 'dept.uni.example.edu',
  'bücher.example', 'xn--bcher-kva.example', 'пример.рф', 'corp.local', 'example.photography',
];
// biome-ignore format: one row for each kind
const PHONES = [
  '+1 N## N## ####', '+1-N##-N##-####', '+1 (N##) N##-####', '+1(N##)N######', '+1.N##.N##.####', '+1.N#########', '+1 N##-N##-#### x###',
  '+44 20 #### ####', '+44 (0)20 #### ####', '+447#########', '+49 30/#######', '+49 (0) 30 ### ## - ##', '+49-17#-#######',
  '+33 N ## ## ## ##', '+33.N.##.##.##.##', '(+34) N## ### ###', '+(39) 3## #######', '+7 (9##) ###-##-##', '+41 N# ### ## ##',
  '+81-N-####-####', '+86 13# #### ####', '+91 9#### #####', '+55 (N#) 9####-####', '+ 61 N #### ####', '+298 ######', '+43 N############',
];
// biome-ignore format: one row for each kind
const ACCOUNTS: Record<string, string> = {
  DE: '#'.repeat(18), GB: `????${'#'.repeat(14)}`, FR: `${'#'.repeat(10)}${'*'.repeat(11)}##`, ES: '#'.repeat(20), NL: `????${'#'.repeat(10)}`,
  IT: `?${'#'.repeat(10)}${'*'.repeat(12)}`, BE: '#'.repeat(12), NO: '#'.repeat(11), CH: `#####${'*'.repeat(12)}`, PL: '#'.repeat(24), AT: '#'.repeat(16),
  MT: `????#####${'*'.repeat(18)}`, BR: `${'#'.repeat(23)}?*`, SA: '#'.repeat(20), TR: '#'.repeat(22), LV: `????${'*'.repeat(13)}`, SE: '#'.repeat(20),
};
// biome-ignore format: one row for each brand
const CARDS = [
  '4### #### #### ####', '4### #### #### #### ###', '4### #### #### #',
  '51## #### #### ####', '55## #### #### ####', '2221 #### #### ####', '26## #### #### ####',
  '34## ###### #####', '37## ###### #####', '37## #### #### ###',
  '6011 #### #### ####', '65## #### #### ####', '645# #### #### ####',
  '353# #### #### ####', '358# #### #### #### ###',
  '300# ###### ####', '36## ###### ####', '38## #### #### ##',
  '62## #### #### ####', '62#### #############',
];

// biome-ignore format: one row for each kind
const TOKEN_FORMATS: [prefix: string, length: number][] = [
  ['AKIA', 16], ['ghp_', 36], ['sk-', 48], ['sk-ant-api03-', 80], ['hf_', 34], ['xoxb-', 40], ['AIza', 35], ['sk_live_', 24], ['npm_', 36],
];

function generateIban(random: Random): string {
  const [country, layout] = pickRandom(random, Object.entries(ACCOUNTS));
  const account = fillLayout(random, layout);
  const number = `${account}${country}00`.replace(/[A-Z]/g, (letter) => String(Number.parseInt(letter, 36)));
  const plain = `${country}${String(98n - (BigInt(number) % 97n)).padStart(2, '0')}${account}`;
  const formatted = plain.replace(/.{4}(?=.)/g, `$&${pickRandom(random, ['', '', ' ', ' ', '-'])}`);
  return !layout.includes('*') && random.nextInt(5) === 0 ? formatted.toLowerCase() : formatted;
}

function generateCard(random: Random): string {
  const body = fillLayout(random, pickRandom(random, CARDS)).slice(0, -1);
  const digits = [...body.replaceAll(' ', '')].reverse().map(Number);
  const sum = digits.reduce(
    (total, digit, index) => total + (index % 2 ? digit : [0, 2, 4, 6, 8, 1, 3, 5, 7, 9][digit]),
    0,
  );
  // Thirteen digits without separators are a card number only after a cue word.
  const separators = digits.length === 12 ? [' ', '-'] : ['', ' ', '-'];
  return `${body}${(10 - (sum % 10)) % 10}`.replaceAll(' ', pickRandom(random, separators));
}

const FIRST_OCTETS = Array.from({ length: 223 }, (_, index) => index + 1).filter((octet) => octet !== 127);

function generateIpv4(random: Random): string {
  const octets = [pickRandom(random, FIRST_OCTETS), random.nextInt(256), random.nextInt(256), 1 + random.nextInt(254)];
  const width = random.nextInt(20) === 0 ? 3 : 1;
  return octets.map((octet) => String(octet).padStart(width, '0')).join('.');
}

function generateIpv6(random: Random): string {
  const generateGroup = (): string => (random.nextInt(3) ? random.nextInt(0x10000).toString(16) : '0');
  const groups = [
    pickRandom(random, ['2001', '2a02', '2607', 'fe80', 'fd12']),
    ...Array.from({ length: 7 }, generateGroup),
  ];
  const full = groups.map((digits) => digits.padStart(4, '0')).join(':');
  const short = `${groups.slice(0, 1 + random.nextInt(4)).join(':')}::${groups.slice(5 + random.nextInt(3)).join(':')}`;
  return pickRandom(random, [
    full,
    full.toUpperCase(),
    groups.join(':'),
    short,
    short,
    `::ffff:${pickRandom(random, FIRST_OCTETS)}.0.2.1`,
  ]);
}

function generateSecret(random: Random): string {
  const [prefix, length] = pickRandom(random, TOKEN_FORMATS);
  return prefix + fillLayout(random, '*'.repeat(length));
}

const GENERATORS: Record<MainType, (random: Random) => string> = {
  email: (random) =>
    `${pickRandom(random, LOCAL_PARTS).replace(/#/g, () => fillLayout(random, '#'))}@${pickRandom(random, DOMAINS)}`,
  phone: (random) => fillLayout(random, pickRandom(random, PHONES)),
  iban: generateIban,
  card: generateCard,
  ipv4: generateIpv4,
  ipv6: generateIpv6,
  ssn: (random) => fillLayout(random, 'N##-N#-N###'),
  secret: generateSecret,
};

const ESCAPES: ((value: string) => string)[] = [
  (value) => encodeURIComponent(value),
  (value) => encodeURIComponent(encodeURIComponent(value)),
  (value) => value.replace(/[-_.+]/g, '\\$&'),
  (value) => value.replace(/ /g, '\u00a0').replace('@', '&#64;'),
];
// biome-ignore format: one row for each kind
const CONTEXTS = [
  ' $ ', ' $. ', ' $, ', '\n$\n', ' ($) ', ' "$" ', " '$' ", ' <$> ', ' **$** ', ' _$_ ', ' `$` ', ' | $ | ', '\n- $\n', '\n7,$,x\n',
  ' Contact:$; ', ' [$](https://example.com) ', ' https://example.com/?to=$&page=2 ', ' {"value":"$"} ', ' <td>$</td> ',
  ' 请联系$谢谢 ', ' 連絡先は$です。', ' 주소는 $입니다 ', ' ติดต่อ$ครับ ',
];

/** A value with its surrounding text. One value in five is escaped. */
export function generateEmbeddedValue(
  random: Random,
  type: MainType,
): { before: string; value: string; after: string } {
  const plain = GENERATORS[type](random);
  const [before, after] = pickRandom(random, CONTEXTS).split('$');
  return { before, value: random.nextInt(5) === 0 ? pickRandom(random, ESCAPES)(plain) : plain, after };
}
