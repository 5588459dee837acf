import { hash } from 'node:crypto';
import { type Content, Html, html } from './html.ts';
import { STYLE } from './style.ts';

export interface Tile {
  name: string;
  value: number | string;
  note: string;
}

export interface Section {
  title: string;
  intro?: Content;
  body: Content;
}

export interface Page {
  /** The report type, shown above the headline. */
  kind: string;
  headline: string;
  subject: Content;
  notices: Content[];
  tiles: Tile[];
  sections: (Section | false)[];
  footer: Content;
}

/** Blocks all scripts and requests. `img-src data:` permits the empty icon that suppresses the favicon request. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  `style-src 'sha256-${hash('sha256', STYLE, 'base64')}'`,
  'img-src data:',
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

export function renderPage({ kind, headline, subject, notices, tiles, footer, ...page }: Page): string {
  const sections = page.sections.filter((section) => section !== false);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${new Html(CONTENT_SECURITY_POLICY)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex">
<link rel="icon" href="data:,">
<title>${headline} · LLM Dataset Cleaner</title>
<style>${new Html(STYLE)}</style>
</head>
<body>
<header>
<p><small>LLM Dataset Cleaner · ${kind}</small></p>
<h1>${headline}</h1>
<p class="soft">${subject}</p>
${notices.map((notice) => notice && html`<p class="notice">${notice}</p>\n`)}<dl class="tiles">${tiles.map(renderTile)}</dl>
<nav>${sections.map(({ title }) => html`<a href="#${toAnchor(title)}">${title}</a>`)}</nav>
</header>
<main>
${sections.map(renderSection)}</main>
<footer>${footer}</footer>
</body>
</html>
`.markup.toWellFormed();
}

const toAnchor = (title: string): string => title.toLowerCase().replaceAll(' ', '-');

const renderTile = ({ name, value, note }: Tile): Html =>
  html`<div class="card"><dt>${name}</dt><dd><b>${value}</b><small>${note}</small></dd></div>`;

const renderSection = ({ title, intro, body }: Section): Html => html`<section id="${toAnchor(title)}">
<h2>${title}</h2>
${intro && html`<p class="soft">${intro}</p>\n`}${body}
</section>
`;

export const renderNote = (content: Content): Html => html`<p><small>${content}</small></p>`;

export const renderCard = (...content: Content[]): Html => html`<div class="card">${content}</div>\n`;

export const renderTitledCard = (title: Content, description: Content, body: Content): Html =>
  renderCard(html`<h3>${title}</h3>`, description && renderNote(description), body);

/** Lays out cards in as many columns as fit the viewport. */
export const renderGrid = (...cards: Content[]): Html => html`<div class="grid">${cards}</div>`;

export const renderDetails = (summary: Content, body: Content, isOpen = false): Html =>
  html`<details${isOpen && ' open'}><summary>${summary}</summary>${body}</details>\n`;

export const renderDetailsList = (items: Content): Html => html`<div class="card folds">${items}</div>\n`;

/** Right-aligns each column whose first value is a number. */
export function renderTable(headers: string[], rows: Content[][]): Html {
  const getClassAttribute = (column: number): Content => typeof rows[0]?.[column] === 'number' && html` class="number"`;
  const renderCells = (row: Content[]): Content =>
    row.map((cell, column) => html`<td${getClassAttribute(column)}>${cell}</td>`);
  return html`<table class="rows"><thead><tr>${headers.map((header, column) => html`<th${getClassAttribute(column)}>${header}</th>`)}</thead>
<tbody>${rows.map((row) => html`<tr>${renderCells(row)}</tr>\n`)}</tbody></table>`;
}
