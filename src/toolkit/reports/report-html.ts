// Imported on demand, for `reportHtml`.
import { getTurnSegments, readConversation, type Turn } from '../../chat/index.ts';
import type { Row } from '../../core/source.ts';
import { VERSION } from '../../core/version.ts';
import { parseRow } from '../../io/row.ts';
import { writeFileAtomically } from '../../io/sinks/output-file.ts';
import {
  type AuditSummary,
  MAX_ROWS_SHOWN,
  type RowPart,
  renderAuditPage,
  renderSampledRow,
} from '../../report/audit-page.ts';
import type { Html } from '../../report/html.ts';
import { renderStatsPage, type StatsSummary } from '../../report/stats-page.ts';
import type { JsonObject } from '../rows/json-values.ts';
import { redactLocation } from './report-file.ts';

const formatSourceName = (input: string): string => (input === '-' ? 'standard input' : redactLocation(input));

export const writeStatsPage = (path: string, input: string, report: StatsSummary): Promise<void> =>
  writeFileAtomically(path, renderStatsPage(report, formatSourceName(input), VERSION));

/** Collects sampled rows and renders the audit page. */
export class AuditPage {
  readonly #path: string;
  readonly #rows: Html[] = [];

  constructor(path: string) {
    this.#path = path;
  }

  add(row: Row): void {
    if (this.#rows.length === MAX_ROWS_SHOWN) return;
    this.#rows.push(renderSampledRow(this.#rows.length + 1, row.line, getRowParts(parseRow(row) as JsonObject)));
  }

  write(input: string, report: AuditSummary): Promise<void> {
    return writeFileAtomically(this.#path, renderAuditPage(report, this.#rows, formatSourceName(input), VERSION));
  }
}

const formatValue = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

function getRowParts(row: JsonObject): RowPart[] {
  const conversation = readConversation(row);
  if (!conversation) return Object.entries(row).map(([key, value]) => [key, formatValue(value)]);
  return [
    ...conversation.turns.map(
      (turn): RowPart => [turn.role === 'other' ? turn.sourceRole : turn.role, formatTurn(turn)],
    ),
    ...conversation.rejected.map((turn): RowPart => [`rejected ${turn.role}`, formatTurn(turn)]),
  ];
}

function formatTurn(turn: Turn): string {
  const texts = getTurnSegments(turn).flatMap(({ kind, text }) => (kind === 'tool-arguments' ? [] : text || []));
  const calls = turn.toolCalls.map((call) => `${formatValue(call.name)}(${formatValue(call.arguments)})`);
  return [...texts, ...calls].join('\n\n');
}
