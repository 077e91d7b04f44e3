import fc from 'fast-check';
import { expect, test } from 'vitest';
import { widthOf } from '../tui/chrome/line.ts';
import { describeItem } from './inbox-text.ts';
import { describePane, shortName, whereOf } from './names.ts';
import { paneTable } from './pane-text.ts';
import { describeTask, taskTable } from './task-text.ts';

const workspaces = new Map([['w', 'shop']]);
const since = '2026-01-01T00:00:00Z';
const named = { id: 't1', title: 'Fix the login', branch: 'fix-login' };
const pane = {
  id: 'p1',
  name: 'tansy',
  label: named.title,
  task: named,
  workspace: 'w',
  cwd: '/work',
  agent: 'claude',
  state: 'blocked',
  command: [],
  exitCode: null,
};

test('work is shown by its title, its workspace and its branch', () => {
  const where = whereOf(pane, workspaces);
  const item = {
    id: 'p1-1',
    pane: 'p1',
    where,
    kind: 'permission',
    text: 'make',
    since,
    options: [],
    answers: ['allow'],
  };
  expect(describeItem(item, [pane], [])).toMatch(
    /^p1-1 {2}Fix the login \(claude\) {2}permission .* in shop, on fix-login\n/,
  );
  expect(describePane(pane, where)).toBe('"Fix the login" (tansy, in shop, on fix-login)');
  expect(paneTable([pane], workspaces)).toMatch(
    /\ntansy +p1 +blocked +claude +Fix the login +shop +fix-login +\/work$/,
  );
});

test('only a host task that nobody attends is said to have no isolation', () => {
  const task = {
    ...named,
    sandbox: 'host',
    status: 'running',
    statusSince: since,
    pane: 'p1',
    agent: 'claude',
    project: '/shop',
    files: '/work',
    refused: [],
    after: [],
    alternatives: [],
    setup: { state: 'none', notCopied: [] },
    check: { state: 'none' },
    diff: { files: 0 },
    costUsd: null,
    estimatedCostUsd: null,
  };
  const said = (attended) => [taskTable([{ ...task, attended }], [pane]), describeTask({ ...task, attended })];
  expect(said(true)[0]).toMatch(/running +claude: blocked +host +Fix the login +fix-login/);
  expect([true, false].map((attended) => said(attended).map((text) => /no isolation/i.test(text)))).toEqual([
    [false, false],
    [true, true],
  ]);
});

test('any label fits its column, on one line, with no escape and no broken character', () => {
  const unit = fc.oneof(
    fc.constantFrom('\x1b', '\n', '\u202e', '漢', '😀'),
    fc.string({ unit: 'binary', maxLength: 1 }),
  );
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 200, size: 'max' }), (label) => {
      expect(widthOf(shortName(label))).toBeLessThanOrEqual(40);
      expect(shortName(label)).not.toMatch(/[\p{Cc}\p{Cs}\u202e]/u);
    }),
  );
});
