// Writes the table with which the kernel finds the regular expressions of `scan` and `fix` that may match a text.
import { writeFileSync } from 'node:fs';
import { parseRegExpLiteral } from '@eslint-community/regexpp';
import { getAssetUrl } from '../../src/kernel/modules.ts';
import { SIGNATURES } from '../../src/toolkit/rules/code-language.ts';
import { FILLER } from '../../src/toolkit/rules/filler-phrases.ts';
import { API_PATTERNS } from '../../src/toolkit/rules/forbidden-patterns.ts';
import { URL_PREFILTER } from '../../src/toolkit/rules/normalize-prose.ts';
import { ENCODING_ISSUE } from '../../src/toolkit/rules/row-inspector.ts';
import { API_FLAG, ENCODING_FLAG, FILLER_FLAG, URL_FLAG, WHITESPACE_FLAG } from '../../src/toolkit/rules/text-flags.ts';
import { compileTriggerTable, type Trigger } from './triggers/table.ts';

/** The most elements of an alternative that a trigger keeps. Longer ones would only enlarge the automata. */
const MAX_ELEMENT_COUNT = 14;
/** An anchor or an optional element that begins an alternative. */
const OPTIONAL_ELEMENT = /^\^$|(?:\?|\{0,\d+\})$/;

/** Returns a trigger that matches within every match of `pattern`, from its first required characters. */
function createTrigger(flags: number, pattern: RegExp): Trigger {
  const sources = parseRegExpLiteral(pattern).pattern.alternatives.map(({ elements }) => {
    const start = elements.findIndex(({ raw }) => !OPTIONAL_ELEMENT.test(raw));
    const sources = elements.slice(start, start + MAX_ELEMENT_COUNT).map(({ raw }) => raw);
    return sources.join('').replaceAll('$', '');
  });
  return { flags, pattern: new RegExp(sources.join('|')) };
}

const signatures = SIGNATURES.map(({ flag, pattern }) => createTrigger(flag, pattern));
const SIGNATURE_GROUP_COUNT = 4;

writeFileSync(
  getAssetUrl('rule-triggers.bin'),
  compileTriggerTable([
    [
      { flags: ENCODING_FLAG, pattern: ENCODING_ISSUE },
      { flags: WHITESPACE_FLAG, pattern: /\r/ },
    ],
    // The rest of `EXTRA_WHITESPACE`, with its lookbehind first and its multiline `$` spelled out.
    [/(?<=\S)[ \t][ \t]/, /[ \t](?:[\n\u2028\u2029]|$)/].map((pattern) => ({ flags: WHITESPACE_FLAG, pattern })),
    [createTrigger(URL_FLAG, URL_PREFILTER), ...API_PATTERNS.map(({ regex }) => createTrigger(API_FLAG, regex))],
    [createTrigger(FILLER_FLAG, FILLER)],
    ...Map.groupBy(signatures, (_, index) => index % SIGNATURE_GROUP_COUNT).values(),
  ]),
);
