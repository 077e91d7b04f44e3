import { writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { SETTLE_MS } from '../../src/features/sleep/hindrances.ts';
import { timed } from '../rig/waiting.ts';
import { NEEDLES } from '../workloads/conversations.ts';
import { type Site, TRIES } from './site.ts';

/** Leaves a commit, and an uncommitted file if it is given a second name. */
const WORK = '#!/bin/sh\necho >"$1" && git add . && git commit -q -m Work && if [ -n "$2" ]; then echo >"$2"; fi\n';

/** A command, or what prepares the next ones and is not timed. */
type Step = string | ((site: Site, attempt: number) => Promise<unknown>);

const finished =
  (name: string, ...uncommitted: string[]): Step =>
  async ({ api, scratch, project }, attempt) => {
    const branch = `${name}-${attempt}`;
    const args = [scratch.path('work'), branch, ...uncommitted.map((file) => `${file}-${attempt}`)];
    const { id: pane } = await api.panes.create({ cwd: project, worktree: { branch }, args, env: scratch.env });
    await api.panes.wait({ pane, until: { exit: true } });
  };

/** What the words in capitals stand for. */
const IDS: Record<string, (site: Site, attempt: number) => Promise<string | number | undefined>> = {
  async CONVERSATION({ api, project }) {
    const { conversations } = await api.history.list({ path: project, wait: 'known' });
    return conversations.findLast(({ agent, cwd, pane }) => agent === 'claude' && cwd === project && !pane)?.id;
  },
  ITEM: async ({ api }) => (await api.inbox.list({})).find(({ kind }) => kind === 'done')?.id,
  TRASHED: async ({ api, project }) => (await api.trash.list({ checkout: project }))[0]?.id,
  ALTERNATIVE: async ({ api, project }) =>
    (await api.tasks.list({ path: project })).findLast(({ alternatives }) => alternatives.length > 0)?.id,
};

/** `#` stands for the number of the try, in which all of a list are run in order. Each runs in the first project. */
const COMMANDS: (string | Step[])[] = [
  'ls',
  'inbox',
  'top',
  'doctor',
  'server status',
  'agents',
  'answers',
  'queue',
  'restore --dry-run',
  'recipe ls',
  'host ls',
  'device ls',
  'sandbox status',
  'new --name extra-# -- cat',
  'send extra-# hello',
  'keys extra-# Enter',
  'wait extra-# --text hello',
  'rename extra-# last-#',
  'read pane-# --history',
  'explain pane-#',
  'mute pane-#',
  'snooze ITEM',
  'stop last-# --yes',
  'reopen',
  'web --no-open',
  'history',
  'history --all',
  `history --all --search ${NEEDLES[0]}`,
  'history --all --panes --search 1999',
  'transcript CONVERSATION',
  ['pin CONVERSATION', 'unpin CONVERSATION'],
  'fork CONVERSATION',
  [
    'resume CONVERSATION --name resumed-#',
    'wait resumed-# --state idle',
    'prompt resumed-# hello --wait',
    () => delay(SETTLE_MS),
    'sleep resumed-#',
    'sleep --idle',
  ],
  'usage --no-quota',
  'worktree ls',
  'worktree ls --json',
  'new --name fresh-# --worktree fresh-# -- true',
  'stop fresh-# --yes',
  'worktree rm fresh-# --yes',
  'trash ls',
  'worktree restore fresh-#',
  'worktree base fresh-# main',
  'worktree fan-out spread-# Go --agents claude,claude',
  'review diff --checkout branch-#',
  'worktree merge branch-1#',
  [
    finished('reviewed', 'loose'),
    'review changes -c reviewed-#',
    'review viewed loose-# -c reviewed-#',
    'review looked -c reviewed-#',
    'review comment loose-#:1 Why? -c reviewed-#',
    'review comments -c reviewed-#',
    'review stage loose-# -c reviewed-#',
    'review draft --agent claude -c reviewed-#',
    'review unstage loose-# -c reviewed-#',
    'review commit --all -m More -c reviewed-#',
    'review push -c reviewed-#',
    'task review reviewed-# --by claude',
    'task pr reviewed-#',
    'task merge reviewed-#',
  ],
  [finished('ready'), 'task merge --ready', 'task rm --done --yes', 'task restore ready-#'],
  'task ls',
  'task ls --all',
  'task new extra-# -- true',
  'task show extra-#',
  'task cancel extra-#',
  'task retry extra-#',
  'task rm extra-# --yes',
  'trash empty TRASHED --yes',
  ['task new either-# --prompt Go --agents claude,claude', 'task compare ALTERNATIVE', 'task pick ALTERNATIVE'],
  'task setup checked-#',
  'task check checked-#',
  'task run checked-# --stop',
  'report',
  'group ls',
  'group inspect',
  ['group pause', 'group resume'],
  'mail send main hello',
  'mail ls',
  'server restart',
];

async function timeCommand(site: Site, line: string, attempt: number): Promise<void> {
  const { paddock, scratch, project, record } = site;
  const words: string[] = [];
  for (const word of line.replaceAll('#', `${attempt}`).split(' '))
    words.push(`${(await IDS[word]?.(site, attempt)) ?? word}`);
  const ms = await timed(() => scratch.run('env', '-C', project, paddock.cli, ...words));
  record(`\`paddock ${line.replace(/-1?#/g, '')}\``, ms);
}

/** It ends with a restart, which cuts every connection. */
export async function timeCommands(site: Site): Promise<void> {
  writeFileSync(site.scratch.path('work'), WORK, { mode: 0o755 });
  for (const steps of COMMANDS) {
    for (let attempt = 0; attempt < TRIES; attempt++) {
      for (const step of [steps].flat())
        await (typeof step === 'string' ? timeCommand(site, step, attempt) : step(site, attempt));
    }
  }
}
