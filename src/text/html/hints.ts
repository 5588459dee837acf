// Maps tag names, ARIA roles and the words of `class` and `id` to a bit mask of what an element probably is.

/** The words are generic web development vocabulary; none identifies a site. */
const WORDS_BY_HINT = {
  navigation: `nav navbar navigation menu menus submenu megamenu menubar menuitem dropdown topbar toolbar navbox skip
    subnav sidenav`,
  breadcrumb: 'breadcrumb breadcrumbs crumb crumbs pagination pager paging prev previous next',
  header: 'header masthead banner announcement logo',
  footer: 'footer foot contentinfo copyright colophon legal disclaimer disclosure',
  sidebar: 'sidebar aside complementary rail side secondary',
  related: `related recommended recommendations recommendation similar popular trending recent recently latest upsell
    upsells more also suggested suggestions recirc`,
  promotion: `ad ads advert advertisement sponsor sponsored promo cta newsletter subscribe subscription signup optin
    donate paywall`,
  overlay: `modal popup dialog alertdialog overlay drawer cookie cookies consent gdpr tooltip popover offcanvas flyout
    lightbox toast onetrust minicart`,
  social: 'share sharing social follow like likes reactions reaction vote votes',
  comment: 'comment comments respond commentlist discussion',
  review: 'review reviews rating ratings testimonial testimonials stars rev',
  byline: 'meta metadata byline date time timestamp published posted updated tags tag categories category citation',
  author: 'author bio profile avatar user username signature',
  contents: 'toc contents references footnotes bibliography',
  form: 'form search login register cart checkout fieldset label contact',
  filter: 'filter filters facet facets sort refinement swatch swatches variant option options',
  control: 'button btn buttons actions action controls edit copy feedback',
  caption: 'caption figcaption figure credit gallery image video',
  carousel: 'carousel slider slide slides swiper slick',
  card: 'card cards teaser tile excerpt grid item',
  product: 'product products collection price',
  panel: 'accordion faq faqs tab tabs tabpanel details collapse collapsible toggle',
  description: 'description desc summary intro lead subtitle overview features specs specifications abstract hero',
  title: 'title headline heading name',
  post: 'post message reply answer question thread topic forum',
  article: 'article entry story blog',
  prose: 'prose markdown richtext rich rte wysiwyg editor articlebody docs documentation doc',
  content: 'content body text',
  main: 'main',
  hidden: 'hidden hide invisible mobile',
} as const;

export type HintName = keyof typeof WORDS_BY_HINT;

/** At most 30, so that a mask is a small integer in V8. */
export const HINT_NAMES = Object.keys(WORDS_BY_HINT) as HintName[];
export const HINT = Object.fromEntries(HINT_NAMES.map((name, bit) => [name, 1 << bit])) as Record<HintName, number>;

/** Hints that ordinary documents do not use for their own text, unlike `date`, `caption` or `contact`. */
export const SITE_FRAME_HINTS =
  HINT.navigation |
  HINT.breadcrumb |
  HINT.footer |
  HINT.sidebar |
  HINT.related |
  HINT.promotion |
  HINT.overlay |
  HINT.social |
  HINT.hidden;

/** Hints that mark an element as something other than main content on most pages. */
export const BOILERPLATE_HINTS =
  SITE_FRAME_HINTS |
  HINT.comment |
  HINT.review |
  HINT.byline |
  HINT.author |
  HINT.contents |
  HINT.form |
  HINT.filter |
  HINT.control |
  HINT.caption |
  HINT.carousel;

/** First words of utility, state and taxonomy classes (`text-lg`, `has-sidebar`, `tag-social`), which are ignored. */
const IGNORED_PREFIXES = ['has', 'no', 'with', 'is', 'tag', 'category', 'overflow', 'text', 'justify', 'bg'];

// The words form a trie over the letters a to z, so that an attribute is parsed in one pass without allocation.
const ROOT_STATE = 1;
const transitions = new Uint16Array(32 * 2048);
const hintsByState = new Int32Array(2048);
const isIgnoredPrefix = new Uint8Array(2048);
let stateCount = ROOT_STATE + 1;

function insertWord(word: string): number {
  let state = ROOT_STATE;
  for (const letter of word) {
    const edge = 32 * state + (letter.charCodeAt(0) & 31);
    transitions[edge] ||= stateCount++;
    state = transitions[edge];
  }
  return state;
}

for (const name of HINT_NAMES)
  for (const word of WORDS_BY_HINT[name].split(/\s+/)) hintsByState[insertWord(word)] = HINT[name];
for (const word of IGNORED_PREFIXES) isIgnoredPrefix[insertWord(word)] = 1;

/**
 * Returns the hints of the space-separated names in `value`. Words end at a non-letter and at a camelCase boundary.
 * A utility class with a variant or an arbitrary value (`md:hidden`, `[&_nav]:p-0`) gives no hint.
 */
export function parseHints(value: string): number {
  let hints = 0;
  let nameHints = 0;
  let nameMask = -1;
  let state = ROOT_STATE;
  let isFirstWord = true;
  let followsLowerCase = false;
  for (let index = 0; index < value.length; index++) {
    const code = value.charCodeAt(index);
    const isLowerCase = code >= 0x61 && code <= 0x7a;
    if (isLowerCase) state = transitions[32 * state + (code & 31)];
    else if (code >= 0x41 && code <= 0x5a) {
      if (followsLowerCase) nameHints |= hintsByState[state];
      state = transitions[32 * (followsLowerCase ? ROOT_STATE : state) + (code & 31)];
    } else {
      nameHints |= hintsByState[state];
      if (code === 0x3a || code === 0x5b || (code === 0x2d && isFirstWord && isIgnoredPrefix[state])) nameMask = 0;
      state = ROOT_STATE;
      isFirstWord = code <= 0x20;
      if (isFirstWord) {
        hints |= nameHints & nameMask;
        nameHints = 0;
        nameMask = -1;
      }
    }
    followsLowerCase = isLowerCase;
  }
  return hints | ((nameHints | hintsByState[state]) & nameMask);
}
