// Turns the `href` of a link into a Markdown link destination.
import { decodeHTMLAttribute } from 'entities/decode';

/** A longer URL is dropped, and its label kept. */
const MAX_URL_LENGTH = 2048;
/** Every relative link repeats the base URL. With a longer one, links stay relative. */
const MAX_BASE_URL_LENGTH = 300;
const SCHEME = /^[a-z][a-z\d+.-]*:/i;
const ALLOWED_SCHEME = /^(?:https?|ftp|mailto|tel):/i;
const WEB_URL = /^https?:/i;
const UNSAFE_CHARACTER = /[\s\p{Cc}()<>\\`"|]|&(?=#?\w{1,32};)/gu;

/** Returns the URL that relative links resolve against, if `pageUrl` or `<base href>` gives an HTTP(S) one. */
export function resolveBaseUrl(pageUrl: string | undefined, baseHref: string | undefined): string | undefined {
  const page = URL.parse(pageUrl ?? '');
  const base = URL.parse(baseHref ?? '', page?.href) ?? page;
  if (!base || !WEB_URL.test(base.protocol)) return undefined;
  const baseUrl = base.origin + base.pathname;
  return baseUrl.length <= MAX_BASE_URL_LENGTH ? baseUrl : undefined;
}

function encodeCharacter(character: string): string {
  if (character === '&') return '\\&';
  return character === '(' ? '%28' : character === ')' ? '%29' : encodeURIComponent(character);
}

/** Returns undefined for a link within the page, and for schemes such as `javascript:` and `data:`. */
export function formatLinkDestination(encodedHref: string, baseUrl: string | undefined): string | undefined {
  let url = decodeHTMLAttribute(encodedHref)
    .trim()
    .replace(/[\t\n\r]/g, '');
  if (url === '' || url.startsWith('#') || url.length > MAX_URL_LENGTH) return undefined;
  if (baseUrl && !SCHEME.test(url)) url = URL.parse(url, baseUrl)?.href ?? url;
  if (SCHEME.test(url) && !ALLOWED_SCHEME.test(url)) return undefined;
  return url.replace(UNSAFE_CHARACTER, encodeCharacter);
}
