import { findCode } from '../markdown/code.ts';
import { replaceOutsideRanges } from '../markdown/ranges.ts';
import type { ParsedText } from '../parsed-text.ts';

const HEADER = String.raw`\bdata:(?:[a-z]{1,12}/[\w.+-]{1,100})?(?:;[\w.=-]{1,100}){0,4},`;
const PAYLOADS = [
  // Base64, possibly wrapped over lines.
  String.raw`(?<=;base64,)[\w+/=%-]+(?:\n(?=[A-Za-z\d+/]{60})[A-Za-z\d+/=]+)*(?:\n[A-Za-z\d+/]+=*(?=[)"']))?`,
  // An SVG image, which may contain spaces and quotes.
  String.raw`(?:%3C|<)(?:svg|\?xml|%3Fxml)(?:(?!data:).)*?(?:%3C|<)(?:/|%2F)svg(?:%3E|>)`,
  // Anything else but a short, readable example such as `data:,Hello`.
  String.raw`[^\s"()<>]{64}[^\s"()<>]*(?<!')`,
];
const DATA_URI_HEADER = new RegExp(HEADER, 'i');
const DATA_URI = new RegExp(`(${HEADER})(?:${PAYLOADS.join('|')})`, 'gi');

/** Removes what follows the comma of each `data:` URI outside code. */
export function dropDataUriPayloads(parsed: ParsedText): string {
  const { text } = parsed;
  if (!DATA_URI_HEADER.test(text)) return text;
  return replaceOutsideRanges(text, findCode(text, parsed.blocks), (prose) => prose.replace(DATA_URI, '$1'));
}
