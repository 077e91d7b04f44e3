import { setTimeout as sleep } from 'node:timers/promises';
import { type Figure, figure } from '../figure.ts';
import { withScratch } from '../rig/scratch.ts';
import { eventually, timed } from '../rig/waiting.ts';
import { atMost } from '../targets.ts';
import { Random } from '../workloads/random.ts';
import { Project } from '../workloads/repositories.ts';
import type { Bench, Row } from './row.ts';

const TASKS = 10;
const BY_HAND = 'by hand';

/** Lets the server finish looking at the checkouts before a merge is timed. */
const PAUSE_MS = 2000;

/** It changes five files, and adds one. */
const WORK = `for file in $(git ls-files '*.ts' | sed -n "$(($0 * 5 + 1)),+4p"); do echo "// $0" >>"$file"; done
echo "$0" >"added-$0"; git add .; git commit -qm "Work $0"`;

/** Gives the branch of a new task, in review, that has done the nth piece of work. */
async function finishedTask(project: Project, number: number): Promise<string> {
  const branch = `work-${number}`;
  const { id } = JSON.parse(
    await project.cli('new', '--worktree', branch, '--json', '--', 'sh', '-c', WORK, `${number}`),
  );
  await project.cli('wait', id, '--exit');
  return branch;
}

const squashByHand = (project: Project, branch: string, check = ':') =>
  project.sh(`git merge -q --squash "$1"; ${check}; git commit -qm "$1"`, branch);

async function oneMerge({ rounds }: Bench, project: Project): Promise<Figure> {
  const samples = { paddock: [] as number[], [BY_HAND]: [] as number[] };
  for (let round = 0; round < rounds; round++) {
    const [ours, theirs] = [await finishedTask(project, 2 * round), await finishedTask(project, 2 * round + 1)];
    await sleep(PAUSE_MS);
    samples[BY_HAND].push(await timed(() => squashByHand(project, theirs)));
    await sleep(PAUSE_MS);
    samples.paddock.push(await timed(() => project.cli('task', 'merge', ours, '--squash')));
  }
  return figure(
    { work: `One merge with no check: ${project.label}`, unit: 'ms', target: atMost(1.5, BY_HAND) },
    samples,
  );
}

/** By hand, the main checkout is set up already, so each merge costs only its check. */
async function tenMerges({ quick }: Bench, project: Project): Promise<Figure[]> {
  const seconds = quick ? 1 : 10;
  const slow = `sleep ${seconds}`;
  const branches: string[] = [];
  for (let number = 0; number < 3 * TASKS + 1; number++) branches.push(await finishedTask(project, number));
  const mergeNext = async (count: number) => {
    await sleep(PAUSE_MS);
    return timed(() => project.cli('task', 'merge', '--squash', ...branches.splice(0, count)));
  };
  const byHand = await timed(async () => {
    for (const branch of branches.splice(0, TASKS)) await squashByHand(project, branch, slow);
  });
  const settings = [`setup = "${slow}"`, `check = "${slow}"`];
  await project.configure(...settings);
  const setUpAgain = await mergeNext(TASKS);
  await project.configure(...settings, 'setup_files = ["package-lock.json"]');
  await mergeNext(1);
  const kept = await mergeNext(TASKS);
  await eventually('all to be merged', async () => (await project.sh('ls added-* | wc -l')) === `${3 * TASKS + 1}\n`);

  const work = `Merging ${TASKS} tasks, with a set-up and a check of ${seconds} s each`;
  const versusHand = (how: string, ms: number) =>
    figure(
      { work: `${work}, ${how}`, unit: 's', target: atMost(0.2, BY_HAND) },
      { paddock: [ms / 1000], [BY_HAND]: [byHand / 1000] },
    );
  return [versusHand('in a checkout that stays set up', kept), versusHand('in a new checkout', setUpAgain)];
}

export const merge: Row = {
  name: 'merge',

  async run(bench) {
    const inProject = <T>(files: number | undefined, measure: (bench: Bench, project: Project) => Promise<T>) =>
      withScratch(async (scratch) =>
        measure(bench, await Project.create(bench.paddock, scratch, new Random(bench.seed), files)),
      );
    return [...(await inProject(undefined, tenMerges)), await inProject(bench.quick ? 4000 : 40_000, oneMerge)];
  },
};
