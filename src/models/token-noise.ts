import { countCodePoints } from '../text/code-points.ts';
import { type LibraryOptions, type Params, runOperation } from '../toolkit/operation.ts';
import { nonEmptyText, number, withDefault } from '../toolkit/options/declare-option.ts';
import { createModelOptions, DEFAULT_LANGUAGE_MODEL } from './options.ts';
import type { Tokenizer } from './runtime.ts';
import {
  createHighThresholdOption,
  createScoreFieldOption,
  defineScoreOperation,
  scoreOptions,
  scoreWithModel,
} from './score-operation.ts';
import type { ScoreReport, ScoreResult } from './score-rows.ts';
import { computeResponseLosses, encodePassage, loadLanguageModel, type Passage } from './token-losses.ts';

const OPTIONS = {
  ...scoreOptions,
  highThreshold: createHighThresholdOption(['max-noise']),
  ...createModelOptions('language model', DEFAULT_LANGUAGE_MODEL),
  noiseThreshold: withDefault(number({ min: 0 }), 10, 'a token is noise if its loss is above this', {
    valueName: 'nats',
  }),
  noiseScoreField: createScoreFieldOption('_token_noise_score'),
  noiseField: withDefault(nonEmptyText(), '_token_noise_spans', 'field for the noisy spans'),
};

/** Noisy characters in the text of one turn. Offsets are code points, and `end` is exclusive. */
export interface NoiseSpan {
  turn: number;
  start: number;
  end: number;
}

export const operation = defineScoreOperation({
  options: OPTIONS,
  examples: ['score-token data.jsonl -o scored.jsonl'],
  run: scoreTokenNoise,
});

export type TokenNoiseOptions = LibraryOptions<typeof OPTIONS>;

/** Adds `_token_noise_score`, the fraction of response tokens whose loss exceeds the threshold, and their spans. */
export const scoreTokenJsonl = (input: string, output: string, options: TokenNoiseOptions = {}): Promise<ScoreReport> =>
  runOperation(operation, { ...options, input, output });

async function scoreTokenNoise(params: Params<typeof OPTIONS>): Promise<ScoreReport> {
  const threshold = params.noiseThreshold;
  return scoreWithModel(params, {
    tool: 'score_token',
    scoreField: params.noiseScoreField,
    detailFields: { _token_noise_spans: params.noiseField },
    settings: { threshold },
    loadModel: () => loadLanguageModel(params),
    async computeScores(model, dialogues, onProgress) {
      const passages = dialogues.map((dialogue) => encodePassage(model, dialogue));
      const losses = await computeResponseLosses(model, passages, onProgress);
      return passages.map((passage, index) => computeNoiseScore(model.tokenizer, passage, losses[index], threshold));
    },
  });
}

function computeNoiseScore(tokenizer: Tokenizer, passage: Passage, losses: number[][], threshold: number): ScoreResult {
  const tokenLosses = losses.flat();
  if (tokenLosses.some(Number.isNaN)) return 'not_finite';
  const spans = passage.responses.map(({ part, start, end }, index) => {
    if (part.isCall) return [];
    const isNoisy = losses[index].map((loss) => loss > threshold);
    const ranges = findNoisyRanges(tokenizer, passage.ids.slice(start, end), isNoisy, part.text);
    return ranges?.map(([start, end]): NoiseSpan => ({ turn: part.turnIndex, start, end }));
  });
  return {
    score: tokenLosses.filter((loss) => loss > threshold).length / tokenLosses.length,
    details: { _token_noise_spans: spans.includes(undefined) ? null : spans.flat() },
    truncated: passage.truncated,
  };
}

/**
 * The tokenizer returns no offsets, so they are derived from the lengths of decoded prefixes. A multi-token character
 * belongs to each of its tokens. Undefined when decoding does not reproduce `text`.
 */
function findNoisyRanges(
  tokenizer: Tokenizer,
  ids: number[],
  isNoisy: boolean[],
  text: string,
): number[][] | undefined {
  const source = text.toWellFormed();
  const getOffsetBefore = (position: number): { whole: number; withPartial: number } | undefined => {
    const decoded = tokenizer.decode(ids.slice(0, position));
    const whole = source.startsWith(decoded) ? decoded : decoded.replace(/\ufffd{1,3}$/, '');
    if (!source.startsWith(whole)) return undefined;
    const length = countCodePoints(whole);
    return { whole: length, withPartial: whole === decoded ? length : length + 1 };
  };
  const ranges: number[][] = [];
  for (let first = isNoisy.indexOf(true); first !== -1;) {
    let after = first;
    while (isNoisy[after]) after++;
    const start = getOffsetBefore(first)?.whole;
    const end = getOffsetBefore(after)?.withPartial;
    if (start === undefined || end === undefined) return undefined;
    const last = ranges.at(-1);
    if (last && start <= last[1]) last[1] = end;
    else ranges.push([start, end]);
    first = isNoisy.indexOf(true, after);
  }
  return ranges;
}
