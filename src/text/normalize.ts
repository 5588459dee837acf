import { findCandidates } from './normalize/candidates.ts';
import { dropDataUriPayloads } from './normalize/data-uris.ts';
import { foldCharacters } from './normalize/folding.ts';
import { removeInvisibleCharacters } from './normalize/invisible-characters.ts';
import { repairMojibake } from './normalize/mojibake.ts';
import { normalizeWhitespace, trimText } from './normalize/whitespace.ts';
import { ParsedText } from './parsed-text.ts';

/** One rule's output can be another's input: mojibake may be nested, and a folded `＞` starts a block quote. */
const MAX_PASSES = 16;

/** The form in which a text is compared, counted and written. Normalizing it again changes nothing. */
export function normalize(text: string): string {
  return normalizeAndParse(text).text;
}

/** For comparing texts that are exported as written: two that differ only in an inline image stay different. */
export function normalizeKeepingDataUris(text: string): string {
  return normalizeAndParse(text, false).text;
}

/** The same as `normalize`, and the result keeps its UTF-8 encoding and Markdown blocks if they were computed. */
export function normalizeAndParse(rawText: string, dropsDataUris = true): ParsedText {
  let parsed = new ParsedText(rawText);
  let candidates = parsed.withUtf8(findCandidates);
  /** Returns whether `text` differs from the current text. */
  const updateText = (text: string): boolean => {
    if (text === parsed.text) return false;
    parsed = new ParsedText(text);
    candidates = parsed.withUtf8(findCandidates);
    return true;
  };
  if (candidates.mayContainInvisibleCharacters) updateText(rawText.replaceAll('\r\n', '\n'));
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    if (candidates.mayContainMojibake && updateText(repairMojibake(parsed))) continue;
    if (candidates.mayContainInvisibleCharacters && updateText(removeInvisibleCharacters(parsed.text))) continue;
    updateText(trimText(parsed.text));
    if (updateText(foldCharacters(parsed, candidates.foldableOffsets))) continue;
    if (!(dropsDataUris && candidates.mayContainDataUri && updateText(dropDataUriPayloads(parsed)))) break;
  }
  const text = normalizeWhitespace(parsed, candidates.whitespaceOffsets);
  return text === parsed.text ? parsed : new ParsedText(text);
}
