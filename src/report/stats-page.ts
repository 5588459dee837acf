import { formatCount } from '../util/format-number.ts';
import { type Counts, renderBars, renderHistogram, renderRankedBars } from './charts.ts';
import { type Content, formatPercent, html, pluralize, renderLabel } from './html.ts';
import { renderCategoryName, renderLanguageName } from './labels.ts';
import { renderCard, renderGrid, renderPage, renderTable, renderTitledCard, type Section } from './page.ts';
import { type RowErrors, renderRowErrors } from './row-errors.ts';

type Percentiles = Record<'min' | 'p50' | 'p90' | 'p99' | 'max', number | null>;

export interface StatsSummary extends RowErrors {
  valid_json_rows: number;
  invalid_json_rows: number;
  keys: string[];
  top_k: number;
  schema: string | null;
  schema_counts: { valid_schema_rows: number; schema_error_counts_by_reason: Counts };
  key_coverage: Record<string, { present_count: number }>;
  distributions: Record<string, Counts>;
  shape_counts: Counts;
  structural_stats: { rows_with_messages: number; message_role_counts: Counts };
  conversation_stats: { turn_distribution: Counts };
  length_stats: Percentiles & { total: number };
  response_length_stats: Percentiles;
  response_length_buckets: Counts;
  token_stats:
    | (Percentiles & { tokenizer: string; chat_template_rows?: number; total: number; bucket_counts: Counts })
    | null;
  language_distribution: Counts;
  natural_language_distribution: Counts | null;
}

const MAX_KEYS = 24;
const MAX_VALUES = 50;

export function renderStatsPage(stats: StatsSummary, source: string, version: string): string {
  const { valid_json_rows: rows, invalid_json_rows: invalid, schema_counts: schema, token_stats: tokens } = stats;
  const length = tokens ?? stats.length_stats;
  const conversations = stats.structural_stats.rows_with_messages;
  const sections =
    rows > 0 ? [renderLengths(stats), renderStructure(stats), renderLanguages(stats), renderKeys(stats)] : [];
  return renderPage({
    kind: 'Dataset statistics',
    headline: pluralize(rows, 'row'),
    subject: ['From ', renderLabel(source)],
    notices: [],
    tiles: [
      {
        name: tokens ? 'Tokens' : 'Characters',
        value: length.total,
        note: `median ${formatCount(length.p50 ?? 0)} a row`,
      },
      { name: 'Conversations', value: conversations, note: `${formatPercent(conversations, rows)} of the rows` },
      stats.schema
        ? { name: 'Valid rows', value: formatPercent(schema.valid_schema_rows, rows), note: `under ${stats.schema}` }
        : { name: 'Longest row', value: length.max ?? 0, note: tokens ? 'tokens' : 'characters' },
      { name: 'Unreadable lines', value: invalid, note: 'not a JSON object' },
    ],
    sections: [renderRowErrors(stats, rows + invalid), ...sections],
    footer: `This page quotes no text of the rows but their roles and the values of the counted keys. Version ${version}.`,
  });
}

const renderCountHistogram = (counts: Counts): Content => renderHistogram(Object.entries(counts) as [string, number][]);

function renderLengths({ token_stats: tokens, response_length_stats: answers, ...stats }: StatsSummary): Section {
  const createRow = (name: string, percentiles: Percentiles | null): Content[][] =>
    percentiles?.max == null ? [] : [[name, percentiles.p50, percentiles.p90, percentiles.p99, percentiles.max]];
  const rows = [
    ...createRow('Tokens in a row', tokens),
    ...createRow('Characters in a row', stats.length_stats),
    ...createRow('Characters in an answer', answers),
  ];
  return {
    title: 'Lengths',
    body: [
      renderCard(renderTable(['', 'Median', '90%', '99%', 'Longest'], rows)),
      renderGrid(
        tokens &&
          renderTitledCard(
            'Tokens in a row',
            `In ${tokens.tokenizer}, ${tokens.chat_template_rows ? 'with its' : 'without a'} chat template.`,
            renderCountHistogram(tokens.bucket_counts),
          ),
        answers.max !== null &&
          renderTitledCard(
            'Characters in an answer',
            'The first answer of each row.',
            renderCountHistogram(stats.response_length_buckets),
          ),
      ),
    ],
  };
}

function renderStructure({ structural_stats: structure, schema_counts: schema, ...stats }: StatsSummary): Section {
  const errors = schema.schema_error_counts_by_reason;
  return {
    title: 'Structure',
    body: renderGrid(
      renderTitledCard('Shapes', false, renderRankedBars(stats.shape_counts, renderLabel)),
      structure.rows_with_messages > 0 && [
        renderTitledCard('Turns by role', false, renderRankedBars(structure.message_role_counts, renderCategoryName)),
        renderTitledCard('Turns in a row', false, renderCountHistogram(stats.conversation_stats.turn_distribution)),
      ],
      stats.schema &&
        Object.keys(errors).length > 0 &&
        renderTitledCard(
          `Faults under ${stats.schema}`,
          false,
          renderRankedBars(errors, renderLabel, stats.valid_json_rows),
        ),
    ),
  };
}

const renderLanguages = ({
  natural_language_distribution: spoken,
  language_distribution: code,
}: StatsSummary): Section => ({
  title: 'Languages',
  body: renderGrid(
    spoken && renderTitledCard('Natural languages', false, renderRankedBars(spoken, renderLanguageName)),
    renderTitledCard(
      'Programming languages',
      false,
      renderRankedBars(code, (name) => (name === 'unknown' ? 'None found' : renderLabel(name))),
    ),
  ),
});

function renderKeys({ key_coverage: coverage, valid_json_rows: rows, ...stats }: StatsSummary): Section | false {
  const getPresentCount = (key: string): number => coverage[key].present_count;
  const found = Object.keys(coverage).filter(getPresentCount).slice(0, MAX_KEYS);
  const renderKeyName = (key: string): Content => html`<code>${renderLabel(key)}</code>`;
  const renderValues = (key: string): Content =>
    renderTitledCard(
      ['Values of ', renderKeyName(key)],
      false,
      renderRankedBars(stats.distributions[key], renderCategoryName, rows, Math.min(stats.top_k, MAX_VALUES)),
    );
  const coverageBars = found.map((key) => ({ name: renderKeyName(key), count: getPresentCount(key) }));
  return (
    found.length > 0 && {
      title: 'Keys',
      body: renderGrid(
        renderTitledCard('Rows with each key', false, renderBars(coverageBars, rows)),
        stats.keys.filter(getPresentCount).slice(0, MAX_KEYS).map(renderValues),
      ),
    }
  );
}
