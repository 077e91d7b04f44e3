// An instance as a heavy user's is, times a factor: panes in workspaces, conversations, checkouts, tasks and mail.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mapFewAtOnce } from '../../src/platform/concurrency.ts';
import type { Api } from '../../src/protocol/contract/index.ts';
import { startMockForge } from '../rig/github.ts';
import type { Scratch } from '../rig/scratch.ts';
import { eventually } from '../rig/waiting.ts';
import { writeConversations } from './conversations.ts';
import type { Random } from './random.ts';

export const USUAL = { panes: 30, workspaces: 6, conversations: 2000, worktrees: 20, tasks: 100, mail: 100 };

const BYTES_PER_CONVERSATION = 12_000;

/** These have run, and await review. All other tasks stay queued. */
const FINISHED_TASKS = 3;

/** In place of Claude Code, so that no time is an agent's own. It takes each line, or each paste, for a turn.
 * Asked one question, it finds one fault. */
const STAND_IN = `#!/bin/sh
case " $* " in *' -p '*) cat >/dev/null; exec echo 'done-0:1: Why?' ;; esac
report() { printf '\\033]7501;state=%s:app=claude-code\\007' "$1"; }
printf %s "$PADDOCK_CREDENTIAL" >"$HOME/credential-$PADDOCK_PANE"
printf '\\033[?2004h'
report idle
while read -r line; do
  case $line in *'[201~') pasting= ;; *'[200~'*) pasting=1 ;; esac
  [ -n "$pasting" ] || { report working; report done; }
done
`;

export const credentialOf = (scratch: Scratch, standIn: { id: string }): string =>
  readFileSync(scratch.path(`credential-${standIn.id}`), 'utf8');

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

const report = (index: number) => `state=${['working', 'done', 'blocked:kind=permission'][index % 3]}:app=script`;

export const projectOf = (scratch: Scratch, index: number): string => scratch.path(`project-${index}`);

export async function makeProject(scratch: Scratch, project: string): Promise<void> {
  writeFileSync(scratch.path('.gitconfig'), '[user]\nname = B\nemail = b@example.com\n');
  mkdirSync(project);
  for (const file of upTo(40)) writeFileSync(join(project, `file-${file}.txt`), `${file}\n`.repeat(100));
  await scratch.run('sh', '-c', `cd "$0" && git init -q -b main && git add . && git commit -q -m Start`, project);
}

/** A shell line that leaves a commit, and an uncommitted change that clashes with every fortieth other. */
export const workIn = (index: number): string =>
  `echo ${index} >new-${index}.txt && git add . && git commit -q -m Work && echo ${index} >>file-${index % 40}.txt`;

/** The first project has the checkouts, the tasks, and a group with the mail. */
export async function fill(api: Api, scratch: Scratch, random: Random, factor: number): Promise<void> {
  const { env } = scratch;
  const first = projectOf(scratch, 0);
  const count = USUAL.conversations * factor;
  writeConversations(scratch.home, random, { count, bytes: count * BYTES_PER_CONVERSATION });
  for (const index of upTo(USUAL.workspaces * factor)) await makeProject(scratch, projectOf(scratch, index));
  await startMockForge(scratch, first);
  writeFileSync(scratch.path('stand-in'), STAND_IN, { mode: 0o755 });
  for (const [key, value] of Object.entries({ command: scratch.path('stand-in'), quota: false }))
    await api.settings.set({ key: ['agents', 'claude', key], value });
  await mapFewAtOnce(
    upTo(USUAL.worktrees * factor),
    async (index) => {
      await scratch.run(
        'sh',
        '-c',
        `git -C "$0" worktree add -qb branch-${index} "$1" && cd "$1" && ${workIn(index)}`,
        first,
        scratch.path(`checkout-${index}`),
      );
    },
    1,
  );
  await mapFewAtOnce(upTo(USUAL.panes * factor), (index) =>
    api.panes.create({
      env,
      name: `pane-${index}`,
      cwd: projectOf(scratch, index % (USUAL.workspaces * factor)),
      args: ['sh', '-c', `seq 2000; printf '\\033]7501;${report(index)}\\007'; exec cat`],
    }),
  );
  for (const index of upTo(FINISHED_TASKS)) {
    const args = ['sh', '-c', `echo >task-${index}.txt && git add . && git commit -q -m Task`];
    const { id: task } = await api.tasks.create({
      path: first,
      title: `Finished ${index}`,
      sandbox: 'host',
      args,
      env,
    });
    await eventually('a task to end', async () => (await api.tasks.get({ task })).status === 'review');
  }
  await api.settings.set({ key: ['tasks', 'limit'], value: 0 });
  await mapFewAtOnce(upTo(USUAL.tasks * factor), (index) =>
    api.tasks.create({ path: first, title: `Chore ${index}`, args: ['true'] }),
  );
  await api.groups.promote({ pane: 'pane-0' });
  for (const index of upTo(USUAL.mail * factor))
    await api.mail.send({ path: first, to: 'main', body: `Note ${index}` });
  await api.history.list({ wait: 'indexed' });
}
