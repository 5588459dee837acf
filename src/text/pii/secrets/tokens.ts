// Secrets that their own format identifies.
import { matchAt } from '../regexp.ts';
import type { PiiSpan, SecretKind } from '../types.ts';
import { isPlaceholderToken } from './placeholders.ts';

const VENDOR_TOKENS = [
  /xox[abeprs]-[A-Za-z\d-]{10,}|xapp-\d-[A-Za-z\d-]{20,}/, // Slack
  /AIza[\w-]{35,}|GOCSPX-[\w-]{24,}|ya29\.[\w-]{30,}/, // Google
  /[sr]k_(?:live|test)_[A-Za-z\d]{16,}|whsec_[A-Za-z\d+/]{24,}/, // Stripe
  /gl(?:pat|rt|dt|ptt)-[\w-]{20,}/, // GitLab
  /SG\.[\w-]{20,}\.[\w-]{40,}/, // SendGrid
  /pypi-AgE[\w-]{50,}|dckr_pat_[\w-]{24,}|hv[sb]\.[\w-]{24,}|sq0(?:atp|csp)-[\w-]{22,}|ATATT3[\w=-]{40,}/,
  /(?:hf|npm|gsk|r8|apify_api|lin_api|sbp|ntn|shp(?:at|ss|ca|pa)|do[opr]_v1)_[A-Za-z\d]{30,}/,
  /(?:xai|pplx|nvapi)-[\w-]{40,}|dapi[a-f\d]{32}|AGE-SECRET-KEY-1[A-Z\d]{58}/,
];

const PATTERNS_BY_KIND: Partial<Record<SecretKind, RegExp[]>> = {
  aws_key: [/(?:AKIA|ASIA)[A-Z\d]{16}(?![A-Za-z\d])/],
  github_token: [/gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{40,}/],
  // Also Anthropic's keys. A slug such as sk-learn-tutorial-2024 has no long segment.
  openai_api_key: [/(?<!-)sk-(?=[\w-]{0,60}[\dA-Z])(?=[\w-]{0,60}?\w{16})[\w-]{20,}/],
  vendor_token: VENDOR_TOKENS,
  // A JSON Web Token.
  bearer_token: [/eyJ[\w-]{8,4096}(?:\.[\w-]{8,}){1,4}/],
};
export const TOKEN = new RegExp(
  String.raw`(?<![A-Za-z\d])(?:${Object.entries(PATTERNS_BY_KIND)
    .map(([kind, patterns]) => `(?<${kind}>${patterns.map(({ source }) => source).join('|')})`)
    .join('|')})`,
  'g',
);

export function scanTokens(text: string, spans: PiiSpan[]): void {
  for (let match = matchAt(TOKEN, text, 0); match; match = TOKEN.exec(text)) {
    if (isPlaceholderToken(match[0])) continue;
    const secretKind = Object.keys(PATTERNS_BY_KIND).find((kind) => match?.groups?.[kind]) as SecretKind;
    spans.push({ type: 'secret', start: match.index, end: TOKEN.lastIndex, secretKind });
  }
}

// A truncated key is still a secret, so the end line is optional. A block without base64 data is a placeholder.
const PRIVATE_KEY =
  /-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[\s\S]){0,20000}-----END [A-Z\d ]{0,45}-----|(?:(?:\s|\\[nr]){1,20}[A-Za-z\d+/=]{16,}){0,400})/g;

/** Finds PEM and PGP private keys, the only values that span lines. */
export function scanPrivateKeys(text: string, spans: PiiSpan[]): void {
  for (let match = matchAt(PRIVATE_KEY, text, 0); match; match = PRIVATE_KEY.exec(text)) {
    if (!/[A-Za-z\d+/]{12}/.test(match[0])) continue;
    spans.push({ type: 'secret', start: match.index, end: PRIVATE_KEY.lastIndex, secretKind: 'private_key' });
  }
}
