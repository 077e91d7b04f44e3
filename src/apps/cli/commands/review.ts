import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { holding } from '../../../client/checkouts.ts';
import { checkoutRoot } from '../../../platform/project.ts';
import { assertPosix } from '../../../platform/system.ts';
import { type ChangedFile, type Comment, SCOPES, type Scope } from '../../../protocol/checkout.ts';
import { parseDiff } from '../../../protocol/diff.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import { printableLines } from '../../../protocol/text.ts';
import { JSON_OPTION, parseCount, YES_OPTION } from '../arguments.ts';
import { CHECKOUT_HELP, connectTo } from '../checkouts.ts';
import { confirm } from '../confirm.ts';
import { excerpt, show, table } from '../output.ts';
import { otherHost } from '../target.ts';

const COLORS: Record<string, string> = { '+': '32', '-': '31', '@': '36' };

const scopeOption = () =>
  new Option('--scope <scope>', 'which changes (default: uncommitted, or base for a task)').choices(SCOPES);
const scopeIn = ({ scope, task }: { scope?: Scope; task?: string }) => scope ?? (task ? 'base' : 'uncommitted');
const TASK_OPTION = ['--task <task>', "a task's, in place of a checkout's"] as const;
const hunkOption = () =>
  new Option('--hunk <numbers...>', 'only these hunks, as `review diff` numbers them').argParser(
    (text, earlier: number[] = []) => [...earlier, parseCount(text)],
  );

/** Paths are relative to this directory, or to the same one in the named checkout. */
async function open({ checkout, task: named }: { checkout?: string; task?: string }, typed: string[] = []) {
  const { api, place: where } = await connectTo(checkout);
  const place = { ...where, task: named && (await api.tasks.get({ task: named })).id };
  const found = otherHost()
    ? holding(await api.checkouts.names(where), where.checkout)?.path
    : checkoutRoot(place.checkout);
  const root = found ?? place.checkout;
  const paths = typed.map((text) => {
    // As from a shell variable that is not set. It would stand for every file.
    if (text === '') throw new PaddockError('invalid', 'A path is empty. Write . for this whole folder.');
    const path = relative(root, resolve(place.checkout, text));
    if (path.split('/')[0] === '..') throw new PaddockError('invalid', `${text} is outside the checkout ${root}.`);
    return path;
  });
  return { api, place, root, paths: paths.includes('') ? [] : paths };
}

async function hunksOf({ api, place, paths }: Awaited<ReturnType<typeof open>>, scope: Scope, numbers?: number[]) {
  if (!numbers) return undefined;
  return {
    version: (await api.review.diff({ ...place, scope, paths })).version,
    indexes: numbers.map((number) => number - 1),
  };
}

const changeRow = ({ path, from, change, content, added, removed, staged, viewed }: ChangedFile) => [
  change,
  content === 'text' ? `+${added} -${removed}` : content,
  from === null ? path : `${from} → ${path}`,
  [{ none: '', part: 'partly staged', all: 'staged' }[staged], viewed && 'viewed'].filter(Boolean).join(', '),
];

/** For a terminal: safe, coloured, and with its hunks numbered. */
function readable(patch: string): string {
  let hunk = 0;
  const styled = (line: string) => {
    const text = line.startsWith('@@') ? `${line}  [hunk ${++hunk}]` : line;
    const color = /^(diff |\+\+\+ |--- )/.test(line) ? '1' : COLORS[line[0] ?? ''];
    return color ? `\x1b[${color}m${text}\x1b[m` : text;
  };
  return patch
    .split('\n')
    .map((line) => styled(printableLines(line.replaceAll('\x1b', '␛'))))
    .join('\n');
}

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

const commentTable = (comments: Comment[]) =>
  table(comments.map(({ id, path, line, text }) => [id, `${path}:${line}`, excerpt(text, 70)])) ||
  'No comments are waiting.';

function readingCommands(command: (name: string, description: string) => Command): void {
  command('changes', 'list the changed files')
    .addOption(scopeOption())
    .option(...TASK_OPTION)
    .action(async (options) => {
      const { api, place } = await open(options);
      const { files } = await api.review.changes({ ...place, scope: scopeIn(options) });
      show(files, options, () => table(files.map(changeRow)) || 'No changes.');
    });

  command('diff', 'print the changes, untracked files included')
    .argument('[paths...]')
    .addOption(scopeOption())
    .option(...TASK_OPTION)
    .action(async (typed: string[], options) => {
      const { api, place, paths } = await open(options, typed);
      const { bytes, tooLarge } = await api.review.diff({ ...place, scope: scopeIn(options), paths });
      if (tooLarge) throw new PaddockError('limit', 'That diff is over the limit of 16 MB. Name fewer files.');
      if (!options.json && !process.stdout.isTTY) return void process.stdout.write(bytes);
      const patch = new TextDecoder().decode(bytes);
      show(parseDiff(patch), options, () => readable(patch.trimEnd()));
    });

  command('viewed', 'mark files as viewed, until they change')
    .argument('<paths...>')
    .option('--off', 'take the mark away')
    .action(async (typed: string[], options) => {
      const { api, place, paths } = await open(options, typed);
      const lists = await Promise.all(SCOPES.map((scope) => api.review.changes({ ...place, scope })));
      const changed = [...new Set(lists.flatMap(({ files }) => files.map(({ path }) => path)))];
      const under = (path: string) => changed.filter((file) => `${file}/`.startsWith(`${path}/`));
      const unchanged = paths.find((path) => under(path).length === 0);
      if (unchanged) throw new PaddockError('invalid', `${unchanged} has no change, so nothing was marked.`);
      for (const path of paths.length > 0 ? paths.flatMap(under) : changed)
        await api.review.markViewed({ ...place, path, viewed: !options.off });
    });

  command('looked', 'make now the moment that `--scope since` compares with').action(async (options) => {
    const { api, place } = await open(options);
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
        const opened = await open(options, typed);
        await opened.api.review[name]({
          ...opened.place,
          paths: opened.paths,
          hunks: await hunksOf(opened, scope, options.hunk),
        });
      });
  }

  command('discard', 'move changes to the trash: files, or hunks of `review diff --scope unstaged`')
    .argument('<paths...>')
    .option('--unstaged', 'keep what is staged')
    .addOption(hunkOption())
    .option(...YES_OPTION)
    .action(async (typed: string[], options) => {
      const opened = await open(options, typed);
      const hunks = await hunksOf(opened, 'unstaged', options.hunk);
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
      const { api, place } = await open(options);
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
      const { api, place } = await open(options);
      const message =
        options.message ??
        edit((await api.review.draftMessage({ ...place, agent: options.agent, all: options.all })).message);
      show(await api.review.commit({ ...place, message, all: options.all }), options, ({ commit }) => commit);
    });

  command('push', 'push the branch, never by force').action(async (options) => {
    const { api, place } = await open(options);
    show(await api.review.push(place), options, ({ branch, remote }) => table([[`Pushed ${branch} to ${remote}.`]]));
  });
}

function commentCommands(plain: (name: string, description: string) => Command): void {
  const command = (name: string, description: string) => plain(name, description).option(...TASK_OPTION);
  command('comment', 'add a comment on a line, to be sent later')
    .argument('<path:line>')
    .argument('<text>')
    .action(async (where: string, text: string, options, self: Command) => {
      const [, typed = '', number] =
        /^(.+):([1-9]\d*)$/s.exec(where) ?? self.error('Write a path and a line, as in src/app.ts:12.');
      const {
        api,
        place,
        root,
        paths: [path = ''],
      } = await open(options, [typed]);
      const file = join(root, path);
      const readable = !place.task && !otherHost();
      if (readable && !statSync(file, { throwIfNoEntry: false })?.isFile())
        throw new PaddockError('invalid', `There is no file ${typed} to comment on.`);
      const quote = readable ? readFileSync(file, 'utf8').split('\n')[Number(number) - 1] : '';
      if (quote === undefined) throw new PaddockError('invalid', `${typed} has no line ${number}.`);
      const comment = {
        id: randomUUID().slice(0, 6),
        path,
        line: Number(number),
        side: 'new',
        quote: quote.slice(0, 1000),
        text,
      } as const;
      show(await api.review.comment({ ...place, comment }), options, commentTable);
    });

  command('comments', 'list the comments that have not been sent')
    .option('--delete <id>')
    .action(async (options) => {
      const { api, place } = await open(options);
      show(
        await (options.delete
          ? api.review.deleteComment({ ...place, id: options.delete })
          : api.review.comments(place)),
        options,
        commentTable,
      );
    });

  command('send', "send the comments to the checkout's agent, as one prompt")
    .option('--pane <pane>', 'which agent, if several work there')
    .action(async (options) => {
      const { api, place } = await open(options);
      show(await api.review.sendComments({ ...place, pane: options.pane }), options, (pane) =>
        pane ? `Sent to ${pane.name}.` : 'Sent back.',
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
