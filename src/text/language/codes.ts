/** Every label that the detector can return, as ISO 639-1 codes. */
export const LANGUAGES: readonly string[] = (
  'af am ar az be bg bn bs ca cs cy da de el en eo es et eu fa fi fr ga gu he hi hr hu hy id is it ja ka kk km kn ko ' +
  'ku la lg lo lt lv mi mk ml mn mr ms my nb nl nn or pa pl pt ro ru si sk sl sn so sq sr st sv sw ta te th tl tn ' +
  'tr ts uk ur vi xh yo zh zu'
).split(' ');

/** Maps a user's code to labels: `en-US` to `en`, `no` to `nb` and `nn`, and an unknown code to an empty list. */
export function resolveLanguageCode(code: string): string[] {
  const language = /^([a-z]{2})(?:[-_][a-z\d]{2,8})*$/.exec(code.trim().toLowerCase())?.[1];
  if (language === 'no') return ['nb', 'nn'];
  return language !== undefined && LANGUAGES.includes(language) ? [language] : [];
}

export function isKnownLanguage(code: string): boolean {
  return resolveLanguageCode(code).length > 0;
}
