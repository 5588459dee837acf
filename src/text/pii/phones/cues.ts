// The words that announce a phone number, and the patterns that find them beside one.
import { matchAt, testAt } from '../regexp.ts';

/** Joins a list of alternatives. `~` stands for a space or a hyphen, or none. */
function joinAlternatives(list: string): string {
  return list.trim().split(/\s+/).join('|').replaceAll('~', '[ -]?');
}

// Latin, Cyrillic and Greek letters. Other scripts attach particles to a word or have no spaces, so they need no boundary.
// Both cases are listed, since folding the case of this range at each use takes most of the compilation time.
const LETTER = String.raw`(?-i:[A-Za-zÀ-ÖØ-\u052f])`;
const SUFFIX = `${LETTER}{0,12}`;

const NOUNS = joinAlternatives(`
  (?:tele|cell|smart|mobile|home|work)?phones? phone(?:number|no|num) t[eé]l(?!~aviv) t[eé]l[eé](?:ph|f)[oó]n${SUFFIX} telefoon${SUFFIX}
  tele?fax fax(?:nummer)? faks(?:as|i)? mobil(?:nummer|nr|telefon) landline hotline helpline whatsapp viber msisdn
  tlf tlfn?o? tfno telf telp telepon ponsel (?:no\\.?|nomor)~hp handynummer rufnummer festnetz durchwahl
  telem[oó]vel fone puh puhelin${SUFFIX} kom[oó]rk[ai] simu điện~thoại di~động sđt đt
  тел телефон${SUFFIX} моб мобильн${SUFFIX} сотов${SUFFIX} факс τηλ τηλ[εέ]φ${SUFFIX} κινητ[οό]
  (?:contact|direct|toll~free|my|our|his|her|their)(?:~(?:new|home|work|office|private|personal))?~(?:number|line|no)
  (?:meine|unsere|mijn|mitt|mit)~nummer (?:mon|notre|mi|nuestro|meu|mio)~n[uú]m[eé]ro mój~numer (?:мой|мій|наш)~номер numaram`);
/** Nouns with other meanings, which are a direct cue only immediately before the number. */
const AMBIGUOUS_NOUNS = joinAlternatives(
  'mobile mobil mobiel mob cell gsm handy portable m[oó]vil celular cellulare cel fon',
);
const UNBOUNDED_NOUNS = joinAlternatives(`
  电话 電話 手机 手機 传真 傳真 座机 热线 熱線 微信 联系方式 聯絡方式 我的号码 携帯 連絡先 ファックス 전화 휴대폰 핸드폰 연락처 팩스
  هاتف جوال موبايل تلفون تليفون فاكس رقمي تلفن موبایل همراه فون טלפון נייד פקס फ़ोन फ़ोन फोन मोबाइल दूरभाष ফোন মোবাইল โทร มือถือ
  ☎ 📞 📱 ℡`);
/** Verbs that mean "to telephone" and little else. */
const VERBS = joinAlternatives(`
  ruf(?:en?|t)? anruf(?:en)? erreich(?:en|st|bar) appel(?:ez|er|le) joindre joignable ll[aá]m[ae](?:me|nos|r|rme|n)? ligue ligar liga
  chiama(?:mi|ci|re|te|temi)? bel(?:len)? (?:za)?dzwo[nń]${SUFFIX} (?:za)?volej(?:te)? (?:по|пере)?звон${SUFFIX} (?:за)?телефонуй${SUFFIX}
  дзвон${SUFFIX} arayın ulaş${SUFFIX} hubungi soita hívj${SUFFIX} sun[aă](?:ți)? καλέστε gọi liên~hệ
  contacte[zr]? contacto contato contatt[aoi](?:mi|ci)? cont[aá]cta(?:me|nos) kontakt(?:ieren)?`);
const UNBOUNDED_VERBS = joinAlternatives('拨打 撥打 致电 致電 来电 联系 聯絡 اتصل تماس התקשר संपर्क ติดต่อ 문의');
/** English verbs that are also common in programming. */
const AMBIGUOUS_VERBS = joinAlternatives(`
  call(?:ed|ing)? ring dial(?:ing)? text(?:ed)? sms reach(?:ed|able)? contact(?:ed)? messages?~to answering`);

/** Words that may stand between a cue and the number without weakening the cue. */
const FILLERS = joinAlternatives(`
  numbers? num no nr n[º°] is was me us him her them back at on to via my our new home work office main primary secondary value
  mobile cell nummer ist lautet sie mich uns an unter n[uú]m[eé]ro numer est le au moi nous es al el é è il allo para op mig oss på
  mnie pod номер мне нам по номеру на số là`);
const PUNCTUATION = String.raw`[\s_.:：#="'\x60*,?()[\]|<>/–—\ufe0f-]`;
/** A gap that contains one of these labels another kind of number. */
const OTHER_LABEL = new RegExp(
  `(?<!${LETTER})(?:${joinAlternatives(`
    ids? order serial model imei sku isbn price costs? sales sold users total count code pin otp version build port pid ref reference invoice
    ticket account error size bytes offset address zip timeout timestamp time`)})(?!${LETTER})|订单|型号|价格|验证码`,
  'i',
);

// A mask such as [PHONE] is no cue, or masking twice would find more.
const compileCue = (words: string, unboundedWords = '[]'): string =>
  String.raw`(?:(?<!${LETTER})(?!(?<=\[)${LETTER}+\])(?:${words})(?!${LETTER})|${unboundedWords})`;
const NOUN_CUE = compileCue(`${NOUNS}|${AMBIGUOUS_NOUNS}`, UNBOUNDED_NOUNS);
const AMBIGUOUS_NOUN = new RegExp(`^(?:${AMBIGUOUS_NOUNS})$`, 'i');
const FILLER_GAP = `(?:${PUNCTUATION}{1,4}(?:${FILLERS})(?!${LETTER})){0,5}${PUNCTUATION}{0,24}`;

export const ANY_CUE = new RegExp(
  `(${NOUN_CUE})|(${compileCue(VERBS, UNBOUNDED_VERBS)})|${compileCue(AMBIGUOUS_VERBS)}`,
  'gi',
);
const ONLY_FILLERS = new RegExp(`^${FILLER_GAP}$`, 'i');
// Up to six words of the same sentence.
const SAME_CLAUSE = /^\.?(?:[^\S\n]{0,2}[^\s\d.!?;。、,=(){}[\]<>$€£¥₹#/\\_`|]{1,20}(?![^\s.:：])){0,7}[ .:：*]{0,4}$/;
const NUMBER_WORD = /^ (?:n[uú]m|phone|no\b)/i;
const NUMBER_SUFFIX = /^(?:番号|号码?|號碼|번호)/;
const CODE_OPERATOR = /^(?:\(| ?[=#]|["'] ?[:,])/;
export const TRAILING_CUE =
  /[ (-]{1,3}(?:fax|mobile|cell|phone|tel|anrufen|numara)(?![a-z]| ?[:.=]|s?\W{0,3}\d)|[^\d\n.。:：]{0,4}(?:お電話|に電話|로 ?전화|로 ?연락)/iy;
const MAX_CUE_DISTANCE = 64;

/** Whether a value under the field `name`, split into words, is a phone number. */
export function isPhoneKey(name: string): boolean {
  for (let match = matchAt(ANY_CUE, name, 0); match; match = ANY_CUE.exec(name)) {
    if (match[1] && ONLY_FILLERS.test(name.slice(ANY_CUE.lastIndex).replace(NUMBER_SUFFIX, ''))) return true;
  }
  return false;
}

/**
 * How strongly the context announces a phone number: `direct` for a noun such as "phone" or a phrase such as "call me
 * on", `near` for a cue earlier in the clause, and `weak` for a verb such as "call" earlier in the clause.
 */
export type CueStrength = 'direct' | 'near' | 'weak';

/** The strength of the best cue for the number from `start` to `end`, or undefined. */
export function findPhoneCue(text: string, start: number, end: number): CueStrength | undefined {
  const before = text.slice(Math.max(0, start - MAX_CUE_DISTANCE), start);
  let strength: CueStrength | undefined;
  for (let match = matchAt(ANY_CUE, before, 0); match; match = ANY_CUE.exec(before)) {
    const [, noun, verb] = match;
    const gap = before.slice(ANY_CUE.lastIndex);
    if (!noun && CODE_OPERATOR.test(gap)) continue;
    if (ONLY_FILLERS.test(gap)) {
      if (noun || verb || /[a-z]/i.test(gap)) return 'direct';
      strength = 'near';
    } else if (SAME_CLAUSE.test(gap) && !OTHER_LABEL.test(gap)) {
      const isUnambiguous = verb || (noun && (!AMBIGUOUS_NOUN.test(noun) || NUMBER_WORD.test(gap)));
      strength = isUnambiguous ? 'near' : (strength ?? 'weak');
    }
  }
  return testAt(TRAILING_CUE, text, end) ? 'near' : strength;
}
