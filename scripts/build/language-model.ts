// Writes the tables of the language detector. The n-grams are those of eld's `small` model and of our word lists.
import { writeFileSync } from 'node:fs';
import {
  LETTERS,
  MAX_LANGUAGE_COUNT,
  NGRAMS,
  POSTINGS,
  REGION_BYTES,
  SCORE_SHIFT,
  SLOTS,
  WORD_END,
  WORD_START,
} from '../../src/kernel/language-layout.ts';
import { getAssetUrl } from '../../src/kernel/modules.ts';
import { getThreadKernel } from '../../src/text/encoded-text.ts';
import type { TableHeader } from '../../src/text/language/model.ts';
import { createCharacterTable } from './language/character-table.ts';
import { WORD_LISTS } from './language/word-lists.ts';

/** eld subtracts this from each score that it stores. */
const ELD_SCORE_OFFSET = 53;
/** eld's scores fall by about 11 per factor of e in frequency, and by Zipf's law frequency is proportional to 1 / rank. */
const TOP_WORD_SCORE = 185;
const SCORE_PER_LOG_RANK = 11;

// eld exports no model data, so package.json pins its version and a test compares our scores with eld's.
const eldEntry = import.meta.resolve('eld/small');
const { ngramsData } = await import(new URL('../ngrams/small.js', eldEntry).href);
const { dictionary } = await import(new URL('../dictionary.js', eldEntry).href);

writeFileSync(getAssetUrl('language-characters.bin'), createCharacterTable());
const kernel = getThreadKernel();
const { bytes, int32s, functions } = kernel;
const region = kernel.loadTable('language-characters.bin', REGION_BYTES);
const table = kernel.reserveRegion('n-gram slots', POSTINGS);
functions.setLanguageTables(region, table);

interface NgramScores {
  /** Up to 4 UTF-8 bytes, the last one in the lowest bits. */
  packedBytes: number;
  boundaryFlags: number;
  /** Score by language index. */
  scores: Map<number, number>;
}

const ngramsByKey = new Map<string, NgramScores>();

function getScores(packedBytes: number, boundaryFlags: number): Map<number, number> {
  const createEntry = (): NgramScores => ({ packedBytes, boundaryFlags, scores: new Map() });
  return ngramsByKey.getOrInsertComputed(`${packedBytes}:${boundaryFlags}`, createEntry).scores;
}

/** A key has one `dictionary` character per byte, and a space for each word boundary. */
function addEldNgrams(): void {
  const bytesByCharacter = new Map((dictionary as string[]).map((character, byte) => [character, byte]));
  for (const [key, storedScores] of Object.entries<Record<string, number>>(ngramsData.ngrams)) {
    const packedBytes = [...key.trim()].reduce((packed, character) => {
      return (packed << 8) | (bytesByCharacter.get(character) as number);
    }, 0);
    const scores = getScores(packedBytes, (key.startsWith(' ') ? WORD_START : 0) | (key.endsWith(' ') ? WORD_END : 0));
    for (const [languageIndex, score] of Object.entries(storedScores)) {
      scores.set(Number(languageIndex), score + ELD_SCORE_OFFSET);
    }
  }
}

/** An n-gram gets the score of the most frequent word that contains it. */
function addWordList(languageIndex: number, wordList: string): void {
  for (const [rank, word] of wordList.split(/\s+/).entries()) {
    const score = Math.round(TOP_WORD_SCORE - SCORE_PER_LOG_RANK * Math.log(rank + 1));
    const wordEnd = region + LETTERS + bytes.write(word, region + LETTERS, 'utf16le');
    const ngramsEnd = functions.splitNgrams(region + LETTERS, wordEnd, region + NGRAMS);
    for (let index = (region + NGRAMS) >> 2; index < ngramsEnd >> 2; index += 2) {
      getScores(int32s[index], int32s[index + 1]).getOrInsert(languageIndex, score);
    }
  }
}

function packPosting([languageIndex, score]: [number, number]): number {
  const posting = (score << SCORE_SHIFT) | languageIndex;
  if (languageIndex >= MAX_LANGUAGE_COUNT || posting > 0xffff)
    throw new RangeError(`Score ${score} of language index ${languageIndex} does not fit a 16-bit posting.`);
  return posting;
}

function serializeTable(header: TableHeader): Buffer {
  bytes.write(JSON.stringify(header).padEnd(SLOTS), table);
  const postings = [0];
  for (const { packedBytes, boundaryFlags, scores } of ngramsByKey.values()) {
    const slot = functions.findNgramSlot(packedBytes, boundaryFlags);
    int32s.set([packedBytes, (postings.length << 2) | boundaryFlags], slot >> 2);
    postings.push(0, ...scores.entries().map(packPosting), 0);
  }
  return Buffer.concat([bytes.subarray(table, table + POSTINGS), new Uint8Array(Uint16Array.from(postings).buffer)]);
}

const languages = Object.values<string>(ngramsData.languages);
const eldLanguageCount = languages.length;
addEldNgrams();
for (const [language, wordList] of Object.entries(WORD_LISTS)) addWordList(languages.push(language) - 1, wordList);

writeFileSync(getAssetUrl('language-ngrams.bin'), serializeTable({ languages, eldLanguageCount }));
