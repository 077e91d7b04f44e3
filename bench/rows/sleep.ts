// By default only a queued task's agent sleeps unasked, so these are put to sleep with `paddock sleep --idle`.

import { writeFileSync } from 'node:fs';
import { setTimeout as rest } from 'node:timers/promises';
import { adapterById } from '../../src/agents/profiles.ts';
import type { Pane } from '../../src/protocol/pane.ts';
import { figure } from '../figure.ts';
import type { Multiplexer } from '../multiplexers/multiplexer.ts';
import { PARKED_AFTER_MS, paneName } from '../multiplexers/paddock.ts';
import { rerunOffline, startMockModel } from '../rig/agents.ts';
import { nextMarker } from '../rig/marker.ts';
import { pssBytes } from '../rig/processes.ts';
import { type Scratch, withScratch } from '../rig/scratch.ts';
import { SIZE, Terminal } from '../rig/terminal.ts';
import { eventually } from '../rig/waiting.ts';
import { atMost } from '../targets.ts';
import type { Bench, Row } from './row.ts';

/** `boxMark` is the character that starts its prompt box. */
const AGENTS = [
  { id: 'claude', name: 'Claude Code', boxMark: '❯' },
  { id: 'codex', name: 'Codex', boxMark: '›' },
];
type Agent = (typeof AGENTS)[number];

/** Milliseconds until the prompt box shows, and until a key shows in it. */
type Timing = { box: number; typed: number };

const PANE_SIZE = `${SIZE.cols}x${SIZE.rows}`;
const OWN_RESUME = 'its own resume';

/** Memory is taken this long after the last turn or the sleep, by when Paddock has parked the panes. */
const QUIET_MS = PARKED_AFTER_MS;

const promptFor = (index: number) => `Chore ${index}.`;
const megabytesOf = (scratch: Scratch) => pssBytes(scratch.pids()) / 1e6;

async function memoryInTmux(tmux: Multiplexer, scratch: Scratch, agents: Agent[]): Promise<number> {
  const project = scratch.path('project');
  const model = await startMockModel(scratch, project);
  const gate = (index: number) => scratch.path(`start-${index}`);
  // One starts at a time, as in Paddock.
  const script = 'until [ -e "$0" ]; do sleep 0.2; done; exec env -C "$@"';
  await tmux.open(
    scratch,
    agents.map(({ id }, index) => ['sh', '-c', script, gate(index), project, id, promptFor(index)]),
  );
  for (const index of agents.keys()) {
    writeFileSync(gate(index), '');
    await eventually('a turn', () => model.prompts.some((prompt) => prompt.includes(promptFor(index))));
  }
  await rest(QUIET_MS);
  return megabytesOf(scratch);
}

/** From a key that starts the agent. `key` is a letter, which is typed once the box shows unless it was that key. */
async function timeStart(terminal: Terminal, { boxMark }: Agent, startKey: string, key: string) {
  const boxShown = terminal.shows(boxMark);
  const start = performance.now();
  terminal.type(startKey);
  const box = (await boxShown) - start;
  const keyShown = terminal.shows(key);
  if (key !== startKey) terminal.type(key);
  const typed = (await keyShown) - start;
  await terminal.close();
  // What the agent still does as it starts must not slow the next.
  await rest(1000);
  return { box, typed };
}

async function timeWaking({ paddock }: Bench, scratch: Scratch, agent: Agent, index: number) {
  const terminal = paddock.attach(scratch, index);
  await terminal.shows(agent.boxMark);
  await rest(200);
  const key = nextMarker();
  return timeStart(terminal, agent, key, key);
}

/** It is a plain command in a pane, so it has the same terminal, and none of what Paddock adds to an agent. */
async function timeOwnResume({ paddock }: Bench, scratch: Scratch, agent: Agent, { name, conversation, cwd }: Pane) {
  const flags = conversation && adapterById(agent.id)?.resume?.({ id: conversation, cwd, log: '' });
  if (!flags) throw new Error(`${agent.name} has no conversation to resume.`);
  const ready = nextMarker();
  const command = ['sh', '-c', 'echo "$0"; read -r _; exec env -C "$@"', ready, cwd, agent.id, ...flags];
  await scratch.run(paddock.cli, 'new', '--name', `own-${name}`, '--size', PANE_SIZE, '--', ...command);
  const terminal = new Terminal(scratch, [paddock.cli, 'attach', `own-${name}`, '--control']);
  await terminal.shows(ready);
  await rest(200);
  return timeStart(terminal, agent, '\r', nextMarker());
}

export const sleep: Row = {
  name: 'sleep',

  async run(bench) {
    const offline = await rerunOffline(this.name, bench);
    if (offline) return offline;
    const { paddock, scratch, quick, rounds } = bench;
    const tmux = bench.multiplexers.find(({ name }) => name === 'tmux');
    if (!tmux) throw new Error('It needs tmux.');
    const agents = Array.from({ length: quick ? 2 : 10 }, () => AGENTS).flat();
    const inTmux = await withScratch((own) => memoryInTmux(tmux, own, agents));

    const project = scratch.path('project');
    await startMockModel(scratch, project);
    await paddock.openDetached(scratch, 0);
    const run = (...words: string[]) => scratch.run('env', '-C', project, paddock.cli, ...words);
    for (const [index, { id }] of agents.entries()) {
      await run('new', '--name', paneName(index), '--size', PANE_SIZE, '--agent', id, '--prompt', promptFor(index));
      await run('wait', paneName(index), '--state', 'done', '--timeout', '60');
    }
    const attached = paddock.attach(scratch, 0);
    const panes: Pane[] = JSON.parse(await run('sleep', '--idle', '--json'));
    if (panes.length !== agents.length) throw new Error(`Only ${panes.length} of ${agents.length} fell asleep.`);
    await rest(QUIET_MS);
    const asleep = megabytesOf(scratch);
    await attached.close();

    const memory = `Memory (PSS), ${agents.length} real agents that have finished, all processes`;
    const figures = [
      figure(
        {
          work: `${memory}, ${QUIET_MS / 1000} s after \`paddock sleep --idle\``,
          unit: 'MB',
          target: atMost(0.1, 'tmux'),
        },
        { paddock: [asleep], tmux: [inTmux] },
      ),
    ];
    for (const agent of AGENTS) {
      // No conversation is opened twice, since a CLI may refuse that.
      const unopened = [...panes.entries()].filter(([index]) => agents[index] === agent);
      const [woken, resumed] = [[], []] as [Timing[], Timing[]];
      while (woken.length < rounds) {
        const [first, second] = unopened.splice(0, 2);
        if (!first || !second) break;
        woken.push(await timeWaking(bench, scratch, agent, first[0]));
        resumed.push(await timeOwnResume(bench, scratch, agent, second[1]));
      }
      const samples = (until: keyof Timing) => ({
        paddock: woken.map((timing) => timing[until]),
        [OWN_RESUME]: resumed.map((timing) => timing[until]),
      });
      const work = `Waking ${agent.name} with a key`;
      figures.push(
        figure({ work: `${work}, to its prompt box`, unit: 'ms', target: atMost(1.2, OWN_RESUME) }, samples('box')),
        figure({ work: `${work}, until that key shows there`, unit: 'ms' }, samples('typed')),
      );
    }
    return figures;
  },
};
