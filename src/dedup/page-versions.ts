import { hash128 } from '../text/hash.ts';
import { BandBuckets } from './band-buckets.ts';
import type { RecordCache } from './record-cache.ts';

interface Page {
  id: string | null;
  url: string | null;
}

const hashPage = ({ id, url }: Page): number => hash128(JSON.stringify([id || null, url || null]))[0];

/** Whether two records have one id or one URL. */
export const isSamePage = (a: Page, b: Page): boolean => Boolean((a.id && a.id === b.id) || (a.url && a.url === b.url));

/** Finds the entries that earlier runs kept for a page, by its id and URL. */
export class PageVersions {
  readonly #entriesByPage = new BandBuckets();
  readonly #records: RecordCache;
  readonly #getRun: (entry: number) => string | undefined;

  constructor(records: RecordCache, getRun: (entry: number) => string | undefined) {
    this.#records = records;
    this.#getRun = getRun;
  }

  addKeptEntry({ id, url }: Page, entry: number): void {
    if (!id && !url) return;
    this.#entriesByPage.findBucket(hashPage({ id, url }));
    this.#entriesByPage.addEntry(entry);
  }

  /** Whether `entry` is a version of `page`, and an earlier run kept a later one. */
  isOldVersion(page: Page, entry: number): boolean {
    if (!(page.id || page.url) || !this.#entriesByPage.findBucket(hashPage(page))) return false;
    const candidates = this.#entriesByPage.collectCandidates();
    if (candidates[0] <= entry || !isSamePage(page, this.#records.get(entry))) return false;
    const versions = [...new Set(candidates)].filter((candidate) => {
      const { id, url } = this.#records.get(candidate);
      return id === (page.id || null) && url === (page.url || null);
    });
    // Several records of one run that share the labels, as a document's chunks share its URL, are no versions.
    return versions[0] > entry && new Set(versions.map(this.#getRun)).size === versions.length;
  }
}
