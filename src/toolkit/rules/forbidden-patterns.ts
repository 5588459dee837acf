import { PII_TYPES, type PiiType, SECRET_KINDS, type SecretKind } from '../../text/pii/types.ts';

/** Where a pattern is searched for: the assistant's turns, all turns, or every string of the row. */
export type Scope = 'code' | 'content' | 'full';

export type Pattern = { name: string; scope: Scope } & (
  | { regex: RegExp; isApi?: boolean }
  | { piiType: PiiType; secretKind?: SecretKind }
);

/** Matches except inside an identifier, so that `rand(` is not found in `operand(`. */
const BOUNDARY = String.raw`(?:(?<!\w)|(?!\w))`;

export type RegexPattern = Extract<Pattern, { regex: RegExp }>;

const createPatterns = (scope: Scope, regexes: Record<string, RegExp>): RegexPattern[] =>
  Object.entries(regexes).map(([name, regex]) => ({
    name,
    scope,
    isApi: true,
    regex: new RegExp(regex, `${regex.flags}g`),
  }));

/** APIs and headers that make a contest solution non-portable. */
export const PORTABILITY_PATTERNS = createPatterns('code', {
  freopen: /\bfreopen(?=\s{0,8}\()/,
  ifstream: /\bifstream\b/,
  ofstream: /\bofstream\b/,
  bits_extc: /\bbits\/extc\+\+\.h\b/,
  cp_judge_lib: /(?<=#include {0,4}[<"])atcoder\/[\w./]*/,
});

export const GCC_HEADER_PATTERNS = createPatterns('code', { bits_std: /\bbits\/stdc\+\+\.h\b/ });

const NONDETERMINISTIC_APIS = [
  String.raw`s?rand(?= {0,4}\()|random_device\b`,
  String.raw`time {0,4}\( {0,4}(?:0|NULL|nullptr) {0,4}\)|(?:system|steady|high_resolution)_clock::now\b`,
  String.raw`(?:time\.time|datetime\.now|Date\.now|Math\.random)(?=\()`,
  String.raw`random\.(?:random|randint|randrange|choices?|shuffle|sample|uniform)(?=\()`,
];

export const NONDETERMINISM_PATTERNS = createPatterns('content', {
  nondeterministic: new RegExp(String.raw`\b(?:${NONDETERMINISTIC_APIS.join('|')})`),
});

/** The patterns with `isApi`, which can match only a text that has `API_FLAG`. */
export const API_PATTERNS = [...PORTABILITY_PATTERNS, ...GCC_HEADER_PATTERNS, ...NONDETERMINISM_PATTERNS];

export const SECRET_PATTERNS: Pattern[] = SECRET_KINDS.map((secretKind) => ({
  name: secretKind,
  scope: 'full',
  piiType: 'secret',
  secretKind,
}));

/** The types that reports name differently from `clean`. */
const PII_PATTERN_NAMES: Partial<Record<PiiType, string>> = { card: 'credit_card', phone: 'phone_us' };

export const PII_PATTERNS: Pattern[] = PII_TYPES.map((piiType) => ({
  name: PII_PATTERN_NAMES[piiType] ?? piiType,
  scope: 'full',
  piiType,
}));

/** Compiles a regex in JavaScript or Python syntax. An invalid one, such as `rand(`, matches literally. */
export function compileUserPattern(name: string): Pattern {
  const [, flags = '', body] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(name) as RegExpExecArray;
  const compile = (source: string): RegExp => new RegExp(`${BOUNDARY}(?:${source})${BOUNDARY}`, `g${flags}`);
  try {
    return { name, scope: 'full', regex: compile(new RegExp(body.replaceAll('(?P<', '(?<')).source) };
  } catch {
    return { name, scope: 'full', regex: compile(RegExp.escape(body)) };
  }
}
