import { createReadStream } from 'node:fs';
import type { Source } from '../core/source.ts';
import { createStreamSource } from '../io/sources/open-source.ts';

const SAMPLE = new URL('../../sample/sample.jsonl', import.meta.url);

export const openSample = (): Source =>
  createStreamSource('bundled-sample:sample.jsonl', async () => createReadStream(SAMPLE));
