import { matchAt, testAt } from './regexp.ts';
import type { PiiSpan } from './types.ts';

// These scripts put no space between an address and the words around it (Korean attaches its particles).
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const LETTER = String.raw`[[\p{L}\p{Mn}\p{Mc}]--[${UNSPACED}--[\u0300-\u036f]]]`;
const UNSPACED_LETTER = String.raw`[\p{L}&&${UNSPACED}]`;
const UNSPACED_LOCAL_PART = String.raw`(?<!\p{L})${UNSPACED_LETTER}{1,8}`;
const UNSPACED_DOMAIN = String.raw`${UNSPACED_LETTER}{1,20}\.(?:com|net|org|cn|jp|kr|中国|中國|公司|台灣|香港|한국)`;

/** Sticky patterns that match at the `@`, and capture the text on one side of it. */
interface AddressPatterns {
  localPart: RegExp;
  domain: RegExp;
}

function createAddressPatterns(letter: string, otherLocalPart = '[]', otherDomain = '[]'): AddressPatterns {
  const alphanumeric = String.raw`[${letter}\d]`;
  return {
    localPart: new RegExp(
      String.raw`(?<=(${alphanumeric}(?:${alphanumeric}|[_+\-]|\.(?!\.\.)|['’](?=${alphanumeric})){0,127}|"[\w .+\-]{1,64}"|${otherLocalPart}))@`,
      'vy',
    ),
    domain: new RegExp(
      String.raw`@((?:${alphanumeric}[${alphanumeric}_\-]{0,62}\.){1,8}(?:xn--[a-z\d\-]{2,59}|[a-zA-Z]{2,24}|[${letter}--[a-zA-Z]]{2,24})|${otherDomain})(?![a-zA-Z])`,
      'vy',
    ),
  };
}

const ASCII_PATTERNS = createAddressPatterns('[a-zA-Z]');
/** Each takes about 10 ms to compile, so it is used only where its side of the address may have a non-ASCII letter. */
let unicodePatterns: AddressPatterns | undefined;
/** All but ASCII and the common blocks of punctuation and symbols. It includes the typographic apostrophe. */
const POSSIBLE_LETTER = String.raw`[^\0-\xa9\u2000-\u2018\u201a-\u206f\u2190-\u2bff\u3000-\u3004\u3008-\u3020\uff01-\uff20]`;
const UNICODE_TESTS: AddressPatterns = {
  localPart: new RegExp(String.raw`(?<=${POSSIBLE_LETTER}[\w.+'-]{0,128})@`, 'y'),
  domain: new RegExp(String.raw`@[\w.-]{0,576}${POSSIBLE_LETTER}`, 'y'),
};

/** The text on one `side` of the `@` at `atIndex`. */
function matchAddressPart(side: keyof AddressPatterns, text: string, atIndex: number): string | undefined {
  if (!testAt(UNICODE_TESTS[side], text, atIndex)) return matchAt(ASCII_PATTERNS[side], text, atIndex)?.[1];
  unicodePatterns ??= createAddressPatterns(LETTER, UNSPACED_LOCAL_PART, UNSPACED_DOMAIN);
  return matchAt(unicodePatterns[side], text, atIndex)?.[1];
}

// Excludes decorators and handles.
const CANDIDATE = /(?<=[^\s(/[`])@[^\s@]{1,253}?\.[^\s\d]/y;

const FILE_NAME =
  /\.(?:png|jpe?g|gif|svg|webp|avif|ico|[cm]?jsx?|tsx?|json|css|html?|ya?ml|toml|txt|pdf|tgz|gz|wasm|patch)$/i;
// A file that is named after an address, such as info@example.com_invoice.pdf.
const DOMAIN_IN_FILE_NAME = /^.+\.(?:com|org|net|edu|gov|[a-z]{2})(?=[._-])/i;
const NON_MAIL_DOMAINS = [
  /^(?:\d(?:\.\d+)?x\.(?!com|net|org)|v?\d+\.(?:\d+[.-]|x\.))/i, // logo@2x.png, pkg@1.2.3-rc.one
  /\.(?:service|socket|timer|target)$/, // getty@tty1.service
  /^(?:self|np|jnp|torch)\.(?!(?:com|org|net|edu|gov|[a-z]{2})(?:\.|$))/, // x@self.weight
  /\.calendar\.google\.com$|^mail\.gmail\.com$/, // the id of a shared calendar or of a message
];
// A capitalized word that follows the domain without a space: example.com.Thanks, example.dePhone.
const NEXT_WORD = /(?<=\.(?:com|org|net|edu|gov))\.\p{Lu}\p{Ll}{2,}$|(?<=\.[a-z]{2,4})[A-Z][a-zA-Z]+$/u;
const MESSAGE_ID = /^(?:19|20)\d{12}\./;
// The user or password of a URL, unless the user is itself an address.
const URL_USER = /(?<=(?<!mailto):\/\/(?:[^\s/@:]{0,64}:[^\s/]{0,64})?)(?![^\s/@]{1,128}@[^\s/@]{1,128}@)/iy;
// A Mastodon handle (@user@example.com), and a back reference in a replacement string ($1@example.com).
const OTHER_LOCAL_PART = /(?<=(?<![^\s([*])@)|(?<=\$)\d@/y;
const GIT_REMOTE = /git@[\w.-]+(?::[\w~<{$/]|\/)|git@git(?:hub|lab)\.com/y;
// A shell prompt, or a remote path of scp.
const HOST_WITH_PATH = /[\w.-]+@[\w.-]+:(?:~|\/(?!\/)[a-z])/y;
// Adjacent text that is not part of the address: words of a search query, and Arabic or Hebrew prepositions.
const ADJACENT_PREFIX = /^(?:[^+]*\+){3,}(?=[^+])|^.*[\u0590-\u06ff](?=[a-z])/i;

export function scanEmails(text: string, spans: PiiSpan[]): void {
  for (let atIndex = text.indexOf('@'); atIndex !== -1; atIndex = text.indexOf('@', atIndex + 1)) {
    if (!testAt(CANDIDATE, text, atIndex)) continue;
    const domain = matchMailDomain(text, atIndex);
    if (!domain) continue;
    const localPart = matchAddressPart('localPart', text, atIndex)?.replace(ADJACENT_PREFIX, '');
    if (!localPart || MESSAGE_ID.test(localPart)) continue;
    const end = atIndex + 1 + domain.length;
    // In b'info@example.com' the apostrophe opens a string.
    const opensString = text[end] === "'" && text[atIndex - localPart.length - 1] !== "'";
    const start = atIndex - localPart.length + (opensString ? localPart.indexOf("'") + 1 : 0);
    if (![URL_USER, GIT_REMOTE, HOST_WITH_PATH, OTHER_LOCAL_PART].some((pattern) => testAt(pattern, text, start)))
      spans.push({ type: 'email', start, end });
  }
}

function matchMailDomain(text: string, atIndex: number): string | undefined {
  const candidate = matchAddressPart('domain', text, atIndex)?.replace(NEXT_WORD, '');
  const domain = candidate && FILE_NAME.test(candidate) ? DOMAIN_IN_FILE_NAME.exec(candidate)?.[0] : candidate;
  return domain && !NON_MAIL_DOMAINS.some((pattern) => pattern.test(domain)) ? domain : undefined;
}
