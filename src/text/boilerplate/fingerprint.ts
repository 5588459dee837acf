// Gives each segment a kind, and a key that is equal on all pages that have the same menu, pager or footer line.
// Indexes and manifests store these keys, so a change here needs a new model version.
import { hashHex } from '../hash.ts';
import { ParsedText } from '../parsed-text.ts';
import { ALPHANUMERIC, type Segment } from './segments.ts';

export const Kind = {
  /** Code, or a table of data. */
  content: 0,
  rule: 1,
  heading: 2,
  /** One link or image. */
  link: 3,
  /** Several links, as a bar, a breadcrumb trail or a table. */
  menu: 4,
  /** Links to the previous, next and parent page. */
  pager: 5,
  /** A copyright, cookie or similar notice. */
  notice: 6,
  /** A few words that may state a fact of the page, such as "In stock". */
  label: 7,
  prose: 8,
} as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

export interface Fingerprint {
  kind: Kind;
  key: number;
  /** The number of visible characters. */
  size: number;
  /** Hashes of the parts that `key` ignores. The key is boilerplate only if one of them is constant across pages. */
  variants?: number[];
}

interface Link {
  label: string;
  target: string;
}

/** `findLinks` parses a whole document, and its results may improve between releases, which stored keys must not. */
const LINK =
  /(?<!\\)!?\[((?:!\[[^[\]]*\]\([^()]*\)|\\.|[^[\]\\]){0,400})\]\(([^()\s]{0,2000}(?:\([^()\s]*\)[^()\s]*)?)(?: "(?:\\.|[^"\\]){0,300}")?\)/g;
const LINK_PLACEHOLDER = '\0';
const LINE_MARKERS = /^[\s>]*(?:(?:[-+*]|\d{1,3}[.)]|#{1,6})\s+)?/;

const PAGER_WORD =
  '(?:prev(?:ious)?|next(?! steps?|\\.js)|up|older|newer|zurück|weiter|précédent|suivant|anterior|siguiente|próximo|' +
  'precedente|successivo|vorige|volgende|назад|далее|上一[页篇章頁]|下一[页篇章頁]|前へ|次へ|前のページ|次のページ|이전|다음)';
const PAGER_LABEL = new RegExp(`^[^\\p{L}]*${PAGER_WORD}(?: (?:page|post|chapter|topic|article))?[^\\p{L}]*$`, 'iu');
const PAGER_PREFIX = new RegExp(`^[^\\p{L}]*(?!up )${PAGER_WORD}(?!\\p{Ll})|^\\s*[←«]|[→»]\\s*$`, 'iu');
const MAX_PAGER_TABLE_LINES = 5;

const BREADCRUMB = /^[^\0]{0,20}\0\s*(?:\\?>|[»›/→])\s*\0(?:\s*(?:\\?>|[»›/→])\s*(?:\0|[^\0>»›/→]{1,120}$))*\s*$/;
const PREFIXED_BAR = /^([^\0]{1,40}?)\s*\0(?:\s*[|·•]\s*\0)*[\s|]*$/;
const TEXT_BAR = /\s[|·•]\s.*\s[|·•]\s/;

const NOTICE =
  /©|\bcopyright\b|rights reserved|\bcookies\b|\b(?:powered|generated|built|created) (?:by|with|using|on)\b|last (?:updated?|modified)|^\W*skip to|\bedit (?:this page|on git)|(?:this|page) helpful|back to top|rechte vorbehalten|droits réservés|derechos reservados|direitos reservados|права защищены|版权所有/i;
const DATE_LINE = /^(?:\d{4}-\d\d-\d\d|\p{L}{3,9}\.? \d\d?, \d{4}|\d\d?\.? \p{L}{3,9} \d{4})$/u;
const MAX_NOTICE_LENGTH = 500;
const NUMBER_OR_MONTH = /(?:\d+|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\b)[\s\d.,:/–-]*/gi;
/** Five words, ten CJK characters, or a number or an address. */
const PROSE = /^(?:\S+\s+){4}\S|[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]{10}|[\d@]/u;

/** A 48-bit hash, which JSON stores exactly. */
export const hashKey = (text: string): number => Number.parseInt(hashHex(text, 12), 16);

export function fingerprintSegment(
  text: string,
  segments: Segment[],
  index: number,
  pageUrl: string | null,
): Fingerprint {
  const { type, start, end } = segments[index];
  if (type === 'verbatim') return { kind: Kind.content, key: 0, size: end - start };
  if (type === 'rule') return { kind: Kind.rule, key: 0, size: 0 };
  const links: Link[] = [];
  /** The segment with `LINK_PLACEHOLDER` for each link and image. */
  const skeleton = text
    .slice(start, end)
    .replace(LINE_MARKERS, '')
    .replace(LINK, (_, label: string, target: string) => {
      links.push({ label: label.replace(LINK, '$1').trim(), target });
      return LINK_PLACEHOLDER;
    })
    .trim();
  const size = links.reduce((sum, { label }) => sum + label.length, skeleton.length);
  const previous = segments[index - 1];
  // Sphinx writes its pager as the heading "Next topic" above a link.
  const isPagerLink =
    skeleton === LINK_PLACEHOLDER &&
    previous?.type === 'heading' &&
    PAGER_LABEL.test(text.slice(previous.start, previous.end));
  const { kind, source, variants } = isPagerLink
    ? PAGER
    : type === 'table'
      ? classifyTable(skeleton, links)
      : classifyLine(skeleton, links, type === 'heading', pageUrl);
  return { kind, key: hashKey(`${kind}${source}`), size, variants: variants?.map(hashKey) };
}

/** `source` and `variants` are the strings to hash. */
interface Classification {
  kind: Kind;
  source: string;
  variants?: string[];
}

const CONTENT: Classification = { kind: Kind.content, source: '' };
const PAGER: Classification = { kind: Kind.pager, source: '' };
const classifyMenu = (links: Link[]): Classification => ({
  kind: Kind.menu,
  source: links[0].label || links[0].target,
});

function classifyTable(skeleton: string, links: Link[]): Classification {
  const isSmall = skeleton.split('\n', MAX_PAGER_TABLE_LINES + 1).length <= MAX_PAGER_TABLE_LINES;
  if (isSmall && links.some(({ label }) => PAGER_LABEL.test(label))) return PAGER;
  if (links.length < 2) return CONTENT;
  const cellWordCount = new ParsedText(skeleton.replaceAll('<br>', '')).wordCount;
  if (cellWordCount > links.length) return CONTENT;
  return { kind: Kind.menu, source: [skeleton, ...links.map(({ label }) => label)].join('\n') };
}

function classifyLine(skeleton: string, links: Link[], isHeading: boolean, pageUrl: string | null): Classification {
  const hasText = ALPHANUMERIC.test(skeleton);
  const labels = links.map(({ label }) => label);
  if (isHeading && hasText) return { kind: Kind.heading, source: skeleton };
  if (!isHeading && isPager(hasText, labels, skeleton)) return PAGER;
  if (links.length > 1 && (hasText ? BREADCRUMB.test(skeleton) : labels[0] !== '')) return classifyMenu(links);

  const visible = [skeleton, ...labels].join(' ');
  if (visible.length <= MAX_NOTICE_LENGTH && (NOTICE.test(visible) || DATE_LINE.test(visible))) {
    return { kind: Kind.notice, source: visible.replace(NUMBER_OR_MONTH, ''), variants: [visible] };
  }
  const prefix = links.length > 0 && PREFIXED_BAR.exec(skeleton)?.[1];
  if (prefix && /[:：]\W*$/.test(prefix)) {
    // A single link matches the key, but is no evidence: "Author: [Name]" is content.
    return { kind: Kind.menu, source: prefix, variants: links.length > 1 ? labels : [] };
  }
  const source = [visible, ...links.map(({ target }) => resolveTarget(target, pageUrl))].join('\n');
  if (!hasText) return { kind: Kind.link, source: source.replace(/\?[^?\n]*$/, ''), variants: [source] };
  if (TEXT_BAR.test(skeleton) && !/\d/.test(skeleton)) return { kind: Kind.menu, source };
  return { kind: PROSE.test(visible) ? Kind.prose : Kind.label, source };
}

/** Matches "[Prev] [Up] [Next]", "[← Title] [Title →]" and "Next: [Title], Previous: [Title]". */
function isPager(hasText: boolean, labels: string[], skeleton: string): boolean {
  if (labels.length === 0) return false;
  if (!hasText) return labels.some((label) => PAGER_LABEL.test(label) || PAGER_PREFIX.test(label));
  return skeleton.split(LINK_PLACEHOLDER).every((part) => PAGER_LABEL.test(part) || !ALPHANUMERIC.test(part));
}

/** An absolute URL, or only the fragment for a link to the same page. */
function resolveTarget(target: string, pageUrl: string | null): string {
  const url = URL.parse(target, pageUrl ?? undefined);
  if (!url) return target;
  return url.hash !== '' && url.href.startsWith(`${pageUrl}#`) ? url.hash : url.href;
}
