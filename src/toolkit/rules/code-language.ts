import { findFencedCode, findLineEnd } from '../../text/markdown.ts';
import { FIRST_SIGNATURE_FLAG, findTextFlags } from './text-flags.ts';

/** Each language with its other fence tags, and a regex that rarely matches prose or the languages after it. */
const LANGUAGES: [name: string, tags: string, mark?: RegExp][] = [
  [
    'cpp',
    'c++ cc cxx hpp',
    /#include ?<(?:[a-z_]+|bits\/[\w+.]+)>|\busing namespace \w+;|\bstd::[a-z]\w*[ <(]|\bcout ?<</,
  ],
  ['c', 'h', /#include ?[<"][\w/]+\.h[>"]/],
  ['csharp', 'c# cs', /\busing System[.;]|\bConsole\.Write|\bstatic void Main\(|\{ get; set; \}/],
  ['java', '', /\bimport javax?\.|\bSystem\.out\.|\bpublic (?:final )?class \w+|\bpublic static [\w<>[\]]{1,40} \w+\(/],
  ['go', 'golang', /^package \w+$|^func (?:\(\w+ \*?\w+\) )?\w+\(.{0,200}\{$|\bfmt\.Print/m],
  ['rust', 'rs', /^ {0,8}(?:pub )?fn \w+[(<]|\blet mut \w|\bprintln!\(/m],
  ['swift', '', /^import (?:Foundation|UIKit|SwiftUI)$|^func \w+\(.{0,200}\) ->/m],
  ['kotlin', 'kt', /^ {0,8}fun \w+\(/m],
  ['php', '', /<\?php/],
  ['html', '', /<!DOCTYPE html|<html[ >]/],
  [
    'sql',
    'mysql postgresql sqlite',
    /^ {0,8}(?:SELECT [^\0]{1,400}?\bFROM |CREATE TABLE |INSERT INTO |UPDATE \w+\sSET |DELETE FROM )/m,
  ],
  ['typescript', 'ts tsx', /^(?:export )?interface \w+ \{|\b(?:let|const) \w+: (?:string|number|boolean)\b/m],
  [
    'javascript',
    'js jsx node',
    /\bfunction ?\w*\([\w, =.]{0,200}\) ?\{|\bconsole\.log\(|^ {0,8}(?:const|let|var) \w+ = /m,
  ],
  [
    'python',
    'py python3',
    /\bdef \w+\(.{0,300}:$|^(?:import [\w.]+(?: as \w+)?$|from [\w.]+ import )|^class \w+(?:\(\w*\))?:$|^ {0,16}print\(/m,
  ],
  ['ruby', 'rb', /^ {0,8}def \w+[^\0]{0,400}?\n {0,8}end$|^ {0,8}puts ["'\w]/m],
  ['bash', 'sh shell zsh', /^#!(?:\/usr)?\/bin\/(?:env )?(?:ba|z)?sh/m],
  ['cpp', '', /\bint main ?\(/],
  ['css', 'scss'],
  ['r', ''],
  ['scala', ''],
  ['perl', ''],
  ['lua', ''],
  ['haskell', ''],
  ['powershell', 'ps1'],
];

export const CODE_LANGUAGES = [...new Set(LANGUAGES.map(([name]) => name))];

const LANGUAGE_BY_TAG = new Map(
  LANGUAGES.flatMap(([name, tags]) =>
    `${name} ${tags}`
      .trim()
      .split(' ')
      .map((tag) => [tag, name]),
  ),
);

export const resolveCodeLanguage = (tag: string): string | undefined => LANGUAGE_BY_TAG.get(tag.toLowerCase());

export const SIGNATURES = LANGUAGES.filter(([, , pattern]) => pattern).map(([name, , pattern], index) => ({
  name,
  pattern: pattern as RegExp,
  flag: FIRST_SIGNATURE_FLAG << index,
}));

/** Matches nearly all code and little prose. A signature counts only in a text that has it. */
const CODE_SYNTAX = /\w\(|[{<=]|;$|#!|^(?:import|from|def|SELECT|INSERT|UPDATE|DELETE|CREATE) /m;

/** Returns the language of the first known fence tag, or else of the first matching signature. */
export function detectCodeLanguage(text: string): string | undefined {
  for (const { start } of findFencedCode(text)) {
    const tag = /[`~] *([\w+#]+)/.exec(text.slice(start, Math.min(findLineEnd(text, start), start + 200)))?.[1];
    const name = tag && resolveCodeLanguage(tag);
    if (name) return name;
  }
  const flags = findTextFlags(text, -FIRST_SIGNATURE_FLAG);
  if (flags === 0) return undefined;
  const signature = SIGNATURES.find(({ flag, pattern }) => flags & flag && pattern.test(text));
  return signature && CODE_SYNTAX.test(text) ? signature.name : undefined;
}
