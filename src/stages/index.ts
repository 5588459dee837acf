import { boilerplateStage } from './boilerplate.ts';
import { chunkingStage } from './chunking.ts';
import { duplicatesStage } from './duplicates.ts';
import { httpErrorStage } from './http-error.ts';
import { languageStage } from './language.ts';
import { maxLengthStage } from './max-length.ts';
import { personalDataStage } from './personal-data.ts';
import { qualityStage } from './quality.ts';
import { stripLinksStage } from './strip-links.ts';
import { tokensStage } from './tokens.ts';
import { userStages } from './user-stages.ts';

/** The built-in stages, in the order in which they run. An edit after `duplicatesStage` needs `runsOnRejected`. */
export const STAGES = [
  httpErrorStage,
  boilerplateStage,
  maxLengthStage,
  userStages,
  duplicatesStage,
  languageStage,
  qualityStage,
  stripLinksStage,
  personalDataStage,
  tokensStage,
  chunkingStage,
] as const;
