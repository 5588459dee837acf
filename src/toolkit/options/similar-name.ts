const normalizeName = (name: string): string => name.replace(/[-_]/g, '').toLowerCase();

/** Returns the candidate that `name` probably misspells: one edit away, or two for a long name. */
export function findSimilarName(name: string, candidates: Iterable<string>): string | undefined {
  const normalized = normalizeName(name);
  const maxDistance = normalized.length > 7 ? 2 : normalized.length > 3 ? 1 : 0;
  return Iterator.from(candidates).find(
    (candidate) => computeEditDistance(normalized, normalizeName(candidate)) <= maxDistance,
  );
}

/** Levenshtein distance. */
function computeEditDistance(left: string, right: string): number {
  let previous = Array.from({ length: right.length + 1 }, (_, index) => index);
  for (let row = 0; row < left.length; row++) {
    const current = [row + 1];
    for (let column = 0; column < right.length; column++) {
      const substitution = previous[column] + (left[row] === right[column] ? 0 : 1);
      current.push(Math.min(substitution, previous[column + 1] + 1, current[column] + 1));
    }
    previous = current;
  }
  return previous[right.length];
}
