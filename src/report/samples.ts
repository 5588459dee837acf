/** Identifies a record. All samples are plain JSON, and are masked when masking is on. */
export interface RecordLabel {
  position: number;
  id: string;
  url: string | null;
  /** Set if the record is from an earlier run. */
  run?: string;
}

export interface Example extends RecordLabel {
  title: string | null;
  excerpt: string | null;
  chars: number | null;
  language: string | null;
  confidence: number | null;
  duplicateOf?: RecordLabel;
}

/** A near duplicate or a variant, and the kept record that it matched. */
export interface DuplicatePair {
  similarity: number;
  /** Set for a variant: the kind of difference for which it was kept. */
  difference?: string;
  first: RecordLabel & { text?: string };
  copy: RecordLabel & { text: string };
  /** The first record is of this run, but its text had been evicted from the spool. */
  isTextEvicted: boolean;
}

/** The earliest variant of a boilerplate line, and how often any variant was removed. */
export interface RemovedLine {
  position: number;
  line: string;
  count: number;
}

/** A kept record, or one of its chunks as it will be embedded. */
export interface KeptText extends RecordLabel {
  /** A pseudorandom number. The texts with the lowest are the sample. */
  rank: number;
  text: string;
  tokens: number | null;
  chunk?: { index: number; count: number };
}

/** A mask such as `[EMAIL]`, with the text on each side. */
export interface MaskContext extends RecordLabel {
  before: string;
  mask: string;
  after: string;
}

export interface KeptSamples {
  texts: KeptText[];
  /** The number of chunks with each token count. */
  chunkTokenCounts: Record<number, number>;
  /** From the earliest records of each personal-data type. */
  masks: Record<string, MaskContext[]>;
}

/** The data that the clean page shows in addition to the summary. */
export interface ReportSamples {
  /** The earliest records of each reason and quality flag. */
  examples: Record<string, Example[]>;
  /** The least similar pairs, at most one per cluster. */
  pairs: DuplicatePair[];
  /** The variants that are most similar to their look-alike, at most one for each. */
  variantPairs: DuplicatePair[];
  /** How many near duplicates have each similarity. */
  similarities: Record<number, number>;
  /** By the key that the variants of a line share. The boilerplate model bounds the number of keys. */
  boilerplate: Record<string, RemovedLine>;
  kept: KeptSamples;
  /** Records with any quality flag, and kept records with any personal data. */
  flagged: number;
  withPersonalData: number;
}

export interface DuplicateCluster {
  size: number;
  first: RecordLabel & { kept: boolean; text?: string };
  duplicates: { id: string; url: string | null; similarity: number }[];
}
