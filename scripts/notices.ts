/** The licences of the packages that the lock file installs for production. Run as a script, it writes THIRD_PARTY_NOTICES. */
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const ROOT = join(import.meta.dirname, '..');

/** Crawlee's helper for cookie banners in a browser. It is under the GPL and never loaded, so the Dockerfile removes it. */
const NOT_SHIPPED = 'node_modules/idcac-playwright';

const HEAD = `Third-party notices

LLM Dataset Cleaner runs on the open-source packages below, which the Actor's image holds unmodified.
OpenAI's tokenizer vocabularies come inside js-tiktoken (the build converts them to tables), and carry no licence statement of their own.
Packages that share a licence text are listed above it together. \`npm run generate:notices\` writes this file.`;

const readText = (...path: string[]): string => readFileSync(join(ROOT, ...path), 'utf8');

function readLicenceText(directory: string): string {
  const files = readdirSync(join(ROOT, directory), { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^((mit-)?licen[cs]e|copying|notice)/i.test(entry.name))
    .map(({ name }) => name);
  const texts = files.sort().map((name) =>
    readText(directory, name)
      .replace(/[ \t\r]+$/gm, '')
      .trim(),
  );
  return texts.join('\n\n') || 'These packages come without a licence file.';
}

export function renderNotices(): string {
  const namesByText = new Map<string, Set<string>>();
  for (const [directory, { version, license, dev, optional }] of Object.entries(
    JSON.parse(readText('package-lock.json')).packages,
  )) {
    if (directory === '' || dev || optional || directory === NOT_SHIPPED) continue;
    const name = `${directory.split('node_modules/').at(-1)} ${version}${license ? ` (${license})` : ''}`;
    namesByText.getOrInsert(readLicenceText(directory), new Set()).add(name);
  }
  const sections = [...namesByText].map(([text, names]) => `${[...names].join('\n')}\n\n${text}`);
  return `${[HEAD, ...sections].join(`\n\n${'-'.repeat(79)}\n`)}\n`;
}

if (import.meta.main) writeFileSync(join(ROOT, 'THIRD_PARTY_NOTICES'), renderNotices());
