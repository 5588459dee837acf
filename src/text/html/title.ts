import type { PageLayout } from './blocks.ts';
import { getHeadingLevel } from './tags.ts';
import { collapseWhitespace, type HtmlPage } from './tree.ts';

const MAX_TITLE_LENGTH = 500;
const MAX_HEADING_CANDIDATES = 50;

/**
 * Returns the page's title. Metadata titles often carry the site's name, and a page can have several `<h1>`, so the
 * longest heading that a metadata title contains is preferred.
 */
export function findTitle(
  page: HtmlPage,
  { blocks, containers }: PageLayout,
  selection: Uint8Array,
): string | undefined {
  const cleanTitle = (text: string): string => collapseWhitespace(text).trim();
  const isUsable = (title: string): boolean => title !== '' && title.length <= MAX_TITLE_LENGTH;
  const metadataTitles = [page.metadata.get('og:title') ?? '', page.documentTitle].map(cleanTitle).filter(isUsable);
  const headings = blocks
    .values()
    .map((block, index) => ({ block, index, level: getHeadingLevel(containers[block.containerIndex].element.tag) }))
    .filter(({ level }) => level === 1 || level === 2)
    .take(MAX_HEADING_CANDIDATES)
    .map(({ block, index, level }) => ({ text: cleanTitle(block.text), level, isSelected: selection[index] === 1 }))
    .filter(({ text }) => isUsable(text))
    .toArray();
  const selectedHeadings = headings.filter(({ isSelected }) => isSelected);
  const mainHeadings = selectedHeadings.filter(({ level }) => level === 1);
  const isInMetadata = ({ text }: { text: string }): boolean => metadataTitles.some((title) => title.includes(text));
  const startsMetadata = ({ text }: { text: string }): boolean =>
    metadataTitles.some((title) => title.startsWith(text) && /^(?:$| [-–—|·:»] )/.test(title.slice(text.length)));
  const heading = mainHeadings.find(isInMetadata) ?? headings.find(startsMetadata) ?? mainHeadings[0];
  return heading?.text ?? metadataTitles[0] ?? selectedHeadings[0]?.text;
}
