import { createReadStream, createWriteStream, existsSync, readdirSync, realpathSync } from 'node:fs';
import { copyFile, mkdir, rename, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { locate } from '../../../agents/launch.ts';
import { findProfile } from '../../../agents/profiles.ts';
import { assertBranchName, branchesOf } from '../../../git/base.ts';
import { Git } from '../../../git/git.ts';
import type { Launcher } from '../../../launch/launcher.ts';
import type { Pane } from '../../../panes/pane.ts';
import type { Panes } from '../../../panes/panes.ts';
import type { Settings } from '../../../platform/config/settings.ts';
import type { LoginEnvironment } from '../../../platform/login-environment.ts';
import { unused } from '../../../platform/names.ts';
import { expandHome, isWithin } from '../../../platform/paths.ts';
import type { Environment } from '../../../platform/programs.ts';
import type { ColorScheme } from '../../../protocol/colors.ts';
import type { Manifest, Traveller } from '../../../protocol/contract/transfer.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import type { History } from '../../history/history.ts';
import type { WorktreeTasks } from '../../tasks/worktree-tasks.ts';
import type { Parcel } from './parcel.ts';

/** Of the newest branches and tags, this many are offered as commits that need not be sent. */
const MOST_HAVES = 2000;

interface Arrival {
  traveller: Traveller;
  directory: string;
}

/** Copies a log, with its directory changed wherever it is a record's `cwd`. An agent goes by that, and so does history. */
function copyRehomed(source: string, target: string, from: string, to: string): Promise<void> {
  const [before, after] = [from, to].map((path) => JSON.stringify(path).slice(0, -1)) as [string, string];
  const moved = (field: string, name: string, value: string) =>
    value === before || value.startsWith(`${before}/`) ? name + after + value.slice(before.length) : field;
  return pipeline(
    async function* () {
      for await (const line of createInterface({
        input: createReadStream(source),
        crlfDelay: Number.POSITIVE_INFINITY,
      }))
        yield `${line.replace(/("cwd": ?)("(?:[^"\\]|\\.)*)/g, moved)}\n`;
    },
    createWriteStream(target, { mode: 0o600 }),
  );
}

/** Takes in an agent from another host. It overwrites no branch, checkout or conversation that is here. */
export class Arrivals {
  constructor(
    private readonly launcher: Launcher,
    private readonly worktrees: WorktreeTasks,
    private readonly history: History,
    private readonly panes: Panes,
    private readonly settings: Settings,
    private readonly login: LoginEnvironment,
  ) {}

  async expect(arrival: Arrival): Promise<string[]> {
    const { git, fresh } = await this.#prepare(arrival);
    const tips = ['for-each-ref', `--count=${MOST_HAVES}`, '--sort=-committerdate', '--format=%(objectname)'];
    return fresh ? [] : ((await git.text(tips)).match(/\w+/g) ?? []);
  }

  async unpack(
    { manifest, scheme, ...arrival }: Arrival & { manifest: Manifest; scheme: ColorScheme },
    parcel: Parcel,
    by: Pane | null,
  ) {
    const { traveller } = arrival;
    const { git, fresh, profile, env, earlier } = await this.#prepare(arrival);
    for (const [part, { bytes }] of manifest.parts.entries())
      if ((await stat(parcel.path(part))).size !== bytes) throw new PaddockError('invalid', 'The parcel is not whole.');
    const { root, branch, setup } = await this.#checkOut(git, fresh, manifest, parcel);
    await mkdir(join(root, traveller.inside), { recursive: true });
    const cwd = realpathSync(join(root, traveller.inside));
    if (!isWithin(root, cwd)) throw new PaddockError('invalid', "The agent's directory is outside its checkout.");

    const { adapter } = profile;
    const [home] = adapter.reader?.homes({ ...env, ...profile.env }) ?? [];
    if (!home || !adapter.portable) throw new PaddockError('refused', `${profile.name} cannot move to this host.`);
    const log = join(home, adapter.portable.path(traveller.log, cwd));
    if (!isWithin(home, dirname(log)) || basename(log) !== manifest.parts[1]?.name)
      throw new PaddockError('invalid', "The agent's conversation did not arrive with it.");
    const aside = (path: string) => existsSync(path) && rename(path, `${path}.before-${Date.now()}`);
    if (earlier && !earlier.copyOnly) await aside(earlier.path);
    for (const [part, { name }] of [...manifest.parts.entries()].slice(1)) {
      const target = join(dirname(log), name);
      await mkdir(dirname(target), { recursive: true, mode: 0o700 });
      await aside(target);
      if (/\.jsonl?$/.test(name)) await copyRehomed(parcel.path(part), target, traveller.cwd, cwd);
      else await copyFile(parcel.path(part), target);
    }
    await parcel.discard();

    const pane = await this.launcher.launch({
      by,
      agent: profile.id,
      cwd,
      project: git.cwd,
      scheme,
      setup,
      name: this.panes.isFree(traveller.name) ? traveller.name : undefined,
      continues: { how: adapter.portable.forks ? 'fork' : 'resume', id: traveller.conversation, log },
    });
    this.worktrees.noteStarted(cwd);
    return { pane: pane.info, branch };
  }

  /** Checks all that can be known before anything is changed. */
  async #prepare({ traveller: { adapter, conversation }, directory }: Arrival) {
    const { login, settings, history } = this;
    const path = expandHome(directory);
    if (!isAbsolute(path)) throw new PaddockError('invalid', 'Give a full path for the project, starting with / or ~.');
    const env: Environment = await login.get();
    const profile = findProfile(adapter, settings.user);
    if (!profile.adapter.portable) throw new PaddockError('refused', `${profile.name} cannot move to this host.`);
    await locate(profile, env, login);
    const earlier = await history.locate(profile.adapter.id, { id: conversation });
    const open = earlier && history.describer()(earlier).pane;
    if (open)
      throw new PaddockError(
        'refused',
        `That conversation is open in ${this.panes.find(open).mention} there. Stop that pane first.`,
      );
    const fresh = !existsSync(path) || readdirSync(path).length === 0;
    if (!fresh && !existsSync(join(path, '.git')))
      throw new PaddockError('refused', `${path} is there, and is no git repository. Name another directory.`);
    return { git: Git.at(path, env), fresh, profile, env, earlier };
  }

  async #checkOut(git: Git, fresh: boolean, { branch: wanted, commits }: Manifest, parcel: Parcel) {
    await mkdir(git.cwd, { recursive: true });
    if (fresh) await git.run(['init', '-q', `--object-format=${commits.head.length === 40 ? 'sha1' : 'sha256'}`]);
    await assertBranchName(git, wanted ?? 'moved');
    await git.runProgram('sh', ['-c', 'git index-pack --strict --stdin <"$0"', parcel.path(0)]);
    const taken = await branchesOf(git, ['heads']);
    const branch = unused(wanted ?? 'moved', (name) => taken.includes(name));
    await git.run(['update-ref', `refs/heads/${branch}`, commits.head, '']);
    if (fresh) await git.run(['symbolic-ref', 'HEAD', `refs/heads/${branch}`]);
    const opened = fresh ? undefined : await this.worktrees.open({ checkout: git.cwd }, { branch });
    if (opened && !opened.isNew) throw new PaddockError('refused', `${branch} has a checkout already.`);
    const root = realpathSync(opened?.task.files ?? git.cwd);
    await git.in(root).run(['read-tree', '--reset', '-u', commits.files]);
    await git.in(root).run(['read-tree', '--reset', commits.index]);
    return { root, branch, setup: opened?.setup };
  }
}
