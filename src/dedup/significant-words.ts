import { NEGATION_START, NEGATION_WORD, NUMBER_WORD, SIGNIFICANT_WORD_SLOTS } from '../kernel/digest-layout.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { computeWordHashes } from '../text/parsed-text.ts';
import { combineHashes } from './combine-hashes.ts';

/** English cardinals, and Chinese and Japanese numerals. */
const NUMBER_WORDS = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion
  零 一 二 两 兩 三 四 五 六 七 八 九 十 百 千 万 萬 亿 億`;

/** In English, whose `t` is the end of `can't`, and then in other languages. None is a common word in English. */
const NEGATION_WORDS = `no not never cannot t without none nothing nobody nowhere neither nor
  nicht nichts nie niemals kein keine keinen keinem keiner keines ohne ne pas jamais aucun aucune nunca ningún ninguna
  não nenhum nenhuma non mai senza niet geen nooit zonder inte ej aldrig ikke ikkje aldri ei nem nu değil yok
  не нет нельзя никогда без ні немає δεν μην לא אין لا ليس لم لن نیست नहीं मत tidak bukan jangan không chưa đừng
  안 못 않다 않는 않은 않습니다 않는다 없다 없는 없습니다 아니다 아닙니다 不 没 沒 勿 无 無 未 非`;

/** Pairs of characters, in Japanese and Thai. */
const NEGATION_PAIRS = 'ない せん なか ไม';

const numberHashes = computeWordHashes(NUMBER_WORDS);
const negationHashes = computeWordHashes(NEGATION_WORDS);
const pairHashes = computeWordHashes(NEGATION_PAIRS);
const tableAddresses = new WeakMap<Kernel, number>();

function buildWordTable(kernel: Kernel): number {
  const address = kernel.reserveRegion('significant words', 4 * SIGNIFICANT_WORD_SLOTS);
  for (const hash of numberHashes) kernel.functions.addSignificantWord(address, hash, NUMBER_WORD);
  for (const hash of negationHashes) kernel.functions.addSignificantWord(address, hash, NEGATION_WORD);
  for (let index = 0; index < pairHashes.length; index += 2) {
    kernel.functions.addSignificantWord(address, pairHashes[index], NEGATION_START);
    kernel.functions.addSignificantWord(
      address,
      combineHashes(pairHashes[index], pairHashes[index + 1]),
      NEGATION_WORD,
    );
  }
  return address;
}

/** Returns the address of the kernel's hash table of number words and negations. */
export const loadSignificantWords = (kernel: Kernel): number =>
  tableAddresses.get(kernel) ?? tableAddresses.getOrInsertComputed(kernel, buildWordTable);
