// Writes dist/assets: the WebAssembly modules, then the tables, some of which are built with those modules.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import asc from 'assemblyscript/asc';

const ROOT = join(import.meta.dirname, '../..');
const COMMON_FLAGS = ['-O3', '--runtime', 'stub', '--enable', 'simd', '--noAssert', '--disableWarning', '112'];

/** The entry file and flags of each module. */
const MODULES = {
  'kernel.wasm': ['index.ts', '--importMemory'],
  'blocks.wasm': ['blocks/index.ts', '--importMemory', '--use', 'abort='],
  'json-scanner.wasm': ['json-scanner.ts'],
};

/** Each runs in a process of its own, so that it starts with an empty kernel. */
const TABLE_SCRIPTS = [
  'character-table',
  'token-tables',
  'language-model',
  'language-names',
  'prose-roles',
  'normalization-flags',
  'pii-triggers',
  'rule-triggers',
];

for (const [name, [entry, ...flags]] of Object.entries(MODULES)) {
  const paths = [`src/kernel/assembly/${entry}`, '--baseDir', ROOT, '--outFile', `dist/assets/${name}`];
  // `--debug` among this script's arguments keeps the function names for a profiler.
  const args = [...paths, ...COMMON_FLAGS, ...flags, ...process.argv.slice(2)];
  const { error } = await asc.main(args, { stderr: process.stderr });
  if (error) throw error;
}
for (const script of TABLE_SCRIPTS)
  execFileSync(process.execPath, [join(import.meta.dirname, `${script}.ts`)], { stdio: 'inherit' });
