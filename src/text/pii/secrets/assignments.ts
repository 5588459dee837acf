// Secrets that follow their name in text: assignments, command-line flags, XML elements and sentences.
import { matchAt, testAt } from '../regexp.ts';
import type { PiiSpan } from '../types.ts';
import { classifyName, getSecretKind, isSecretValue, type NameClass, SECRET_WORDS } from './names.ts';

/** What may stand between a name and its separator: a number, a closing quote or bracket, and Markdown emphasis. */
export const NAME_SUFFIX = String.raw`(?:_?\d)?(?:\\?["'\x60*\]]){0,3}`;
// In 'from "password" to "PIN"', both are labels.
export const SENTENCE_SEPARATOR = String.raw`(?<!from ["“]\w{1,16}["”])(?: (?:for|to|of) [^\n.]{1,32}?)? (?:is|was|ist|lautet|est|es|é|è|är|er|to|[—–]):?`;
export const SEPARATORS = [
  // An assignment, with an optional type annotation, or a comparison.
  String.raw`(?<assignment>[ \t]{0,32}(?::[ \t]?[A-Za-z]{3,12}[ \t]=|:=|=>|={1,3}|[:：](?!:))(?:\*\*(?= ))?[ \t]{0,32})`,
  '(?<element>>)',
  // setPassword("x"), define("DB_PASSWORD", "x") and <add key="Password" value="x">.
  String.raw`(?<argument>\((?=["'])|(?<=["'])(?:, ?| value=)(?=["']))`,
  `(?<sentence>${SENTENCE_SEPARATOR} |[是为為は는은][:： ]?)`,
  // The next cell of a row, where a table has its labels in the first column.
  String.raw`(?<cell> {0,32}[|\t] {0,32}|,(?=[^\s,]+\r?(?:\n|$)))`,
  String.raw`(?<=\w) (?!-|\w+=)`,
];
// The mask [SECRET] is no name, or masking twice would find more.
const NAME_END = new RegExp(
  `(?!(?<=\\[)(?-i:SECRET)\\])(?<word>${SECRET_WORDS})${NAME_SUFFIX}(?:${SEPARATORS.join('|')})`,
  'gi',
);
const NAME_START = /(?<=([\w.-]{0,64}(?:(?<=\b(?:API|[Aa]pi|[Aa]ccess|[Ss]ecret|[Aa]uth|[Cc]lient)) )?))/y;

const QUOTED_VALUE = /[bru]?(\\?["'`])((?:(?!\1)[^\n\\]|(?!\1)\\.){1,4096})\1|([“‘「])([^\n”’」]{1,256})[”’」]/dy;
const UNQUOTED_VALUE = /["'`]?((?:(?!&[\w.-]+=|&amp;|\\[nrt"'\s])[^\s"'`,;<>()[\]{}|\u2010-\uffff]){1,4096})/dy;
// In a configuration file, a value may contain brackets and commas, since it extends to the end of its line.
const REST_OF_LINE =
  /[^\s"'`=\\\u2010-\uffff]{0,64}[^\s"'`=\\,;\u2010-\uffff](?<![)\]}>](?<![([{<]\S{1,64}))(?=[ \t]*(?:\r?\n|$))/y;
const TRAILING_PUNCTUATION = /(?:[.:?&]|\*\*)+$/;
// A property access, a call or a subscript.
const EXPRESSION = /[a-z_$@][\w$]*(?:(?:\??\.|->|::)[a-z_]\w*)+(?![\w@!#-])|[\w$.]+[([]|[*&!-][a-z_]+\b(?![!@#$%])/iy;
const TECHNICAL_TERM =
  /^(?:(?:sha|md|base|utf|aes|rsa|argon|pbkdf|uint|int|bytes)-?\d+[a-z]{0,2}|\d+-(?:\d{1,2}|[a-z]+))(?:-[a-z\d]+)?$/i;

const URL_PARAMETER = /(?<=[?&]|&amp;)/y;
// Where a bare word is a string and not a variable: DB_PASS=x, --password=x, spring.datasource.password=x,
// and connection strings (;Password=x, user=a password=x).
const LITERAL_ASSIGNMENT =
  /(?:[A-Z\d_]+|--?[\w.-]+|(?<=^|\n)(?!self\.|this\.)[a-z][\w-]*(?:\.[\w-]+)+|(?<=; ?)[A-Z]\w+|(?<=\w=[\w.-]{1,64} )\w+)=[^\s=]/y;
const YAML_ENTRY = /(?<=(?:^|\n)[ \t-]{0,32})[\w.-]+: +[a-z]+[ \t]*(?:\r?\n|$)(?![ \t]*[})])/y;

// The last word of a message, as in "The password is incorrect!" and "Password changed!".
const EXCLAMATION = /^[a-z-]+!+$/;
// The rest of a compound noun or a title, as in "password manager2", "Password Vault3" and "Password v2.0".
export const COMPOUND_NOUN =
  /^(?:(?:manager|policy|reset|field|input|hash|file|safe|vault|store|generator|checker|validator|strength|length|rule|step|option|example|method|recovery|change)s?[-_]?\d{1,2}|hash\d+|v?\d{1,2}(?:\.\d+)+|v\d+|#\d+|2fa)$/i;
const NUMBERED_TITLE = /^Pass[a-z]+ [A-Z][a-z]+\d$/;
const FIRST_CELL = /(?<=(?:^|\n)(?:\| {0,32})?[*`"]{0,2}(?:[A-Za-z]{1,16} )?)/y;
const LAST_CELL_END = /[*`"]{0,2} {0,64}\|?\r?(?:\n|$)/y;
const LINE_START = /(?<=(?:^|\n)[ \t-]{0,32}(?:export )?)/y;

export const MIN_TOKEN_LENGTH_IN_PROSE = 16;
const MAX_RESCANNED_LENGTH = 256;

export function scanAssignments(text: string, spans: PiiSpan[]): void {
  for (let match = matchAt(NAME_END, text, 0); match; match = NAME_END.exec(text)) {
    const separator = match.groups as Separator & { word: string };
    const { name, nameStart, nameClass } = readName(text, match.index, separator.word);
    const value = nameClass && readValue(text, NAME_END.lastIndex, testAt(LINE_START, text, nameStart));
    if (!nameClass || !value) continue;
    // Reading a long value again for each name inside it would take too long.
    if (value.text.length > MAX_RESCANNED_LENGTH && !value.isQuoted) NAME_END.lastIndex = value.end;
    if (value.isCode) continue;
    const syntax = classifySyntax(text, { name, nameStart, nameClass }, separator, value);
    if (syntax === 'unrelated' || !isSecretValue(value.text, nameClass, syntax === 'literal')) continue;
    spans.push({ type: 'secret', start: value.start, end: value.end, secretKind: getSecretKind(name, nameClass) });
    NAME_END.lastIndex = value.end;
  }
}

/** Reads the whole name that ends in the `word` at `wordStart`. */
export function readName(
  text: string,
  wordStart: number,
  word: string,
): { name: string; nameStart: number; nameClass?: NameClass } {
  const prefix = matchAt(NAME_START, text, wordStart)?.[1] ?? '';
  const nameStart = wordStart - prefix.length;
  const name = prefix + word;
  return { name, nameStart, nameClass: classifyName(name, testAt(URL_PARAMETER, text, nameStart)) };
}

/** The group of `SEPARATORS` that matched. For a space, none is set. */
type Separator = Partial<Record<'assignment' | 'element' | 'argument' | 'sentence' | 'cell', string>>;

/** Whether `value` is a string that belongs to the name, a word that may be a variable or prose, or neither. */
function classifySyntax(
  text: string,
  { name, nameStart, nameClass }: { name: string; nameStart: number; nameClass: NameClass },
  { assignment, element, argument, sentence, cell }: Separator,
  value: Value,
): 'literal' | 'uncertain' | 'unrelated' {
  if (element) return text[nameStart - 1] === '<' && text.startsWith('</', value.end) ? 'literal' : 'unrelated';
  if (cell)
    return testAt(FIRST_CELL, text, nameStart) && testAt(LAST_CELL_END, text, value.end) ? 'uncertain' : 'unrelated';
  if (argument === '(') return /set|with/i.test(name) ? 'literal' : 'unrelated';
  // The next string may be another field's name.
  if (argument) return /^[a-z_]*pass[a-z_]*\d$/.test(value.text) ? 'unrelated' : 'uncertain';
  const quote = value.isQuoted ? text[value.start - 1] : undefined;
  // In Markdown, backticks after the name of a key usually enclose an identifier.
  const isString = quote !== undefined && (quote !== '`' || (nameClass === 'password' && text[nameStart - 1] !== '`'));
  if (assignment) {
    // `password == x` compares variables, and in input("Password: ") + "x" the quote ends a string.
    if (value.isQuoted ? /^[\s),+]/.test(value.text) : assignment.includes('==')) return 'unrelated';
    const isBareString = [URL_PARAMETER, LITERAL_ASSIGNMENT, YAML_ENTRY].some((form) => testAt(form, text, nameStart));
    return isString || isBareString ? 'literal' : 'uncertain';
  }
  if (name.startsWith('--') && !sentence) return isString ? 'literal' : 'uncertain';
  if (nameClass !== 'password') {
    // A test runner's "PASS file" and Apache's "ProxyPass path" name no password.
    return value.text.length < MIN_TOKEN_LENGTH_IN_PROSE || /pass$/i.test(name) ? 'unrelated' : 'uncertain';
  }
  // "My password is 'x'", and SQL's PASSWORD 'x'.
  if (isString && (sentence || (quote === "'" && !value.text.includes(' ')))) return 'literal';
  if (EXCLAMATION.test(value.text)) return 'unrelated';
  if (sentence) return 'uncertain';
  const isTitle = COMPOUND_NOUN.test(value.text) || NUMBERED_TITLE.test(`${name} ${value.text}`);
  return !isTitle && /\D/.test(value.text) ? 'uncertain' : 'unrelated';
}

export interface Value {
  text: string;
  start: number;
  end: number;
  isQuoted: boolean;
  /** Whether it is an expression or a technical term. */
  isCode?: boolean;
}

/** Reads a quoted string or a bare word at `offset`. `isLineEntry` is true if the name begins its line. */
export function readValue(text: string, offset: number, isLineEntry: boolean): Value | undefined {
  const quoted = matchAt(QUOTED_VALUE, text, offset)?.indices;
  if (quoted) {
    const [start, end] = (quoted[2] ?? quoted[4]) as [number, number];
    return { text: text.slice(start, end), start, end, isQuoted: true };
  }
  const match = matchAt(UNQUOTED_VALUE, text, offset);
  if (!match) return undefined;
  const value = match[1].replace(TRAILING_PUNCTUATION, '');
  const start = UNQUOTED_VALUE.lastIndex - match[1].length;
  const isCode = TECHNICAL_TERM.test(value) || (testAt(EXPRESSION, text, start) && !/\d[A-Za-z]\w*\d/.test(value));
  const continuesToLineEnd = isLineEntry && testAt(REST_OF_LINE, text, UNQUOTED_VALUE.lastIndex);
  const end = continuesToLineEnd ? REST_OF_LINE.lastIndex : start + value.length;
  return { text: text.slice(start, end), start, end, isQuoted: false, isCode };
}
