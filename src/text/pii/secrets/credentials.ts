// Secrets in a fixed position: a URL's user information, an Authorization header, and the arguments of common commands.
import { matchAt } from '../regexp.ts';
import type { PiiSpan, SecretKind } from '../types.ts';
import { isSecretValue } from './names.ts';
import { isPlaceholder } from './placeholders.ts';

interface CredentialRule {
  /** It is global, and its only group is the value. */
  pattern: RegExp;
  secretKind: SecretKind;
  isSecret(value: string): boolean;
}

const isPassword = (value: string): boolean => isSecretValue(value, 'password', true);
const isNotPlaceholder = (value: string): boolean => !isPlaceholder(value);
const isRandomToken = (value: string): boolean => isSecretValue(value, 'ambiguous', true);
const isBearerToken = (value: string): boolean =>
  isRandomToken(value) || (value.length >= MIN_LETTER_TOKEN_LENGTH && isSecretValue(value, 'credential', true));
const MIN_LETTER_TOKEN_LENGTH = 20;
const TOKEN = String.raw`[\w.~+/|:-]{6,4096}=*`;

function isBasicCredential(value: string): boolean {
  return /^[\x20-\x7e]*:[\x20-\x7e]+$/.test(Buffer.from(value, 'base64').toString('latin1'));
}

const ARGUMENT = String.raw`["']?([^\s"'\x60-][^\s"'\x60;]{0,127})`;
const OTHER_ARGUMENTS = String.raw` (?:[^\n|;&]{0,200}? )?`;

function defineRule(pattern: RegExp, secretKind: SecretKind, isSecret: CredentialRule['isSecret']): CredentialRule {
  return { pattern: new RegExp(pattern, `${pattern.flags}d`), secretKind, isSecret };
}

export const RULES = [
  // The password may contain "@", so it extends to the last one. Digits before a query are a port.
  defineRule(
    /@(?=[\w[$<{])(?![^\s/"'`<>?#,]{0,128}@)(?<=:\/\/[^\s/:"'<>]{0,128}:(?!\d+[?#])([^\s/"'`<>]{3,256})@)/g,
    'password_literal',
    isNotPlaceholder,
  ),
  defineRule(/@(?<=https?:\/\/([\w-]{20,256})@)/g, 'generic_api_key', isRandomToken),
  defineRule(/hooks\.slack\.com\/services\/(T\w+\/B\w+\/\w{20,})/g, 'vendor_token', isNotPlaceholder),
  defineRule(/discord(?:app)?\.com\/api\/webhooks\/\d+\/([\w-]{60,})/g, 'vendor_token', isNotPlaceholder),
  defineRule(/:(?<=\d{8}:)(AA[\w-]{32,})/g, 'vendor_token', isNotPlaceholder), // Telegram
  defineRule(/\bBasic ((?=[a-z+/]{0,64}(?-i:[\dA-Z=]))[a-z\d+/]{8,4096}=*)/gi, 'bearer_token', isBasicCredential),
  defineRule(new RegExp(String.raw`\bBearer(?: |\r?\n[ \t]{0,32})(${TOKEN})`, 'gi'), 'bearer_token', isBearerToken),
  defineRule(
    new RegExp(String.raw`authorization["'\]]{0,2} ?[:=,] ?["']?(?:[a-z-]{3,16} )?(${TOKEN})`, 'gi'),
    'bearer_token',
    isRandomToken,
  ),
  ...[
    String.raw`\b(?:mysql|mariadb)[\w-]{0,12}${OTHER_ARGUMENTS}-p${ARGUMENT}`,
    String.raw`\bsshpass -p ?${ARGUMENT}`,
    `(?<=(?:docker|podman|az|oc) )login${OTHER_ARGUMENTS}-p ?${ARGUMENT}`,
    String.raw`\bredis-cli${OTHER_ARGUMENTS}-a ${ARGUMENT}`,
    String.raw`(?<!\S)(?:-u |--user[ =])["']?[\w.@-]{1,64}:(?!\d{1,5}\b)([^\s"'\x60]{1,256})`,
    // An environment variable in a Kubernetes manifest.
    String.raw`(?<=(?:PASSWORD|PASS|SECRET|TOKEN|API_KEY)["']?\r?\n {1,32})value: ${ARGUMENT}`,
    String.raw`\b(?:IDENTIFIED (?:WITH \w+ )?BY ["']|identified (?:with \w+ )?by ')([^\n"']{1,128})`,
  ].map((source) => defineRule(new RegExp(source, 'g'), 'password_literal', isPassword)),
];

export function scanCredentials(text: string, spans: PiiSpan[]): void {
  for (const { pattern, secretKind, isSecret } of RULES) {
    for (let match = matchAt(pattern, text, 0); match; match = pattern.exec(text)) {
      const value = match[1].replace(/(?<=\w)\.$/, '');
      const start = match.indices?.[1]?.[0] ?? 0;
      if (isSecret(value)) spans.push({ type: 'secret', start, end: start + value.length, secretKind });
    }
  }
}
