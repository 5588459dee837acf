// What a page declares about itself in `<title>`, `<meta>` and JSON-LD.
import type { HtmlPage } from './tree.ts';

export const PAGE_KINDS = ['article', 'product', 'list'] as const;

export interface PageMetadata {
  /** The titles, joined and in lower case. */
  readonly title: string;
  /** The beginning of each description. A block that contains one is probably main content. */
  readonly descriptionPrefixes: string[];
  /** Per entry of `PAGE_KINDS`: 2 if `og:type` declares it, plus 1 if a schema.org type does. */
  readonly kindLevels: number[];
  /** Whether its URL, title or schema.org type says so. */
  readonly isThread: boolean;
  readonly isReviewPage: boolean;
}

const MAX_TITLE_LENGTH = 1000;
const PREFIX_LENGTH = 32;
const SCHEMA_TYPES = [/Article"|"BlogPosting"/, /"Product(?:Group)?"/, /"(?:CollectionPage|ItemList|OfferCatalog)"/];
const THREAD_MARKER =
  /"(?:DiscussionForumPosting|QAPage)"|[/.](?:forums?|community|discuss|discussions?|threads?|topics?|questions|comments|issues)[/.]|\bforums?\b/;
const REVIEW_PAGE_MARKER = /\breviews\b|\/review\//;
const SCHEMA_DESCRIPTION = /"description": ?"([^"\\]{32})/g;

export function readPageMetadata(
  { metadata, documentTitle, structuredData }: HtmlPage,
  pageUrl?: string,
): PageMetadata {
  const descriptions = [
    metadata.get('description'),
    metadata.get('og:description'),
    ...structuredData
      .matchAll(SCHEMA_DESCRIPTION)
      .take(2)
      .map((match) => match[1]),
  ];
  const prefixes = descriptions.map((description) => description?.trim().slice(0, PREFIX_LENGTH) ?? '');
  const schemaTypes = structuredData.match(/"@type": ?\[? ?"\w+"/g)?.join() ?? '';
  const title = `${metadata.get('og:title') ?? ''} ${documentTitle}`.slice(0, MAX_TITLE_LENGTH).toLowerCase();
  const markers = `${title} ${pageUrl ?? metadata.get('og:url') ?? ''} ${schemaTypes}`;
  return {
    title,
    isThread: THREAD_MARKER.test(markers),
    isReviewPage: REVIEW_PAGE_MARKER.test(markers),
    descriptionPrefixes: [...new Set(prefixes)].filter((prefix) => prefix.length === PREFIX_LENGTH),
    kindLevels: PAGE_KINDS.map(
      (kind, index) => (metadata.get('og:type') === kind ? 2 : 0) + (SCHEMA_TYPES[index].test(schemaTypes) ? 1 : 0),
    ),
  };
}
