import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import eld from 'eld/small';
import * as fc from 'fast-check';
import { READ_EVERYTHING } from '../../../src/kernel/language-layout.ts';
import { isKnownLanguage, LANGUAGES } from '../../../src/text/language/codes.ts';
import { createLanguageFilter, detectLanguage } from '../../../src/text/language/index.ts';
import { LanguageModel } from '../../../src/text/language/model.ts';
import { ProseReader } from '../../../src/text/language/prose.ts';
import { SCRIPTS } from '../../../src/text/language/scripts.ts';
import { SIMILAR_LANGUAGES } from '../../../src/text/language/similar-languages.ts';
import { PASSAGES, UNSUPPORTED_PASSAGES } from './passages.ts';

const { de, en, fr, ja, ru, zh } = PASSAGES;
const UNKNOWN = { language: null, confidence: null };
const detectLabel = (text) => detectLanguage(text).language;
const passesFilter = (codes, text, minConfidence = 0.5) =>
  createLanguageFilter(codes, minConfidence)(detectLanguage(text));

describe('labels', () => {
  for (const [language, text] of Object.entries(PASSAGES)) {
    test(`${language} is detected, and kept by the default filter`, () => {
      assert.equal(detectLabel(text), language);
      assert.equal(detectLabel(`${text}\n\n`.repeat(40)), language);
      assert.ok(passesFilter([language], text));
    });
  }

  test('capitals and typewriter apostrophes change nothing', () => {
    assert.equal(detectLabel(de.toUpperCase()), 'de');
    assert.deepEqual(detectLanguage(fr.replace('’', "'")), detectLanguage(fr));
  });

  test('Serbian in Latin letters is Serbian', () => {
    assert.equal(
      detectLabel('Biblioteka će sledećeg meseca raditi duže, pa će deca posle škole uvek moći da dođu.'),
      'sr',
    );
  });

  test('Kurdish is detected in both its scripts', () => {
    assert.equal(detectLabel(PASSAGES.ku), 'ku');
    assert.equal(detectLabel('کتێبخانەکە مانگی داهاتوو زیاتر کراوە دەبێت بۆ ئەوەی خەڵک دوای کار کتێب وەربگرن.'), 'ku');
  });

  test('Latin terms do not outweigh the script around them', () => {
    assert.equal(detectLabel('使用 Docker Compose 或 Kubernetes Operator 来部署 Web Server 服务'), 'zh');
    assert.equal(detectLabel('Для запуска Docker Compose нужен файл настроек и Node Package Manager'), 'ru');
  });

  test('a quoted foreign name does not change the label', () => {
    assert.equal(detectLabel(`${en} It is called 社区图书馆 by its readers.`), 'en');
    assert.equal(detectLabel(`${ru} Она называется «Қазақ кітабы». ${ru}`), 'ru');
    assert.equal(detectLabel(`${zh}书名是《ねこ》。${zh}`), 'zh');
  });

  test('under about five words there is no label', () => {
    for (const text of [
      '',
      ' \n',
      'Reset password',
      'Das ist sehr gut',
      '駅前駐車場',
      'ありがとう',
      '12 34 56 78 90',
    ]) {
      assert.deepEqual(detectLanguage(text), UNKNOWN, text);
    }
    assert.equal(detectLabel('Das ist wirklich sehr gut'), 'de');
  });

  test('a few Han characters are never certain to be Chinese', () => {
    assert.ok(detectLanguage('東京都新宿区役所前駐車場').confidence < 0.9);
  });

  test('an unknown script and random letters get no label', () => {
    assert.deepEqual(detectLanguage('ᏣᎳᎩ ᎦᏬᏂᎯᏍᏗ ᎠᏂᏴᏫ ᎤᏂᏬᏂᎯᏍᏗ ᎣᏏᏲ ᏩᏙ'), UNKNOWN);
    assert.deepEqual(detectLanguage('qxzv wkjq zzxq vbnq jjqx kqwz xqpv'), UNKNOWN);
    assert.deepEqual(detectLanguage('w1 w2 w3 w4 w5 w6 w7'), UNKNOWN);
  });

  test('confidence is lower where a text could be in either of two languages', () => {
    assert.ok(detectLanguage(de).confidence >= 0.99);
    assert.ok(detectLanguage('Han har en stor hund og en bil').confidence < 0.9);
  });
});

describe('unsupported languages', () => {
  for (const [name, text] of Object.entries(UNSUPPORTED_PASSAGES)) {
    test(`${name} passes no filter, as a passage or as a page`, () => {
      assert.ok(!passesFilter([...LANGUAGES], text));
      assert.ok(!passesFilter([...LANGUAGES], `${text}\n\n`.repeat(20)));
    });
  }

  test('a list of rare nouns, loanwords and vowel points do not make a language unsupported', () => {
    const herbs = 'cilantro, estragón, eneldo, cúrcuma, azafrán, jengibre, cardamomo, tomillo, orégano, albahaca';
    assert.ok(passesFilter(['es'], `Ordena estas hierbas por su sabor: ${herbs}, ${herbs}.`));
    assert.ok(passesFilter(['en'], `${en} Its café serves crème brûlée.`));
    assert.ok(passesFilter(['ar'], PASSAGES.ar.replace('في', 'فِي')));
  });
});

describe('prose', () => {
  const items = 'Home,About us,Read the latest news from our team,Contact our sales team,Sign in,Help'.split(',');
  const comment = `${en}\n`.repeat(30);
  const nonProse = {
    'a list of links': items.map((item) => `- [${item}](/page)\n`.repeat(10)).join(''),
    'a line of links': items.map((item) => `[${item}](https://example.com/a-page) `.repeat(30)).join(''),
    'a plain menu': `${items.join(' | ')} | Blog | Shop | Jobs\n`.repeat(10),
    'a menu in capitals': 'Home About Products Pricing Documentation Careers Contact Support\n'.repeat(10),
    'short lines': 'Read the news\nSign in here\n'.repeat(50),
    'a fence': `\`\`\`\n${comment}\`\`\``,
    'a fence of tildes around one of backticks': `~~~md\n\`\`\`\n${comment}\`\`\`\n${comment}~~~`,
    'a very long fence': `\`\`\`\n${comment.repeat(50)}\`\`\``,
    'indented code': `    // ${en}\n`.repeat(30),
    'inline code': `\`${en}\`\n`.repeat(30),
    'an HTML comment': `<!--\n${comment}-->`,
    'a script': `<script>\n${comment}</script>`,
    'attributes and shortcodes': `<img alt="${en}">\n{{< note "${en}" >}}\n`.repeat(10),
    URLs: 'https://example.com/the-library-will-stay-open-longer-next-month\n'.repeat(50),
  };
  for (const [name, prefix] of Object.entries(nonProse)) {
    test(`${name} before the prose does not affect the label`, () => {
      for (const [language, text] of Object.entries({ de, fr, ja, ru, zh })) {
        assert.equal(detectLabel(`${prefix}\n\n${text}`), language);
      }
    });
  }

  test('a leading notice is outweighed by the rest, on many lines or on one', () => {
    for (const separator of ['\n', ' ']) {
      for (const [notice, rest] of [
        [1, 3],
        [3, 6],
        [7, 40],
      ]) {
        assert.equal(detectLabel((en + separator).repeat(notice) + (de + separator).repeat(rest)), 'de');
      }
    }
  });

  test('only the first 2,000 characters of prose count', () => {
    assert.equal(detectLabel(`${de}\n`.repeat(20) + `${en}\n`.repeat(200)), 'de');
  });

  test('with too little prose, lists are read, and then the text as it is', () => {
    assert.equal(detectLabel(`\`\`\`\n${comment}\`\`\`\n- Zwei Äpfel\n- Etwas Zucker\n- Frische Milch`), 'de');
    assert.equal(detectLabel(`\`\`\`\n${fr}\n\`\`\``), 'fr');
    assert.equal(detectLabel('1. Preheat oven/grill to 200C and wait'), 'en');
    assert.equal(detectLabel(JSON.stringify({ text: de })), 'de');
  });

  test('long repetitions of one token get no label', () => {
    for (const unit of ['a', '7', ' ', '\n', ':', '`', '```\n', '[', '](', '<', '<!--', '{', '\u0301', '\ud800']) {
      assert.deepEqual(detectLanguage(unit.repeat(200_000 / unit.length)), UNKNOWN, unit);
    }
    assert.ok(detectLanguage('a@'.repeat(100_000)).confidence < 0.5);
    assert.equal(detectLabel('图书馆开放'.repeat(40_000)), 'zh');
  });

  test('any text gets a known label or none, independent of earlier calls', async () => {
    const pieces = [...Object.values(PASSAGES), ...'\n |```|~~~|`|<a |<!--|[|](|{|    |\n'.split('|')];
    const texts = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string({ unit: 'binary' })), { size: 'medium' });
    const property = fc.property(texts, (parts) => {
      const detection = detectLanguage(parts.join(''));
      if (detection.language === null) assert.deepEqual(detection, UNKNOWN);
      else assert.ok(LANGUAGES.includes(detection.language) && detection.confidence > 0 && detection.confidence <= 1);
      detectLanguage(parts.toReversed().join(' '));
      assert.deepEqual(detectLanguage(parts.join('')), detection);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('filter', () => {
  test('keeps the listed languages, in any letter case and with a region', () => {
    assert.ok(passesFilter(['EN-us', 'de_AT'], en) && passesFilter(['EN-us', 'de_AT'], de));
    assert.ok(!passesFilter(['en', 'de'], fr));
  });

  test('rejects a text without a label, unless nothing is filtered', () => {
    assert.ok(!passesFilter(['en'], 'Reset password', 0));
    assert.ok(passesFilter([], 'Reset password', 1));
  });

  test('minConfidence is inclusive', () => {
    assert.ok(createLanguageFilter(['en'], 0.8)({ language: 'en', confidence: 0.8 }));
    assert.ok(!createLanguageFilter(['en'], 0.8)({ language: 'en', confidence: 0.799 }));
  });

  test('no keeps both forms of Norwegian, and each form keeps only itself', () => {
    assert.ok(passesFilter(['no'], PASSAGES.nb) && passesFilter(['no'], PASSAGES.nn));
    assert.ok(!passesFilter(['nb'], PASSAGES.nn) && !passesFilter(['nn'], PASSAGES.nb));
  });

  test('either language of a pair keeps an ambiguous text, but not one that is unambiguously in the other', () => {
    for (const [first, second, either] of [
      ['ms', 'id', 'Mereka akan pergi ke sekolah dengan anak itu dan makan nasi di rumah pada hari ini.'],
      ['hr', 'bs', 'Djeca su cijeli dan bila na rijeci, a poslije su se vratila kući jer je počela padati kiša.'],
    ]) {
      assert.ok(passesFilter([first], either, 0.8) && passesFilter([second], either, 0.8));
      assert.ok(!passesFilter(['en'], either));
      assert.ok(
        !passesFilter([first], PASSAGES[second].repeat(3)) && !passesFilter([second], PASSAGES[first].repeat(3)),
      );
    }
  });
});

describe('codes', () => {
  test('known and unknown codes', () => {
    for (const code of ['en', 'EN', 'pt-BR', 'zh-Hant-TW', 'es-419', 'no', 'nn'])
      assert.ok(isKnownLanguage(code), code);
    for (const code of ['', 'xx', 'eng', 'english', 'en-', 'en,de']) assert.ok(!isKnownLanguage(code), code);
  });

  test('the list is exactly what the detector can return', () => {
    const labels = [
      ...SCRIPTS.flatMap(({ languages }) => languages),
      ...SIMILAR_LANGUAGES.map(({ language }) => language),
    ];
    assert.deepEqual(new Set(labels.map((label) => (label === 'no' ? 'nb' : label))), new Set(LANGUAGES));
  });
});

test("our scores are proportional to eld's", () => {
  const model = new LanguageModel();
  const prose = new ProseReader(model);
  const eldLanguages = Object.values(eld.info().Languages);
  assert.deepEqual(model.header.languages.slice(0, eldLanguages.length), eldLanguages);
  for (const passage of Object.values(PASSAGES)) {
    // eld keeps curly apostrophes, and splits unspaced scripts differently.
    const text = passage.replace('’', "'");
    if (text.split(' ').length < 5) continue;
    prose.open(text);
    prose.restart(READ_EVERYTHING);
    prose.read(text.length);
    const { functions } = model.kernel;
    functions.scoreWords(functions.getWordScript(0));
    // eld reports s / (s + 25), where s is the mean score of an n-gram.
    const eldScores = eld.detect(text).getScores();
    const means = eldLanguages.map((language) => (eldScores[language] ?? 0) / (1 - (eldScores[language] ?? 0)));
    const actualScores = model.scores.subarray(0, eldLanguages.length);
    const factor = Math.max(...actualScores) / Math.max(...means);
    assert.deepEqual(
      [...actualScores],
      means.map((mean) => Math.round(mean * factor)),
      text,
    );
  }
});
