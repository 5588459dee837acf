import * as z from 'zod';
import type { Fingerprint } from '../dedup/fingerprint.ts';
import { hash128 } from '../text/hash.ts';
import { Masker } from './support/masker.ts';
import { defineStage, describeOption } from './support/stage-definition.ts';
import type { Content } from './support/text-record.ts';

const OPTIONS = {
  exactDedup: z
    .boolean()
    .default(true)
    .meta(describeOption('Remove exact duplicates', 'Reject repeats of an earlier text.')),
  nearDedup: z
    .boolean()
    .default(true)
    .meta(
      describeOption('Remove near duplicates', 'Reject texts that share most five-word phrases with an earlier one.'),
    ),
  nearDupThreshold: z
    .number()
    .min(0.3)
    .max(1)
    .default(0.85)
    .meta(
      describeOption('Near-duplicate threshold', 'Minimum similarity of a near duplicate. Try 0.7 under 100 words.'),
    ),
  keepVariants: z
    .boolean()
    .default(true)
    .meta(
      describeOption(
        'Keep variants',
        'Keep a similar record whose heading, numbers, operators or a whole passage differ.',
      ),
    ),
  dedupIndexReadOnly: z
    .boolean()
    .default(false)
    .meta(describeOption('Only read the index', 'Reject what the duplicate index holds, and add nothing to it.')),
};

/** Computes the document's fingerprint. The pipeline compares fingerprints in input order, with `src/dedup`. */
export const duplicatesStage = defineStage({
  name: 'duplicates',
  version: 1,
  section: 'duplicates',
  options: OPTIONS,

  counters: { variants_kept: 0 },

  updateCounters(counters, { isKept, variant }) {
    if (isKept && variant) counters.variants_kept++;
  },

  // Records that were saved without digests would remove their variants. Those with digests serve either setting.
  acceptsSetting: (name, stored) => name === 'keepVariants' && stored === undefined,

  getSettings: ({ exactDedup, nearDedup, nearDupThreshold, keepVariants, preset }) => ({
    keepVariants: nearDedup && !keepVariants ? false : undefined,
    exactDedup,
    nearDedup,
    nearDupThreshold,
    'preset chat': preset === 'chat',
  }),

  async createProcessor(options) {
    if (options.mode === 'manifest') return undefined;
    const minHash = options.nearDedup ? await import('../text/minhash.ts') : undefined;
    const computeDigest =
      options.nearDedup && options.keepVariants ? await loadDigestFunction(options.preset) : undefined;
    const masker = new Masker(options);
    return (document) => {
      const { content } = document;
      const fingerprint: Fingerprint = {
        hash: hash128(content.exactDedupKey),
        signature: undefined,
        digest: undefined,
        id: masker.maskId(document.id),
        url: masker.maskValue(document.url),
      };
      if (minHash && !document.duplicateCheck?.isExactCopy(fingerprint)) {
        fingerprint.signature = minHash.computeMinHash(content.nearDedupText);
        fingerprint.digest = fingerprint.signature && computeDigest?.(content);
      }
      document.setFingerprint(fingerprint);
      return undefined;
    };
  },
});

async function loadDigestFunction(preset: string | undefined): Promise<(content: Content) => Uint32Array> {
  const { computeDigest } = await import('../dedup/digest.ts');
  if (preset !== 'chat') return ({ parsedText }) => computeDigest([parsedText]);
  const { computeConversationDigest } = await import('../dedup/conversation-digest.ts');
  return ({ parsedText, comparisonFields: fields }) =>
    fields ? computeConversationDigest(fields) : computeDigest([parsedText]);
}
