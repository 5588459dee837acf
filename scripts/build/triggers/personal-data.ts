// The conditions under which each scanner of src/text/pii reads a line. A value is found only if a trigger of its
// scanner begins in the same line as the value, so a trigger must match wherever its scanner can.
import { LAYOUTS as CARD_LAYOUTS } from '../../../src/text/pii/card.ts';
import { INLINE_TAGS } from '../../../src/text/pii/emphasis.ts';
import { LENGTHS_BY_COUNTRY } from '../../../src/text/pii/iban.ts';
import { DOTTED_QUAD } from '../../../src/text/pii/ipv4.ts';
import { ANY_CUE, TRAILING_CUE } from '../../../src/text/pii/phones/cues.ts';
import { LAYOUTS as PHONE_LAYOUTS, SIGNATURE_LAYOUT } from '../../../src/text/pii/phones/national.ts';
import * as flag from '../../../src/text/pii/scan-flags.ts';
import { NAME_SUFFIX, SEPARATORS } from '../../../src/text/pii/secrets/assignments.ts';
import { RULES as CREDENTIAL_RULES } from '../../../src/text/pii/secrets/credentials.ts';
import { KEY_QUALIFIERS, PASSWORD_WORDS, SECRET_WORDS, TOKEN_QUALIFIERS } from '../../../src/text/pii/secrets/names.ts';
import { LINE_SEPARATOR } from '../../../src/text/pii/secrets/next-line.ts';
import { TOKEN } from '../../../src/text/pii/secrets/tokens.ts';
import { BRACKETED_AT, COMMON_DOMAIN, SPELLED_DOT } from '../../../src/text/pii/spelled-email.ts';
import * as ssn from '../../../src/text/pii/ssn.ts';
import { VALUES_KEYWORD } from '../../../src/text/pii/tables/sql.ts';
import { INVISIBLE_CHARACTERS, NON_ASCII_DIGITS } from '../../../src/text/pii/unescape.ts';
import { LINE_BREAK } from '../../../src/text/pii/wrapped-values.ts';
import type { Trigger } from './table.ts';

const { raw } = String;

/** The pattern ignores case unless `source` is a regular expression, which keeps its flags. */
function defineTrigger(flags: number, source: string | RegExp, lookbehindLength?: number): Trigger {
  return { flags, pattern: typeof source === 'string' ? new RegExp(source, 'i') : source, lookbehindLength };
}

function joinAlternatives(patterns: (string | RegExp)[]): string {
  return `(?:${patterns.map((pattern) => (typeof pattern === 'string' ? pattern : pattern.source)).join('|')})`;
}

const WIDE_GAPS = '\u00a0\u2002-\u2013\u202f\u2212\u3000（）－．';
const GAP = `[+./() ${WIDE_GAPS}-]`;
/** Numbers of six digits or more that are common in technical text and are never personal data. */
const OTHER_NUMBER = joinAlternatives([
  /(?:(?:19|20)\d\d(?:-[01]\d-|\/[01]\d\/)[0-3]\d|\d\d?\/\d\d?\/(?:19|20)\d\d)(?![-./]?\d)/, // a date
  /\d+\.\d+(?![-.]?\d| \d)/, // a decimal fraction
  /\d+(?-i:[a-f]{1,2})\d/, // a hash
  /127\.0\.0\.1:|\d+\.\d+\.\d+ \(20\d\d-/, // the loopback address, and a release with its date
]);
const NUMBER_START = raw`(?<!\d(?:[-./]|(?-i:[a-z]{1,2}))?)`;
/** In a table, several spaces separate columns. */
const SIX_DIGITS = raw`(?!${OTHER_NUMBER})\d(?:(?!  )${GAP}{0,3}\d){5}`;
/** An escape sequence, or a character that `unescapeText` replaces. */
const ESCAPE = raw`(?:%[\da-f]{2}|\\[-_.+@():*!#nrtu]|&#?\w{2,6};|[${WIDE_GAPS}${INVISIBLE_CHARACTERS}${NON_ASCII_DIGITS}])`;
/** The 64 characters in which `findPhoneCue` looks, after an opening parenthesis or a country code. */
const CUE_DISTANCE = 66;

/** A number that fills a cell of a table. */
const CELL_NUMBER = raw`(?=${SIX_DIGITS}|\d+\.\d+\.\d+\.\d)[\d ()./-]+`;

/** Most long numbers in documentation are ids in URLs. This excludes them before any longer test. */
const NOT_IN_URL = '(?<![/#])';

const NUMBER_TRIGGERS = [
  defineTrigger(flag.IPV4, raw`(?<!\d)(?!127\.|255\.|0\.)${DOTTED_QUAD.source}`),
  defineTrigger(flag.CARD, raw`(?<!\d\.?)(?=[3-68]|2[1-7]|1800)${joinAlternatives(CARD_LAYOUTS)}(?!(?:[a-f]{1,2})?\d)`),
  defineTrigger(flag.SSN, raw`(?<!\d)(?=${ssn.HYPHENATED.source})${ssn.CANDIDATE.source}`),
  defineTrigger(flag.SSN, raw`(?<!\d)${ssn.CANDIDATE.source}${ssn.BEFORE_CUE.source}`),
  defineTrigger(flag.SSN, raw`(?<=${ssn.SSN_CUE.source}\D*)${ssn.CANDIDATE.source}`, CUE_DISTANCE),
  defineTrigger(flag.PHONE_LAYOUT, raw`(?<![\d+]|\d[-.])${joinAlternatives(PHONE_LAYOUTS)}(?![-.]?\d)`),
  defineTrigger(flag.PHONE_LAYOUT, SIGNATURE_LAYOUT),
  defineTrigger(
    flag.CUED_PHONE,
    raw`${NUMBER_START}(?<=(?:${ANY_CUE.source})(?:[^\da-z]\D*)?)${SIX_DIGITS}`,
    CUE_DISTANCE,
  ),
  defineTrigger(
    flag.CUED_PHONE,
    raw`${NOT_IN_URL}${NUMBER_START}${SIX_DIGITS}[\d ()./-]*(?:(?:x|ext\.? ?)\d+)?(?:${TRAILING_CUE.source})`,
  ),
  defineTrigger(flag.ESCAPED, raw`${NOT_IN_URL}(?<!\d)(?<=${ESCAPE}\D*)${SIX_DIGITS}`, CUE_DISTANCE),
  defineTrigger(flag.ESCAPED, raw`(?<!\d)(?=${SIX_DIGITS})[\d+./() -]+${ESCAPE}`),
  defineTrigger(flag.ESCAPED, raw`(?<=%[a-f]?)(?:\d(?:${GAP}{0,3}\d){6}|\d+(?:\.\d+){3})`),
  defineTrigger(flag.TABLE_ROW, raw`${NOT_IN_URL}${NUMBER_START}(?<=\|[^|\n]*)${SIX_DIGITS}`, CUE_DISTANCE),
  defineTrigger(flag.TABLE_ROW, raw`${NOT_IN_URL}${NUMBER_START}${CELL_NUMBER}[ *\x60]*\|`),
  defineTrigger(flag.TABLE_ROW, raw`(?<=[,;\t] ?["']?\(?)${CELL_NUMBER}["']? ?(?:[,;\t\r\n\]"'\x60]|$)`),
  defineTrigger(flag.TABLE_ROW, raw`(?<=\n[ >[]*["']?\(?)${CELL_NUMBER}["']? ?[,;\t]`),
];

const IBANS = Array.from(
  LENGTHS_BY_COUNTRY,
  ([country, length]) => raw`${country} ?\d\d(?:(?:[-.+]| {1,2})?[a-z\d]){${length - 4}}`,
);
const IBAN = raw`${joinAlternatives(IBANS)}(?!(?:[a-f]{1,2})?\d|[a-f]{3})`;
const IBAN_TRIGGERS = [
  defineTrigger(flag.IBAN, raw`(?<!\d)(?=(?-i:[A-Z]{2}))${IBAN}`),
  defineTrigger(flag.IBAN, raw`(?<!(?-i:[a-z\d]))(?=[a-z]{2}\d)${IBAN}`),
  defineTrigger(flag.ESCAPED, raw`(?<=\\[nrt]|%[\da-f]{2})${IBAN}`),
];

const MARKER = raw`[*~\x60]+|<\/?(?:${INLINE_TAGS})(?: [^<>\n]*)?>`;
const HEX_GROUP = raw`[\da-f]{1,4}`;
const PUNCTUATION_TRIGGERS = [
  defineTrigger(flag.EMAIL, raw`(?<=[^\s(/[\x60])@[^\s/@]+[.．][^\s\d]`),
  defineTrigger(flag.CREDENTIAL, raw`(?<=:\/\/(?:[^\s/:"'<>]*:[^\s/"'\x60<>]{3,}|[\w-]{20,}))@`),
  defineTrigger(flag.EMPHASIZED_VALUE, raw`(?<=\w(?:${MARKER})[\w.+-]*|[^\W_]_+)@[\w*~\x60<]`),
  defineTrigger(
    flag.EMPHASIZED_VALUE,
    raw`(?<=[\w*~\x60>])@(?:[\w.-]*(?:[*~\x60]+|<\/?(?:${INLINE_TAGS})(?: [^<>\n]*)?>)\.?\w|(?:[\w.-]*\.)?_)`,
  ),
  defineTrigger(flag.CREDENTIAL, /(?<=\d{8}):AA[\w-]{32}/),
  defineTrigger(flag.INTERNATIONAL_PHONE, raw`\+(?: |${ESCAPE})*\(?\d(?:${GAP}{0,5}\d){7}`),
  defineTrigger(flag.IPV6, raw`:(?:(?:${HEX_GROUP}:){3}|:${HEX_GROUP}[:.][\da-f])`),
  defineTrigger(flag.IPV6, raw`(?<=[\da-f]:${HEX_GROUP}|[23f][\da-f]{3})::`),
  defineTrigger(
    flag.ESCAPED,
    /%(?:40|2[5be]|3\d|3a(?!%2f)|3d|ef|e2%8[01]%[89a][b-f])|&(?:#0*(?:4[0-9]|5[0-8]|6[145-9]|[7-9]\d|1\d\d|[1-9]\d{3}|x(?!2[267]|3[ce]|60)[\da-f]+);|commat|zw|lrm|rlm|shy)/i,
  ),
  defineTrigger(flag.ESCAPED, /\\(?:u[02]0|:|[-_.][\w\\-]*[a-z\d]{16}|_[\w\\]*["']? ?[:=])/i),
  defineTrigger(flag.ESCAPED, /(?<=\d)(?:%[\da-f]|\\{1,2}[-.()]|&n)/i),
];

const SPLIT_NUMBER_GAP = '[ ().-]{0,2}';
/** Triggers that begin with bytes that are rare, or rare after a digit. */
const RARE_BYTE_TRIGGERS = [
  defineTrigger(
    flag.EMPHASIZED_VALUE,
    raw`(?<=[\d+]\d${SPLIT_NUMBER_GAP}|\+\d ?)(?:\*{1,3}|_{1,2}(?=\D|\d+_+\W)|~~|<\/?(?:${INLINE_TAGS})(?: [^<>\n]*)?>)${SPLIT_NUMBER_GAP}\d\d`,
  ),
  defineTrigger(
    flag.WRAPPED_VALUE,
    raw`(?<=(?:\+\d{1,3}|\d[ ().-]{1,2}\d{2,8}|\(\d{2,5}\))[-.]?[ \t]*\r?)\n[ \t>#/]*\(?\d\d`,
  ),
  defineTrigger(flag.WRAPPED_VALUE, raw`(?<=\d\d[-.]?[ \t]*\r?)\n[ \t>#/]*\d{2,6}[ .-]\d\d`),
  defineTrigger(
    flag.WRAPPED_VALUE,
    /(?<=[A-Z]{2}\d\d(?: [A-Z\d]{4})*[ \t]*\r?)\n[ \t>#/]*(?:[A-Z\d]{4} \d|\d{1,4}(?![A-Za-z\d])|\d[A-Z\d]{3})/,
  ),
  defineTrigger(flag.WRAPPED_VALUE, raw`(?<=\w)@(?:[\w.-]*-|[\w-]+\.)?${LINE_BREAK}[a-z]`),
  defineTrigger(flag.ESCAPED, raw`(?<=[a-z]{2}\d\d)[${WIDE_GAPS}][a-z\d]{4}`),
  defineTrigger(flag.ESCAPED, `[＠＋]|[${NON_ASCII_DIGITS}](?:.{0,2}[${NON_ASCII_DIGITS}]){3}`),
  defineTrigger(flag.ESCAPED, raw`(?<=[!-~] ?)[${INVISIBLE_CHARACTERS}]+[^\n${INVISIBLE_CHARACTERS}]`),
  defineTrigger(flag.ESCAPED, raw`(?<=\d)[${WIDE_GAPS}]${GAP}?[a-z\d]{1,4}(?:${GAP}{0,2}\d){2}`),
];

const removeGroupNames = (source: string): string => source.replaceAll(/\?<\w+>/g, '?:');
const UNNAMED_SEPARATORS = SEPARATORS.map(removeGroupNames);
const ANY_SEPARATOR = joinAlternatives(UNNAMED_SEPARATORS);
/** After a name: an assignment of anything but a template, or any separator before a string or a word with a digit. */
const NAME_USE = raw`(?![a-z])${NAME_SUFFIX}(?:${joinAlternatives(UNNAMED_SEPARATORS.slice(0, 2))}[^\s<{[$]|${ANY_SEPARATOR}(?:[bru]?\\?["'“‘「]|\S*[\d!@#%^&]|\w+[$*]+\w))`;
const VALUE_START = raw`${NAME_SUFFIX}${ANY_SEPARATOR}(?:[bru]?\\?["'\x60]|[“‘「])?`;
const TOKEN_CHARACTER = raw`[\w.~+/=:%|!@#$\\&;-]`;
const NAME_PART = raw`(?:[a-z]+\d{0,2}|\d{1,4})`;
/** Has a digit and is no resource name such as `my-secret-v1`, or is a long run of letters. */
const RANDOM_VALUE = raw`(?:(?!(?:${NAME_PART}[-_./:])*${NAME_PART}[\s"'])${TOKEN_CHARACTER}*\d|[a-z]{20})`;
const NAME_GAP = raw`(?:[-._ \\]|%5f)*`;

const isShortWord = (word: string): boolean => Buffer.byteLength(word) < 5;
const NEXT_LINE = removeGroupNames(LINE_SEPARATOR).replaceAll(raw`\r?\n`, raw`(?:\r?\n|\\n)`);
const QUOTE = raw`\\?["'\x60“‘「](?!\x60)`;
/** The previous line does not end as a row of a Markdown table does. */
const IN_FIRST_ROW = raw`(?<!\|\r?\n[^\n]*)`;
const CSV_NAME = raw`[^\s,;=:{}.]+(?: [^\s,;=:{}.]+){0,3}`;

/** Triggers for those of the names of secrets that `isIncluded` accepts. See `NameClass` for the classes. */
function defineNameTriggers(isIncluded: (word: string) => boolean): Trigger[] {
  const [anyName, passwordName] = [`${SECRET_WORDS}|authorization`, `${PASSWORD_WORDS}|pass|pwd`];
  const columnEnd = raw`s?(?:_?\d)?[ \r\x60*"']*`;
  const rules: [flags: number, lookbehind: string, words: string, rest: string][] = [
    [flag.ASSIGNMENT, '', `${passwordName}|secret|key.base|密钥|令牌`, NAME_USE],
    [flag.ASSIGNMENT, `(?<=(?:${KEY_QUALIFIERS})${NAME_GAP})`, 'key', NAME_USE],
    [flag.ASSIGNMENT, `(?<=(?:${TOKEN_QUALIFIERS})${NAME_GAP})`, 'token', NAME_USE],
    [flag.ASSIGNMENT, '', 'token|auth', `${VALUE_START}(?=${TOKEN_CHARACTER}{6})${RANDOM_VALUE}`],
    [
      flag.ASSIGNMENT,
      '',
      'key|sig|signature|session|session.?id|sessid',
      `${VALUE_START}(?=${TOKEN_CHARACTER}{16})${RANDOM_VALUE}`,
    ],
    [
      flag.NEXT_LINE_SECRET,
      '',
      passwordName,
      raw`${NEXT_LINE}(?:\S*[^\s\x60:](?:[ \t]*(?:[\r\n]|$)| [\\#])|\S*[\d!@#$%^&*])`,
    ],
    [flag.NEXT_LINE_SECRET, '', SECRET_WORDS, raw`${NEXT_LINE}(?:${QUOTE}|\w${TOKEN_CHARACTER}*\d|[a-z]{20})`],
    [
      flag.NEXT_LINE_SECRET,
      '',
      SECRET_WORDS,
      raw`s?[*"']*(?:: [|>]|:?\**\r?\n+[ \t]*(?:[-*+]|\d+\.) \S*\d\S*\r?(?:\n|$))`,
    ],
    [flag.TABLE_ROW, IN_FIRST_ROW, anyName, raw`${columnEnd}\|`],
    [flag.TABLE_ROW, raw`${IN_FIRST_ROW}(?<=\|[^|\n]*)`, anyName, raw`${columnEnd}\n`],
    [
      flag.TABLE_ROW,
      raw`(?<=(?:^|[\n,;\t]) *(?:\S+ ){0,3}[^\s=:.]*)`,
      anyName,
      raw`${columnEnd}(?:[,;\t] ?${CSV_NAME} ?)*\]?[,;]?\r?(?:\n|(?:\\r)?\\n)[^\n,;\t]*[,;\t]`,
    ],
  ];
  return rules.flatMap(([flags, lookbehind, words, rest]) => {
    const included = words.split('|').filter(isIncluded).join('|').replaceAll('.', '[._ -]');
    return included ? defineTrigger(flags, `${lookbehind}(?:${included})${rest}`) : [];
  });
}

const COMMAND_TRIGGERS = [
  // The rules that begin with punctuation have their triggers in that group.
  ...CREDENTIAL_RULES.filter(({ pattern }) => !/^[@:]/.test(pattern.source)).map(({ pattern }) =>
    defineTrigger(flag.CREDENTIAL, new RegExp(pattern.source.replace(/^\\b/, '(?<!\\w)'), pattern.flags)),
  ),
  defineTrigger(flag.CREDENTIAL | flag.NEXT_LINE_SECRET, /bearer\r?\n/i),
  defineTrigger(flag.SQL_VALUES, VALUES_KEYWORD),
  defineTrigger(
    flag.SPELLED_EMAIL,
    new RegExp(raw`(?<=\w)(?:${BRACKETED_AT}\w|${SPELLED_DOT}(?:${COMMON_DOMAIN}|\w+@))`),
  ),
];

/** "github" is too frequent to begin a trigger. */
const OTHER_TOKEN = TOKEN.source.replace('github_pat_', '[]');

export const PII_TRIGGERS: Trigger[][] = [
  NUMBER_TRIGGERS,
  RARE_BYTE_TRIGGERS,
  PUNCTUATION_TRIGGERS,
  defineNameTriggers(isShortWord),
  defineNameTriggers((word) => !isShortWord(word)),
  [
    ...IBAN_TRIGGERS,
    defineTrigger(flag.TOKEN, new RegExp(OTHER_TOKEN)),
    defineTrigger(flag.TOKEN | flag.ESCAPED, /(?<=github)_pat_/),
    defineTrigger(flag.ESCAPED, new RegExp(raw`(?<=\\[nrt]|%[\dA-Fa-f]{2})(?:${OTHER_TOKEN})`)),
    defineTrigger(flag.PRIVATE_KEY, /-BEGIN [A-Z\d ]*PRIVATE KEY/),
  ],
  COMMAND_TRIGGERS,
  [defineTrigger(flag.URL, /:\\?\/\\?\/|www\./i)],
];
