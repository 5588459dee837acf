// Counts repeated sequences of words with a rolling hash and a bit set.

const NGRAM_LENGTH = 8;
/** With 32 bits per n-gram, under 2% of new n-grams are mistaken for repeats. */
const BITS_PER_NGRAM_LOG2 = 5;
const MAX_BITS_LOG2 = 30;
const MULTIPLIER: u32 = 0x9e3779b1;
const OUTGOING_MULTIPLIER: u32 = MULTIPLIER ** <u32>(NGRAM_LENGTH - 1);

/** Whether more than `maxRepeats` words end an n-gram that occurred before. `scratch` needs 8 bytes per word. */
export function exceedsRepeatCount(hashes: usize, wordCount: i32, maxRepeats: f64, scratch: usize): bool {
  /** The number of n-grams that may be new before `maxRepeats` is out of reach. */
  let newBudget = <i32>ceil(<f64>(wordCount - (NGRAM_LENGTH - 1)) - maxRepeats);
  if (newBudget <= 0) return false;
  const bitsLog2 = min(32 - clz(wordCount) + BITS_PER_NGRAM_LOG2, MAX_BITS_LOG2);
  memory.fill(scratch, 0, 1 << (bitsLog2 - 3));
  let hash: u32 = 0;
  for (let index = 0; index < NGRAM_LENGTH - 1; index++) hash = hash * MULTIPLIER + load<u32>(hashes + 4 * index);
  const firstWordsEnd = hashes + 4 * (wordCount - (NGRAM_LENGTH - 1));
  for (let firstWord = hashes; firstWord < firstWordsEnd && newBudget > 0; firstWord += 4) {
    hash = hash * MULTIPLIER + load<u32>(firstWord, 4 * (NGRAM_LENGTH - 1));
    const bit = hash >> (32 - bitsLog2);
    const seen = load<u32>(scratch + 4 * (bit >> 5));
    newBudget -= (~seen >> bit) & 1;
    store<u32>(scratch + 4 * (bit >> 5), seen | (1 << bit));
    hash -= load<u32>(firstWord) * OUTGOING_MULTIPLIER;
  }
  return newBudget > 0;
}
