import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PAGE, page } from '../../../scripts/generate-cli-reference.ts';
import { complete } from './completion/complete.ts';
import { defineCommands } from './main.ts';

const program = await defineCommands();

const NO_SERVER = { agents: () => ({ claude: 'Claude Code', codex: 'Codex' }), dial: async () => null };
const offered = async (words) =>
  (await complete(program, words, NO_SERVER)).split('\n').map((line) => line.split('\t')[0]);

test('docs/reference/commands.md is up to date', () => {
  expect(readFileSync(PAGE, 'utf8'), 'It is stale. Run `npm run docs`.').toBe(page);
});

test('every command of a long list is in a group of help.ts', () => {
  const help = program.createHelp();
  const long = [program, ...program.commands].filter(({ commands }) => commands.length > 8);
  expect(long.map((parent) => parent.name())).toEqual(['paddock', 'review', 'task']);
  const ungrouped = long.flatMap((parent) => help.visibleCommands(parent).filter((command) => !command.helpGroup()));
  expect(ungrouped.map((command) => command.name())).toEqual([]);
});

test('the help opens with ten everyday commands, and gives each command one line', () => {
  const [, first, ...others] = program
    .helpInformation()
    .split(/\n\n(?=.*:\n)/)
    .slice(1);
  expect(first).toMatch(/^Everyday:(\n {2}\w.*){10}$/);
  expect([first, ...others].join('\n').match(/^ {3}.*/gm)).toBeNull();
});

test.each([
  ['gro', 'words group'],
  ['__', 'words'],
  ['group start-worker --mem', 'words --memory-mb'],
  ['new --name group --agent c', 'words claude codex'],
  ['new --agent=co', 'words codex'],
  ['new --cwd ', 'folders'],
  ['new -- ls --ag', 'files'],
  ['wait x --state idle,bl', 'words idle,blocked'],
  ['completion ', 'words bash zsh fish'],
  ['read ', 'words'],
])('"%s" completes to: %s', async (line, expected) => {
  expect((await offered(line.split(' '))).join(' ')).toBe(expected);
});

test('whatever was typed, each candidate goes on from its last word', async () => {
  const word = fc.oneof(fc.constantFrom('group', 'new', 'wait', '--agent', '--state', '--', '-', ''), fc.string());
  await fc.assert(
    fc.asyncProperty(fc.array(word, { minLength: 1, maxLength: 5 }), async (words) => {
      const [kind, ...candidates] = await offered(words);
      expect(['words', 'files', 'folders']).toContain(kind);
      const typed = words
        .at(-1)
        .replace(/^--[^=]+=/, '')
        .toLowerCase();
      expect(candidates.filter((candidate) => !candidate.toLowerCase().startsWith(typed))).toEqual([]);
    }),
  );
});
