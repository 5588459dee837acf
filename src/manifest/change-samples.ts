import { truncateEnd } from '../report/html.ts';
import type { ChangeKind, ChangeSample, ChangeSamples } from '../report/manifest-changes.ts';
import type { ItemDiff } from './planner.ts';
import type { ItemDetails } from './rows.ts';

const SAMPLES_PER_KIND = 5;
const EXCERPT_LENGTH = 600;

interface Candidate {
  contentHash: string;
  sourceId: string;
  sample: ChangeSample;
}

/**
 * Samples a few changes of each kind for the report, from distinct sources. It keeps those with the lowest content
 * hashes: a deterministic uniform sample, whereas the first changes would all be the menus at the top of pages.
 */
export class ChangeSampleCollector {
  readonly #candidatesByKind = new Map<ChangeKind, Candidate[]>();
  readonly #maskKey: (key: string) => string;

  /** Item keys are not masked in the rows, but reports are shared, so `maskKey` masks them here. */
  constructor(maskKey: (key: string) => string) {
    this.#maskKey = maskKey;
  }

  /** `details` are those of the input item, also for a held one. The diff must not be provisional. */
  add(diff: ItemDiff, details: ItemDetails): void {
    const kind = getChangeKind(diff, details.text);
    if (!kind) return;
    const { contentHash, sourceId } = diff;
    const candidates = this.#candidatesByKind.getOrInsert(kind, []);
    if (candidates.length === SAMPLES_PER_KIND && contentHash >= candidates[SAMPLES_PER_KIND - 1].contentHash) return;
    if (candidates.some((other) => other.sourceId === sourceId || other.contentHash === contentHash)) return;
    candidates.push({ contentHash, sourceId, sample: this.#createSample(diff, details) });
    candidates.sort((a, b) => (a.contentHash < b.contentHash ? -1 : 1)).splice(SAMPLES_PER_KIND);
  }

  getSamples(): ChangeSamples {
    const entries = this.#candidatesByKind.entries();
    return Object.fromEntries(entries.map(([kind, candidates]) => [kind, candidates.map(({ sample }) => sample)]));
  }

  #createSample(diff: ItemDiff, { text, title, url, heading_path, fields, chars }: ItemDetails): ChangeSample {
    const movedKey = diff.movedFrom ?? diff.movedTo;
    return {
      key: this.#maskKey(diff.key),
      movedKey: movedKey && this.#maskKey(movedKey),
      title,
      url,
      headingPath: heading_path ?? [],
      fields,
      excerpt: text && truncateEnd(text, EXCERPT_LENGTH),
      charCount: chars,
      previousCharCount: diff.previousCharCount,
    };
  }
}

/** Omits chunks that only shifted to another key: their text did not change. */
function getChangeKind(diff: ItemDiff, text: string | null): ChangeKind | undefined {
  switch (diff.state) {
    case 'changed':
      if (diff.contentHash === diff.previousContentHash) return 'metadata';
      return diff.embeddingReusable ? undefined : 'changed';
    case 'new':
    case 'moved':
    case 'reindex_required':
    case 'removed':
      return diff.state;
    case 'unknown':
      return text === null ? undefined : 'held';
    default:
      return undefined;
  }
}
