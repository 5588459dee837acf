import { segmentPage } from './blocks.ts';
import { resolveBaseUrl } from './links.ts';
import { readPageMetadata } from './page-metadata.ts';
import { renderMarkdown } from './render-markdown.ts';
import { selectContent } from './select-content.ts';
import { findTitle } from './title.ts';
import { parseHtml } from './tree.ts';

export { HtmlLimitError } from './tree.ts';

export interface ConvertedHtml {
  /** The main content. Empty only if the page has no visible text. */
  markdown: string;
  title: string | undefined;
}

const TAG = /<[a-z/!?][^<>]*>/i;

/** A field may hold HTML in some rows and plain text in others, where `x<y` starts no tag and line breaks matter. */
const convertTextToHtml = (text: string): string => text.replaceAll('<', '&lt;').replaceAll('\n', '<br>');

/**
 * Extracts the main content of a page or fragment as Markdown. Relative links are resolved if `pageUrl` is an HTTP(S)
 * URL. Throws `HtmlLimitError` if `html` has too many elements; malformed HTML is never an error.
 */
export function convertHtmlToMarkdown(html: string, pageUrl?: string): ConvertedHtml {
  const page = parseHtml(TAG.test(html) ? html : convertTextToHtml(html));
  const layout = segmentPage(page.root);
  const selection = selectContent(layout, readPageMetadata(page, pageUrl));
  return {
    markdown: renderMarkdown(page.root, layout.blocks, selection, resolveBaseUrl(pageUrl, page.baseHref)),
    title: findTitle(page, layout, selection),
  };
}
