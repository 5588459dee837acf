// Signs, other than a cue word, that a small dotted number such as 4.2.1.1 is an address and no section or version.

const PREPOSITION = /((?:[a-z-]+ ){1,3})(?:to|from|at|via) [`"']?$/;
const HOST_WORD =
  /\b(?:requests?|quer(?:y|ies)|lookups?|resolve[sd]?|forward(?:s|ed)?|tunnel|sen[dt]s?|c[ao]mes?|coming|originate[sd]?|access(?:ed)?|reach(?:ed|able)|hits|scan(?:s|ned)?|visit(?:s|ed|ors?)|sign(?:ed)?[ -]in|logons?|spam|repl(?:y|ies)|hosted|device|machine|box|router|printer|camera|nas|vm|database|record points) /;
const HOST_COMMAND = /\b(?:traceroute|tracert|nslookup|whois|curl|wget|(?:white|black|allow)list(?:ed)?) [`"']?$/;
const HOST_STATE =
  /^[`"']? (?:(?:is|was|went|seems) (?:down|up(?! to)|o(?:n|ff)line|(?:un|not )?reachable|not responding)|timed? out|respond|replied|refused)/;

/** Whether the words around a number are about a host: "requests to", "the NAS at", "is unreachable". */
export function isHostSentence(before: string, after: string): boolean {
  const lowerCase = before.toLowerCase();
  return (
    HOST_WORD.test(PREPOSITION.exec(lowerCase)?.[1] ?? '') || HOST_COMMAND.test(lowerCase) || HOST_STATE.test(after)
  );
}

const ITEM_SEPARATOR = /[`"']?(?:,? (?:and|or) |[,;] ?| *\r?\n[ \t*-]*)[`"']?/;
const DOTTED_NUMBER = /^\d+\.\d+\.\d+\.\d+$/;
/** Too large for a section or a version, or a well-known resolver. */
const LARGE_ADDRESS =
  /(?<![\d.])(?:(?!127|255)[12]\d\d\.(?!0\.0\.)\d{1,3}\.\d{1,3}\.\d{1,3}|8\.8\.8\.8|8\.8\.4\.4)(?!\.?\d)/;
const LIST_DISTANCE = 64;

/** Whether the number from `start` to `end` is in a list of dotted numbers, one of which is clearly an address. */
export function isInAddressList(text: string, start: number, end: number): boolean {
  const [before, after] = [text.slice(Math.max(0, start - LIST_DISTANCE), start), text.slice(end, end + LIST_DISTANCE)];
  if (!LARGE_ADDRESS.test(before) && !LARGE_ADDRESS.test(after)) return false;
  return [before.split(ITEM_SEPARATOR).reverse(), after.split(ITEM_SEPARATOR)].some(
    ([adjacent, ...items]) =>
      adjacent === '' &&
      LARGE_ADDRESS.test(items.find((item) => !DOTTED_NUMBER.test(item) || LARGE_ADDRESS.test(item)) ?? ''),
  );
}
