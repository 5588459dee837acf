import { type DiffSpan, diffTexts } from './diff.ts';
import {
  type Content,
  type Html,
  html,
  renderLabel,
  renderQuote,
  truncateEnd,
  truncateMiddle,
  truncateStart,
} from './html.ts';
import { renderRecordName } from './labels.ts';
import { renderDetails, renderNote } from './page.ts';
import type { DuplicatePair } from './samples.ts';

const MAX_HUNKS = 4;
const CONTEXT_LENGTH = 110;
const MAX_MARK_LENGTH = 360;
/** A hunk ends at the first difference after this many characters. */
const HUNK_LENGTH = 600;
const EXCERPT_LENGTH = 600;

const DIFFERENCE_LABELS: Record<string, string> = {
  context: 'another system prompt, tool, label or short answer',
  heading: 'another heading',
  number: 'another number',
  symbol: 'another operator or symbol',
  term: 'another name or term',
  negation: 'a negation',
  opening: 'another opening',
  passage: 'a passage of its own',
};

export function renderPair({ similarity, difference, first, copy }: DuplicatePair, isOpen: boolean): Html {
  const renderHeading = (status: string, record: DuplicatePair['first']): Html =>
    html`<p><b>${status}</b> ${renderRecordName(record)}${record.url && html`<br><small>${renderLabel(record.url)}</small>`}</p>`;
  const { cells, remark } =
    first.text === undefined ? compareWithoutFirstText(first, copy.text) : compareSideBySide(first.text, copy.text);
  return renderDetails(
    html`<b>${similarity.toFixed(2)} alike${difference && `, ${DIFFERENCE_LABELS[difference]}`}</b> <span class="soft">${renderLabel(copy.url ?? copy.text, 90)}</span>`,
    [
      html`<div class="pair">${renderHeading('Kept', first)}${renderHeading(difference ? 'Also kept' : 'Removed', copy)}${cells}</div>`,
      remark && renderNote(remark),
    ],
    isOpen,
  );
}

interface Comparison {
  /** Alternating cells of the first record and of its duplicate. */
  cells: Html[];
  remark: string | false;
}

function compareWithoutFirstText({ run }: DuplicatePair['first'], copy: string): Comparison {
  const explanation = run
    ? 'This record is from an earlier run. The duplicate index never stores text, so it cannot be shown.'
    : 'This record is too long, or too far before its duplicate, for its text to be available.';
  return {
    cells: [renderQuote(html`<i class="soft">${explanation}</i>`), renderQuote(truncateMiddle(copy, EXCERPT_LENGTH))],
    remark: false,
  };
}

function compareSideBySide(first: string, copy: string): Comparison {
  const hunks = groupHunks(diffTexts(first, copy))
    .take(MAX_HUNKS + 1)
    .toArray();
  if (hunks.length === 0) {
    return {
      cells: [first, copy].map((text) => renderQuote(truncateMiddle(text, EXCERPT_LENGTH))),
      remark: 'No word differs. Differences in spacing, or in values that were masked, do not show.',
    };
  }
  return {
    cells: hunks.slice(0, MAX_HUNKS).flatMap((hunk) => [0, 1].map((side) => renderQuote(renderHunk(hunk, side)))),
    remark: hunks.length > MAX_HUNKS && 'They also differ further on.',
  };
}

const renderHunk = (hunk: DiffSpan[], side: number): Content =>
  hunk.map(({ isSame, texts }) => {
    const text = texts[side].replaceAll('\n\n', '\n');
    if (isSame || text.trim() === '') return text;
    const words = text.trimEnd();
    return html`<mark>${words}</mark>${text.slice(words.length)}`;
  });

/** Groups nearby differences into hunks, with `CONTEXT_LENGTH` characters of context on each side. */
function* groupHunks(spans: Iterable<DiffSpan>): Generator<DiffSpan[]> {
  let hunk: DiffSpan[] = [];
  let length = 0;
  let shared = ['', ''];
  const createContextSpan = (truncate: (text: string) => string): DiffSpan => ({
    isSame: true,
    texts: [truncate(shared[0]), truncate(shared[1])],
  });
  for (const { isSame, texts } of spans) {
    if (isSame) {
      shared = [shared[0] + texts[0], shared[1] + texts[1]];
      continue;
    }
    if (hunk.length > 0 && (getMaxLength(shared) > 2 * CONTEXT_LENGTH || length > HUNK_LENGTH)) {
      yield [...hunk, createContextSpan(takeLeadingWords)];
      [hunk, length] = [[], 0];
    }
    const change: DiffSpan = {
      isSame,
      texts: [truncateMiddle(texts[0], MAX_MARK_LENGTH), truncateMiddle(texts[1], MAX_MARK_LENGTH)],
    };
    const before = createContextSpan(hunk.length === 0 ? takeTrailingWords : (text) => text);
    hunk.push(before, change);
    length += getMaxLength(before.texts) + getMaxLength(change.texts);
    shared = ['', ''];
  }
  if (hunk.length > 0) yield [...hunk, createContextSpan(takeLeadingWords)];
}

const getMaxLength = (texts: string[]): number => Math.max(texts[0].length, texts[1].length);

const takeLeadingWords = (text: string): string =>
  truncateEnd(text.trimEnd(), CONTEXT_LENGTH).replace(/\s+\S{0,20}…$/, ' …');
const takeTrailingWords = (text: string): string => truncateStart(text, CONTEXT_LENGTH).replace(/^…\S{0,20}\s+/, '… ');
