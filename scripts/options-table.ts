/** The table of options in docs/clean.md, made from the input schema. Run as a script, it rewrites that table. */
import { readFileSync, writeFileSync } from 'node:fs';
import { serializeInputSchema } from './input-schema.ts';

const PAGE = new URL('../docs/clean.md', import.meta.url);

interface Property {
  title: string;
  description: string;
  type: string;
  default?: unknown;
  enum?: string[];
  minimum?: number;
  maximum?: number;
}

function describeValues({ enum: choices, minimum, maximum }: Property): string {
  if (choices) return ` One of ${choices.map((choice) => `\`${choice}\``).join(', ')}.`;
  if (maximum !== undefined) return ` From ${minimum} to ${maximum.toLocaleString('en-US')}.`;
  return (minimum ?? 0) > 1 ? ` At least ${minimum}.` : '';
}

export function getOptionRows(): string[] {
  const properties: Record<string, Property> = JSON.parse(serializeInputSchema()).properties;
  return Object.entries(properties).map(([name, property]) => {
    const defaultValue = 'default' in property ? `\`${JSON.stringify(property.default).replaceAll(',', ', ')}\`` : '';
    return `| \`${name}\` | ${defaultValue} | **${property.title}.** ${property.description}${describeValues(property)} |`;
  });
}

if (import.meta.main) {
  const table = ['| Option | Default | Meaning |', '|---|---|---|', ...getOptionRows()].join('\n');
  const page = readFileSync(PAGE, 'utf8');
  writeFileSync(
    PAGE,
    page.replace(/(?<=<!-- options -->\n).*(?=<!-- \/options -->)/s, () => `\n${table}\n\n`),
  );
}
