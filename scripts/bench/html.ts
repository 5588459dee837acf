// Usage: PYTHON=... npm run bench:html -- DIR
// HTML extraction beside trafilatura on the held-out WCXB pages, in CPU seconds of each process. Start-up and reading
// the pages are excluded on both sides.
import { convertHtmlToMarkdown } from '../../src/text/html/index.ts';
import { readPages, runTrafilatura } from '../accuracy/html-pages.ts';
import { printHeader, printRow } from './timing.ts';

const PASS_COUNT = 4;

const pages = [...readPages(process.argv[2], 'held-out')];
const megabytes = pages.reduce((sum, { html }) => sum + Buffer.byteLength(html), 0) / 1e6;

function measureCpuSeconds(): number {
  const start = process.cpuUsage();
  for (const { html, url } of pages) convertHtmlToMarkdown(html, url);
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1e6;
}

const [firstSeconds, ...laterSeconds] = Array.from({ length: PASS_COUNT }, measureCpuSeconds);
const peer = runTrafilatura(pages);
if (!peer) throw new Error('PYTHON must name an interpreter with scripts/accuracy/html-trafilatura.requirements.txt.');

printHeader(
  `${pages.length} pages, ${megabytes.toFixed(0)} MB`,
  'CPU seconds',
  'MB/s',
  'Speed relative to trafilatura',
);
for (const [name, seconds] of [
  ['First pass, with JIT compilation', firstSeconds],
  ['Median of the later passes', laterSeconds.sort((a, b) => a - b)[laterSeconds.length >> 1]],
  ['trafilatura', peer.cpuSeconds],
] as const)
  printRow(name, seconds.toFixed(2), (megabytes / seconds).toFixed(1), (peer.cpuSeconds / seconds).toFixed(1));
