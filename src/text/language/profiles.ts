import type { Kernel } from '../../kernel/kernel.ts';
import { ALPHABET, FOREIGN_WORD_SLOTS, NGRAMS, PROFILE_BYTES } from '../../kernel/language-layout.ts';
import { ALPHABETS } from './alphabets.ts';
import { FOREIGN_WORDS } from './foreign-words.ts';
import type { LanguageModel } from './model.ts';

/** Writes the alphabet and the foreign words of `language` to the kernel. Returns their address, or 0 if it has neither. */
export function createProfile({ kernel, region }: LanguageModel, language: string): number {
  const foreignWords = FOREIGN_WORDS.flatMap(([labels, words]) =>
    labels.split(' ').includes(language) ? words.split(/\s+/) : [],
  );
  if (!(language in ALPHABETS) && foreignWords.length === 0) return 0;
  const profile = kernel.reserveRegion(`language profile ${language}`, PROFILE_BYTES);
  writeAlphabet(kernel, profile, ALPHABETS[language]);
  // The n-gram buffer is unused between calls.
  const word = region + NGRAMS;
  for (const text of foreignWords)
    kernel.functions.addForeignWord(profile, word, word + kernel.bytes.write(text, word, 'utf16le'));
  return profile;
}

/** Without an `alphabet`, every letter is in it. */
function writeAlphabet({ bytes }: Kernel, profile: number, alphabet: string | undefined): void {
  const bits = bytes.subarray(profile + ALPHABET, profile + FOREIGN_WORD_SLOTS);
  if (alphabet === undefined) bits.fill(0xff);
  for (const [, first, last = first] of `'${alphabet ?? ''}`.matchAll(/(.)(?:-(.))?/g)) {
    for (let codeUnit = first.charCodeAt(0); codeUnit <= last.charCodeAt(0); codeUnit++)
      bits[codeUnit >> 3] |= 1 << (codeUnit & 7);
  }
}
