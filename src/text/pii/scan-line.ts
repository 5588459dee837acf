import { findMatchEnd } from '../markdown.ts';
import { type CandidateLine, findCandidateLines } from './candidate-lines.ts';
import { scanCards } from './card.ts';
import { scanEmails } from './email.ts';
import { scanEmphasizedValues } from './emphasis.ts';
import { scanIbans } from './iban.ts';
import { scanIpv4 } from './ipv4.ts';
import { scanIpv6 } from './ipv6.ts';
import { scanInternationalPhones } from './phones/international.ts';
import { scanCuedPhones, scanPhoneLayouts } from './phones/national.ts';
import { testAt } from './regexp.ts';
import { restoreOffsets } from './rewritten-text.ts';
import * as flag from './scan-flags.ts';
import { scanAssignments } from './secrets/assignments.ts';
import { scanCredentials } from './secrets/credentials.ts';
import { scanNextLineValues } from './secrets/next-line.ts';
import { scanTokens } from './secrets/tokens.ts';
import { maskSpans, mergeOverlappingSpans, shiftSpan } from './spans.ts';
import { scanSpelledEmails } from './spelled-email.ts';
import { scanSsns } from './ssn.ts';
import type { PiiSpan, Scanner, ValueFinder } from './types.ts';
import { unescapeText } from './unescape.ts';
import { scanUrls } from './url.ts';
import { scanWrappedValues } from './wrapped-values.ts';

const SCANNERS_BY_FLAG = new Map<number, Scanner>([
  [flag.URL, scanUrls],
  [flag.TOKEN, scanTokens],
  [flag.CREDENTIAL, scanCredentials],
  [flag.ASSIGNMENT, scanAssignments],
  [flag.EMAIL, scanEmails],
  [flag.IBAN, scanIbans],
  [flag.CARD, scanCards],
  [flag.IPV6, scanIpv6],
  [flag.IPV4, scanIpv4],
  [flag.SSN, scanSsns],
  [flag.INTERNATIONAL_PHONE, scanInternationalPhones],
  [flag.PHONE_LAYOUT, scanPhoneLayouts],
  [flag.CUED_PHONE, scanCuedPhones],
  [flag.SPELLED_EMAIL, scanSpelledEmails],
  [flag.EMPHASIZED_VALUE, scanEmphasizedValues],
  [flag.WRAPPED_VALUE, scanWrappedValues],
  [flag.NEXT_LINE_SECRET, scanNextLineValues],
]);
/** Escapes are part of a URL or a password: %20 does not end one. */
const ORIGINAL_TEXT_FLAGS = flag.URL | flag.SECRET;
/** How much of the neighbouring lines the scanners see, for cue words and operators. */
const CONTEXT_BEFORE = 64;
const CONTEXT_AFTER = 64;
const BOUNDARY_BEFORE = /(?<=^|(?<!\d)[\s"'`([<=]|:\/\/|mailto:)/y;
const BOUNDARY_AFTER = /(?::\d{1,5}|\/\d\d?)?(?:["'`)\]>,]|\.?(?:\s(?![\d(])|$))/y;
/** A blank line, a fence, a value and the line after it, then the rest of a YAML block of base64. */
const FOLLOWING_LINES = /(?:\n[^\n]*){0,4}(?:\n[ \t]+[\w+/=-]+\r?(?![^\n])){0,128}/y;
const MAX_PASSES = 8;

/** Adds the values that begin in `line` to `spans`, in order and never overlapping. */
export function scanLine(text: string, line: CandidateLine, enabledFlags: number, spans: PiiSpan[]): void {
  const contextStart = Math.max(0, line.start - CONTEXT_BEFORE);
  const lineEnd = line.flags & flag.NEXT_LINE_SECRET ? findMatchEnd(FOLLOWING_LINES, text, line.end) : line.end;
  const context = text.slice(contextStart, lineEnd + CONTEXT_AFTER);
  const isInLine = ({ start }: PiiSpan): boolean =>
    contextStart + start >= line.start && contextStart + start < lineEnd;

  let lineSpans = scanOnce(context, line.flags, enabledFlags);
  if (lineSpans.length === 0) return;
  lineSpans = lineSpans.filter(isInLine);
  // A value adjacent to another may match only after that one is masked, so rescan the masked text.
  const hasNeighbour = lineSpans.some(
    ({ start, end }) => !testAt(BOUNDARY_BEFORE, context, start) || !testAt(BOUNDARY_AFTER, context, end),
  );
  for (let pass = 1, newCount = hasNeighbour ? lineSpans.length : 0; pass < MAX_PASSES && newCount > 0; pass++) {
    const masked = maskSpans(context, lineSpans, ({ start, end }) => `[${'X'.repeat(end - start - 2)}]`);
    const newSpans = scanOnce(masked, findTextFlags(masked, enabledFlags), enabledFlags).filter(isInLine);
    newCount = newSpans.length;
    lineSpans = mergeOverlappingSpans(lineSpans.concat(newSpans));
  }
  for (const span of lineSpans) spans.push(shiftSpan(span, contextStart));
}

function findTextFlags(text: string, enabledFlags: number): number {
  let flags = 0;
  for (const line of findCandidateLines(text, enabledFlags)) flags |= line.flags;
  return flags;
}

function runScanners(text: string, flags: number, enabledFlags: number): PiiSpan[] {
  const findValues: ValueFinder = (otherText, allowedFlags) =>
    runScanners(otherText, findTextFlags(otherText, enabledFlags & allowedFlags), enabledFlags);
  const spans: PiiSpan[] = [];
  for (let rest = flags; rest !== 0; rest &= rest - 1) SCANNERS_BY_FLAG.get(rest & -rest)?.(text, spans, findValues);
  return mergeOverlappingSpans(spans);
}

function scanOnce(text: string, flags: number, enabledFlags: number): PiiSpan[] {
  const unescaped = flags & ~flag.URL ? unescapeText(text) : undefined;
  if (!unescaped) return runScanners(text, flags, enabledFlags);
  const hiddenFlags = flags & flag.ESCAPED ? findTextFlags(unescaped.text, enabledFlags) : 0;
  const unescapedSpans = runScanners(unescaped.text, (flags | hiddenFlags) & ~flag.URL, enabledFlags);
  const spans = runScanners(text, flags & ORIGINAL_TEXT_FLAGS, enabledFlags);
  return mergeOverlappingSpans(spans.concat(restoreOffsets(unescaped, unescapedSpans)));
}
