// One changed word is usually a typo or a synonym. These are the replacements that change a statement's meaning.
import { CHECKSUM_MASK } from '../kernel/digest-layout.ts';
import { SHINGLE_WORDS } from '../text/minhash.ts';
import { computeWordHashes } from '../text/parsed-text.ts';

/** The words of a group exclude each other. Words of unspaced scripts have at most four characters, and equally many. */
const GROUPS = `
  true/false on/off and/or in/out up/down left/right top/bottom front/back inside/outside inner/outer internal/external
  before/after above/below over/under with/against for/against to/from first/last next/previous earlier/later early/late
  earliest/latest old/new older/newer oldest/newest past/future start/stop/end begin/end open/closed open/close opens/closes
  more/less/fewer most/least min/max minimum/maximum high/medium/low higher/lower upper/lower highest/lowest large/medium/small
  larger/smaller greater/less/equal largest/smallest long/short longer/shorter fast/slow faster/slower hot/warm/cold
  good/bad better/worse best/worst strong/weak easy/hard cheap/expensive free/paid same/different full/empty
  positive/negative plus/minus odd/even ascending/descending horizontal/vertical input/output import/export local/remote
  public/private/protected client/server source/destination read/write send/receive upload/download push/pull buy/sell
  credit/debit profit/loss gross/net win/lose won/lost wins/loses pass/fail passed/failed success/failure succeeded/failed
  succeeds/fails right/wrong guilty/innocent benign/malignant acute/chronic alive/dead present/absent safe/dangerous
  harmless/harmful all/some/any/few/most always/usually/often/sometimes/rarely must/should/may/can required/optional
  mandatory/optional allowed/forbidden allowed/prohibited permitted/prohibited permitted/forbidden recommended/discouraged
  supported/deprecated increase/decrease increases/decreases increased/decreased increasing/decreasing raise/lower
  increase/reduce increases/reduces increased/reduced rise/fall rises/falls rose/fell enable/disable enables/disables
  enabled/disabled allow/deny/block allows/denies/blocks allowed/denied/blocked accept/reject accepts/rejects
  accepted/approved/rejected approved/denied granted/denied include/exclude includes/excludes included/excluded
  including/excluding inclusive/exclusive add/remove adds/removes added/removed create/update/delete creates/updates/deletes
  show/hide visible/hidden encrypt/decrypt encode/decode encrypted/decrypted he/she his/her male/female man/woman men/women
  adults/children am/pm north/south/east/west first/second/third/fourth/fifth once/twice half/double
  black/white/red/green/blue/yellow hourly/daily/weekly/monthly/quarterly/yearly spring/summer/autumn/winter
  monday/tuesday/wednesday/thursday/friday/saturday/sunday
  january/february/march/april/may/june/july/august/september/october/november/december
  second/minute/hour/day/week/month/year milliseconds/seconds/minutes/hours/days/weeks/months/years ns/ms/s/min/h
  mcg/µg/mg/g/kg/lb/lbs/oz micrograms/milligrams/grams/kilograms/pounds/ounces ml/cl/l mg/ml tsp/tbsp teaspoon/tablespoon
  teaspoons/tablespoons mm/cm/m/km/ft/mi inches/feet/meters/metres/miles/kilometers/kilometres celsius/fahrenheit c/f
  bits/bytes/kb/mb/gb/tb kib/mib/gib/tib hz/khz/mhz/ghz w/kw/mw usd/eur/gbp/jpy/cny/chf/cad/aud cents/dollars/euros/pounds
  wahr/falsch erlaubt/verboten vor/nach mehr/weniger und/oder vrai/faux autorisé/interdit avant/après plus/moins avec/sans
  et/ou verdadero/falso permitido/prohibido antes/después más/menos con/sin verdadeiro/falso permitido/proibido
  antes/depois mais/menos com/sem можно/запрещено разрешено/запрещено до/после больше/меньше и/или
  允许/禁止 启用/禁用 开启/关闭 打开/关闭 增加/减少 上升/下降 成功/失败 正确/错误 安全/危险 必须/可以 大/小 高/低 多/少
  前/后 前/後 上/下 左/右 内/外 真/假 男/女 买/卖 年/月/周/天/日 許可/禁止 増加/減少 成功/失敗`;

/** Each of these words contrasts with itself after the prefix. */
const STEMS_BY_PREFIX = {
  un: `safe able available supported known likely necessary limited restricted authorized authorised acceptable affected
    changed defined expected stable successful suitable healthy lawful lock locked install installed set signed paid used
    trusted encrypted protected verified reliable fair true equal common usual`,
  in: 'valid correct active compatible complete consistent secure sufficient effective eligible visible dependent direct accurate',
  im: 'possible mutable proper',
  il: 'legal',
  ir: 'relevant regular reversible revocable',
  dis: 'allow allowed agree agreed approve approved connect connected continue continued like',
  de: 'activate activated',
  a: 'synchronous symmetric typical',
};

/** The changes that replacing one word of a group by another makes to a digest. */
interface Contrasts {
  patterns: Set<number>;
  checksums: Set<number>;
}

let contrasts: Contrasts | undefined;

/** Removes the leading codes that are zero, which an alignment does not count as part of the gap. */
export function trimPattern(pattern: number): number {
  return (pattern >>> ((31 - Math.clz32(pattern & -pattern)) & ~3)) | 0;
}

/** The bits of a word's hash that enter shingle codes. */
export const CODED_HASH_MASK = 16 ** SHINGLE_WORDS - 1;

function computeContrasts(): Contrasts {
  const prefixedPairs = Object.entries(STEMS_BY_PREFIX).flatMap(([prefix, stems]) =>
    stems.split(/\s+/).map((stem) => `${stem}/${prefix}${stem}`),
  );
  const groups = [...GROUPS.trim().split(/\s+/), ...prefixedPairs];
  const hashes = computeWordHashes(groups.join(' '));
  const { patterns, checksums }: Contrasts = { patterns: new Set(), checksums: new Set() };
  let start = 0;
  for (const group of groups) {
    const words = group.split('/');
    const length = /^\p{sc=Han}/u.test(group) ? words[0].length : 1;
    const end = start + words.length * length;
    for (; start < end; start += length) {
      for (let other = start + length; other < end; other += length) {
        let pattern = 0;
        let checksum = 0;
        for (let index = 0; index < length; index++) {
          const difference = hashes[start + index] ^ hashes[other + index];
          pattern ^= (difference & CODED_HASH_MASK) << (4 * index);
          checksum ^= difference & CHECKSUM_MASK;
        }
        patterns.add(trimPattern(pattern));
        checksums.add(checksum);
      }
    }
  }
  return { patterns, checksums };
}

/** `pattern` is the XOR of the shingle codes of two sections in a gap. */
export function isContrastPattern(pattern: number): boolean {
  contrasts ??= computeContrasts();
  return contrasts.patterns.has(pattern);
}

/** `checksum` is the XOR of the checksums of two sections. */
export function isContrastChecksum(checksum: number): boolean {
  contrasts ??= computeContrasts();
  return contrasts.checksums.has(checksum);
}
