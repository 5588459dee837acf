import { isIdentifyingIpv4 } from './ipv4.ts';
import { matchAt, testAt } from './regexp.ts';
import type { PiiSpan } from './types.ts';

const COLONS = /::|:[\da-f]{1,4}:[\da-f]{1,4}:[\da-f]{1,4}:/gi;
const FIRST_GROUPS = /(?<=(?<![a-z\d])((?:[\da-f]{1,4}:){0,2}[\da-f]{1,4}))/iy;
const GROUPS = /[\da-f:]+(?:(?:\.\d{1,3}){3})?/iy;
const IN_WORD = /(?<=[a-z\d])/iy;
const WORD_CONTINUATION = /[a-z\d(]|\.\d(?!\d)/iy;
const PORT_OR_COLON = /(?<!:):\d{0,5}$/;
const ASSIGNED_PREFIX = /^(?:[23][\da-f]{3}|f[c-f][\da-f]{2}):/i;
const HEX_DUMP = /^(?:[\da-f]{2}:){7}[\da-f]{2}$/i;
const IN_SUBSCRIPT = /(?<=[\w)\]]\[[^[\]\n]{0,40})/y;
const LOOPBACK_OR_UNSPECIFIED = /^[0:]+1?$/;
const MAPPED_IPV4 = /^[0:]+(?:ffff:)?(\d+(?:\.\d+){3})$/i;
const MAX_IPV6_LENGTH = 45;

/** Faster on first use than `net.isIPv6`, which compiles a large regular expression. */
const isIPv6 = (candidate: string): boolean => URL.canParse(`http://[${candidate}]`);

export function scanIpv6(text: string, spans: PiiSpan[]): void {
  let from = 0;
  for (let match = matchAt(COLONS, text, 0); match; match = matchAt(COLONS, text, from)) {
    let start = match.index - (matchAt(FIRST_GROUPS, text, match.index)?.[1].length ?? 0);
    // The colon of a label, as in addr:2001:db8:0:0:0:0:0:1.
    if (start === match.index && (match[0] !== '::' || text[start + 2] === ':')) start++;
    const candidate = matchAt(GROUPS, text, start)?.[0] ?? '';
    from = start + candidate.length;
    if (candidate.length > MAX_IPV6_LENGTH + ':65535'.length || testAt(IN_WORD, text, start)) continue;
    const endsWord = !testAt(WORD_CONTINUATION, text, from);
    const address =
      endsWord && isIPv6(candidate) ? candidate : candidate.replace(endsWord ? PORT_OR_COLON : /(?<!:):[\da-f]*$/i, '');
    if (!endsWord && text[start + address.length] !== ':') continue;
    if (isIPv6(address) && isPlausibleAddress(address, text, start)) {
      spans.push({ type: 'ipv6', start, end: start + address.length });
    }
  }
}

/** Slices (`xs[1::2]`), paths in code (`a::b`, `f64::E`) and dumps of eight bytes are all valid addresses. */
function isPlausibleAddress(address: string, text: string, start: number): boolean {
  if (!/\d/.test(address) || HEX_DUMP.test(address) || LOOPBACK_OR_UNSPECIFIED.test(address)) return false;
  const mappedIpv4 = MAPPED_IPV4.exec(address)?.[1];
  if (mappedIpv4) return isIdentifyingIpv4(mappedIpv4.split('.').map(Number));
  if (/^\d*::\d*$/.test(address) && testAt(IN_SUBSCRIPT, text, start)) return false;
  const groupCount = address.split(/[:.]/).filter(Boolean).length;
  return groupCount >= 3 || ASSIGNED_PREFIX.test(address);
}
