import { type Command, Option } from 'commander';
import { getRecipe, RECIPE_KINDS, RECIPES, writeRecipe } from '../../toolkit/pipeline/recipes.ts';
import { addExamples } from '../flags.ts';

const EXAMPLES = {
  list: 'recipes list',
  show: 'recipes show cp_pipeline_cp_portable',
  write: 'recipes write cp_bundle --outdir bootstrap/',
};

export function define(command: Command): void {
  addExamples(command, Object.values(EXAMPLES));
  const addSubcommand = (name: keyof typeof EXAMPLES, description: string): Command =>
    addExamples(command.command(name).description(description), [EXAMPLES[name]]);

  addSubcommand('list', 'List the recipes')
    .addOption(new Option('--kind <kind>', 'only recipes of this kind').choices(RECIPE_KINDS))
    .action((flags) => {
      for (const { name, kind, description } of RECIPES) {
        if (kind === (flags.kind ?? kind)) process.stdout.write(`${name}\t${kind}\t${description}\n`);
      }
    });
  addSubcommand('show', 'Print a recipe')
    .argument('<name>')
    .action((name) => {
      const { kind, files } = getRecipe(name);
      for (const [file, text] of Object.entries(files))
        process.stdout.write(kind === 'bundle' ? `==> ${file} <==\n${text}\n` : text);
    });
  addSubcommand('write', 'Write a recipe to a file or a directory')
    .argument('<name>')
    .option('-o, --out <file>', 'file to write')
    .option('--outdir <directory>', 'directory to write to; a bundle needs one')
    .option('--overwrite', 'replace files with different content')
    .action(async (name, flags) => {
      for (const path of await writeRecipe(name, flags)) if (path !== '-') process.stdout.write(`Wrote ${path}\n`);
    });
}
