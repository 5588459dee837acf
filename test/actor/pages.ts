import { Random } from '../../src/util/random.ts';

const WORDS =
  `the ferry leaves north pier at noon and returns before dark with passengers who have spent their day on an
island where gardens open early while a small library lends maps to walkers that follow old paths along quiet
beaches past farms mills bridges chapels orchards markets schools harbours`.split(/\s+/);

/** Distinct pages, each with `sections` headings that have a paragraph of `words` words. */
export function generatePages(count: number, { seed = 1, sections = 1, words = 20 } = {}) {
  const random = new Random(seed);
  const generateParagraph = () => Array.from({ length: words }, () => WORDS[random.nextInt(WORDS.length)]).join(' ');
  return Array.from({ length: count }, (_, index) => ({
    url: `https://example.com/${seed}/${index}`,
    text: Array.from({ length: sections }, (_, section) => `# Part ${section}\n\n${generateParagraph()}.`).join('\n\n'),
  }));
}

/** Pages with exact duplicates, near duplicates and rows without text among them. */
export function generateMessyPages(count: number, options?) {
  return generatePages(count, { words: 40, ...options }).map((page, index, all) => {
    if (index % 11 === 10) return { ...page, text: all[index >> 1].text };
    if (index % 13 === 12) return { ...page, text: `${all[index >> 2].text} Done.` };
    return index % 47 === 46 ? { url: page.url } : page;
  });
}
