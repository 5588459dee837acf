import { formatCount } from '../util/format-number.ts';
import type { ScopeMetadata } from './format.ts';
import type { Planner } from './planner.ts';
import type { DeletionBlocker } from './states.ts';

/**
 * Up to this many sources may be deleted at any fraction: a small site can legitimately lose most of its pages. The
 * lower limit is for a crawl that did not get past its start page.
 */
const MAX_UNGUARDED_MISSING_SOURCES = { normal: 20, failedCrawl: 4 };
const MIN_INTACT_RECORDS = 2;

export interface DeletionDecision {
  allowed: boolean;
  blocked_reasons: DeletionBlocker[];
  /** Sources of this scope in the previous manifest, and how many of them the input lacks. */
  sources_in_scope: number;
  sources_missing: number;
}

/** A guard that held back part of the plan. The message says what it found and how to accept a real change. */
export interface Hold {
  reason: 'CONTENT_COLLAPSE' | 'TOO_MANY_MISSING';
  message: string;
}

const ACCEPT_ADVICE = 'Check the crawl. If the change is real, run once with maxDeleteShare 1.';

/** Adds the guards against a bad crawl to the `blockers` found while reading, and applies the result to `planner`. */
export function decideDeletion(
  planner: Planner,
  blockers: DeletionBlocker[],
  maxDeleteShare: number,
  scopeMetadata: ScopeMetadata,
): { deletion: DeletionDecision; hold: Hold | null } {
  const { sources, missing } = planner.closeInput();
  const reasons = [...blockers];
  const findings: string[] = [];
  let holdReason: Hold['reason'] | null = null;
  const baselineSourceCount = Math.min(sources, scopeMetadata.sources_before_loss ?? sources);
  const missingFraction = Math.min(1, missing / baselineSourceCount);
  // The next run finds what a failed crawl added intact, so the lower limit applies until deletion is allowed again.
  const isFailedCrawl = planner.intactRecordCount < MIN_INTACT_RECORDS || 'sources_before_loss' in scopeMetadata;
  const exceedsLimit =
    missing > MAX_UNGUARDED_MISSING_SOURCES[isFailedCrawl ? 'failedCrawl' : 'normal'] &&
    missingFraction > maxDeleteShare;
  if (exceedsLimit && blockers.every((reason) => reason === 'UNIDENTIFIED_RECORDS')) {
    reasons.push('TOO_MANY_MISSING');
    scopeMetadata.sources_before_loss = baselineSourceCount;
    findings.push(`${formatCount(missing)} of ${formatCount(sources)} sources are missing, and were not deleted.`);
    holdReason = 'TOO_MANY_MISSING';
  }
  const collapse = planner.holdCollapsedSources(
    { maxFraction: maxDeleteShare, hasTooManyMissing: holdReason !== null },
    reasons.length === 0,
  );
  if (collapse) {
    if (collapse.isWidespread) reasons.push('CONTENT_COLLAPSE');
    if (collapse.isWidespread || !holdReason) holdReason = 'CONTENT_COLLAPSE';
    findings.push(
      `${formatCount(collapse.collapsedCount)} of ${formatCount(collapse.comparedCount)} sources became error pages or garbled, ` +
        'lost most of their text or became one text. Their items were neither overwritten nor deleted.',
    );
  }
  const hold = holdReason && { reason: holdReason, message: [...findings, ACCEPT_ADVICE].join(' ') };
  const allowed = reasons.length === 0;
  planner.removeAbsentItems(allowed);
  if (allowed) delete scopeMetadata.sources_before_loss;
  return { deletion: { allowed, blocked_reasons: reasons, sources_in_scope: sources, sources_missing: missing }, hold };
}
