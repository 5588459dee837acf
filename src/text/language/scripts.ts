export interface Script {
  name: string;
  /** The languages written in it. With only one, the script determines the language. */
  languages: string[];
  /** For scripts without spaces between words. The others count one word per run of letters. */
  wordsPerLetter: number;
}

function defineScript(name: string, languages: string, wordsPerLetter = 0): Script {
  return { name, languages: languages.split(' '), wordsPerLetter };
}

/** Indexed by script index. The languages of similar-languages.ts (af, id, mk and others) are not listed. */
export const SCRIPTS: readonly Script[] = [
  defineScript(
    'Latin',
    'az ca cs cy da de en eo es et eu fi fr ga hr hu is it ku la lg lt lv mi ms nl no pl pt ro sk sl sn so sq st sv sw ' +
      'tl tn tr ts vi xh yo zu',
  ),
  defineScript('Han', 'zh', 0.6),
  defineScript('Hiragana', 'ja', 0.4),
  defineScript('Katakana', 'ja', 0.25),
  defineScript('Cyrillic', 'be bg ru sr uk'),
  defineScript('Arabic', 'ar fa ku ur'),
  defineScript('Devanagari', 'hi mr'),
  defineScript('Hangul', 'ko', 0.45),
  defineScript('Thai', 'th', 0.22),
  defineScript('Lao', 'lo', 0.22),
  defineScript('Khmer', 'km', 0.18),
  defineScript('Myanmar', 'my', 0.16),
  defineScript('Armenian', 'hy'),
  defineScript('Bengali', 'bn'),
  defineScript('Ethiopic', 'am'),
  defineScript('Georgian', 'ka'),
  defineScript('Greek', 'el'),
  defineScript('Gujarati', 'gu'),
  defineScript('Gurmukhi', 'pa'),
  defineScript('Hebrew', 'he'),
  defineScript('Kannada', 'kn'),
  defineScript('Malayalam', 'ml'),
  defineScript('Oriya', 'or'),
  defineScript('Sinhala', 'si'),
  defineScript('Tamil', 'ta'),
  defineScript('Telugu', 'te'),
];

export { LATIN } from '../../kernel/language-layout.ts';
export const HAN = 1;
export const HIRAGANA = 2;
export const KATAKANA = 3;
export const CYRILLIC = 4;
/** A letter of a script that none of our languages uses. */
export const OTHER_SCRIPT: number = SCRIPTS.length;
