import { readFileSync } from 'node:fs';
import { getAssetUrl } from '../../kernel/modules.ts';

let names: Record<string, string> | undefined;

/** The English name of one of `LANGUAGES`, from the file that scripts/build/language-names.ts writes. */
export function getLanguageName(code: string): string | undefined {
  names ??= JSON.parse(readFileSync(getAssetUrl('language-names.json'), 'utf8'));
  return names?.[code];
}
