import { formatCount } from '../util/format-number.ts';
import { type Bar, type Counts, renderBars, sumCounts, type Tone } from './charts.ts';
import { type Content, formatPercent, html, pluralize, renderLabel } from './html.ts';
import { getReasonDescription, getReasonName } from './labels.ts';
import { type ChangeSamples, renderChanges } from './manifest-changes.ts';
import { renderCard, renderDetails, renderDetailsList, renderNote, renderPage, type Section } from './page.ts';
import { type RunSummary, renderNotices, renderSources } from './run-header.ts';

type Volume = Record<'total' | 'to_embed' | 'saved', number>;
type Examples = Readonly<Partial<Record<string, string[]>>>;

export interface ManifestReportSummary extends RunSummary {
  manifest_scope: string;
  previous_manifest_key: string | null;
  previous_entries: number;
  next_entries: number;
  states: Counts;
  actions: Record<'upsert' | 'delete' | 'review', number>;
  embeddings: Record<'needed' | 'reused', number>;
  characters: Volume;
  tokens: Volume | null;
  contents_to_delete: number;
  deletion: { blocked_reasons: string[]; sources_in_scope: number; sources_missing: number };
  hold: { reason: string; message: string } | null;
  example_keys: Examples;
  reasons: Counts;
  example_refs: Examples;
  records_rejected: number;
  documents_failed: number;
}

const STATES: Record<string, [name: string, action: string, tone: Tone, meaning: string]> = {
  new: ['New', 'upsert', 'kept', 'Not in the previous manifest.'],
  changed: ['Changed', 'upsert', 'kept', 'Its text or its metadata changed.'],
  moved: ['Moved', 'upsert', 'kept', 'The same text under a new key. Its embedding can be reused.'],
  reindex_required: ['To reindex', 'upsert', 'kept', 'parserVersion or chunkerVersion changed.'],
  removed: ['Removed', 'delete', 'removed', 'Absent from a complete input, or a chunk that its page no longer has.'],
  conflict: ['In conflict', 'review', 'removed', 'Two items claim one key.'],
  unchanged: ['Unchanged', 'leave', 'plain', 'As in the previous manifest.'],
  unknown: ['Unknown', 'leave', 'plain', 'This run has no reliable text for it, so the index keeps what it has.'],
  other_scope: ['In another scope', 'leave', 'plain', 'Outside the scope of this run.'],
};

/** `blockers` describes each condition that blocks deletion. */
export function renderManifestPage(summary: ManifestReportSummary, blockers: string[], samples: ChangeSamples): string {
  const {
    actions,
    embeddings,
    deletion,
    hold,
    error,
    previous_manifest_key: previous,
    documents_failed: failed,
  } = summary;
  const volume = summary.tokens ?? summary.characters;
  const unit = summary.tokens ? 'token' : 'character';
  const missing = `The input lacks ${formatCount(deletion.sources_missing)} of the scope’s ${pluralize(deletion.sources_in_scope, 'source')}.`;
  const isConflict = error?.code === 'STORE_CONFLICT';
  return renderPage({
    kind: 'Index update plan',
    headline: `${hold ? 'Plan held: upsert' : 'Upsert'} ${pluralize(actions.upsert, 'item')}, delete ${actions.delete === 0 ? 'none' : formatCount(actions.delete)}`,
    subject: [
      renderSources(summary),
      html`, in scope ${renderLabel(summary.manifest_scope)}. `,
      previous === null
        ? 'This is a first run.'
        : `The previous manifest has ${pluralize(summary.previous_entries, 'item')}.`,
    ],
    notices: [
      isConflict && html`<b>Do not apply this plan.</b> Another run updated the manifest store during this one.`,
      hold && html`<b>The plan is held</b> (<code>${hold.reason}</code>). ${hold.message}`,
      ...renderNotices(isConflict ? { ...summary, error: null } : summary),
      deletion.blocked_reasons.some((reason) => reason !== hold?.reason) &&
        previous !== null &&
        html`<b>Deletion is blocked:</b> ${blockers.join('; ')}. ${missing}`,
      failed > 0 && `${pluralize(failed, 'document')} failed to parse. Their earlier items are left as they are.`,
      actions.review > 0 && html`<b>${pluralize(actions.review, 'item')} to review.</b> See the conflicts below.`,
    ],
    tiles: [
      { name: 'Records read', value: summary.records_read, note: `${formatCount(summary.records_rejected)} left out` },
      { name: 'Embeddings needed', value: embeddings.needed, note: pluralize(volume.to_embed, unit) },
      hold
        ? { name: 'Kept as they were', value: summary.states.unknown ?? 0, note: 'items' }
        : {
            name: 'Embedding saved',
            value: formatPercent(volume.saved, volume.total),
            note: pluralize(volume.saved, unit),
          },
      { name: 'Next manifest', value: summary.next_entries, note: 'items' },
    ],
    sections: [
      renderPlan(summary),
      renderChanges(samples),
      !hold && renderSavings(summary, volume, unit),
      renderExamples(summary),
    ],
    footer: `MANIFEST_PLAN.json and the rows have the whole plan. Version ${summary.version}.`,
  });
}

function renderPlan({ states }: ManifestReportSummary): Section | false {
  const rows = Object.entries(STATES).flatMap(([state, [name, action, tone]]): Bar | [] => {
    const count = states[state];
    return count ? { name: html`${name} <small>${action}</small>`, count, tone } : [];
  });
  return rows.length > 0 && { title: 'The plan', body: renderCard(renderBars(rows, sumCounts(Object.values(states)))) };
}

function renderSavings(
  { embeddings, contents_to_delete }: ManifestReportSummary,
  volume: Volume,
  unit: string,
): Section | false {
  const rows: Bar[] = [
    { name: 'To embed', count: volume.to_embed, tone: 'kept' },
    { name: 'Saved', count: volume.saved },
  ];
  return (
    volume.total > 0 && {
      title: 'Embeddings',
      intro: `Embedding everything would take ${pluralize(volume.total, unit)}. Unchanged and repeated text is saved.`,
      body: renderCard(
        renderBars(rows, volume.total),
        renderNote(
          `Upserts that reuse an earlier embedding: ${formatCount(embeddings.reused)}. ` +
            `Embeddings that no item needs any more: ${formatCount(contents_to_delete)}.`,
        ),
      ),
    }
  );
}

function renderExamples(summary: ManifestReportSummary): Section | false {
  const renderKeyList = (
    name: string,
    amount: string,
    description: Content,
    keys: string[] = [],
    isOpen = false,
  ): Content =>
    renderDetails(
      html`<b>${name}</b> <span class="soft">${amount}</span>`,
      [renderNote(description), html`<ul>${keys.map((key) => html`<li>${renderLabel(key, 300)}</li>`)}</ul>`],
      isOpen,
    );
  const states = Object.entries(STATES).flatMap(([state, [name, , tone, meaning]]) => {
    const count = summary.states[state];
    const description = html`<code>${state}</code> ${meaning}`;
    return count
      ? [renderKeyList(name, pluralize(count, 'item'), description, summary.example_keys[state], tone === 'removed')]
      : [];
  });
  const rejections = Object.entries(summary.reasons).map(([code, count = 0]) => {
    const description = html`<code>${code}</code> ${getReasonDescription(code)}`;
    return renderKeyList(
      getReasonName(code),
      `${pluralize(count, 'record')} left out`,
      description,
      summary.example_refs[code],
    );
  });
  const items = [...states, ...rejections];
  return (
    items.length > 0 && { title: 'Examples', intro: 'The first keys in each state.', body: renderDetailsList(items) }
  );
}
