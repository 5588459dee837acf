// Converts a regular expression to terms over UTF-8. A construct without an exact equivalent is relaxed, so the terms
// hold wherever the expression matches, and in some other places:
// - a word boundary, and an assertion that looks against the direction of reading, are ignored;
// - a backreference matches whatever its group can, and a repetition of more than `MAX_UNROLLED_COUNT` has no maximum;
// - a character outside the Basic Multilingual Plane is one character, and matches wherever a high surrogate does.
import { type AST, parseRegExpLiteral } from '@eslint-community/regexpp';
import { BOUNDARY_BYTE } from '../../../src/kernel/trigger-layout.ts';
import {
  type ByteSet,
  createByteTerm,
  createIntersection,
  createLoop,
  createUnion,
  FALSE,
  negateTerm,
  type Term,
  TRUE,
} from './terms.ts';

const MAX_UNROLLED_COUNT = 3;
const AT_BOUNDARY = createByteTerm(1n << BigInt(BOUNDARY_BYTE), TRUE);
const CONTINUATION_BYTES = ((1n << 64n) - 1n) << 0x80n;
const ASTRAL_SEQUENCE = [0b11111n << 0xf0n, CONTINUATION_BYTES, CONTINUATION_BYTES, CONTINUATION_BYTES];
const CODE_UNITS = Buffer.from(Uint16Array.from({ length: 0x10000 }, (_, index) => index).buffer).toString('utf16le');

interface Context {
  isBackward: boolean;
  ignoresCase: boolean;
  /** Inside a negative assertion, a term must hold in fewer places than its expression, not in more. */
  isNegated: boolean;
}

export interface PatternTerms {
  /** Holds for the text from the start of a match. */
  forward: Term;
  /** Holds for the text before a match, read backward. It stands for the lookbehinds that begin the pattern. */
  backward: Term;
}

export function convertPattern(pattern: RegExp): PatternTerms {
  if (pattern.unicode || pattern.unicodeSets || pattern.multiline || pattern.dotAll)
    throw new SyntaxError(`The flags of ${pattern} include one of m, s, u and v, which a trigger cannot have.`);
  const { alternatives } = parseRegExpLiteral(pattern).pattern;
  const context = { isBackward: false, ignoresCase: pattern.ignoreCase, isNegated: false };
  const elements = alternatives.length === 1 ? alternatives[0].elements : [];
  const assertionCount = elements.findIndex(({ type }) => type !== 'Assertion');
  return {
    forward: convertAlternatives(alternatives, TRUE, context),
    backward: convertSequence(elements.slice(0, assertionCount), TRUE, { ...context, isBackward: true }),
  };
}

function convertAlternatives(alternatives: AST.Alternative[], next: Term, context: Context): Term {
  return createUnion(alternatives.map(({ elements }) => convertSequence(elements, next, context)));
}

function convertSequence(elements: AST.Element[], next: Term, context: Context): Term {
  const lastToFirst = context.isBackward ? elements : elements.toReversed();
  return lastToFirst.reduce((rest, element) => convertElement(element, rest, context), next);
}

function convertElement(element: AST.Element, next: Term, context: Context): Term {
  switch (element.type) {
    case 'Assertion':
      return createIntersection([convertAssertion(element, context), next]);
    case 'Backreference':
      return context.isNegated ? FALSE : convertAlternatives([element.resolved].flat()[0].alternatives, next, context);
    case 'CapturingGroup':
      return convertAlternatives(element.alternatives, next, context);
    case 'Group': {
      const { add, remove } = element.modifiers ?? {};
      const ignoresCase = add?.ignoreCase || (context.ignoresCase && !remove?.ignoreCase);
      return convertAlternatives(element.alternatives, next, { ...context, ignoresCase });
    }
    case 'Quantifier':
      return convertQuantifier(element, next, context);
    default:
      return convertCharacter(element, next, context);
  }
}

function convertAssertion(assertion: AST.Assertion, context: Context): Term {
  const [lookaround, edge] = context.isBackward ? ['lookbehind', 'start'] : ['lookahead', 'end'];
  if (assertion.kind === edge) return AT_BOUNDARY;
  if (assertion.kind !== lookaround) return context.isNegated ? FALSE : TRUE;
  const { alternatives, negate } = assertion as AST.LookaroundAssertion;
  const term = convertAlternatives(alternatives, TRUE, { ...context, isNegated: context.isNegated !== negate });
  return negate ? negateTerm(term) : term;
}

function convertQuantifier({ element, min, max }: AST.Quantifier, next: Term, context: Context): Term {
  const prependElement = (rest: Term): Term => convertElement(element, rest, context);
  let term = next;
  if (max === Infinity || (max - min > MAX_UNROLLED_COUNT && !context.isNegated)) {
    term = createLoop(prependElement, next);
  } else {
    for (let count = min; count < max; count++) term = createUnion([next, prependElement(term)]);
  }
  for (let count = 0; count < min; count++) term = prependElement(term);
  return term;
}

const sequencesByCharacter = new Map<string, ByteSet[][]>();

function convertCharacter(character: AST.Element, next: Term, { isBackward, ignoresCase }: Context): Term {
  // The high surrogate before it stands for the whole character.
  if (character.type === 'Character' && character.value >> 10 === 0xdc00 >> 10) return next;
  const pattern = new RegExp(character.raw, ignoresCase ? 'gi' : 'g');
  const sequences = sequencesByCharacter.getOrInsertComputed(String(pattern), () => findByteSequences(pattern));
  return createUnion(
    sequences.map((sequence) =>
      (isBackward ? sequence : sequence.toReversed()).reduce((rest, bytes) => createByteTerm(bytes, rest), next),
    ),
  );
}

/** The UTF-8 encodings of the code units that the global `pattern` matches, as sequences of byte sets. */
function findByteSequences(pattern: RegExp): ByteSet[][] {
  // Bit `index` of a block stands for code unit `64 * block + index`. Only the last byte differs within a block.
  const blocks = new Map<number, bigint>();
  for (const { index, 0: run } of CODE_UNITS.matchAll(new RegExp(`(?:${pattern.source}){1,64}`, pattern.flags))) {
    const bits = ((1n << BigInt(run.length)) - 1n) << BigInt(index & 63);
    for (const [block, part] of [BigInt.asUintN(64, bits), bits >> 64n].entries()) {
      if (part !== 0n) blocks.set((index >> 6) + block, (blocks.get((index >> 6) + block) ?? 0n) | part);
    }
  }
  let sequences = [...blocks].map(([block, bits]) => {
    if (block >> 5 === 0xd800 >> 11) return ASTRAL_SEQUENCE;
    const firstBytes = [...Buffer.from(CODE_UNITS[64 * block])];
    return firstBytes.map((byte, index) => (index === firstBytes.length - 1 ? bits : 1n) << BigInt(byte));
  });
  for (const position of [1, 0]) sequences = mergeSequences(sequences, position);
  return sequences;
}

/** Merges the sequences that differ only at `position`. */
function mergeSequences(sequences: ByteSet[][], position: number): ByteSet[][] {
  const groups = Map.groupBy(sequences, (sequence) =>
    sequence.map((bytes, index) => (index === position ? '' : bytes.toString(32))).join(),
  );
  return [...groups.values()].map((group) =>
    group[0].map((bytes, index) => group.reduce((union, sequence) => union | sequence[index], bytes)),
  );
}
