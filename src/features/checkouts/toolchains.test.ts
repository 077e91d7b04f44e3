import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandsFor, TELLING_FILES } from './toolchains.ts';

const pkg = (scripts, more = {}) => ({ 'package.json': JSON.stringify({ scripts, ...more }) });
const tested = pkg({ test: 'jest' });
const PYTEST = '[[package]]\r\nname = "pytest"\r\n';

test.each([
  [{ ...pkg({ test: 'jest', dev: 'vite', start: 'x' }), 'package-lock.json': '' }, 'npm ci', 'npm test', 'npm run dev'],
  [{ ...tested, 'pnpm-lock.yaml': '' }, 'pnpm install --frozen-lockfile', 'pnpm test'],
  [{ ...tested, 'yarn.lock': '# yarn lockfile v1\n' }, 'yarn install --frozen-lockfile', 'yarn test'],
  [{ ...tested, 'yarn.lock': '#\r\n__metadata:\r\n' }, 'yarn install --immutable', 'yarn test'],
  [{ ...tested, 'bun.lockb': '' }, 'bun install --frozen-lockfile', 'bun run test'],
  [{ ...pkg({}, { packageManager: 'npm@10' }), 'yarn.lock': '', 'package-lock.json': '' }, 'npm ci'],
  [pkg({ test: 'vitest' }, { devDependencies: { vitest: '4' } }), 'npm install --no-package-lock', 'CI=true npm test'],
  [pkg({ test: 'echo "Error: no test specified" && exit 1' })],
  [{ 'package.json': '{ broken', 'package-lock.json': '' }],
  [{ 'uv.lock': PYTEST }, 'uv sync --locked', 'uv run pytest'],
  [{ 'poetry.lock': PYTEST }, 'poetry install', 'poetry run pytest'],
  [{ 'poetry.lock': '' }, 'poetry install'],
  [{ 'Cargo.toml': '', 'Cargo.lock': '' }, 'cargo fetch --locked', 'cargo test'],
  [{ Gemfile: '', '.rspec': '', 'bin/rails': '' }, 'bundle install', 'bundle exec rspec', 'bin/rails server'],
  [{ Gemfile: '', Rakefile: 'Rake::TestTask.new' }, 'bundle install', 'bundle exec rake test'],
  [{ ...tested, 'go.mod': '', 'package-lock.json': '' }, 'go mod download && npm ci', 'go test ./... && npm test'],
  [{ 'go.mod': '', Makefile: 'all:\r\nlint test: all\r\n\tgo test\r\n' }, 'go mod download', 'make test'],
  [{ Makefile: '.PHONY: test\ntest := 1\n# test:\nunit-test:\n\ttest : x\ncheck::\n' }, undefined, 'make check'],
])('%j', (files, ...[setup, check, run]) => {
  expect(commandsFor(files)).toEqual({ setup, check, run });
});

test("no text of a project's files reaches a command, whatever they hold", () => {
  const marked = fc.string().map((text) => `${text}§`);
  const manifest = fc.record({
    packageManager: marked.map((text) => `pnpm@${text}`),
    scripts: fc.oneof(fc.dictionary(fc.oneof(marked, fc.constantFrom('test', 'dev')), marked), fc.jsonValue()),
  });
  const text = fc.oneof(
    marked,
    fc.json(),
    manifest.map(JSON.stringify),
    marked.map((name) => `test ${name}:`),
  );
  fc.assert(
    fc.property(fc.dictionary(fc.constantFrom(...TELLING_FILES), text), (files) => {
      for (const line of Object.values(commandsFor(files))) expect(line ?? 'none').toMatch(/^[\w &=./-]+$/);
    }),
  );
});
