// Header content that the clean and manifest pages share.
import { type Content, html, joinContent, pluralize, renderLabel, truncateEnd } from './html.ts';

export interface RunSummary {
  version: string;
  sources: { ref: string }[];
  records_read: number;
  stop_reason: string | null;
  error: { code: string; message: string } | null;
  warnings: string[];
}

export const REPORT_FILE = 'REPORT.html';

const MAX_SOURCES = 3;
const MAX_WARNINGS = 12;
const MAX_MESSAGE_LENGTH = 600;

const STOP_REASON_DESCRIPTIONS: Record<string, string> = {
  CHARGE_LIMIT: 'It reached its maximum charge',
  TIMEOUT: 'It was close to its timeout',
  RECORD_CAP_REACHED: 'It reached maxRecords',
  ABORTED: 'It was told to stop',
};

export function renderSources({ sources }: RunSummary): Content {
  const omittedCount = sources.length - MAX_SOURCES;
  const names = sources.slice(0, MAX_SOURCES).map(({ ref }) => renderLabel(ref));
  return ['From ', joinContent(names, ', '), omittedCount > 0 && ` and ${omittedCount} more`];
}

export function renderNotices({ stop_reason: stop, error, warnings, records_read }: RunSummary): Content[] {
  const coverageNote = `This page covers the first ${pluralize(records_read, 'record')}.`;
  return [
    error &&
      html`<b>The source could not be read to its end.</b> ${coverageNote}
<code>${error.code}</code> ${renderLabel(error.message, MAX_MESSAGE_LENGTH)}`,
    stop &&
      html`<b>The run stopped early.</b> ${STOP_REASON_DESCRIPTIONS[stop]} (<code>${stop}</code>). ${coverageNote}`,
    ...warnings.slice(0, MAX_WARNINGS).map((warning) => truncateEnd(warning, MAX_MESSAGE_LENGTH)),
    warnings.length > MAX_WARNINGS && `SUMMARY has ${pluralize(warnings.length - MAX_WARNINGS, 'more warning')}.`,
  ];
}
