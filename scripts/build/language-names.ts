// Writes the English name of each language for the report. `Intl.DisplayNames` takes 25 ms to load its locale data.
import { writeFileSync } from 'node:fs';
import { getAssetUrl } from '../../src/kernel/modules.ts';
import { LANGUAGES } from '../../src/text/language/codes.ts';

const displayNames = new Intl.DisplayNames('en', { type: 'language' });
const names = Object.fromEntries(LANGUAGES.map((code) => [code, displayNames.of(code)]));
writeFileSync(getAssetUrl('language-names.json'), JSON.stringify(names));
