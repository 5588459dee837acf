import type { Content } from '../../stages/support/text-record.ts';
import { normalize, normalizeAndParse } from '../../text/normalize.ts';
import { ParsedText } from '../../text/parsed-text.ts';

const EXTRA_SAMPLE_LENGTH = 1024 * 1024;

/** Normalizing many megabytes takes seconds and gigabytes, and a prefix can prove that `raw` exceeds `maxChars`. */
function exceedsNormalizationLimit(raw: string, maxChars: number): boolean {
  const lengthLimit = 4 * maxChars;
  const sampleLength = lengthLimit + EXTRA_SAMPLE_LENGTH;
  return raw.length > sampleLength && normalize(raw.slice(0, sampleLength)).length > lengthLimit;
}

/** The normalized text of a page, as one segment. */
export class PageContent implements Content {
  readonly isConversation = false;
  parsedText: ParsedText;
  /** If set, the text is neither normalized nor edited: only its length is used. */
  readonly #exceedsLimit: boolean;

  constructor(raw: string, maxChars = Infinity) {
    this.#exceedsLimit = exceedsNormalizationLimit(raw, maxChars);
    this.parsedText = this.#exceedsLimit ? new ParsedText(raw) : normalizeAndParse(raw);
  }

  get exactDedupKey(): ParsedText {
    return this.parsedText;
  }

  get nearDedupText(): ParsedText {
    return this.parsedText;
  }

  get prose(): ParsedText {
    return this.parsedText;
  }

  editSegments(edit: (segment: ParsedText) => string): void {
    if (this.#exceedsLimit) return;
    const text = edit(this.parsedText);
    if (text !== this.parsedText.text) this.parsedText = new ParsedText(text);
  }
}
