import { timed } from '../rig/waiting.ts';
import { NEEDLES } from '../workloads/conversations.ts';
import { type Site, TRIES } from './site.ts';

/** `#` stands for the number of the try. Each runs in the first project. */
const COMMANDS = [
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
  'new --name extra-# -- cat',
  'send extra-# hello',
  'keys extra-# Enter',
  'wait extra-# --text hello',
  'rename extra-# last-#',
  'read pane-# --history',
  'explain pane-#',
  'mute pane-#',
  'stop last-# --yes',
  'web --no-open',
  'history',
  'history --all',
  `history --all --search ${NEEDLES[0]}`,
  'usage --no-quota',
  'worktree ls',
  'new --name fresh-# --worktree fresh-# -- true',
  'stop fresh-# --yes',
  'worktree rm fresh-# --yes',
  'trash ls',
  'worktree restore fresh-#',
  'review diff --checkout branch-#',
  'worktree merge branch-1#',
  'task ls',
  'task new extra-# -- true',
  'task show extra-#',
  'task cancel extra-#',
  'task rm extra-# --yes',
  'task check checked-#',
  'report',
  'group ls',
  'group inspect',
  'mail send main hello',
  'mail ls',
  'server restart',
];

/** It ends with a restart, which cuts every connection. */
export async function timeCommands({ paddock, scratch, project, record }: Site): Promise<void> {
  for (const line of COMMANDS) {
    for (let attempt = 0; attempt < TRIES; attempt++) {
      const words = line.replaceAll('#', `${attempt}`).split(' ');
      const ms = await timed(() => scratch.run('env', '-C', project, paddock.cli, ...words));
      record(`\`paddock ${line.replace(/-1?#/g, '')}\``, ms);
    }
  }
}
