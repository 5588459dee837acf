import { type Counts, renderRankedBars } from './charts.ts';
import { html, joinContent, renderLabel } from './html.ts';
import { renderCard, renderNote, type Section } from './page.ts';

/** The fields of a toolkit summary that describe invalid input lines. */
export interface RowErrors {
  error_counts_by_reason: Counts;
  issue_examples: { line: number; reason: string }[];
}

export function renderRowErrors(errors: RowErrors, lineCount: number): Section | false {
  const firstErrors = errors.issue_examples.map(({ line, reason }) => html`line ${line} (${renderLabel(reason)})`);
  return (
    firstErrors.length > 0 && {
      title: 'Faulty lines',
      body: renderCard(
        renderRankedBars(errors.error_counts_by_reason, renderLabel, lineCount),
        renderNote(['First: ', joinContent(firstErrors, ', ')]),
      ),
    }
  );
}
