/** How an element takes part in the text layout. */
export type Display = 'inline' | 'block' | 'none';

const BLOCK_TAGS = `address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
  figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li listing main menu nav noscript ol p
  plaintext pre search section summary table tbody td tfoot th thead tr ul xmp`;

/** Elements whose content is not text of the page: code, media, form controls and ruby annotations. */
const NON_TEXT_TAGS = `applet audio canvas datalist iframe map noembed noframes object rp rt script select style svg
  template textarea title video`;

const DISPLAY_BY_TAG = new Map<string, Display>([
  ...BLOCK_TAGS.split(/\s+/).map((tag) => [tag, 'block'] as const),
  ...NON_TEXT_TAGS.split(/\s+/).map((tag) => [tag, 'none'] as const),
]);

export const getDisplay = (tag: string): Display => DISPLAY_BY_TAG.get(tag) ?? 'inline';

export const isPreformatted = (tag: string): boolean =>
  tag === 'pre' || tag === 'xmp' || tag === 'listing' || tag === 'plaintext';

/** Returns 1 to 6 for `h1` to `h6`, and 0 for any other tag. */
export function getHeadingLevel(tag: string): number {
  const level = tag.length === 2 && tag[0] === 'h' ? tag.charCodeAt(1) - 48 : 0;
  return level <= 6 ? Math.max(level, 0) : 0;
}
