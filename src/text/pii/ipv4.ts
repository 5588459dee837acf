import type { Range } from '../markdown.ts';
import { continuesToken, isInsideToken } from './boundaries.ts';
import { isHostSentence, isInAddressList } from './ipv4-context.ts';
import { matchAt, testAt } from './regexp.ts';
import type { PiiSpan } from './types.ts';

const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|[01]?\d?\d)`;
// tcpdump and netstat write a port as a fifth number.
const DOTTED_PORT = String.raw`(?<=\d\d(?:\.\d{1,3}){3})\.(?:22|53|80|443|\d{4,5})(?![a-z\d]|\.\d)`;
export const DOTTED_QUAD = new RegExp(
  String.raw`(?<!\d\.?|\b[A-Z]\.|doi=)${OCTET}(?:\.${OCTET}){3}(?:(?!\.?\d)|(?=${DOTTED_PORT}))`,
  'g',
);
// Much of Europe writes a billion as 1.000.000.000, whereas a zero-padded address is padded throughout.
const THOUSANDS = /^(?:\d\d?(?=.*\.0\d)(?:\.\d{3}){3}|\d{3}\.\d{3}\.000\.000)$/;
const PUBLIC_RESOLVER = /^(?:8\.8\.8\.8|8\.8\.4\.4|1\.1\.1\.1|9\.9\.9\.9)$/;

const VERSION_WORDS = 'versi[oó]n[es]?|versão|versie|wersj[aię]|верси[яию]|версі[яї]|sürümü?|版本号?|バージョン|버전';
const SECTION_WORDS = `§|sections?|chapter|clause|paragraph|appendix|figure|table|abschnitt|kapitel|chapitre|secci[oó]n|\
cap[ií]tulo|se[cç]ão|sezione|раздел[еа]?|пункт[еа]?|第`;
/** Words that label a dotted number as something other than an address. */
export const VERSION_CUE = new RegExp(
  `${VERSION_WORDS}|(?<![a-z])(?:${SECTION_WORDS}|v|ver|rev|revision|release|build|firmware|oid)`,
  'i',
);
export const ADDRESS_CUE = new RegExp(
  String.raw`(?<![a-z])(?:ips?(?!_address\])|ipv4(?!\])|inet|dns|ping|ssh|telnet|nmap|dig|bind|src|dst|nat|vpn|gw|peers?|hosts?|hostname)(?![a-z])|` +
    'addr(?!ess\\])|adres|virtualhost|server|serveur|servidor|client|gateway|resolver|connect|listen|route|subnet|cidr|proxy|remote|' +
    'endpoint|firewall|allow from|deny|block(?:ed|list)|banned|attack|log(?:ged )?in|request from|traffic|packet|' +
    'direcci[oó]n|endereço|indirizzo|адрес|сервер|地址|位址|服务器|主机|アドレス|サーバ|주소|서버',
  'i',
);

const VERSION_WORD = new RegExp(VERSION_WORDS, 'i');
const VERSION_LABEL = new RegExp(
  String.raw`(?<=(${VERSION_CUE.source})(?: (?:is|number|no))?[ \t"'\x60*:：=>(.#-]{0,6})`,
  'iy',
);
// A product token (Chrome/118.0.0.0), a version constraint, or a suffix such as -beta.
const VERSION_SYNTAX =
  /(?<=(?<![\w/.-])[A-Z][\w.-]{0,48}\/|[<>~]= ?\x60?|\^|\w(?<!addr|ip|src|dst|host)==)|[\d.]+(?:[-+~](?:alpha|beta|rc|pre|dev|snap)|\.(?:jar|zip|tar|tgz|exe|msi|dll))/y;
const VERSION_TOPIC = new RegExp(
  `${VERSION_WORDS}|upgrad|updat|downgrad|bump|patch|release|install|firmware|\\bv8\\b`,
  'i',
);
const PRODUCT_NAME = /(?<=\b([A-Z][\w.+#-]{1,24}) )/y;
const NETWORK_SYNTAX = /(?<=:\/\/|\w@)|[\d.]+(?::\d{2,5}|\/\d\d?| port \d+| - - )(?!\.\d)/y;
// A heading, a link label or a list item that begins with the number and continues with a title, or a bare link label.
const NUMBERED_TITLE =
  /(?<=(?:^|\n|\[)[\s#>*_+|-]{0,16})[\d.]+[)*_]{0,2} +(?:[`*_"]{0,2}[\p{Lu}\p{Lo}]|(?<=\. +)[^\s\d])|(?<=# )[\d.]+ |(?<=\[)[\d.]+\]\((?![a-z]+:\/\/\d)/uy;
// A list of private addresses with host names has no heading marker, link or final dot.
const TITLE_PUNCTUATION = /(?<=# |\[)|[\d.]+\. /y;
// A line that ends in a colon introduces the next one.
const EARLIER_LINES = /^.*(?<![:：]\s*)\n/s;
const SMALL_NUMBERS = /(?!10\.)\d\d?\.\d\d?\.\d\d?\./y;
const CONTEXT_BEFORE = 48;
const CONTEXT_AFTER = 24;

export function scanIpv4(text: string, spans: PiiSpan[]): void {
  for (let match = matchAt(DOTTED_QUAD, text, 0); match; match = DOTTED_QUAD.exec(text)) {
    const [start, end] = [match.index, DOTTED_QUAD.lastIndex];
    if (isInsideToken(text, start) || continuesToken(text, end) || THOUSANDS.test(match[0])) continue;
    if (isAddress(text, start, end)) spans.push({ type: 'ipv4', start, end });
  }
}

/** False for unspecified (0/8) and loopback (127/8) addresses and for netmasks, which identify no host. */
export function isIdentifyingIpv4([first]: number[]): boolean {
  return first !== 0 && first !== 127 && first !== 255;
}

/**
 * Versions and section numbers consist of small numbers, which under 1% of public addresses do. So a dotted number is
 * an address by default if its numbers are large, and only with evidence in its context if they are small.
 */
function isAddress(text: string, start: number, end: number): boolean {
  const value = text.slice(start, end);
  const octets = value.split('.').map(Number);
  if (!isIdentifyingIpv4(octets)) return false;
  if (testAt(NETWORK_SYNTAX, text, start)) return true;
  const [first, second, third, fourth] = octets;
  // Words such as "table" and "release" also precede addresses.
  const label = matchAt(VERSION_LABEL, text, start)?.[1];
  if (label && (VERSION_WORD.test(label) || (first < 100 && second < 100 && (first !== 10 || !octets.includes(0)))))
    return false;

  const isSectionLike = first < 100 && second <= 64 && third <= 32 && fourth <= 32;
  const hasSmallPrefix = first <= 32 && second <= 32;
  if (!isSectionLike && !hasSmallPrefix && second !== 0) return true;
  if (testAt(VERSION_SYNTAX, text, start) || (first !== 10 && third === 0 && fourth === 0)) return false;
  const isTitle = testAt(NUMBERED_TITLE, text, start) && (first !== 10 || testAt(TITLE_PUNCTUATION, text, start));
  if (isTitle && isSectionLike && !octets.includes(0)) return false;

  const isVersionLike = isSectionLike || (hasSmallPrefix && third <= 32);
  if (isVersionLike && isInAddressList(text, start, end)) return true;
  const productName = isVersionLike && matchAt(PRODUCT_NAME, text, start)?.[1];
  if (productName && (productName === 'Windows' || (first !== 10 && !ADDRESS_CUE.test(productName)))) return false;

  const before = text.slice(Math.max(0, start - CONTEXT_BEFORE), start).replace(EARLIER_LINES, '');
  // The nearer cue decides.
  const [afterVersionTopic, ...earlierParts] = before.split(VERSION_TOPIC).reverse();
  if (ADDRESS_CUE.test(afterVersionTopic)) return true;
  const isVersionTopic = earlierParts.length > 0 && (first !== 10 || /^\w{0,3} (?:to|from) $/.test(afterVersionTopic));
  if (isVersionTopic && hasSmallPrefix) return false;
  if (!isVersionLike || first === 10 || PUBLIC_RESOLVER.test(value)) return true;
  const after = text.slice(end, end + CONTEXT_AFTER).split('\n', 1)[0];
  return ADDRESS_CUE.test(after) || isHostSentence(before, after);
}

/** Adds the other occurrences in `lines` of the addresses in `spans`, except those that are labelled as something else. */
export function scanRepeatedAddresses(text: string, lines: readonly Range[], spans: PiiSpan[]): void {
  const addresses = new Set<string>();
  for (const { type, start, end } of spans) {
    if (type === 'ipv4' && testAt(SMALL_NUMBERS, text, start)) addresses.add(text.slice(start, end));
  }
  if (addresses.size === 0) return;
  for (const line of lines) {
    const lineText = text.slice(line.start, line.end);
    for (let match = matchAt(DOTTED_QUAD, lineText, 0); match; match = DOTTED_QUAD.exec(lineText)) {
      const [start, end] = [line.start + match.index, line.start + DOTTED_QUAD.lastIndex];
      if (!addresses.has(match[0]) || isInsideToken(text, start) || continuesToken(text, end)) continue;
      if (![VERSION_LABEL, VERSION_SYNTAX, NUMBERED_TITLE].some((pattern) => testAt(pattern, text, start)))
        spans.push({ type: 'ipv4', start, end });
    }
  }
}
