import { type Content, type Html, html, joinContent, pluralize, renderLabel, renderQuote } from './html.ts';
import { renderDetails, renderDetailsList, renderNote, type Section } from './page.ts';

/** One item of a plan. Its text and metadata are those of this run's input; a manifest stores neither. */
export interface ChangeSample {
  key: string;
  /** The other key of a move. */
  movedKey: string | null;
  title: string | null;
  url: string | null;
  headingPath: string[];
  fields: object | null;
  excerpt: string | null;
  charCount: number | null;
  previousCharCount: number | null;
}

const CHANGE_KINDS = {
  held: ['Held back', 'The input had this text, and the plan keeps what the index has instead.'],
  changed: ['Changed text', 'This text replaces what the index has under the key.'],
  metadata: [
    'Changed metadata',
    'The URL, title, heading path, pages or kept fields changed. The embedding is reused.',
  ],
  new: ['New text', 'This text is added to the index.'],
  moved: ['Moved text', 'This text has a new key. The embedding is reused.'],
  reindex_required: ['Reindexed text', 'parserVersion or chunkerVersion changed.'],
  removed: ['Deleted', 'The index loses these items. Their text is not shown, because a manifest stores only hashes.'],
};

export type ChangeKind = keyof typeof CHANGE_KINDS;
export type ChangeSamples = Partial<Record<ChangeKind, ChangeSample[]>>;

export function renderChanges(samplesByKind: ChangeSamples): Section | false {
  const groups = (Object.keys(CHANGE_KINDS) as ChangeKind[]).flatMap((kind): Html | [] => {
    const [name, description] = CHANGE_KINDS[kind];
    const samples = samplesByKind[kind]?.map((sample) => renderSample(sample, kind));
    return samples ? renderDetails(html`<b>${name}</b>`, [renderNote(description), samples], true) : [];
  });
  return (
    groups.length > 0 && {
      title: 'What changed',
      intro: 'A random sample of each kind of change.',
      body: renderDetailsList(groups),
    }
  );
}

function renderSample(sample: ChangeSample, kind: ChangeKind): Html {
  const { key, movedKey, title, url, headingPath, fields, excerpt } = sample;
  const hasFields = fields !== null && Object.keys(fields).length > 0;
  const facts: Content[] = [
    title && renderLabel(title),
    headingPath.length > 0 && renderLabel(headingPath.join(' › ')),
    url && !key.startsWith(url) && renderLabel(url),
    kind === 'metadata' && hasFields && renderLabel(JSON.stringify(fields), 300),
    describeSize(sample),
    movedKey && html`moved ${kind === 'removed' ? 'to' : 'from'} ${renderLabel(movedKey, 300)}`,
  ];
  return html`<div class="example"><p>${renderLabel(key, 300)}</p>${renderNote(joinContent(facts))}${excerpt && renderQuote(excerpt)}</div>\n`;
}

function describeSize({ charCount, previousCharCount }: ChangeSample): Content {
  const size = charCount ?? previousCharCount;
  if (size === null) return undefined;
  const hasChanged = previousCharCount !== null && previousCharCount !== size;
  return html`${pluralize(size, 'character')}${hasChanged && html`, previously ${previousCharCount}`}`;
}
