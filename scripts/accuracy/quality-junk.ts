// Generated junk of each kind that the quality flags name. Real words and lines come from the pages given.

import type { QualityFlag } from '../../src/text/quality.ts';
import type { Random } from '../../src/util/random.ts';
import { ERROR_PAGES } from '../../test/text/quality/error-pages.ts';

const BANNERS = [
  'This website uses cookies to ensure you get the best experience on our website.\nLearn more\nGot it!',
  'We value your privacy\nWe and our partners store and access information on a device, such as cookies, and process personal data for personalised ads. You can accept or manage your choices below.\nAccept all\nManage options',
  'By clicking "Accept All Cookies", you agree to the storing of cookies on your device to enhance site navigation and analyze site usage.\nCookies Settings',
  'Cookies help us deliver our services. By using our services, you agree to our use of cookies.',
  'Our site saves small text files called cookies to work properly. Is that OK?\nAccept cookies | Decline',
  'We use essential cookies to make this service work. We would also like to use analytics cookies so we can understand how you use it.',
  'We use cookies and similar tools to provide our services, understand how customers use them and display ads.\nAccept\nCustomise',
  'This site uses cookies. By continuing to browse the site you are agreeing to our use of cookies. Find out more here.',
  'To give you the best possible experience, this site uses cookies. Review our Privacy Policy and Terms of Service to learn more.',
  'Cookie consent: we would like your permission to place analytics cookies. You can change your mind at any time.\nYes\nNo thanks',
  'Um unsere Webseite für Sie optimal zu gestalten und fortlaufend verbessern zu können, verwenden wir Cookies.',
  'Nous utilisons des cookies pour vous garantir la meilleure expérience sur notre site web.\nOK',
  'Wir verwenden Cookies, um Inhalte und Anzeigen zu personalisieren und die Zugriffe auf unsere Website zu analysieren.\nZustimmen\nAblehnen',
  'En poursuivant votre navigation sur ce site, vous acceptez l’utilisation de cookies pour réaliser des statistiques de visites.',
  'Utilizamos cookies propias y de terceros para mejorar nuestros servicios. Si continúa navegando, consideramos que acepta su uso.',
  'Este site usa cookies para melhorar a sua experiência. Ao continuar, você concorda com a nossa política de privacidade.',
  'Questo sito utilizza cookie tecnici e di profilazione. Proseguendo nella navigazione acconsenti al loro uso.',
  'Deze website maakt gebruik van cookies om uw ervaring te verbeteren.\nAkkoord',
  'Ta strona korzysta z ciasteczek, aby świadczyć usługi na najwyższym poziomie. Dalsze korzystanie ze strony oznacza zgodę.',
  'Мы используем файлы cookie, чтобы сайт работал лучше. Оставаясь на сайте, вы соглашаетесь с этим.',
  '本网站使用 Cookie 以改善您的浏览体验。继续浏览即表示您同意我们的隐私政策。',
  '当サイトではサービス向上のためにクッキーを利用しています。閲覧を続ける場合、クッキーの使用に同意したものとみなします。',
  '이 웹사이트는 더 나은 서비스를 제공하기 위해 쿠키를 사용합니다. 계속 이용하면 동의하는 것으로 간주합니다.',
  'เว็บไซต์นี้ใช้คุกกี้เพื่อพัฒนาประสบการณ์การใช้งานของคุณ',
];

const UNFINISHED_PAGES = [
  'This page is under construction. Please check back later for updates.',
  'Coming soon!\n\nWe are working hard on our new website. Stay tuned.',
  'Your text here. Click to edit this paragraph.\n\nYour title here',
  'Welcome to WordPress. This is your first post. Edit or delete it, then start writing!',
  'TODO: write this section.\n\nContent goes here.',
  'This is placeholder text. Replace it with your own words before you publish.',
  '[Insert company name here] offers [insert product here]. [Insert description here]',
  'Diese Seite befindet sich noch im Aufbau. Bitte schauen Sie später wieder vorbei.',
  'Site en construction. Revenez bientôt pour découvrir nos nouveautés.',
  'ここにテキストが入ります。この文章はダミーです。',
];

const FILLER_LATIN =
  'lorem ipsum dolor sit amet consectetur adipiscing elit sed do eiusmod tempor ut labore et dolore magna aliqua in at non porta nibh risus turpis massa urna orci lacus vitae eget mauris nunc tellus viverra'.split(
    ' ',
  );
/** Each replaces letters as a wrong decoder or a PDF extractor would. */
const GARBLERS = [
  (text: string) => text.replace(/\p{L}/gu, (letter) => `(cid:${letter.charCodeAt(0) % 200})`),
  (text: string) => text.replace(/\p{L}/gu, (letter) => `GLYPH<${letter.charCodeAt(0) % 200}>`),
  (text: string) => text.replace(/\p{L}/gu, (letter) => (letter.charCodeAt(0) % 4 === 1 ? '\ufffd' : letter)),
  (text: string) => text.replace(/\p{L}/gu, (letter) => String.fromCharCode(0xe0 + (letter.charCodeAt(0) % 32))),
];
const SYMBOLS = [...'#$%&*+<=>@^~§©±×★♥►●▲✓😀🔥!?'];

/** A generator of each flag's junk. `lines` are lines of prose from one real page. */
export function createJunkGenerators(random: Random): Record<QualityFlag, (lines: string[]) => string> {
  const pick = <Item>(items: Item[]): Item => items[random.nextInt(items.length)];
  const generateSeveral = (minCount: number, generate: () => string): string[] =>
    Array.from({ length: minCount + random.nextInt(3 * minCount) }, generate);
  const pickWord = (lines: string[]): string => pick(pick(lines).match(/\p{L}{1,8}/gu) ?? ['item']);
  const maybeAddTitle = (lines: string[], body: string): string => pick([body, `# ${pickWord(lines)}\n\n${body}`]);
  const generateSentence = (): string => `${generateSeveral(4, () => pick(FILLER_LATIN)).join(' ')}.`;
  const generateMenu = (lines: string[]): string =>
    generateSeveral(4, () => `[${pickWord(lines)}](/${random.nextInt(1000)})`).join(pick([' | ', '\n- ', '\n\n']));
  return {
    TOO_SHORT: (lines) => [...pick(lines)].slice(0, 3 + random.nextInt(12)).join(''),
    LOW_ALPHA_RATIO: (lines) =>
      generateSeveral(20, () =>
        random.nextInt(4) === 0 ? pickWord(lines) : pick([`${random.nextInt(32)}`, pick(SYMBOLS)]),
      ).join(' '),
    HIGH_SYMBOL_RATIO: (lines) =>
      generateSeveral(8, () => `${pickWord(lines)} ${generateSeveral(3, () => pick(SYMBOLS)).join('')}`).join(' '),
    HIGH_DIGIT_RATIO: (lines) =>
      generateSeveral(6, () => `${pickWord(lines)} ${random.nextInt(1e6)} ${random.nextInt(1e4) / 100}`).join(
        pick([' ', '\n', '; ']),
      ),
    REPEATED_LINES: (lines) => {
      const repeated = lines.slice(0, 1 + random.nextInt(3)).join('\n');
      return [pick(lines), ...generateSeveral(4, () => repeated)].join(pick(['\n', '\n\n']));
    },
    PLACEHOLDER_TEXT: (lines) =>
      maybeAddTitle(
        lines,
        pick([pick(UNFINISHED_PAGES), `Lorem ipsum ${generateSeveral(3, generateSentence).join(pick([' ', '\n\n']))}`]),
      ),
    COOKIE_BANNER: (lines) => maybeAddTitle(lines, pick(BANNERS)),
    ERROR_PAGE: (lines) => [pick(['', generateMenu(lines)]), pick(Object.values(ERROR_PAGES))].join('\n\n'),
    GARBLED_TEXT: (lines) => pick(GARBLERS)(lines.slice(0, 3).join('\n')),
    REPEATED_NGRAMS: (lines) =>
      `${generateSeveral(2, () => pickWord(lines)).join(' ')} `.repeat(20 + random.nextInt(100)),
    NAVIGATION_ONLY: generateMenu,
  };
}
