// The entry point of the AssemblyScript kernel, compiled by `npm run build:kernel`. ../kernel.ts lays out the memory.
export { classifyBytes } from './characters';
export { writeDigestSection } from './digest';
export { writeJsonString } from './json-string';
export { addForeignWord, countForeignWords, countKnownNgrams } from './language/fit';
export { findNgramSlot, splitNgrams } from './language/ngrams';
export { hasSkippedText, readProse, restartProse, skipProse } from './language/reader';
export { scoreWords } from './language/scores';
export { setLanguageTables } from './language/tables';
export { openProse } from './language/text';
export { countWordsByScript, getLetterCount, getWordCount, getWordScript } from './language/words';
export { computeSignature } from './minhash';
export { scanForNormalization } from './normalization';
export { findPrefixes } from './prefixes/scan';
export { measureProse } from './prose';
export { buildTokenTables } from './tokens/build-tables';
export { countTokens } from './tokens/count';
export { findWords } from './words';
export { hashText } from './xxh64';
