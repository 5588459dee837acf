// Language labels and their confidence. `node scripts/accuracy/language.ts DIR` also lists the pages that disagree with their path.
import eld from 'eld/extrasmall';
import { resolveLanguageCode } from '../../src/text/language/codes.ts';
import { createLanguageFilter, type Detection, detectLanguage } from '../../src/text/language/index.ts';
import { findAllCode } from '../../src/text/markdown.ts';
import { normalize } from '../../src/text/normalize.ts';
import { type AccuracyResult, readRows, runPeer } from './support.ts';

interface Example {
  text: string;
  language: string;
}
interface Page extends Example {
  url: string;
  detection: Detection;
  untranslated: boolean;
}

const GROUP_OF: Record<string, string> = { id: 'ms', bs: 'hr', nb: 'no', nn: 'no' };
const MIN_PROSE_WORDS = 20;
const DEFAULT_MIN_CONFIDENCE = 0.5;
const HIGH_CONFIDENCE = 0.9;

const MENU =
  'Skip to main content,Home,About us,Products and services,Pricing,Documentation,Read the latest news from our team,' +
  'Careers,Contact our sales team,Sign in,Create a free account,Privacy policy,Terms of service,Help and support';
const CODE = `// Read the settings from the file and return the default values when it is missing.
export async function readSettings(path) {
  try { return JSON.parse(await readFile(path, 'utf8')); }
  catch (error) { console.log('The settings could not be read, so the defaults are used instead'); return {}; }
}
`;
const items = MENU.split(',');
const PREFIXES: Record<string, string> = {
  'a menu of links': items.map((item, index) => `* [${item}](https://example.com/page/${index})`).join('\n'),
  'a menu in one plain line': items.join(' | '),
  'a code block': `\`\`\`js\n${CODE.repeat(8)}\`\`\``,
};

export async function measure(dataDirectory: string): Promise<AccuracyResult[]> {
  const examples = await readRows<Example>(dataDirectory, 'language');
  const detections = examples.map(({ text }) => detectLanguage(normalize(text)));
  const pages = await readPages(dataDirectory);
  const translated = pages.filter((page) => !page.untranslated);
  const isKept = ({ language, detection }: Page): boolean =>
    createLanguageFilter([language], DEFAULT_MIN_CONFIDENCE)(detection);
  const exclusionNote = `; ${pages.length - translated.length} untranslated pages excluded`;
  return [
    ...measureSentences(examples, detections),
    ...(await measureOpenSet(dataDirectory)),
    ...Object.entries(PREFIXES).map(([name, prefix]) =>
      createResult(
        `Language of pages: same label with ${name} as a prefix`,
        0.99,
        pages.map(({ text, detection }) => detectLanguage(`${prefix}\n\n${text}`).language === detection.language),
      ),
    ),
    createResult(
      'Confidence: page labels at 0.9 or more that are correct',
      0.99,
      translated
        .filter(({ detection }) => isConfident(detection))
        .map(({ language, detection }) => detection.language === language),
      exclusionNote,
    ),
    createResult(
      'Confidence: sentence labels at 0.9 or more that are correct',
      0.99,
      examples.flatMap(({ language }, index) =>
        isConfident(detections[index]) ? [detections[index].language === language] : [],
      ),
    ),
    createResult(
      'Language filter: pages in the allowed language that are kept',
      0.99,
      translated.map(isKept),
      `; ${formatRate(translated.filter(({ language }) => language !== 'en').map(isKept))} of those not in English${exclusionNote}`,
    ),
  ];
}

function measureSentences(examples: Example[], detections: Detection[]): AccuracyResult[] {
  const texts = examples.map(({ text }) => text);
  const ours = detections.map(({ language }) => language);
  const lingua = runPeer<(string | null)[]>('lingua', 'language-lingua.py', texts);
  const eldLanguages = new Set(Object.values(eld.info().Languages));
  const getGroup = (language: string | null): string => GROUP_OF[language ?? ''] ?? language;

  const compare = (
    description: string,
    target: number,
    evaluate: (labels: (string | null)[]) => boolean[],
  ): AccuracyResult => {
    // The constants and word lists were adjusted on the even rows. Every language has an even number of rows.
    const heldOut = formatRate(evaluate(ours).filter((_, index) => index % 2 === 1));
    const peer = lingua ? formatRate(evaluate(lingua)) : 'not run (PYTHON does not have it)';
    return createResult(
      description,
      target,
      evaluate(ours),
      `; ${heldOut} on the half not used for tuning; lingua: ${peer}`,
    );
  };
  return [
    compare('Language: all 75, nb and nn apart', 0.97, (labels) =>
      examples.map(({ language }, index) => labels[index] === language),
    ),
    compare("Language: eld's own, with ms/id, hr/bs and nb/nn as groups", 0.995, (labels) =>
      examples.flatMap(({ language }, index) =>
        eldLanguages.has(getGroup(language)) ? [getGroup(labels[index]) === getGroup(language)] : [],
      ),
    ),
  ];
}

async function measureOpenSet(dataDirectory: string): Promise<AccuracyResult[]> {
  const rows = await readRows<Example & { supported: boolean; size: string }>(dataDirectory, 'language-open-set');
  const isUnlabelled = ({ text }: Example): boolean =>
    (detectLanguage(normalize(text)).confidence ?? 0) < DEFAULT_MIN_CONFIDENCE;
  const testUnsupported = (size: string): boolean[] =>
    rows.filter((row) => !row.supported && row.size === size).map(isUnlabelled);
  const isCorrect = ({ text, language }: Example): boolean => detectLanguage(normalize(text)).language === language;
  return [
    createResult(
      'Language: unsupported pages without a label at 0.5 or more',
      0.9,
      testUnsupported('page'),
      `; ${formatRate(testUnsupported('short'))} of the short texts`,
    ),
    createResult(
      'Language: supported texts of the open set that are correct',
      0.97,
      rows.filter(({ supported }) => supported).map(isCorrect),
    ),
  ];
}

/** The pages with enough prose, labelled by their path. */
async function readPages(dataDirectory: string): Promise<Page[]> {
  const rows = await readRows<{ url: string; markdown: string; metadata: { languageCode: string } }>(
    dataDirectory,
    'crawl',
  );
  return rows.flatMap(({ url, markdown, metadata }) => {
    const text = normalize(markdown);
    const words = extractProseWords(text);
    if (words.length < MIN_PROSE_WORDS) return [];
    const [language] = resolveLanguageCode(metadata.languageCode);
    if (language === undefined) throw new Error(`${url} has the unknown language ${metadata.languageCode}`);
    return {
      url,
      text,
      language,
      detection: detectLanguage(text),
      untranslated: language !== 'en' && isEnglish(words),
    };
  });
}

/** The words outside code and markup, extracted independently of the detector. Two characters of an unspaced script make one. */
function extractProseWords(text: string): string[] {
  const ranges = findAllCode(text);
  const outsideCode = [...ranges, { start: text.length }]
    .map(({ start }, index) => text.slice(ranges[index - 1]?.end ?? 0, start))
    .join(' ');
  const prose = outsideCode.replace(/<!--.*?-->|<[^<>]*>|\{[^{}]*\}|\]\([^)]*\)|https?:\S+/gs, ' ').slice(0, 5000);
  return prose.toLowerCase().match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,2}|[\p{L}\p{M}]+/gu) ?? [];
}

/** English has about one of these words in six. This test is independent of the detector. */
function isEnglish(words: string[]): boolean {
  const common = words.filter((word) => /^(?:the|and|of|to|that|with|you|this|are|it|can|your)$/.test(word));
  return words.length >= 100 && common.length > 0.1 * words.length;
}

function isConfident({ confidence }: Detection): boolean {
  return confidence !== null && confidence >= HIGH_CONFIDENCE;
}

function computeRate(outcomes: boolean[]): number {
  return outcomes.filter(Boolean).length / outcomes.length;
}

function formatRate(outcomes: boolean[]): string {
  return `${(100 * computeRate(outcomes)).toFixed(2)}%`;
}

function createResult(description: string, target: number, outcomes: boolean[], suffix = ''): AccuracyResult {
  const measuredValue = `${formatRate(outcomes)} of ${outcomes.length.toLocaleString('en')}${suffix}`;
  return { description, measuredValue, target: `${100 * target}%`, met: computeRate(outcomes) >= target };
}

if (import.meta.main) {
  const dataDirectory = process.argv[2];
  for (const { description, measuredValue, met } of await measure(dataDirectory))
    console.log(`${met ? 'met' : 'MISSED'}\t${description}: ${measuredValue}`);
  for (const { url, language, detection, untranslated } of await readPages(dataDirectory)) {
    if (!untranslated && detection.language === language) continue;
    console.log(
      `${untranslated ? 'untranslated' : 'disagrees'}\t${url}\t${detection.language} ${detection.confidence}`,
    );
  }
}
