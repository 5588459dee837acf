// Decides which segments are boilerplate, from a sample of the pages of one site or section.
import type { ParsedText } from '../parsed-text.ts';
import { fingerprintSegment, hashKey, Kind } from './fingerprint.ts';
import type { ScopeModel } from './model.ts';
import { type EdgeRole, findEdgeSegments, splitSegments } from './segments.ts';

/** The fingerprints of a page's segments, in columns. */
export interface PageSample {
  textHash: number;
  keys: Float64Array;
  kinds: Uint8Array;
  sizes: Uint32Array;
  variants: Map<number, number[]>;
}

/** The middle of a longer page is not sampled. */
const MAX_SAMPLED_SEGMENTS = 600;

/** A key on fewer pages than this fraction of the sample is never boilerplate. */
const MIN_PAGE_FRACTION = 0.02;
/** The fraction of pages from which a key is boilerplate wherever the edge walk meets it. Below it, position decides. */
const CONCLUSIVE_FRACTIONS: Partial<Record<number, number>> = {
  [Kind.menu]: MIN_PAGE_FRACTION,
  [Kind.pager]: 0.3,
  [Kind.link]: 0.3,
  [Kind.notice]: 0.3,
  [Kind.prose]: 0.5,
  [Kind.label]: 0.8,
};
const MIN_INTERIOR_FRACTION = 0.3;
const MIN_LINK_RUN = 3;
const MIN_VARIANT_FRACTION = 0.8;
/** A later run adds only keys on this fraction of pages, which an earlier sample cannot have missed. */
const MIN_ADDED_FRACTION = 0.3;
const MIN_RETAINED_FRACTION = 0.1;
const MAX_RETAINED_KEYS = 500;

/** Versions of one page repeat all its lines, so a line must repeat this many times as often as the page's body. */
const MIN_RATIO_TO_BODY = 3;
/** A page's body is its rarest segments, up to this fraction of its size or this many characters. */
const BODY_FRACTION = 0.15;
const BODY_CHARACTERS = 200;

export const isNavigation = (kind: number): boolean => kind === Kind.link || kind === Kind.menu || kind === Kind.pager;

/** The role in an edge walk of a segment that is not repeated. */
export const getGapRole = (kind: number): EdgeRole =>
  kind === Kind.heading || kind === Kind.rule ? 'neutral' : isNavigation(kind) ? 'link' : 'content';

export function samplePage(page: ParsedText, url: string | null): PageSample {
  const segments = splitSegments(page).filter(({ type }) => type !== 'rule');
  segments.splice(MAX_SAMPLED_SEGMENTS / 2, segments.length - MAX_SAMPLED_SEGMENTS);
  const fingerprints = segments.map((_, index) => fingerprintSegment(page.text, segments, index, url));
  return {
    textHash: hashKey(page.text),
    keys: Float64Array.from(fingerprints, ({ key }) => key),
    kinds: Uint8Array.from(fingerprints, ({ kind }) => kind),
    sizes: Uint32Array.from(fingerprints, ({ size }) => size),
    variants: new Map(fingerprints.flatMap(({ key, variants }) => (variants ? [[key, variants]] : []))),
  };
}

/** Learns from distinct `pages`. With `saved`, the result has all its keys, and more only if they are new to the site. */
export function learnScope(pages: PageSample[], minPages: number, saved: ScopeModel | undefined): ScopeModel {
  const counts = new KeyCounts(pages, minPages);
  const edgeKeys = counts.selectByVote(pages.map((page) => findEdgeKeys(page, counts)));
  const interiorKeys = counts.selectByVote(pages.map((page) => findInteriorKeys(page, counts, edgeKeys)));
  const learned = edgeKeys.union(interiorKeys);
  const headingKeys = counts.selectByVote(pages.map((page) => findMenuHeadings(page, counts, learned)));

  const savedRetained = new Set(saved?.retainedKeys);
  const merge = (savedKeys: number[] = [], keys: Iterable<number>): number[] => {
    const isNew = (key: number): boolean => !savedRetained.has(key) && counts.getFraction(key) >= MIN_ADDED_FRACTION;
    return [...new Set([...savedKeys, ...(saved ? [...keys].filter(isNew) : keys)])];
  };
  const model = {
    sampleSize: Math.max(pages.length, saved?.sampleSize ?? 0),
    edgeKeys: merge(saved?.edgeKeys, edgeKeys.union(headingKeys)),
    interiorKeys: merge(saved?.interiorKeys, interiorKeys),
  };
  const retained = new Set([...counts.listFrequentKeys(), ...savedRetained]);
  const removed = new Set([...model.edgeKeys, ...model.interiorKeys]);
  return { ...model, retainedKeys: [...retained.difference(removed)].slice(0, MAX_RETAINED_KEYS) };
}

/** The number of pages that have each key. */
class KeyCounts {
  readonly #sampleSize: number;
  readonly #minCount: number;
  readonly #pageCounts: Map<number, number>;
  /** Keys whose ignored parts differ between pages, such as the date of each page. */
  readonly #varyingKeys = new Set<number>();

  constructor(pages: PageSample[], minPages: number) {
    this.#sampleSize = pages.length;
    this.#minCount = Math.max(minPages, MIN_PAGE_FRACTION * pages.length);
    this.#pageCounts = countPages(pages.map(({ keys }) => keys));
    for (const [key, entries] of Map.groupBy(
      pages.flatMap(({ variants }) => [...variants]),
      ([key]) => key,
    )) {
      const variantCounts = countPages(entries.map(([, variants]) => variants)).values();
      if (!variantCounts.some((count) => count >= MIN_VARIANT_FRACTION * entries.length)) this.#varyingKeys.add(key);
    }
  }

  getCount(key: number): number {
    return this.#pageCounts.get(key) ?? 0;
  }

  getFraction(key: number): number {
    return this.getCount(key) / this.#sampleSize;
  }

  /** Returns a predicate for the segments of `page` that repeat often enough to be boilerplate. */
  createRepeatTest(page: PageSample): (index: number) => boolean {
    const minCount = Math.max(this.#minCount, MIN_RATIO_TO_BODY * this.#countBodyRepeats(page));
    const { keys, kinds } = page;
    const isFrequent = (index: number): boolean =>
      kinds[index] !== Kind.content && this.getCount(keys[index]) >= minCount;
    const isConstant = (index: number): boolean => isFrequent(index) && !this.#varyingKeys.has(keys[index]);
    /** A link with a query of its own, such as "Report a bug", belongs to a menu if it follows a constant link of one. */
    const isMenuEntry = (index: number): boolean =>
      kinds[index] === Kind.link && isFrequent(index) && (isConstant(index) || isMenuEntry(index - 1));
    return (index) => isConstant(index) || isMenuEntry(index);
  }

  /** The keys that at least half of the pages that have them voted for. */
  selectByVote(votes: number[][]): Set<number> {
    return new Set(
      [...countPages(votes)].filter(([key, count]) => 2 * count >= this.getCount(key)).map(([key]) => key),
    );
  }

  /** Most frequent first. */
  listFrequentKeys(): number[] {
    const minCount = Math.max(2, MIN_RETAINED_FRACTION * this.#sampleSize);
    return [...this.#pageCounts]
      .filter(([, count]) => count >= minCount)
      .sort(([, a], [, b]) => b - a)
      .map(([key]) => key);
  }

  #countBodyRepeats({ keys, kinds, sizes }: PageSample): number {
    const indexes = [...keys.keys()].filter((index) => kinds[index] !== Kind.heading);
    const textSize = indexes.reduce((sum, index) => sum + (isNavigation(kinds[index]) ? 0 : sizes[index]), 0);
    let remaining = Math.min(textSize * BODY_FRACTION, BODY_CHARACTERS);
    for (const index of indexes.sort((a, b) => this.getCount(keys[a]) - this.getCount(keys[b]))) {
      remaining -= sizes[index];
      if (remaining <= 0) return this.getCount(keys[index]);
    }
    return 1;
  }
}

function countPages(pages: Iterable<number>[]): Map<number, number> {
  const counts = new Map<number, number>();
  for (const keys of pages) for (const key of new Set(keys)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/**
 * The keys that one page votes for. A repeated segment near an edge gets a vote if it is frequent enough for its kind,
 * or if only repeated segments lie between the edge and it, and a menu follows it or includes it. At the top, a
 * run of links is a menu; at the bottom, it may be a list of references.
 */
function findEdgeKeys(page: PageSample, counts: KeyCounts): number[] {
  const { keys, kinds } = page;
  const isRepeated = counts.createRepeatTest(page);
  const isConclusive = (index: number): boolean =>
    counts.getFraction(keys[index]) >= (CONCLUSIVE_FRACTIONS[kinds[index]] ?? Infinity);
  const getRole = (index: number): EdgeRole =>
    kinds[index] !== Kind.heading && isRepeated(index) ? 'repeated' : getGapRole(kinds[index]);

  return findEdgeSegments(keys.length, getRole).flatMap((indexes, side) => {
    const run = indexes.filter((index, depth) => (side === 0 ? index : keys.length - 1 - index) === depth);
    const isMenuEnd = (index: number, depth: number): boolean =>
      isNavigation(kinds[index]) &&
      (isConclusive(index) ||
        (side === 0 &&
          depth + 1 >= MIN_LINK_RUN &&
          run.slice(depth + 1 - MIN_LINK_RUN, depth).every((other) => isNavigation(kinds[other]))));
    const enclosedCount = run.findLastIndex(isMenuEnd) + 1;
    return indexes.filter((index, depth) => depth < enclosedCount || isConclusive(index)).map((index) => keys[index]);
  });
}

/** Navigation that most often stands inside the page, such as a "top" link after each section. */
function findInteriorKeys(page: PageSample, counts: KeyCounts, edgeKeys: Set<number>): number[] {
  const isRepeated = counts.createRepeatTest(page);
  const occurrences = Map.groupBy(
    [...page.keys.keys()].filter((index) => isNavigation(page.kinds[index]) && isRepeated(index)),
    (index) => page.keys[index],
  );
  return [...occurrences]
    .filter(
      ([key, indexes]) =>
        counts.getFraction(key) >= MIN_INTERIOR_FRACTION && (!edgeKeys.has(key) || indexes.length > 2),
    )
    .map(([key]) => key);
}

/** Repeated headings that directly precede a learned segment, or another such heading. */
function findMenuHeadings(page: PageSample, counts: KeyCounts, learnedKeys: Set<number>): number[] {
  const { keys, kinds } = page;
  const isRepeated = counts.createRepeatTest(page);
  const isMenuHeading = (index: number): boolean =>
    kinds[index] === Kind.heading &&
    isRepeated(index) &&
    (learnedKeys.has(keys[index + 1]) || isMenuHeading(index + 1));
  return [...keys].filter((_, index) => isMenuHeading(index));
}
