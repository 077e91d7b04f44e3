import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Figure, figure } from '../figure.ts';
import { withScratch } from '../rig/scratch.ts';
import { eventually, timed } from '../rig/waiting.ts';
import { atMost } from '../targets.ts';
import { Random } from '../workloads/random.ts';
import { INSTALL, Project } from '../workloads/repositories.ts';
import type { Bench, Row } from './row.ts';

/** In place of Claude Code, so that no time is an agent's own. */
const STAND_IN = '#!/bin/sh\ncase $1 in --version | --help) exit ;; esac\n: >"$HOME/started"\nexec cat\n';

/** Lets the server finish looking at one task before the next is timed. */
const PAUSE_MS = 1500;

const BY_HAND = 'by hand';

const settle = (project: Project) => sleep(PAUSE_MS).then(() => project.sh('sync'));

/** From the command until its program runs. */
async function timeStart(project: Project, ...command: string[]): Promise<number> {
  const started = project.scratch.path('started');
  rmSync(started, { force: true });
  await settle(project);
  let running: Promise<unknown> | undefined;
  const ms = await timed(() => {
    running = project.cli(...command);
    return eventually('the agent to start', () => existsSync(started), 2);
  });
  await running;
  return ms;
}

async function timeSandbox(project: Project, title: string): Promise<number> {
  await settle(project);
  return timed(async () => {
    const command = ['sh', '-c', ': >started'];
    const { files } = JSON.parse(
      await project.cli('task', 'new', title, '--json', '--sandbox', 'bwrap', '--', ...command),
    );
    await eventually('the command to start', () => existsSync(join(files, 'started')), 2);
  });
}

async function timeByHand(project: Project, branch: string, setup = ':'): Promise<number> {
  await settle(project);
  return timed(() => project.sh(`git worktree add -q -b "$1" "../$1"; cd "../$1"; ${setup}`, branch));
}

const attended = (branch: string) => ['new', '--worktree', branch, '--agent', 'claude', '--prompt', 'Fix it'];

async function withSpare({ rounds }: Bench, project: Project): Promise<Figure> {
  await project.configure(`setup = "${INSTALL}"`, 'spares = 1');
  const isSettingUp = async () => (await project.cli('ls')).includes('spare-');
  const samples = { paddock: [] as number[], [BY_HAND]: [] as number[] };
  for (let round = 0; round < rounds; round++) {
    await eventually('a spare to be made', isSettingUp, 200);
    await eventually('a spare to be set up', async () => !(await isSettingUp()), 200);
    samples[BY_HAND].push(await timeByHand(project, `set-up-${round}`, INSTALL));
    samples.paddock.push(await timeStart(project, ...attended(`spare${round}`)));
  }
  const work = `Prompt to an agent in a set-up checkout, with a spare: ${project.label}`;
  return figure({ work, unit: 'ms', target: atMost(0.1, BY_HAND) }, samples);
}

async function withoutSpare({ rounds }: Bench, project: Project): Promise<Figure[]> {
  const times = { git: [] as number[], worktree: [] as number[], sandbox: [] as number[] };
  for (let round = 0; round < rounds; round++) {
    times.git.push(await timeByHand(project, `plain-${round}`));
    times.worktree.push(await timeStart(project, ...attended(`worktree-${round}`)));
    times.sandbox.push(await timeSandbox(project, `sandbox-${round}`));
  }
  const versusGit = (what: string, factor: number, paddock: number[]) =>
    figure(
      {
        work: `Prompt to an agent in ${what}, no set-up: ${project.label}`,
        unit: 'ms',
        target: atMost(factor, BY_HAND),
      },
      { paddock, [BY_HAND]: times.git },
    );
  return [versusGit('a new worktree', 1.1, times.worktree), versusGit('a sandbox', 1.5, times.sandbox)];
}

export const taskStart: Row = {
  name: 'task-start',

  async run(bench) {
    const figures: Figure[] = [];
    for (const files of [undefined, bench.quick ? 4000 : 40_000])
      await withScratch(async (scratch) => {
        mkdirSync(scratch.path('bin'));
        writeFileSync(scratch.path('bin/claude'), STAND_IN, { mode: 0o755 });
        const project = await Project.create(bench.paddock, scratch, new Random(bench.seed), files);
        if (files) figures.push(...(await withoutSpare(bench, project)));
        figures.push(await withSpare(bench, project));
      });
    return figures;
  },
};
