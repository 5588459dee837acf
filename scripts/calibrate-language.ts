// Writes src/text/language/expected-rates.ts from the even rows of DIR/language: npm run generate:language-calibration -- DIR
import { writeFileSync } from 'node:fs';
import { MAX_PROSE_LENGTH, READ_LABELS } from '../src/kernel/language-layout.ts';
import { FUNCTION_WORDS } from '../src/text/language/function-words.ts';
import { LanguageModel } from '../src/text/language/model.ts';
import { type Observations, OpenSetCheck } from '../src/text/language/open-set.ts';
import { ProseReader } from '../src/text/language/prose.ts';
import { CYRILLIC, LATIN, SCRIPTS } from '../src/text/language/scripts.ts';
import { ParsedText } from '../src/text/parsed-text.ts';
import { readRows } from './accuracy/support.ts';

/** The labels that are scored with the n-grams of another language. */
const MODEL_LANGUAGES: Record<string, string> = { nb: 'no', nn: 'no', id: 'ms', bs: 'hr' };
/** The data has no Kurdish, so it gets a rate that is typical of the languages with a word list. */
const DEFAULT_COVERAGE = { ku: 0.45 };

const model = new LanguageModel();
const prose = new ProseReader(model);
const check = new OpenSetCheck(model, prose);
const rows = await readRows<{ text: string; language: string }>(process.argv[2], 'language');
const rowsByLanguage = Map.groupBy(
  rows.filter((_, index) => index % 2 === 0),
  ({ language }) => language,
);

function measureRate(texts: string[], observe: () => Observations): number {
  let [matched, total] = [0, 0];
  for (const text of texts) {
    prose.open(new ParsedText(text.normalize()));
    prose.restart(READ_LABELS);
    prose.read(MAX_PROSE_LENGTH);
    const observations = observe();
    matched += observations.matched;
    total += observations.total;
  }
  return Number((matched / total).toFixed(2));
}

const coverage: Record<string, number> = { ...DEFAULT_COVERAGE };
const functionWordRates: Record<string, number> = {};
for (const [language, examples] of rowsByLanguage) {
  const texts = examples.map(({ text }) => text);
  const modelLanguage = MODEL_LANGUAGES[language] ?? language;
  const letterCounts = SCRIPTS.map(({ name }) => texts.join('').split(new RegExp(`\\p{Script=${name}}`, 'u')).length);
  const script = letterCounts.indexOf(Math.max(...letterCounts));
  if ([LATIN, CYRILLIC].includes(script) && SCRIPTS[script].languages.includes(modelLanguage)) {
    const languageIndex = model.header.languages.indexOf(modelLanguage);
    coverage[language] = measureRate(texts, () => check.countKnownNgrams(languageIndex, script));
  }
  if (language in FUNCTION_WORDS) {
    functionWordRates[language] = measureRate(texts, () => check.countFunctionWords(language, script));
  }
}

const formatRates = (rates: Record<string, number>): string => {
  const entries = Object.entries(rates).map(([language, rate]) => `${language}: ${rate},`);
  const lines =
    entries
      .sort()
      .join(' ')
      .match(/(?:\S+ \S+ ?){1,10}/g) ?? [];
  return `Readonly<Record<string, number | undefined>> = {\n${lines.map((line) => `  ${line.trim()}\n`).join('')}};`;
};
writeFileSync(
  new URL('../src/text/language/expected-rates.ts', import.meta.url),
  `// Written by scripts/calibrate-language.ts. Run it again after a change to a word list.

/** The fraction of n-grams that the model knows, in ordinary text of each language. */
// biome-ignore format: generated
export const EXPECTED_NGRAM_COVERAGE: ${formatRates(coverage)}

/** The fraction of words that are in \`FUNCTION_WORDS\`. */
// biome-ignore format: generated
export const EXPECTED_FUNCTION_WORD_RATE: ${formatRates(functionWordRates)}
`,
);
