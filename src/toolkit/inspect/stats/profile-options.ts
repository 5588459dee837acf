import { DEFAULT_TOKENIZER, TOKENIZER_DESCRIPTION } from '../../../tokenizer/index.ts';
import {
  boolean,
  choice,
  integer,
  list,
  nonEmptyText,
  optional,
  text,
  withDefault,
} from '../../options/declare-option.ts';
import { sourceOptions } from '../../options/shared-options.ts';
import { SCHEMAS } from '../../rules/row-schemas.ts';

export const topValueCount = withDefault(integer({ min: 0 }), 10, 'values of each key to show in the summary', {
  valueName: 'count',
});

/** The options that `stats` and `compare` share. `requires` names the option that enables them. */
export const createProfileOptions = (requires?: string) => ({
  schema: optional(choice(SCHEMAS), 'report the rows that are invalid under this schema as errors', { requires }),
  keys: withDefault(list(text()), ['source', 'difficulty_bucket'], 'top-level keys whose values are counted', {
    valueName: 'names',
    isCommaSeparated: true,
    requires,
  }),
  tokenizer: withDefault(nonEmptyText(), DEFAULT_TOKENIZER, TOKENIZER_DESCRIPTION, { valueName: 'name', requires }),
  tokens: withDefault(boolean(), true, 'count tokens', { requires }),
  ...sourceOptions,
});
