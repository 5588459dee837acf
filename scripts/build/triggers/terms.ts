// Boolean formulas over the bytes that follow an offset, and their derivatives (Brzozowski, 1964). Equal formulas are
// one object, so the derivatives of a formula are the states of a deterministic automaton.

/** A set of bytes, with bit `byte` for each member. */
export type ByteSet = bigint;

export interface Term {
  readonly id: number;
  /** A `byte` term holds if the next byte is in `bytes` and its operand holds after it. A `loop` equals its operand. */
  readonly kind: 'constant' | 'byte' | 'or' | 'and' | 'not' | 'loop';
  readonly operands: Term[];
  readonly bytes: ByteSet;
  /** Computed on demand, by byte. */
  readonly derivatives: Term[];
}

let termCount = 0;
const termsByKey = new Map<string, Term>();

function createTerm(kind: Term['kind'], operands: Term[], bytes = 0n): Term {
  return { id: termCount++, kind, operands, bytes, derivatives: [] };
}

function internTerm(kind: Term['kind'], operands: Term[], bytes = 0n): Term {
  const key = `${kind} ${bytes.toString(32)} ${operands.map(({ id }) => id).join()}`;
  return termsByKey.getOrInsertComputed(key, () => createTerm(kind, operands, bytes));
}

export const TRUE = createTerm('constant', []);
export const FALSE = createTerm('constant', []);

export const hasByte = (bytes: ByteSet, byte: number): boolean => ((bytes >> BigInt(byte)) & 1n) === 1n;

export function createByteTerm(bytes: ByteSet, next: Term): Term {
  return bytes === 0n || next === FALSE ? FALSE : internTerm('byte', [next], bytes);
}

function combineTerms(kind: 'or' | 'and', terms: Term[], neutral: Term, absorbing: Term): Term {
  const operands = new Set<Term>();
  for (const term of terms) {
    if (term === absorbing) return absorbing;
    if (term.kind === kind) for (const operand of term.operands) operands.add(operand);
    else if (term !== neutral) operands.add(term);
  }
  const sorted = [...operands].sort((a, b) => a.id - b.id);
  return sorted.length > 1 ? internTerm(kind, sorted) : (sorted[0] ?? neutral);
}

export const createUnion = (terms: Term[]): Term => combineTerms('or', terms, FALSE, TRUE);
export const createIntersection = (terms: Term[]): Term => combineTerms('and', terms, TRUE, FALSE);

export function negateTerm(term: Term): Term {
  if (term.kind === 'constant') return term === TRUE ? FALSE : TRUE;
  return term.kind === 'not' ? term.operands[0] : internTerm('not', [term]);
}

/** Any number of repetitions, then `next`. `createBody` prepends one repetition, which must consume a byte. */
export function createLoop(createBody: (rest: Term) => Term, next: Term): Term {
  if (next.kind === 'constant') return next;
  const loop = createTerm('loop', []);
  loop.operands.push(createUnion([next, createBody(loop)]));
  return loop;
}

/** The term that must hold after `byte` for `term` to hold before it. */
export function deriveTerm(term: Term, byte: number): Term {
  term.derivatives[byte] ??= computeDerivative(term, byte);
  return term.derivatives[byte];
}

function computeDerivative(term: Term, byte: number): Term {
  if (term.kind === 'constant') return term;
  if (term.kind === 'byte') return hasByte(term.bytes, byte) ? term.operands[0] : FALSE;
  const derivatives = term.operands.map((operand) => deriveTerm(operand, byte));
  if (term.kind === 'not') return negateTerm(derivatives[0]);
  return term.kind === 'and' ? createIntersection(derivatives) : createUnion(derivatives);
}
