// Builds the tables of an encoding. Only scripts/build/token-tables.ts calls this.
import { BYTE_RANKS, NO_TOKEN, PAIR_RANKS } from '../../token-layout';
import { countLongPieceTokens, getRemainingPartRank } from './merge';
import { addSpanningToken } from './merge-boundaries';
import { insertMerge } from './merge-table';
import { createShortKey, getShortBucket, MAX_SHORT_PIECE_BYTES, writeShortBucket } from './piece-cache';

/**
 * `tokens` holds the vocabulary in ascending order of length, each as a 32-bit rank, a length byte and its bytes.
 * Returns -1, or the rank of a token that merging does not reach or that does not fit in the table.
 */
export function buildTokenTables(tokens: usize, tokenCount: i32, region: usize, scratch: usize): i32 {
  for (let pair = 0; pair < 0x10000; pair++) store<i32>(region + 4 * pair, NO_TOKEN, PAIR_RANKS);
  let record = tokens;
  for (let index = 0; index < tokenCount; index++) {
    const rank = load<i32>(record);
    const length = <usize>load<u8>(record + 4);
    const start = record + 5;
    addSpanningToken(region, start, start + length);
    // Shorter tokens come first and are more frequent, so a full bucket keeps its entries.
    const key = createShortKey(start, length);
    const bucket = getShortBucket(region, key);
    if (length <= <usize>MAX_SHORT_PIECE_BYTES && !v128.any_true(v128.load(bucket, 16)))
      writeShortBucket(bucket, key, 1);
    if (length === 1) store<i32>(region + 4 * <usize>load<u8>(start), rank, BYTE_RANKS);
    else if (length === 2) store<i32>(region + 4 * <usize>load<u16>(start), rank, PAIR_RANKS);
    else {
      // The table has all shorter tokens, so merging stops just before the token's last merge.
      if (countLongPieceTokens(region, start, length, scratch) !== 2) return rank;
      if (!insertMerge(region, getRemainingPartRank(scratch, 0), getRemainingPartRank(scratch, 1), rank)) return rank;
    }
    record = start + length;
  }
  return -1;
}
