import { cleanRecords } from '../../src/index.ts';

const WORDS =
  `river bridge morning garden window market letter winter bread teacher station harbour valley candle orchard
  lantern meadow kitchen journey village painter engine forest ticket island blanket mirror pocket ladder evening
  the of and with from under beside after before through carries opens follows repairs watches finds leaves brings
  quiet narrow heavy bright early distant wooden patient careful empty`.split(/\s+/);

/** English-looking sentences that differ from seed to seed. */
export function generateText(seed, words = 120) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return Array.from({ length: words }, (_, i) => {
    state = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x297a2d39 + seed;
    return WORDS[(state >>> 8) % WORDS.length] + (i % 12 === 11 ? '.' : '');
  }).join(' ');
}

export const createNearCopy = (text) => `${text} Thanks again.`;

/** A row for every record, kept or not. */
export const cleanWithRejected = async (records, options = {}) =>
  (await cleanRecords(records, { includeRejectedInDataset: true, ...options })).rows;

export const summarizeDecisions = (rows) =>
  rows.map((row) => (row.kept ? 'kept' : [...row.reasons, row.duplicate_of ?? []].flat().join(' ')));
