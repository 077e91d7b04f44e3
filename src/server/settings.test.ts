import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { grantsFrom } from '../features/groups/grants.ts';
import { DEFAULTS as TASK_DEFAULTS } from '../features/tasks/sandbox-specs.ts';
import { parseConfig } from '../platform/config/parse.ts';
import { projectConfig, userConfig } from '../protocol/config.ts';
import { DEFAULTS as KUBERNETES_DEFAULTS } from '../sandboxes/kubernetes/objects.ts';

const ROOT = join(import.meta.dirname, '../..');
const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((path) => `docs/${path}`)];

test('every default is accepted as a setting', () => {
  const { workers, memoryMb, memberMemoryMb, pids, sandbox } = grantsFrom({});
  const group = { workers, memory_mb: memoryMb, member_memory_mb: memberMemoryMb, pids, sandbox };
  const declared = userConfig.parse({});
  const user = { ...declared, group, tasks: { ...declared.tasks, ...TASK_DEFAULTS, kubernetes: KUBERNETES_DEFAULTS } };
  expect(userConfig.parse(user)).toEqual(user);
  const project = { ...projectConfig.parse({}), group };
  expect(projectConfig.parse(project)).toEqual(project);
});

test('every example in the docs is accepted, also with the defaults that its comments give', () => {
  const examples = PAGES.filter((page) => page.endsWith('.md')).flatMap((page) =>
    [...readFileSync(join(ROOT, page), 'utf8').matchAll(/```toml\n(.*?)```/gs)].map(([, text]) => ({ page, text })),
  );
  expect(examples.length).toBeGreaterThan(10);
  for (const { page, text } of examples) {
    const schema = /^\[(worktrees|recipes)/m.test(text) ? projectConfig : userConfig;
    const withDefaults = text.replace(/= .*# default: (\d+|true|false)\b.*/g, '= $1');
    for (const toml of [text, withDefaults]) expect(() => parseConfig(page, toml, schema)).not.toThrow();
  }
});
