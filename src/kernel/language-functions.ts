/** The exports of assembly/language, where they are documented. */
export interface LanguageFunctions {
  setLanguageTables(region: number, ngramTable: number): void;
  openProse(text: number, length: number, fences: number, fenceCount: number): void;
  restartProse(mode: number): void;
  readProse(minLength: number): number;
  skipProse(distance: number): void;
  hasSkippedText(): number;
  getWordCount(): number;
  getLetterCount(): number;
  getWordScript(index: number): number;
  countWordsByScript(): void;
  splitNgrams(start: number, end: number, output: number): number;
  findNgramSlot(packedBytes: number, boundaryFlags: number): number;
  scoreWords(script: number): number;
  countKnownNgrams(script: number, languageIndex: number, englishIndex: number): void;
  addForeignWord(profile: number, start: number, end: number): void;
  countForeignWords(script: number, profile: number): void;
}
