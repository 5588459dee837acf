import type { ParsedText } from '../parsed-text.ts';
import { Kind } from './fingerprint.ts';
import { learnScope, type PageSample, samplePage } from './learn-scope.ts';
import { type BoilerplateModel, getPageKey, getScopeKeys, type ScopeModel, type SiteModel } from './model.ts';

export interface Page {
  url: string | null;
  id: string | null;
  /** Called only if the page is sampled. Returns `undefined` for a page without usable text. */
  getText(): ParsedText | undefined;
  /** Whether the run's filters would reject the page. Called only after `getText` has returned a text. */
  isFiltered(): boolean;
}

interface SampledPage extends PageSample {
  pageKey: string;
  position: number;
  isFiltered: boolean;
}

/** The sample of a site or of a section. */
interface ScopeSample {
  /** The pages with the smallest `pageKey`, sorted by it. */
  pages: SampledPage[];
  /** The first pages that pass the filters. They remain candidates for owner if they are evicted from `pages`. */
  firstPages: SampledPage[];
}

interface PendingSite extends ScopeSample {
  sections: Map<string, ScopeSample>;
  /** Saved owners that have not been seen in this run. */
  missingOwners: Set<string>;
  weight: number;
}

const MAX_SITE_SAMPLE = 500;
const MAX_SECTION_SAMPLE = 100;
const FIRST_PAGE_COUNT = 5;
const MIN_SITE_PAGES = 3;
const MIN_PAGES = 5;
/** Bounds memory to about 100 MB. A page weighs its segment count plus `PAGE_WEIGHT`. */
const MAX_PENDING_WEIGHT = 5_000_000;
const PAGE_WEIGHT = 80;

const EMPTY_SCOPE: ScopeModel = { sampleSize: 0, edgeKeys: [], interiorKeys: [], retainedKeys: [] };
const getWeight = (page: SampledPage | undefined): number => (page ? page.keys.length + PAGE_WEIGHT : 0);

/** Builds the model from one pass over all pages, in bounded memory. The result depends only on the page sequence. */
export class BoilerplateLearner {
  readonly #saved: BoilerplateModel['sites'];
  readonly #isCompleteInput: boolean;
  readonly #learned: BoilerplateModel['sites'] = {};
  /** Least recently used first. */
  readonly #pending = new Map<string, PendingSite>();
  #pendingWeight = 0;
  #position = 0;

  /** With `isCompleteInput`, a line of prose whose owner is absent from the input gets a new owner. */
  constructor(saved: BoilerplateModel | undefined, isCompleteInput: boolean) {
    this.#saved = saved?.sites ?? {};
    this.#isCompleteInput = isCompleteInput;
  }

  addPage(page: Page): void {
    const [siteKey, sectionKey] = getScopeKeys(page.url);
    if (siteKey in this.#learned) return;
    const site = this.#pending.get(siteKey) ?? this.#createPendingSite(siteKey);
    this.#pending.delete(siteKey);
    this.#pending.set(siteKey, site);
    let text: ParsedText | undefined;
    const getText = (): ParsedText | undefined => {
      text ??= page.getText();
      return text;
    };
    const pageKey = getPageKey(page, () => getText()?.text ?? '');
    site.missingOwners.delete(pageKey);

    const samples: [ScopeSample, number][] = [[site, MAX_SITE_SAMPLE]];
    if (sectionKey)
      samples.push([site.sections.getOrInsert(sectionKey, { pages: [], firstPages: [] }), MAX_SECTION_SAMPLE]);
    const accepting = samples.filter(
      ([{ pages }, maxSize]) => pages.length < maxSize || pageKey < pages[maxSize - 1].pageKey,
    );
    const parsed = accepting.length > 0 && getText();
    if (!parsed) return;
    const sampled = {
      ...samplePage(parsed, page.url),
      pageKey,
      position: this.#position++,
      isFiltered: page.isFiltered(),
    };
    for (const [{ pages, firstPages }, maxSize] of accepting) {
      pages.splice(pages.findLastIndex((other) => other.pageKey <= pageKey) + 1, 0, sampled);
      if (firstPages.length < FIRST_PAGE_COUNT && !sampled.isFiltered) firstPages.push(sampled);
      const [evicted] = pages.splice(maxSize);
      const addedWeight = getWeight(sampled) - (firstPages.includes(evicted) ? 0 : getWeight(evicted));
      site.weight += addedWeight;
      this.#pendingWeight += addedWeight;
    }
    for (const oldestKey of this.#pending.keys()) {
      if (this.#pendingWeight <= MAX_PENDING_WEIGHT) break;
      this.#finishSite(oldestKey);
    }
  }

  buildModel(): BoilerplateModel {
    for (const siteKey of this.#pending.keys()) this.#finishSite(siteKey);
    return { version: 2, sites: { ...this.#saved, ...this.#learned } };
  }

  #createPendingSite(siteKey: string): PendingSite {
    const missingOwners = new Set(this.#isCompleteInput ? Object.values(this.#saved[siteKey]?.owners ?? {}) : []);
    return { pages: [], firstPages: [], sections: new Map(), missingOwners, weight: 0 };
  }

  #finishSite(siteKey: string): void {
    const site = this.#pending.get(siteKey) as PendingSite;
    this.#pending.delete(siteKey);
    this.#pendingWeight -= site.weight;
    if (site.pages.length >= MIN_SITE_PAGES) this.#learned[siteKey] = learnSite(site, this.#saved[siteKey]);
  }
}

function learnSite(pending: PendingSite, saved: SiteModel | undefined): SiteModel {
  const { pages, sections, missingOwners } = pending;
  // On a site of three or four pages, a line must be on three; on five pages, on four.
  const minPages = Math.max(MIN_SITE_PAGES, Math.min(MIN_PAGES, Math.ceil(0.75 * pages.length)));
  const site: SiteModel = {
    ...updateScope(pages, minPages, saved),
    sections: { ...saved?.sections },
    owners: Object.fromEntries(Object.entries(saved?.owners ?? {}).filter(([, owner]) => !missingOwners.has(owner))),
  };
  assignOwners(site.owners, site, pending);
  for (const [sectionKey, sample] of sections) {
    const section = updateScope(sample.pages, MIN_PAGES, saved?.sections[sectionKey]);
    site.sections[sectionKey] = section;
    assignOwners(site.owners, section, sample);
  }
  return site;
}

/** A run with under half as many pages as `saved` is a partial crawl, and changes nothing. */
function updateScope(pages: SampledPage[], minPages: number, saved: ScopeModel | undefined): ScopeModel {
  const distinct = [...new Map(pages.map((page) => [page.textHash, page])).values()];
  if (saved && (saved.sampleSize === 0 || 2 * distinct.length < saved.sampleSize)) return saved;
  return distinct.length < minPages ? (saved ?? EMPTY_SCOPE) : learnScope(distinct, minPages, saved);
}

/** The owner is the earliest page that passes the filters, which is the least likely to be rejected as a duplicate. */
function assignOwners(owners: SiteModel['owners'], { edgeKeys }: ScopeModel, { pages, firstPages }: ScopeSample): void {
  if (edgeKeys.length === 0) return;
  const removedKeys = new Set(edgeKeys);
  const candidates = [...firstPages, ...pages].sort(
    (a, b) => Number(a.isFiltered) - Number(b.isFiltered) || a.position - b.position,
  );
  for (const { keys, kinds, pageKey } of candidates) {
    keys.forEach((key, index) => {
      if (kinds[index] === Kind.prose && removedKeys.has(key)) owners[key] ??= pageKey;
    });
  }
}
