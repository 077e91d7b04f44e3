import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { assertPosix } from '../../../platform/system.ts';
import { type Comment, SCOPES, type Scope } from '../../../protocol/checkout.ts';
import { parseDiff } from '../../../protocol/diff.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import { mentionOf } from '../../../protocol/names.ts';
import { printableLines } from '../../../protocol/text.ts';
import { JSON_OPTION, parseCount, YES_OPTION } from '../arguments.ts';
import { CHECKOUT_HELP } from '../checkouts.ts';
import { confirm } from '../confirm.ts';
import { show, table, warn } from '../output.ts';
import { chooseHunks, numberHunks } from '../review/numbering.ts';
import { type OpenReview, openAnyReview, openReview } from '../review/open.ts';
import { changeTable, commentTable, describeStat, readablePatch } from '../review/text.ts';

const scopeOption = () =>
  new Option('--scope <scope>', 'which changes (default: base if it has commits, else uncommitted)').choices(SCOPES);
const TASK_OPTION = ['--task <task>', "a task's, in place of a checkout's"] as const;
const hunkOption = () =>
  new Option('--hunk <numbers...>', 'only these hunks, as the last `review diff` numbered them').argParser(
    (text, earlier: number[] = []) => [...earlier, parseCount(text)],
  );

const isUnder = (path: string, file: string) => `${file}/`.startsWith(`${path}/`);

function edit(draft: string): string {
  assertPosix('Writing the message in an editor');
  const folder = mkdtempSync(join(tmpdir(), 'paddock-'));
  try {
    const file = join(folder, 'COMMIT_EDITMSG');
    writeFileSync(file, `${draft}\n`);
    const { status } = spawnSync('/bin/sh', ['-c', 'eval "$(git var GIT_EDITOR)" \'"$0"\'', file], {
      stdio: 'inherit',
    });
    if (status !== 0) throw new PaddockError('refused', 'The editor failed, so nothing was committed.');
    return readFileSync(file, 'utf8');
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function parseLines(where: string, command: Command) {
  const [, path, first, last = first] = /^(.+):(\d{1,9})(?:-(\d{1,9}))?$/s.exec(where) ?? [];
  if (!path) command.error('Write a path and a line or a range, as in src/app.ts:12 or src/app.ts:10-14.');
  const [line, lastLine] = [Number(first), Number(last)];
  if (line === 0 || lastLine === 0) command.error('Lines are counted from 1.');
  if (lastLine < line) command.error(`The range ${line}-${lastLine} ends before it starts. Write ${lastLine}-${line}.`);
  return { path, line, lastLine };
}

function showComments(comments: Comment[], options: { json?: boolean }): void {
  const ranged = comments.map((comment) => ({
    ...comment,
    lastLine: comment.line + comment.quote.split('\n').length - 1,
  }));
  show(ranged, options, commentTable);
}

async function showStat({ api, place, paths }: OpenReview, options: { scope?: Scope; json?: boolean }): Promise<void> {
  const { shownScope: scope, files: all } = await api.review.changes({
    ...place,
    scope: options.scope,
    standsForDiff: true,
  });
  const isNamed = (file: string | null) => file !== null && paths.some((path) => isUnder(path, file));
  const files = all.filter(({ path, from }) => paths.length === 0 || isNamed(path) || isNamed(from));
  const total = (side: 'added' | 'removed') => files.reduce((sum, file) => sum + file[side], 0);
  show({ scope, files, added: total('added'), removed: total('removed') }, options, describeStat);
}

async function showDiff(review: OpenReview, options: { scope?: Scope; json?: boolean }): Promise<void> {
  const { api, place, paths } = review;
  const diff = await api.review.diff({ ...place, scope: options.scope, paths });
  if (diff.tooLarge) throw new PaddockError('limit', 'That diff is over the limit of 16 MB. Name fewer files.');
  const numbered = await numberHunks(review, diff);
  if (!options.json && !process.stdout.isTTY) return void process.stdout.write(diff.bytes);
  const patch = new TextDecoder().decode(diff.bytes);
  show(parseDiff(patch), options, () => readablePatch(patch.trimEnd(), numbered));
  if (patch && !numbered && !place.task && !options.json)
    warn(
      `This is --scope ${diff.shownScope}. For hunk numbers, ask for --scope unstaged (to stage or discard) or staged.`,
    );
}

function readingCommands(command: (name: string, description: string) => Command): void {
  command('changes', 'list the changed files')
    .addOption(scopeOption())
    .option(...TASK_OPTION)
    .action(async (options) => {
      const { api, place } = await openAnyReview(options);
      const { files } = await api.review.changes({ ...place, scope: options.scope });
      show(files, options, changeTable);
    });

  command('diff', 'print the changes, untracked files included')
    .argument('[paths...]')
    .option('--stat', 'only how many lines have changed in each file')
    .addOption(scopeOption())
    .option(...TASK_OPTION)
    .action(async (typed: string[], options) => {
      await (options.stat ? showStat : showDiff)(await openAnyReview(options, typed), options);
    });

  command('viewed', 'mark files as viewed, until they change')
    .argument('<paths...>')
    .option('--off', 'take the mark away')
    .action(async (typed: string[], options) => {
      const { api, place, paths } = await openReview(options, typed);
      const lists = await Promise.all(SCOPES.map((scope) => api.review.changes({ ...place, scope })));
      const changed = [...new Set(lists.flatMap(({ files }) => files.map(({ path }) => path)))];
      const under = (path: string) => changed.filter((file) => isUnder(path, file));
      const unchanged = paths.find((path) => under(path).length === 0);
      if (unchanged) throw new PaddockError('invalid', `${unchanged} has no change, so nothing was marked.`);
      for (const path of paths.length > 0 ? paths.flatMap(under) : changed)
        await api.review.markViewed({ ...place, path, viewed: !options.off });
    });

  command('looked', 'make now the moment that `--scope since` compares with').action(async (options) => {
    const { api, place } = await openReview(options);
    await api.review.markLooked(place);
  });
}

function changingCommands(command: (name: string, description: string) => Command): void {
  for (const [name, scope] of [
    ['stage', 'unstaged'],
    ['unstage', 'staged'],
  ] as const) {
    command(name, `${name} files, or hunks of \`review diff --scope ${scope}\``)
      .argument('[paths...]', 'default: every change')
      .addOption(hunkOption())
      .action(async (typed: string[], options) => {
        const opened = await openReview(options, typed);
        await opened.api.review[name]({
          ...opened.place,
          paths: opened.paths,
          hunks: await chooseHunks(opened, scope, options.hunk),
        });
      });
  }

  command('discard', 'move changes to the trash: files, or hunks of `review diff --scope unstaged`')
    .argument('<paths...>')
    .option('--unstaged', 'keep what is staged')
    .addOption(hunkOption())
    .option(...YES_OPTION)
    .action(async (typed: string[], options) => {
      const opened = await openReview(options, typed);
      const hunks = await chooseHunks(opened, 'unstaged', options.hunk);
      await confirm('Discard those changes?', options);
      const entry = await opened.api.review.discard({
        ...opened.place,
        paths: opened.paths,
        hunks,
        scope: options.unstaged ? 'unstaged' : 'uncommitted',
      });
      show(entry, options, ({ id }) => `Discarded. \`paddock trash restore ${id}\` undoes it.`);
    });

  command('draft', 'print a commit message that an agent has drafted')
    .option('--agent <id>')
    .action(async (options) => {
      const { api, place } = await openReview(options);
      show(await api.review.draftMessage({ ...place, agent: options.agent }), options, ({ message }) =>
        printableLines(message),
      );
    });

  command('commit', 'commit what is staged; without a message, an agent drafts one for you to edit')
    .option('-m, --message <text>')
    .option('-a, --all', 'every change, untracked files included')
    .option('--agent <id>', 'the agent that drafts')
    .action(async (options, self: Command) => {
      if (options.message === undefined && !process.stdin.isTTY)
        self.error('There is no terminal to edit a draft in. Give --message.');
      const { api, place } = await openReview(options);
      const message =
        options.message ??
        edit((await api.review.draftMessage({ ...place, agent: options.agent, all: options.all })).message);
      show(await api.review.commit({ ...place, message, all: options.all }), options, ({ commit }) => commit);
    });

  command('push', 'push the branch, never by force').action(async (options) => {
    const { api, place } = await openReview(options);
    show(await api.review.push(place), options, ({ branch, remote }) => table([[`Pushed ${branch} to ${remote}.`]]));
  });
}

function commentCommands(plain: (name: string, description: string) => Command): void {
  const command = (name: string, description: string) => plain(name, description).option(...TASK_OPTION);
  command('comment', 'add a comment on a line or a range of lines, to be sent later')
    .argument('<path:lines>', 'as in src/app.ts:12 or src/app.ts:10-14')
    .argument('<text>')
    .action(async (where: string, text: string, options, self: Command) => {
      const { path: typed, line, lastLine } = parseLines(where, self);
      const { api, place, paths } = await openAnyReview(options, [typed]);
      const [path] = paths;
      if (!path) throw new PaddockError('invalid', `There is no file ${typed} to comment on.`);
      const comment = { id: randomUUID().slice(0, 6), path, line, lastLine, side: 'new', quote: '', text } as const;
      showComments(await api.review.comment({ ...place, comment }), options);
    });

  command('comments', 'list the comments that have not been sent')
    .option('--delete <id>')
    .action(async (options) => {
      const { api, place } = await openAnyReview(options);
      showComments(
        await (options.delete
          ? api.review.deleteComment({ ...place, id: options.delete })
          : api.review.comments(place)),
        options,
      );
    });

  command('send', "send the comments to the checkout's agent, as one prompt")
    .option('--pane <pane>', 'which agent, if several work there')
    .action(async (options) => {
      const { api, place } = await openAnyReview(options);
      show(await api.review.sendComments({ ...place, pane: options.pane }), options, (pane) =>
        pane ? `Sent to ${mentionOf(pane)}.` : 'Sent back.',
      );
    });
}

export function reviewCommands(program: Command): void {
  const review = program
    .command('review')
    .summary('read, comment on, stage and commit changes')
    .description("read, comment on, stage, discard, commit and push a checkout's changes");
  const command = (name: string, description: string) =>
    review
      .command(name)
      .description(description)
      .option('-c, --checkout <branch>', `${CHECKOUT_HELP} (default: this one)`)
      .option(...JSON_OPTION);
  for (const register of [readingCommands, changingCommands, commentCommands]) register(command);
}
