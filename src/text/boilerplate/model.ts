import { hashHex } from '../hash.ts';

/** What is removed from the pages of a site or of one of its sections. The numbers are `Fingerprint` keys. */
export interface ScopeModel {
  /** The largest number of pages that the scope was learned from. */
  sampleSize: number;
  /** Removed near the top and the bottom of a page. */
  edgeKeys: number[];
  /** Removed anywhere in a page. */
  interiorKeys: number[];
  /** Frequent, but kept. A later run never learns these, since unchanged pages would then change. */
  retainedKeys: number[];
}

export interface SiteModel extends ScopeModel {
  /** By section key. A section that had too few pages has an entry without keys. */
  sections: Record<string, ScopeModel>;
  /** For each removed line of prose, the `getPageKey` of the one page that keeps it. */
  owners: Record<number, string>;
}

/** Plain JSON that holds hashes and no text. Indexes and manifests store it. */
export interface BoilerplateModel {
  version: 2;
  /** By site key. */
  sites: Record<string, SiteModel>;
}

export interface StrippedPage {
  text: string;
  /** Each removed segment, after a key that its variants share. */
  removed: [key: string, text: string][];
}

/** Hashes of the host, and of the host with its first path segment, which is often a language or a product. */
export function getScopeKeys(url: string | null): [siteKey: string] | [siteKey: string, sectionKey: string] {
  const { host = '', pathname = '' } = URL.parse(url ?? '') ?? {};
  const firstSegment = /^\/[^/]+\//.exec(pathname)?.[0];
  return firstSegment ? [hashHex(host, 12), hashHex(host + firstSegment, 12)] : [hashHex(host, 12)];
}

/** Identifies a page by its URL, or else by its id, or else by its text. */
export const getPageKey = (page: { url: string | null; id: string | null }, getText: () => string): string =>
  hashHex(page.url ?? page.id ?? getText(), 12);
