/** The exports of assembly/digest.ts and assembly/digest-words.ts, where they are documented. */
export interface DigestFunctions {
  addSignificantWord(wordTable: number, hash: number, kind: number): void;
  findYears(text: number, words: number, wordCount: number, output: number): number;
  writeDigestSection(
    text: number,
    length: number,
    characterTable: number,
    words: number,
    wordCount: number,
    wordTable: number,
    dates: number,
    headingStart: number,
    headingEnd: number,
    isBarePrompt: boolean,
    scratch: number,
    output: number,
  ): number;
}
