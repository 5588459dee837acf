import { ParsedText } from '../parsed-text.ts';
import { PhraseSets } from './phrase-sets.ts';
import type { ProseCounts } from './prose-counts.ts';

const MIN_LINK_COUNT = 3;
/** A page with more characters than this outside its links has content, however large its menus are. */
const MAX_UNLINKED_SIZE = 150;

const MENU_LABELS = `
  home|homepage, about us|, contact us|, products|services|solutions|pricing|features|blog|news|careers|jobs|support|help,
  faq|faqs|shop|store|cart|checkout|search|menu|sitemap|login|log-in|sign-in|sign-up|register|logout|my-account|account,
  docs|documentation|resources|community|partners|events|press|team|gallery|portfolio|subscribe|newsletter|company,
  privacy|cookie policy|, terms of-service|of-use|and-conditions|, skip to main| content, facebook|twitter|instagram|linkedin|youtube,
  startseite|über-uns|kontakt|impressum|datenschutz|produkte|leistungen|anmelden|suche,
  accueil|à-propos|produits|actualités|mentions-légales|connexion|nous-contacter,
  inicio|início|quiénes-somos|sobre-nosotros|sobre-nós|contacto|contato|productos|produtos|servicios|serviços|noticias|notícias,
  chi-siamo|contatti|prodotti|servizi|over-ons|producten|diensten, главная|о-нас|о-компании|контакты|каталог|новости|услуги|войти,
  首页|首頁|关于我们|關於我們|联系我们|聯絡我們|产品中心|新闻中心|登录|注册,
  ホーム|会社概要|お問い合わせ|お知らせ|製品情報|採用情報|サイトマップ|ログイン, 홈|회사소개|고객센터|공지사항|로그인|회원가입`;
const MENU_SEPARATOR = /[\n|·•»›>]| [-–/] /;
const SENTENCE_END = /[\p{L}\p{N}][.!?。](?:\s|$)/u;
const MAX_MENU_WORDS = 300;
const MAX_ITEM_WORDS = 6;
const MIN_LABEL_COUNT = 4;
/** The fraction that must be well-known labels: of the items of a menu, and of the words of a menu without separators. */
const MIN_LABEL_FRACTION = { items: 0.4, words: 0.8 };

const MENU_PHRASES = new PhraseSets({ labels: [MENU_LABELS] });

const countLabelWords = (text: ParsedText): number => MENU_PHRASES.countMatchedWords(text).labels;

/** Whether the text is a menu: link labels for over `maxLinkRatio` of its letters, or a list of the usual labels. */
export function isNavigationOnly(parsed: ParsedText, counts: ProseCounts, maxLinkRatio: number): boolean {
  const size = counts.spacedLetters + counts.unspacedLetters + counts.verbatimLength;
  if (counts.links < MIN_LINK_COUNT) return counts.verbatimLength === 0 && maxLinkRatio < 1 && isPlainMenu(parsed);
  return counts.linkLetters > maxLinkRatio * size && size - counts.linkLetters <= MAX_UNLINKED_SIZE;
}

function isPlainMenu(parsed: ParsedText): boolean {
  const { text, wordCount } = parsed;
  if (wordCount < MIN_LABEL_COUNT || wordCount > MAX_MENU_WORDS) return false;
  const labelWordCount = countLabelWords(parsed);
  if (labelWordCount < MIN_LABEL_COUNT || SENTENCE_END.test(text)) return false;
  const items = text
    .split(MENU_SEPARATOR)
    .map((item) => new ParsedText(item))
    .filter((item) => item.wordCount > 0);
  if (items.length === 1) return labelWordCount >= MIN_LABEL_FRACTION.words * wordCount;
  const labelCount = items.filter((item) => countLabelWords(item) === item.wordCount).length;
  return (
    labelCount >= Math.max(MIN_LABEL_COUNT, MIN_LABEL_FRACTION.items * items.length) &&
    items.every((item) => item.wordCount <= MAX_ITEM_WORDS)
  );
}
