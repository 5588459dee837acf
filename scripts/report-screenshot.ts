// Remakes docs/report.png from the bundled sample. It needs Chromium.
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { cleanFiles } from '../src/run/local.ts';
import { launchBrowser } from '../test/report/browser.ts';

const WIDTH = 1040;

await using directory = await mkdtempDisposable(join(tmpdir(), 'cleanllm-'));
await cleanFiles([], directory.path, { quality: 'reject', pii: 'mask' });
await using browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: WIDTH, height: 800 }, deviceScaleFactor: 1.5 });
await page.goto(pathToFileURL(join(directory.path, 'REPORT.html')).href);
const firstCollapsed = await page.locator('#closest-calls details:not([open])').first().boundingBox();
await page.screenshot({
  path: join(import.meta.dirname, '../docs/report.png'),
  fullPage: true,
  clip: { x: 0, y: 0, width: WIDTH, height: firstCollapsed?.y ?? 1000 },
});
