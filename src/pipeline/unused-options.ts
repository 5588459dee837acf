import { isDeepStrictEqual } from 'node:util';
import { duplicatesStage } from '../stages/duplicates.ts';
import { EXPORT_OPTIONS, MANIFEST_OPTIONS, OPTIONS, type Options } from './options.ts';

type OptionName = keyof typeof OPTIONS;

/** Options, the condition under which they have no effect, and its description. */
const RULES: [names: string[], isUnused: (options: Options) => boolean, condition: string][] = [
  [Object.keys(MANIFEST_OPTIONS), ({ mode }) => mode === 'clean', 'outside manifest mode'],
  [
    Object.keys({ ...duplicatesStage.options, ...EXPORT_OPTIONS }),
    ({ mode }) => mode === 'manifest',
    'in manifest mode',
  ],
  [['chunkSize', 'chunkOverlap', 'chunkMaxTokens'], ({ chunking }) => !chunking, 'without chunking'],
  [
    ['nearDupThreshold', 'keepVariants'],
    ({ mode, nearDedup }) => mode !== 'manifest' && !nearDedup,
    'without nearDedup',
  ],
  [['minLanguageConfidence'], ({ languages }) => languages.length === 0, 'without languages'],
  [['minChars'], ({ quality }) => quality === 'off', 'with quality off'],
  [['piiTypes'], ({ pii }) => pii === 'off', 'with pii off'],
  [['textFields'], ({ preset }) => preset !== undefined && preset !== 'generic', 'with this preset'],
];

/**
 * Names the options that were changed from their default but have no effect. They are no error, because Console keeps
 * the values of a saved task's inactive fields.
 */
export function getUnusedOptionWarnings(options: Options): string[] {
  const isChanged = (name: string): boolean => {
    const value = options[name as OptionName];
    return value !== undefined && !isDeepStrictEqual(value, OPTIONS[name as OptionName].parse(undefined));
  };
  return RULES.flatMap(([names, isUnused, condition]) => {
    const unusedNames = isUnused(options) ? names.filter(isChanged) : [];
    return unusedNames.length > 0 ? `These options have no effect ${condition}: ${unusedNames.join(', ')}.` : [];
  });
}
