import type { ParsedText } from '../parsed-text.ts';
import { type Fingerprint, fingerprintSegment, Kind } from './fingerprint.ts';
import { getGapRole } from './learn-scope.ts';
import { type BoilerplateModel, getPageKey, getScopeKeys, type SiteModel, type StrippedPage } from './model.ts';
import { findEdgeSegments, type Segment, splitSegments } from './segments.ts';

interface KeySets {
  edge: Set<number>;
  interior: Set<number>;
}

/** A page with its segments, each fingerprinted on first use. */
interface SegmentedPage {
  segments: Segment[];
  getFingerprint(index: number): Fingerprint;
}

const STARTS_WITH_LINK = /[\s>]*(?:[-+*]\s+)?[![|]/y;
const MAX_TITLE_LENGTH = 80;

/** Removes the boilerplate that a model lists. The result for a page depends only on that page. */
export class BoilerplateStripper {
  readonly #sites: BoilerplateModel['sites'];
  readonly #keySets = new Map<string, KeySets>();

  constructor({ sites }: BoilerplateModel) {
    this.#sites = sites;
  }

  stripPage(source: { url: string | null; id: string | null }, parsed: ParsedText): StrippedPage {
    const { text } = parsed;
    const [siteKey, sectionKey = ''] = getScopeKeys(source.url);
    const site = this.#sites[siteKey];
    const keys = site && this.#getKeySets(site, siteKey, sectionKey);
    if (!keys || keys.edge.size + keys.interior.size === 0) return { text, removed: [] };

    const segments = splitSegments(parsed);
    const fingerprints: Fingerprint[] = new Array(segments.length);
    const getFingerprint = (index: number): Fingerprint => {
      fingerprints[index] ??= fingerprintSegment(text, segments, index, source.url);
      return fingerprints[index];
    };
    const page = { segments, getFingerprint };
    const pageKey = getPageKey(source, () => text);
    const matches = findMatches(text, page, keys).filter((index) => site.owners[getFingerprint(index).key] !== pageKey);
    // If only a title would remain, the page keeps its prose; if it has none, it keeps everything.
    const navigation = matches.filter((index) => getFingerprint(index).kind < Kind.label);
    const removed = new Set([matches, navigation].find((indexes) => hasBody(page, new Set(indexes))));
    addEmptiedHeadings(page, removed, keys.edge);
    return removeSegments(text, page, removed);
  }

  #getKeySets(site: SiteModel, siteKey: string, sectionKey: string): KeySets {
    const scopes = site.sections[sectionKey]?.sampleSize ? [site, site.sections[sectionKey]] : [site];
    return this.#keySets.getOrInsertComputed(scopes.length > 1 ? sectionKey : siteKey, () => ({
      edge: new Set(scopes.flatMap(({ edgeKeys }) => edgeKeys)),
      interior: new Set(scopes.flatMap(({ interiorKeys }) => interiorKeys)),
    }));
  }
}

function findMatches(text: string, { segments, getFingerprint }: SegmentedPage, keys: KeySets): number[] {
  const edgeMatches = new Set(
    findEdgeSegments(segments.length, (index) => {
      const { kind, key } = getFingerprint(index);
      return kind !== Kind.heading && (keys.edge.has(key) || keys.interior.has(key)) ? 'repeated' : getGapRole(kind);
    }).flat(),
  );
  // A line such as "Examples:" stays with the content that it introduces.
  const introducesContent = (index: number): boolean =>
    text[segments[index].end - 1] === ':' && !edgeMatches.has(index + 1);
  const matches = [...edgeMatches].filter((index) => !introducesContent(index));
  if (keys.interior.size === 0) return matches;
  segments.forEach(({ start }, index) => {
    STARTS_WITH_LINK.lastIndex = start;
    if (STARTS_WITH_LINK.test(text) && keys.interior.has(getFingerprint(index).key)) matches.push(index);
  });
  return matches;
}

/** Whether more than headings would remain. In a text without headings, a single short line is its title. */
function hasBody({ segments }: SegmentedPage, removed: Set<number>): boolean {
  const remaining = segments.filter(({ type }, index) => type !== 'rule' && !removed.has(index));
  if (remaining.length !== 1) return remaining.some(({ type }) => type !== 'heading');
  const [{ type, start, end }] = remaining;
  return type !== 'heading' && (type !== 'line' || end - start > MAX_TITLE_LENGTH);
}

/** Adds each learned heading whose whole section is in `removed`. */
function addEmptiedHeadings(
  { segments, getFingerprint }: SegmentedPage,
  removed: Set<number>,
  keys: Set<number>,
): void {
  /** The nearest segment below that stays. */
  let next: Segment | undefined;
  for (let index = segments.length - 1; index >= 0; index--) {
    const segment = segments[index];
    if (segment.type === 'rule' || removed.has(index)) continue;
    const isEmptied =
      segment.type === 'heading' &&
      removed.has(index + 1) &&
      (!next || (next.type === 'heading' && next.level <= segment.level));
    if (isEmptied && keys.has(getFingerprint(index).key)) removed.add(index);
    else next = segment;
  }
}

/** Also removes the rules that would begin or end the page. */
function removeSegments(text: string, { segments, getFingerprint }: SegmentedPage, removed: Set<number>): StrippedPage {
  if (removed.size === 0) return { text, removed: [] };
  const isContent = ({ type }: Segment, index: number): boolean => type !== 'rule' && !removed.has(index);
  const [first, last] = [segments.findIndex(isContent), segments.findLastIndex(isContent)];
  let result = '';
  let offset = segments[first].start;
  for (let index = first; index < last; index++) {
    if (!removed.has(index)) continue;
    const previousEnd = segments[index - 1].end;
    while (removed.has(index)) index++;
    const separator = /\n\s*\n/.test(text.slice(previousEnd, segments[index].start)) ? '\n\n' : '\n';
    result += text.slice(offset, previousEnd) + separator;
    offset = segments[index].start;
  }
  return {
    text: result + text.slice(offset, segments[last].end),
    removed: [...removed].map((index) => [
      `${getFingerprint(index).key}`,
      text.slice(segments[index].start, segments[index].end).trim(),
    ]),
  };
}
