// The checks on a prompt's wording are English regular expressions. This module extends them to other languages.
import { detectLanguage } from '../../text/language/index.ts';

/**
 * Word stems by language. The first list asks for a URL: link, website, source, download, or where to find something.
 * The second is about whitespace: space, tab, indentation, blank, or a number of characters.
 */
const STEMS: Record<string, [url: string, whitespace: string]> = {
  ar: ['رابط|روابط|موقع|مواقع|مصدر|مصادر|مراجع|تحميل|تنزيل|أين', 'مساف|فراغ|أحرف|حروف'],
  de: [
    'webseite|website|webadresse|homepage|internetseite|quelle|herunterlad|wo ',
    'leer|tabulator|einrück|eingerückt|zeichen|lücke',
  ],
  es: [
    'enlace|v[ií]nculo|sitio|p[aá]gina|fuente|referencia|descarg|d[oó]nde',
    'espaci|tabula|sangr[ií]a|en blanco|caracteres',
  ],
  fa: ['لینک|پیوند|سایت|وبگاه|منبع|منابع|دانلود|کجا', 'فاصله|جای خالی|کاراکتر|نویسه'],
  fr: ['liens?\\b|adresse|r[ée]f[ée]rence|t[ée]l[ée]charg|où', 'espace|tabulation|indent|blancs?\\b|caract[èe]res'],
  hi: ['लिंक|साइट|स्रोत|डाउनलोड|कहाँ|कहां', 'स्पेस|रिक्त|खाली|टैब|अक्षर'],
  id: ['tautan|pautan|situs|laman|sumber|unduh|muat turun|di ?mana', 'spasi|ruang kosong|indentasi|karakter|aksara'],
  it: ['collegament|sit[oi]\\b|pagina|font[ei]\\b|riferiment|scaric|dove', 'spazi|tabula|rientr|caratteri'],
  ja: [
    'リンク|サイト|ホームページ|アドレス|出典|参考|ダウンロード|どこ',
    'スペース|空白|空欄|タブ|インデント|文字数|何文字',
  ],
  ko: ['링크|사이트|홈페이지|주소|출처|다운로드|어디', '공백|띄어|빈칸|탭|들여쓰기|글자'],
  nl: ['koppeling|webadres|bron|waar\\b', 'spatie|witruimte|inspring|tekens'],
  pl: ['odnośnik|stron|witryn|źród|pobr|pobier|gdzie', 'spacj|odstęp|tabula|wcię|znak'],
  pt: [
    'liga[çc][ãa]o|endere[çc]o|p[aá]gina|fonte|refer[êe]ncia|baix|onde',
    'espa[çc]|tabula|recuo|em branco|caracteres',
  ],
  ru: ['ссылк|ссылок|сайт|адрес|источник|скача|где', 'пробел|табуляц|отступ|пропуск|символ'],
  th: ['ลิงก์|ลิงค์|เว็บ|แหล่ง|อ้างอิง|ดาวน์โหลด|ที่ไหน', 'ช่องว่าง|วรรค|แท็บ|ตัวอักษร'],
  tr: ['ba[ğg]lant|adres|kayna[kğ]|[iİ]ndir|nere', 'bo[şs]lu[kğ]|sekme|girinti|karakter'],
  uk: ['посилан|сайт|адрес|джерел|завантаж|де ', 'пробіл|табуляц|відступ|пропуск|символ'],
  vi: ['liên kết|đường dẫn|địa chỉ|nguồn|tải|ở đâu', 'khoảng (?:trắng|cách|trống)|dấu cách|chỗ trống|thụt|ký tự'],
  zh: [
    '链接|鏈接|連結|网[址站页]|網[址站頁]|官[网網]|地址|[来來]源|出[处處]|[参參]考|下[载載]|哪[里裡儿]',
    '空[格白]|制表|[缩縮][进進排]|字[符元数數]',
  ],
};
/** Languages that are close enough to one above to share its stems. */
const RELATED_LANGUAGES = ['ms'];
/** Many languages use these English words. */
const LOANWORD_STEMS = ['link|site|web|source|download', 'tabs?\\b|ascii'];

/** A Latin stem must start a word. Other scripts have prefixes or no spaces. */
const compileStems = (index: 0 | 1): RegExp =>
  new RegExp(
    `(?:(?<![a-z])|(?![a-z]))(?:${[LOANWORD_STEMS, ...Object.values(STEMS)].map((stems) => stems[index]).join('|')})`,
    'i',
  );

type Topic = 'url' | 'whitespace';
const patternsByTopic = new Map<Topic, RegExp>();

/** Frequent English words that other languages rarely have. */
const ENGLISH_WORD =
  /\b(?:the|and|that|this|these|with|you|your|what|how|which|who|why|from|does|have|please|write|create|describe|explain|generate|given)\b/i;
const NON_ASCII_LETTER = /[¡¿À-ÖØ-öø-\u1fff\u3040-\ud7ff]/;
const NON_LATIN_LETTER = /[\u0400-\u1dff\u3040-\ud7ff]/;
/** Scripts that identify the language of a text of any length. */
const LANGUAGES_BY_SCRIPT: [RegExp, string][] = [
  [/[\u3040-\u30ff]/, 'ja'],
  [/[\uac00-\ud7a3]/, 'ko'],
  [/[\u4e00-\u9fff]/, 'zh'],
  [/[\u0e00-\u0e7f]/, 'th'],
];
const MIN_CONFIDENCE = 0.8;
/** The instruction usually precedes the text that it is about, which may be in another language. */
const OPENING = /[^:\n]{0,100}/y;

function getOpening(prompt: string): string {
  OPENING.lastIndex = 0;
  return OPENING.exec(prompt.trimStart())?.[0] ?? '';
}

/** If the opening has letters that English lacks, only the opening counts. */
function hasEnglishWord(prompt: string): boolean {
  const opening = getOpening(prompt);
  return ENGLISH_WORD.test(NON_ASCII_LETTER.test(opening) ? opening : prompt);
}

/** Whether a prompt has a word for `topic` in a language other than English. */
export function mentionsTopic(prompt: string, topic: Topic): boolean {
  const pattern = patternsByTopic.getOrInsertComputed(topic, () => compileStems(topic === 'url' ? 0 : 1));
  if (!hasEnglishWord(prompt)) return pattern.test(prompt);
  // An instruction before or after an English text.
  const text = prompt.trimEnd();
  return [getOpening(text), text.slice(text.lastIndexOf('\n') + 1)].some(
    (line) => (!ENGLISH_WORD.test(line) || NON_LATIN_LETTER.test(line)) && pattern.test(line),
  );
}

/**
 * Returns the language of a prompt that is not English, or `und` if it is undetermined. `answer` decides for a prompt
 * that is too short.
 */
export function detectOtherLanguage(prompt: string, answer = ''): string | undefined {
  if (hasEnglishWord(prompt)) return undefined;
  const opening = getOpening(prompt);
  const hasOtherLetters = NON_ASCII_LETTER.test(opening);
  if (!hasOtherLetters && ENGLISH_WORD.test(answer)) return undefined;
  for (const text of hasOtherLetters ? [opening, prompt, answer] : [prompt, answer]) {
    const { language, confidence } = detectLanguage(text);
    if (language === null || (confidence ?? 0) < MIN_CONFIDENCE) continue;
    if (language !== 'en') return language;
    if (!hasOtherLetters || text === opening) return undefined;
  }
  if (!hasOtherLetters) return undefined;
  return LANGUAGES_BY_SCRIPT.find(([script]) => script.test(opening))?.[1] ?? 'und';
}

/** Whether `mentionsTopic` knows the words of `language`. */
export const hasTopicStems = (language: string): boolean => language in STEMS || RELATED_LANGUAGES.includes(language);
