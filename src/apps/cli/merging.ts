// What `worktree merge` and `task merge` share.

import { type Command, Option } from 'commander';
import type { Api } from '../../protocol/contract/index.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { MergeResult, MergeUnderWay, Method } from '../../protocol/merge.ts';
import { describeBrokenBase } from '../../protocol/merge.ts';
import { listed, printable, printableLines } from '../../protocol/text.ts';
import { here } from './checkouts.ts';
import { actOnEach, type Operands, type Target } from './operands.ts';
import { warn } from './output.ts';

const SHOWN_LINES = 40;

interface MergeFlags {
  squash?: boolean;
  rebase?: boolean;
  into?: string;
  commit?: string;
  message?: string;
  check?: string | false;
  handOver?: boolean;
  rm?: boolean;
  wait?: boolean;
  json?: boolean;
}

export const mergeOptions = (command: Command): Command =>
  command
    .addOption(new Option('--squash', 'as one commit').conflicts('rebase'))
    .option('--rebase', 'as copies of its commits on top of the base')
    .option('--into <branch>', 'merge into this branch, and not its base')
    .option('--commit <id>', 'only if its head is still this commit (default: that of the last `review diff`)')
    .option('-m, --message <text>', 'for the merge or the squashed commit')
    .option('--check <command>', "run this on the result, in place of the project's check")
    .option('--no-check', 'run no check')
    .option('--hand-over', 'send a conflict or a failed check to its agent')
    .hook('preAction', (self) => {
      if (self.opts().commit !== undefined && self.args.length > 1)
        self.error('--commit names the head of one branch, so it cannot go with several.');
    });

async function explainFailure(api: Api, result: MergeResult): Promise<string | null> {
  if (result.outcome === 'conflict')
    return `It conflicts with ${result.into} in ${listed(result.files, 20)}. Nothing was changed.`;
  if (result.outcome !== 'check-failed') return null;
  process.stderr.write(`${printableLines(result.output).split('\n').slice(-SHOWN_LINES).join('\n')}\n`);
  if (result.baseFails) throw new PaddockError('refused', describeBrokenBase(result.into));
  // It goes once the work has changed.
  const pane = result.handedOverTo ? null : await api.panes.get({ pane: result.pane }).catch(() => null);
  return `The check failed with exit code ${result.exitCode}, so nothing was changed.${pane ? ` \`paddock read ${pane.name} --history\` has all of its output.` : ''}`;
}

function describeResult({ outcome, into, removed }: MergeResult): string {
  const removal = removed ? ' It is in the trash.' : '';
  if (outcome === 'landed') return printable(`Merged into ${into}.${removal}`);
  return outcome === 'nothing' ? printable(`${into} already has all of its commits.${removal}`) : '';
}

function nextStep({ handedOverTo }: MergeResult, { handOver }: MergeFlags, { task }: MergeSource['work']): string {
  if (handedOverTo) return `${handedOverTo} has been asked to resolve it.`;
  if (handOver) return 'No agent could be asked to resolve that.';
  return `${task ? `\`paddock task fix ${task}\`` : '--hand-over'} asks its agent to resolve that.`;
}

interface MergeSource extends Target {
  work: MergeUnderWay['subject'] & { commitsChanges?: boolean };
}

/** Queues them in order, and fails unless all are merged. Ctrl-C takes those that are left out of the queue. */
export async function mergeEach(api: Api, sources: Operands<MergeSource>, flags: MergeFlags): Promise<void> {
  const { squash, rebase, into, commit, message, check, handOver, rm: remove, wait: waits = true } = flags;
  const method: Method = squash ? 'squash' : rebase ? 'rebase' : 'merge';
  const work = sources.targets.map((source) => source.work);
  const options = { method, into, commit, message, check, handOver, remove, waits, env: here().env };
  const adding = api.merges.add({ ...options, work, key: crypto.randomUUID() });
  process.once('SIGINT', () =>
    adding.then((all) => api.merges.cancel({ ids: all.map(({ id }) => id) })).catch(() => {}),
  );
  const added = await adding;
  const placeOf = (source: MergeSource) => added[sources.targets.indexOf(source)] as (typeof added)[number];

  if (!waits)
    return actOnEach(sources, flags, {
      async act(source) {
        const { id, refusal } = placeOf(source);
        if (refusal) throw new PaddockError('refused', refusal);
        return { id, queued: true };
      },
      describe: () => 'It is in the merge queue.',
    });
  await actOnEach(sources, flags, {
    async act(source) {
      const result = await api.merges.wait({ id: placeOf(source).id });
      if ('notice' in result && result.notice)
        warn(sources.several ? `${source.name}: ${result.notice}` : result.notice);
      return result;
    },
    describe: describeResult,
    together: true,
    async verify(result, { work }) {
      const failure = await explainFailure(api, result);
      if (failure) throw new PaddockError('refused', `${failure} ${nextStep(result, flags, work)}`);
    },
  });
}
