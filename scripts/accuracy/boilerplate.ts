import { cleanToRows, formatPercent, type Page } from './pages.ts';
import { type AccuracyResult, readRows } from './support.ts';

/** A menu, a cookie line and a footer for the site, and a side menu for the page's first path segment. Each line has a §. */
function createBoilerplate(page: Page): { top: string[]; bottom: string[] } {
  const { host, pathname } = new URL(page.url);
  const section = pathname.split('/').length > 2 ? pathname.split('/')[1] : '';
  const createLink = (label: string, path = label): string =>
    `[${label}](https://${host}/§${path.replaceAll(' ', '-')})`;
  const createListItems = (labels: string[], base = ''): string[] =>
    labels.map((label) => `- ${createLink(label, base + label)}`);
  return {
    top: [
      `Skip to the content of ${host} §`,
      ...createListItems(['Home', 'Guides', 'Reference', 'Blog', 'Community', 'Sign in']),
      ...createListItems(['Overview', 'First steps', 'Questions'], `${section}/`),
    ],
    bottom: [
      'Was this page of use to you? § Yes No',
      ['Privacy', 'Terms', 'Contact'].map((label) => createLink(label)).join(' · '),
      `© ${host} and its contributors. All rights reserved. §`,
      'We store cookies to count visits. By reading on you agree to that. §',
    ],
  };
}

/** The header, logo, breadcrumb, language bars, "top" links, bug report menu and footer of Apache's manual. */
const APACHE_TEMPLATE_LINE =
  /^(?:\[(?:Modules|Módulos|Apache)\]\(\S+\) [|>] |(?:Apache HTTP Server Version|Servidor HTTP Apache Versão) 2\.4$|\[?!\[[^\]]*\]\(\S+\/(?:httpd_logo\.png|left\.gif|up\.gif)|Available Languages: |Línguas Disponíveis: |Copyright \d+ The Apache|Licen[sc]\w+ (?:under the|sob a) \[|### Bugfix checklist$|\* +\[(?:httpd changelog|Known issues|Report a bug)\])/;

const OPTIONS = { preset: 'website-content-crawler', exactDedup: false, nearDedup: false } as const;

export async function measure(dataDirectory: string): Promise<AccuracyResult[]> {
  const apache = await readRows<Page>(dataDirectory, 'sites/apache-2.4.72');
  const crawl = await readRows<Page>(dataDirectory, 'crawl');
  const wrapped = crawl.map((page) => {
    const { top, bottom } = createBoilerplate(page);
    return { ...page, markdown: [top.join('\n'), page.markdown, ...bottom].join('\n\n') };
  });
  return [
    await measureRemoval("Boilerplate of Apache's manual", apache, (line) => APACHE_TEMPLATE_LINE.test(line)),
    await measureRemoval('Boilerplate added to the crawl', wrapped, (line) => /§(?:$| Yes|[\w/-]+\)$)/.test(line)),
  ];
}

/** Compares the characters in template lines and in other lines, with and without `removeBoilerplate`. */
async function measureRemoval(
  description: string,
  pages: Page[],
  isTemplate: (line: string) => boolean,
): Promise<AccuracyResult> {
  const countCharacters = async (removeBoilerplate: boolean): Promise<{ template: number; content: number }> => {
    const counts = { template: 0, content: 0 };
    for (const { text } of await cleanToRows(pages, { ...OPTIONS, removeBoilerplate })) {
      for (const line of (text ?? '').split('\n'))
        counts[isTemplate(line.trim()) ? 'template' : 'content'] += line.trim().length;
    }
    return counts;
  };
  const [before, after] = [await countCharacters(false), await countCharacters(true)];
  const [template, content] = [before.template - after.template, before.content - after.content];
  return {
    description,
    measuredValue: `${formatPercent(template, before.template)} of it removed, and ${formatPercent(content, before.content)} of the content`,
    target: '95%, and under 1%',
    met: template >= 0.95 * before.template && content < 0.01 * before.content,
  };
}
