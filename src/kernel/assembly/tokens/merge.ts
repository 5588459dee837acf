// Byte-pair encoding: merges the two adjacent parts that form the token of lowest rank, the leftmost first, until no two
// form a token. A part is identified by the offset of its first byte.
import { BYTE_RANKS, NO_TOKEN, PAIR_RANKS } from '../../token-layout';
import { findMergedRank } from './merge-table';

function setLeaf(tree: usize, leaf: usize, rank: i32): void {
  let minRank = rank;
  for (let node = leaf; node > 1; node >>= 1) {
    store<i32>(tree + 4 * node, minRank);
    minRank = min(minRank, load<i32>(tree + 4 * (node ^ 1)));
  }
  store<i32>(tree + 4, minRank);
}

/**
 * Returns the number of tokens of a piece of any length, in n log n steps. `scratch` needs 28 bytes per byte of the
 * piece. It holds per part a record of its rank and the offsets of the next and the previous part, and a tournament
 * tree whose leaves are the rank of each part's merge with the next.
 */
export function countLongPieceTokens(region: usize, start: usize, length: usize, scratch: usize): i32 {
  const leafCount = (<usize>1) << (32 - clz(length - 1));
  const records = scratch;
  const tree = records + 12 * (length + 1);
  for (let part: usize = 0; part < length; part++) {
    store<i32>(tree + 4 * (leafCount + part), load<i32>(region + 4 * <usize>load<u16>(start + part), PAIR_RANKS));
    store<i32>(records + 12 * part, load<i32>(region + 4 * <usize>load<u8>(start + part), BYTE_RANKS));
    store<usize>(records + 12 * part, part + 1, 4);
    store<usize>(records + 12 * part, part - 1, 8);
  }
  for (let part = length - 1; part < leafCount; part++) store<i32>(tree + 4 * (leafCount + part), NO_TOKEN);
  for (let node = leafCount - 1; node > 0; node--)
    store<i32>(tree + 4 * node, min(load<i32>(tree + 8 * node), load<i32>(tree + 8 * node, 4)));

  let tokenCount = <i32>length;
  for (let rank = load<i32>(tree + 4); rank !== NO_TOKEN; rank = load<i32>(tree + 4)) {
    let leaf: usize = 1;
    while (leaf < leafCount) leaf = 2 * leaf + <usize>(load<i32>(tree + 8 * leaf) !== rank);
    const part = leaf - leafCount;
    const absorbed = load<usize>(records + 12 * part, 4);
    const following = load<usize>(records + 12 * absorbed, 4);
    store<i32>(records + 12 * part, rank);
    store<usize>(records + 12 * part, following, 4);
    store<usize>(records + 12 * following, part, 8);
    if (part > 0) {
      const preceding = load<usize>(records + 12 * part, 8);
      setLeaf(tree, leafCount + preceding, findMergedRank(region, load<i32>(records + 12 * preceding), rank));
    }
    setLeaf(tree, leafCount + absorbed, NO_TOKEN);
    setLeaf(
      tree,
      leaf,
      following < length ? findMergedRank(region, rank, load<i32>(records + 12 * following)) : NO_TOKEN,
    );
    tokenCount--;
  }
  return tokenCount;
}

/** After `countLongPieceTokens`, returns the rank of the token at `index`. */
export function getRemainingPartRank(scratch: usize, index: i32): i32 {
  let part: usize = 0;
  for (let step = 0; step < index; step++) part = load<usize>(scratch + 12 * part, 4);
  return load<i32>(scratch + 12 * part);
}
