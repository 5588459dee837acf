import { isKnownLanguage, LANGUAGES } from '../../text/language/codes.ts';
import type { Callbacks, LibraryOptions, Params } from '../operation.ts';
import { createInputError } from '../options/checks.ts';
import { boolean, choice, integer, list, optional, text, toggle, withDefault } from '../options/declare-option.ts';
import { CODE_LANGUAGES, resolveCodeLanguage } from './code-language.ts';
import {
  compileUserPattern,
  GCC_HEADER_PATTERNS,
  NONDETERMINISM_PATTERNS,
  type Pattern,
  PII_PATTERNS,
  PORTABILITY_PATTERNS,
  SECRET_PATTERNS,
} from './forbidden-patterns.ts';

const DROP_RULES = [
  'invalid_json',
  'missing_required_keys',
  'forbidden_pattern',
  'empty_assistant',
  'placeholder',
  'repetitive_response',
  'bad_conversation',
] as const;
export type DropRule = (typeof DROP_RULES)[number];

const FORBIDDEN_ACTIONS = ['redact', 'drop'] as const;

interface Preset {
  patterns: Pattern[];
  dropOn?: DropRule[];
  minAssistantChars?: number;
  removeUrls?: boolean;
  normalizeWhitespace?: boolean;
}

const NO_TEXT_EDITS = { removeUrls: false, normalizeWhitespace: false };
const CPP = { patterns: [...PORTABILITY_PATTERNS, ...GCC_HEADER_PATTERNS], minAssistantChars: 20 };

const PRESETS = {
  general: { patterns: [] },
  security_scan: { patterns: SECRET_PATTERNS, ...NO_TEXT_EDITS },
  pii_scan: { patterns: PII_PATTERNS, ...NO_TEXT_EDITS },
  cpp17_clean: CPP,
  cp_portable: { ...CPP, dropOn: ['forbidden_pattern'] },
  deterministic_only: {
    ...CPP,
    patterns: [...PORTABILITY_PATTERNS, ...NONDETERMINISM_PATTERNS],
    dropOn: ['forbidden_pattern'],
  },
} satisfies Record<string, Preset>;

export type FixPreset = keyof typeof PRESETS;
export const FIX_PRESETS = Object.keys(PRESETS) as FixPreset[];

/** What `scan` and `fix` detect. Each option overrides or extends the preset. */
export const inspectionOptions = {
  preset: optional(choice(FIX_PRESETS), 'a predefined set of patterns and rules'),
  requiredKeys: withDefault(list(text()), ['id', 'messages'], 'a key that each row must have', {
    flag: 'required-key',
    isCommaSeparated: true,
  }),
  forbiddenPatterns: withDefault(list(text()), [], "a pattern to add to the preset's", {
    flag: 'forbidden-pattern',
    valueName: 'regex',
  }),
  minAssistantChars: optional(
    integer({ min: 0 }),
    'a shorter answer counts as empty (default: 1, or 20 with a C++ preset)',
    { valueName: 'count' },
  ),
};

export const fixRuleOptions = {
  ...inspectionOptions,
  dropOn: withDefault(list(choice(DROP_RULES)), [], "drop rows that violate this rule, besides the preset's", {
    valueName: 'rule',
    isCommaSeparated: true,
  }),
  forbiddenAction: optional(choice(FORBIDDEN_ACTIONS), 'what to do when a pattern matches', { valueName: 'action' }),
  maxTokens: optional(integer({ min: 1 }), 'drop rows with more tokens', { valueName: 'count' }),
  keepLanguage: optional(text(), 'drop rows in any other programming or natural language, such as python or en'),
  removeUrls: optional(boolean(), 'remove URLs from prose'),
  normalizeWhitespace: optional(boolean(), 'collapse spaces in prose'),
  fixEncoding: toggle('remove control characters, byte order marks and zero-width spaces'),
  stripBoilerplate: toggle('remove leading and trailing filler phrases from answers'),
  addComplexityTier: toggle('add _complexity_tier: short, medium or long'),
};

export type FixRules = Omit<LibraryOptions<typeof fixRuleOptions>, keyof Callbacks>;

export const NO_IFD_HEURISTIC = 'IFD needs a language model: use `cleanllm ifd-score`.';
export const NO_SYNTHETIC_HEURISTIC =
  'Filler phrases do not show who wrote a text. `cleanllm score-verbosity` measures them.';

export interface ResolvedRules
  extends Pick<FixRules, 'maxTokens' | 'keepLanguage' | 'fixEncoding' | 'stripBoilerplate'> {
  requiredKeys: string[];
  patterns: Pattern[];
  minAssistantChars: number;
  dropOn: Set<DropRule>;
  removeUrls: boolean;
  normalizeWhitespace: boolean;
}

/** Merges the options into their preset. */
export function resolveRules(
  rules: Params<typeof inspectionOptions> & Partial<Params<typeof fixRuleOptions>>,
): ResolvedRules {
  const preset: Preset = PRESETS[rules.preset ?? 'general'];
  const { dropOn: requestedRules = [], forbiddenAction: action } = rules;
  const dropOn = new Set(preset.dropOn).union(new Set(requestedRules));
  if (action === 'drop') dropOn.add('forbidden_pattern');
  if (action === 'redact' && !requestedRules.includes('forbidden_pattern')) dropOn.delete('forbidden_pattern');
  const { maxTokens, keepLanguage, minAssistantChars = preset.minAssistantChars ?? 1 } = rules;
  return {
    requiredKeys: rules.requiredKeys,
    patterns: [...preset.patterns, ...rules.forbiddenPatterns.map(compileUserPattern)],
    minAssistantChars,
    dropOn,
    removeUrls: rules.removeUrls ?? preset.removeUrls ?? true,
    normalizeWhitespace: rules.normalizeWhitespace ?? preset.normalizeWhitespace ?? true,
    fixEncoding: rules.fixEncoding,
    stripBoilerplate: rules.stripBoilerplate,
    maxTokens,
    keepLanguage: keepLanguage === undefined ? undefined : resolveLanguage(keepLanguage),
  };
}

/** A natural language code has precedence over a fence tag: `cs` is Czech, not C#. */
function resolveLanguage(name: string): string {
  const known = isKnownLanguage(name) ? name : resolveCodeLanguage(name);
  if (known) return known;
  throw createInputError(`The language to keep must be one of ${[...CODE_LANGUAGES, ...LANGUAGES].join(', ')}.`);
}
