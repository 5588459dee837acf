// Installs the package as a new user would, which needs the npm registry. The git URL serves the last commit.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { createIsolatedEnv, createTempDirectory, ROOT, readJson, writeJsonl } from './support/cli.ts';

/** npm keeps its own settings and cache, but not those of the script that started this test. */
const outerEnv = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_|^NODE_TEST/.test(name)));
const run = (command, cwd, env = {}) =>
  execSync(command, { cwd, encoding: 'utf8', stdio: 'pipe', env: { ...createIsolatedEnv(), ...outerEnv, ...env } });

const USER_SCRIPT = `
import { cleanRecords, type CleanSummary, validateJsonl } from 'llm-dataset-cleaner';
const summary: CleanSummary = (await cleanRecords(['One.', 'One.'], { pii: 'mask' })).summary;
// @ts-expect-error: not a value of the option
await cleanRecords([], { pii: 'hide' }).catch(() => {});
console.log(summary.records_kept, typeof validateJsonl);
`;

function tryAsUser(specifier) {
  const cwd = createTempDirectory();
  run(`npm init -y && npm install --no-audit --no-fund ${specifier}`, cwd);
  for (const peer of Object.keys(readJson(join(ROOT, 'package.json')).peerDependencies))
    assert.equal(existsSync(join(cwd, 'node_modules', peer)), false, peer);

  cpSync(join(ROOT, 'sample/sample.jsonl'), join(cwd, 'pages.jsonl'));
  assert.match(run('npx --no cleanllm clean pages.jsonl --outdir out --chunking', cwd), /^Read 300 records: 255 kept/);
  const chat = {
    id: 'a',
    messages: [
      { role: 'user', content: 'Tide?' },
      { role: 'assistant', content: 'Low.' },
    ],
  };
  writeJsonl(join(cwd, 'chats.jsonl'), [chat, chat]);
  assert.equal(run('npx --no cleanllm dedup chats.jsonl -o -', cwd), `${JSON.stringify(chat)}\n`);
  assert.throws(
    () => run('npx --no cleanllm ifd-score chats.jsonl -o scored.jsonl', cwd),
    /npm install.*@huggingface\/transformers/,
  );
  assert.throws(() => run('npx --no cleanllm worker --queue redis://127.0.0.1:9', cwd), /npm install bullmq ioredis/);

  writeFileSync(join(cwd, 'user.mts'), USER_SCRIPT);
  run(
    `"${join(ROOT, 'node_modules/.bin/tsc')}" --noEmit --strict --skipLibCheck --module nodenext --target esnext user.mts`,
    cwd,
  );
  assert.equal(run('node user.mts', cwd), '1 function\n');
}

test('the package from npm pack works in an empty directory', () => {
  const directory = createTempDirectory();
  tryAsUser(
    join(directory, run(`npm pack --silent --pack-destination "${directory}"`, ROOT).trim().split('\n').at(-1)),
  );
});

test('so does the package from a git URL', () => tryAsUser(`git+file://${ROOT}`));

test("the Dockerfile's steps, run by hand, give an Actor that cleans the sample", () => {
  const stages = [];
  for (const [, instruction, rest] of readFileSync(join(ROOT, 'Dockerfile'), 'utf8').matchAll(
    /^(FROM|COPY|RUN|CMD) (.*)$/gm,
  )) {
    if (instruction === 'FROM') stages.push(createTempDirectory());
    const cwd = stages.at(-1);
    if (instruction === 'RUN') run(rest, cwd);
    if (instruction === 'CMD') assert.match(run(JSON.parse(rest).at(-1), cwd), /Read 300 records: 255 kept/);
    if (instruction !== 'COPY') continue;
    const paths = rest.split(' ').filter((word) => !word.startsWith('--'));
    const target = paths.pop();
    for (const path of paths) {
      const from = rest.includes('--from=') ? path.replace('/home/myuser', stages[0]) : join(ROOT, path);
      cpSync(from, join(cwd, target === './' ? path : target), { recursive: true, verbatimSymlinks: true });
    }
  }
  assert.equal(readJson(join(stages[1], 'storage/key_value_stores/default/SUMMARY.json')).records_kept, 255);
  assert.equal(existsSync(join(stages[1], 'node_modules/typescript')), false);
});
