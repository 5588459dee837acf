// Secrets on a line after their name: in YAML, in wrapped code or JSON, under a label, and in wrapped prose.
import { findLineEnd } from '../../markdown.ts';
import { matchAt, testAt } from '../regexp.ts';
import type { PiiSpan } from '../types.ts';
import {
  COMPOUND_NOUN,
  MIN_TOKEN_LENGTH_IN_PROSE,
  NAME_SUFFIX,
  readName,
  readValue,
  SENTENCE_SEPARATOR,
  type Value,
} from './assignments.ts';
import { getSecretKind, isSecretValue, SECRET_WORDS } from './names.ts';

const LINE_END = String.raw`[ \t]{0,32}\r?\n`;
/** What may stand between a name and a value on a later line. */
export const LINE_SEPARATOR = [
  NAME_SUFFIX,
  String.raw`(?:(?<assignment> ?(?:[:：]\*{0,2}|=>?|:=)(?: \()?)(?<block> [|>][-+]?)?|(?<element>>)|(?<sentence>${SENTENCE_SEPARATOR}|[是为為は는은][:：]?))?`,
  // A shell's line continuation, a blank line or a comment, the opening line of a code block, and a nested key.
  String.raw`(?: [\\{])?${LINE_END}(?:${LINE_END}| {1,32}# [^\n]{0,128}\n)?(?<fence>[ \t]{0,32}\x60{3}[a-z]{0,12}${LINE_END})?(?<indent>[ \t>]{0,32})(?:\*\*|(?<=[ \t])"?value"?: )?`,
].join('');
const NAME_END = new RegExp(String.raw`(?!(?<=\[)(?-i:SECRET)\])(?<word>${SECRET_WORDS})${LINE_SEPARATOR}`, 'gi');

const VALUE_END = /(?:\\?["'`”’」]|\*\*)?[,;.)]{0,2}(?: \\| +#.*| \(.*| ?\},?)?[ \t]*(?:\r?\n|$)/y;
/** A key of a nested mapping, a variable that is assigned, a shell prompt, markup, and a row of a table. */
const NO_VALUE = /["']?[\w.$@-]+["']? ?(?::(?![^\s"'{[~])|=(?!=*\s*(?:\n|$))|:~)|[$#>%] |[<|]|-+ |\d+\.\s/y;
const ENTRY_INDENT = /(?<=(?:^|\n)([ \t-]{0,32})(?:#{1,6} |\*\*|["'<]|(?:[A-Z][a-z]+ ))?)/y;
/** The statements that consist of one word, since a Python block also follows a colon. */
const STATEMENT = /^(?:pass|return|continue|break|raise|yield)$/;
const BLOCK_LINES = /(?:\r?\n[ \t]+[\w+/=-]+(?=[ \t]*(?:\r?\n|$))){0,128}/y;

/** The first line of a YAML block, in which spaces and punctuation belong to the value. */
function readBlockLine(text: string, start: number): Value {
  const line = text.slice(start, findLineEnd(text, start)).trimEnd();
  return { text: line, start, end: start + line.length, isQuoted: false };
}

export function scanNextLineValues(text: string, spans: PiiSpan[]): void {
  for (let match = matchAt(NAME_END, text, 0); match; match = NAME_END.exec(text)) {
    const { word, assignment, block, element, sentence, fence, indent } = match.groups as Record<string, string>;
    const { name, nameStart, nameClass } = readName(text, match.index, word);
    if (!nameClass || testAt(NO_VALUE, text, NAME_END.lastIndex)) continue;
    const value = block ? readBlockLine(text, NAME_END.lastIndex) : readValue(text, NAME_END.lastIndex, !sentence);
    if (!value || value.isCode || STATEMENT.test(value.text)) continue;
    const isPassword = nameClass === 'password';
    // Only a sentence goes on after its value.
    const isInSentence = sentence && (isPassword || value.text.length >= MIN_TOKEN_LENGTH_IN_PROSE);
    if (!isInSentence && !testAt(VALUE_END, text, value.end)) continue;
    const entryIndent = matchAt(ENTRY_INDENT, text, nameStart)?.[1];
    // Without a separator, the name must be a label or a flag.
    const isLabel = entryIndent !== undefined || name.startsWith('--');
    if (!assignment && !sentence && (!isLabel || COMPOUND_NOUN.test(value.text))) continue;

    const isString = value.isQuoted && (isPassword || text[value.start - 1] !== '`');
    const isNested = entryIndent !== undefined && indent.length > entryIndent.length && !assignment?.includes('=');
    const isBareString = Boolean(block || element || (assignment && (fence || isNested))) && isPassword;
    const isLiteral = Boolean(assignment || sentence || element) && (isString || isBareString);
    if (!isSecretValue(value.text, nameClass, isLiteral)) continue;
    const end = block && testAt(BLOCK_LINES, text, value.end) ? BLOCK_LINES.lastIndex : value.end;
    spans.push({ type: 'secret', start: value.start, end, secretKind: getSecretKind(name, nameClass) });
  }
}
