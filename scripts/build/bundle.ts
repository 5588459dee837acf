// Bundles src/ into dist/bundle.js, since Node takes longer to load a command's few hundred modules than to run a small job.
// Inside the bundle a module is still evaluated on its first import.
import { globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, posix, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type Plugin } from 'esbuild';

const ROOT = join(import.meta.dirname, '../..');
const SOURCES = join(ROOT, 'src');
const DIST = join(ROOT, 'dist');
/** The packages that most commands load. All others load on demand, from node_modules. */
const BUNDLED_PACKAGES = /^(?:commander|zod|xxhash-wasm)(?:\/|$)/;
/** These enable the compile cache before they import the bundle. */
const PROGRAMS = ['cli.ts', 'main.ts'];
const MAIN_THREAD_MODULES = ['index.ts', 'cli/program.ts', 'actor/start.ts'];
/** A module that passes on its own URL is imported by a worker thread. */
const OWN_URL = /(?<!new URL\(.*, |createRequire\()import\.meta\.url/;
/** The call in pipeline/input/html-field.ts, which esbuild follows only in the form `require(path)`. */
const REQUIRE_CALL = /createRequire\(import\.meta\.url\)\((?=')/g;

const toOutputPath = (path: string): string => path.replaceAll('\\', '/').replace(/\.ts$/, '.js');

/** Gives each module the URL that it would have in dist/ without bundling, so that relative URLs resolve as in src/. */
const preserveModuleUrls: Plugin = {
  name: 'preserve-module-urls',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const url = `new URL('${toOutputPath(relative(SOURCES, path))}', import.meta.url).href`;
      const source = readFileSync(path, 'utf8').replace(REQUIRE_CALL, 'require(');
      return { contents: source.replaceAll('import.meta.url', url), loader: 'ts' };
    });
  },
};

/** A static import would move to the top of the bundle and load at start-up, so it becomes a call in its module. */
const deferPackages: Plugin = {
  name: 'defer-packages',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, kind }) => {
      if (BUNDLED_PACKAGES.test(path)) return undefined;
      return kind === 'dynamic-import' ? { path, external: true } : { path, namespace: 'package' };
    });
    bundler.onLoad({ filter: /./, namespace: 'package' }, ({ path }) => ({
      contents: `module.exports = ${isBuiltin(path) ? 'deferBuiltin' : 'requirePackage'}('${path}');`,
    }));
  },
};

/**
 * `requirePackage` resolves as `import` does, so that a package is the same instance however it is loaded.
 * `deferBuiltin` loads a module of Node when one of its exports is first read: commander imports `child_process`.
 */
const LOADERS = `
const { createRequire } = process.getBuiltinModule('node:module');
const { fileURLToPath } = process.getBuiltinModule('node:url');
const requirePackage = (name) => createRequire(import.meta.url)(fileURLToPath(import.meta.resolve(name)));
const deferBuiltin = (name) => Object.create(new Proxy({}, {
  get: (_, key, exports) => Object.defineProperty(exports, key, { value: process.getBuiltinModule(name)[key] })[key],
}));`;

function writeOutput(path: string, lines: string[]): void {
  const outputPath = join(DIST, toOutputPath(path));
  mkdirSync(dirname(outputPath), { recursive: true });
  // `npm link` sets the mode of a program only once, and each build creates the file again.
  writeFileSync(outputPath, `${lines.join('\n')}\n`, { mode: lines[0].startsWith('#!') ? 0o755 : 0o644 });
}

const workerModules = globSync('**/*.ts', { cwd: SOURCES })
  .filter((path) => OWN_URL.test(readFileSync(join(SOURCES, path), 'utf8')))
  .map((path) => path.replaceAll('\\', '/'))
  .concat('queue/processor.ts');
const entryModules = [...MAIN_THREAD_MODULES, ...workerModules];

for (const path of globSync('**/*.js', { cwd: DIST })) rmSync(join(DIST, path));
await build({
  stdin: {
    contents: `export default {${entryModules.map((path) => `'${path}': () => import('./${path}')`)}};`,
    resolveDir: SOURCES,
  },
  outfile: join(DIST, 'bundle.js'),
  bundle: true,
  format: 'esm',
  platform: 'node',
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 200,
  banner: { js: LOADERS },
  plugins: [preserveModuleUrls, deferPackages],
  logLevel: 'warning',
});

// Each entry module gets a file at its own path, which re-exports it from the bundle.
const { default: loaders } = await import(pathToFileURL(join(DIST, 'bundle.js')).href);
for (const path of entryModules) {
  const names = Object.keys(await loaders[path]());
  const bundlePath = `./${posix.relative(posix.dirname(path), 'bundle.js')}`;
  writeOutput(path, [
    ...(workerModules.includes(path) ? [`process.getBuiltinModule('node:module').enableCompileCache();`] : []),
    `const loaded = await (await import('${bundlePath}')).default['${path}']();`,
    ...names.map((name) => `export ${name === 'default' ? name : `const ${name} =`} loaded.${name};`),
  ]);
}
for (const path of PROGRAMS) writeOutput(path, [readFileSync(join(SOURCES, path), 'utf8').replaceAll(".ts'", ".js'")]);
