// Secrets that only their name identifies: which names announce one, and which values are plausible under each.
import type { SecretKind } from '../types.ts';
import { isPlaceholder } from './placeholders.ts';

/** `.` stands for any word separator. */
export const PASSWORD_WORDS =
  'password|passwd|passphrase|passcode|passwort|passord|kennwort|wachtwoord|mot.de.passe|contraseña|contrasena|senha|hasło|' +
  'heslo|lösenord|salasana|jelszó|şifre|kata.sandi|mật.khẩu|пароль|密码|密碼|口令|パスワード|暗証番号|비밀번호|كلمة.المرور|' +
  'كلمة.السر|סיסמה|पासवर्ड';
/** Every name that `classifyName` accepts ends in one of these. */
export const SECRET_WORDS = `${PASSWORD_WORDS}|pass|pwd|secret|token|key|key.base|auth|sig|signature|session|session.?id|sessid|密钥|令牌`;

/**
 * How strongly a name announces a secret, which decides the values that count. People choose a `password` or a
 * `secret`, while a `credential` such as an API key is generated. An `ambiguous` name, such as `token`, has other
 * meanings in code, so its value must look random, and that of a `generic` name, such as `key`, must also be long.
 */
export type NameClass = 'password' | 'secret' | 'credential' | 'ambiguous' | 'generic';

const PASSWORD_NAME = new RegExp(
  `(?:${PASSWORD_WORDS}|(?:db|database|sql|pg|mongo|redis|smtp|mail|ftp|ssh|ldap|user|admin|root|auth|login|store|key|wifi)_?(?:pass|pwd))$`,
);
/** The words that make a `credential` of "key" and of "token". */
export const KEY_QUALIFIERS =
  'api|secret|access|account|private|app|auth|master|signing|encryption|licen[sc]e|subscription|shared|admin|service';
export const TOKEN_QUALIFIERS =
  'api|access|auth|refresh|bearer|bot|session|security|private|personal|oauth|secret|github|gh|gitlab|slack|hf|npm|vault';
const CREDENTIAL_NAME = new RegExp(
  `(?:(?:${KEY_QUALIFIERS})_?key|secret_key_base|.secret|(?:${TOKEN_QUALIFIERS})_?token|密钥|令牌)$`,
);
const AMBIGUOUS_NAME = /(?:token|(?:^|_)(?:secret|pass|pwd|auth))$/;
const GENERIC_NAME = /(?:^|_)session$|sess(?:ion)?_?id$/;
const URL_PARAMETER_NAME = /(?:^|_)(?:key|sig|signature)$/;
const NON_SECRET_NAME =
  /(?:public_?key|page|next|continuation|cancell?ation|sync|eos|bos|pad|unk|sep|cls|mask|start|end|stop|design)_?token$|(?:^|_)(?:forgot|show|hide|has|is|use|no|ask|allow|require|enable|existing|pull|tls|get)_(?:password|secret)$|(?:public|publishable|cache|primary|foreign|sort|partition|storage|gpg|host)_key$/;

/** Classifies an identifier in any naming convention. Returns undefined if it announces no secret. */
export function classifyName(identifier: string, isUrlParameter = false): NameClass | undefined {
  const name = identifier
    .replace(/(?<=[a-z\d])(?=[A-Z])|[-. ]+/g, '_')
    .toLowerCase()
    .replace(/(?<=passwords?|key|token|secret)(?:s|_?\d)$/, '');
  if (NON_SECRET_NAME.test(name)) return undefined;
  if (PASSWORD_NAME.test(name) || /^[A-Z\d_]+_(?:PASS|PWD)$/.test(identifier)) return 'password';
  if (CREDENTIAL_NAME.test(name)) return name.includes('secret') ? 'secret' : 'credential';
  if (AMBIGUOUS_NAME.test(name)) return 'ambiguous';
  const isGeneric =
    GENERIC_NAME.test(name) || /^[A-Z\d_]+_KEY$/.test(identifier) || (isUrlParameter && URL_PARAMETER_NAME.test(name));
  return isGeneric ? 'generic' : undefined;
}

export function getSecretKind(identifier: string, nameClass: NameClass): SecretKind {
  if (nameClass === 'password') return 'password_literal';
  return /aws.?secret|secret.?access.?key/i.test(identifier) ? 'aws_secret_key' : 'generic_api_key';
}

const PRINTABLE_ASCII = /^[\x21-\x7e]+$/;
const TOKEN_CHARACTERS = /^[\w.~+/=:%|!@#$-]+$/;
const LOWER_CASE_WORDS = /^[a-z]+(?:[-_.][a-z]+)+$/;
/** Random letters without a digit, as in base64, have many changes of case. */
const RANDOM_LETTERS = /^(?=(?:[a-z]*[A-Z]){8})(?=.*[a-z])[A-Za-z]{20,}=*$/;
const PATH_OR_URL =
  /^(?:~|\.{1,2}|[A-Z]:)?[/\\][\w.-]+[/\\]|^[.~]\/|^[a-z]+:\/\/|\.(?:pem|key|crt|json|txt|ya?ml|p12)$/;
// Resource names and identifiers: my-secret-v1, token_2, nextToken1. Hexadecimal addresses are public.
const NOT_RANDOM = /^(?:(?:[A-Za-z]+\d{0,2}|\d{1,4})(?:[-_./:]|%20|$))+$|^0x/;
const LONG_BASE64 = /^(?=.*\d)[A-Za-z\d+/]{32,}=*$/;
const PASSWORD_WORD = new RegExp(PASSWORD_WORDS, 'i');
/** No value of any type is shorter. */
export const MIN_SECRET_LENGTH = 3;
const MIN_GENERIC_LENGTH = 16;
const MAX_PASSWORD_LENGTH = 128;
const MAX_PASSPHRASE_WORDS = 4;

/**
 * Whether `value` is a secret under a name of `nameClass`. `isLiteral` is true where the syntax rules out a variable:
 * in quotes, in JSON, in an environment file or in a URL.
 */
export function isSecretValue(value: string, nameClass: NameClass, isLiteral: boolean): boolean {
  if (value.length < MIN_SECRET_LENGTH || value.includes('`') || isPlaceholder(value) || PATH_OR_URL.test(value))
    return false;
  if (nameClass === 'password') return isPasswordValue(value, isLiteral);
  if (value.length < 6 || !PRINTABLE_ASCII.test(value)) return false;
  const isRandom = /\d/.test(value) ? !NOT_RANDOM.test(value) : RANDOM_LETTERS.test(value);
  if (nameClass === 'ambiguous' || nameClass === 'generic') {
    const minLength = nameClass === 'generic' ? MIN_GENERIC_LENGTH : isLiteral ? 6 : 8;
    return isRandom && value.length >= minLength && /\D/.test(value) && TOKEN_CHARACTERS.test(value);
  }
  if (isRandom || LONG_BASE64.test(value)) return true;
  if (!isLiteral) return false;
  return (value.length >= 8 || /\d/.test(value)) && (nameClass === 'secret' || !LOWER_CASE_WORDS.test(value));
}

function isPasswordValue(value: string, isLiteral: boolean): boolean {
  if (value.length > MAX_PASSWORD_LENGTH) return false;
  if (!isLiteral) return value.length >= 4 && /^(?=.*[\d!@#$%^&*])(?=.*[a-z\d])[\x21-\x7e]+$/i.test(value);
  // A label or a message, as in a translation file.
  if (!/[\x21-\x7e]/.test(value) || (PASSWORD_WORD.test(value) && / |^\p{Lu}\p{Ll}+$/u.test(value))) return false;
  const wordCount = value.split(' ').length;
  return wordCount === 1 || (wordCount <= MAX_PASSPHRASE_WORDS && !/^[\sA-Z]|[\s.:]$/.test(value));
}
