// The input of each procedure, in the order in which they are called. Later ones act on what earlier ones made.

import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { SETTLE_MS } from '../../src/features/sleep/hindrances.ts';
import type { Api } from '../../src/protocol/contract/index.ts';
import { NEEDLES } from '../workloads/conversations.ts';
import { projectOf } from '../workloads/fleet.ts';
import { type Site, TRIES } from './site.ts';

export type Name = { [Area in keyof Api]: `${Area}.${keyof Api[Area] & string}` }[keyof Api];

type Procedure<Named> = Named extends `${infer Area extends keyof Api}.${infer Own}`
  ? Api[Area][Own & keyof Api[Area]] extends (input: infer Input) => Promise<infer Output>
    ? { input: Input; output: Output }
    : never
  : never;
type Input<Named> = Procedure<Named>['input'];

/** A function gets the number of the try. What it does to prepare is not timed. */
type Calls = { [Named in Name]?: Input<Named> | ((n: number) => Input<Named> | Promise<Input<Named>>) };

export type Outputs = { [Named in Name]: Procedure<Named>['output'][] };

/** For projects other than the first, whose merges are timed with no check. */
const SETTINGS = '[worktrees]\nsetup = "true"\ncheck = "test ! -e broken"\nrun = "sleep 600"\n';

export async function callsAt({ api, scratch, project: path }: Site, outputs: Outputs): Promise<Calls> {
  const { env } = scratch;
  const got = <Named extends Name>(name: Named, n: number) => outputs[name][n] as Outputs[Named][number];
  const { id: workspace } = await api.workspaces.open({ path });
  const here = { checkout: path, env };
  const bytes = Buffer.from('hello');
  const query = NEEDLES[0] ?? '';
  const viewport = { role: 'desktop', size: { cols: 100, rows: 30 }, rows: { left: 0, top: 0, cursor: true } } as const;
  const view = (n: number) => ({ view: n });
  const pane = (n: number) => ({ pane: `pane-${n + 3}` });
  const agent = (n: number) => ({ pane: `agent-${n}` });
  const worker = (n: number) => ({ pane: `worker-${n}` });
  const task = (n: number) => ({ task: `Finished ${n}` });
  const group = (n: number) => ({ group: got('groups.start', n).id });
  const recipe = (n: number) => ({ workspace, name: `recipe-${n}` });
  const linked = (n: number) => ({ checkout: scratch.path(`checkout-${n + 3}`), env });
  const comment = (id: string) => ({ id, path: 'file-0.txt', line: 1, side: 'new', quote: '0', text: 'Why?' }) as const;
  const conflict = { into: 'main', files: ['file-0.txt'] };
  const conversation = (n: number) => ({
    conversation:
      got('history.list', 0).conversations.filter(({ agent, cwd }) => agent === 'claude' && cwd === path)[n]?.id ?? '',
  });
  const resumed = (n: number) => ({ pane: got('history.resume', n).pane?.id ?? '' });
  const arrival = (n: number) => ({ traveller: got('transfer.describe', n), directory: path });
  const ready = ({ pane }: { pane: string }) => api.panes.wait({ pane, until: { states: ['idle', 'done'] } });
  const after = <T>(preparing: Promise<unknown>, input: T) => preparing.then(() => input);
  const checked = (n: number) => ({ task: `checked-${n}` });
  const queueMerge = (name: string) => ({ work: [{ checkout: scratch.path(name) }], env });
  // The outcome of a merge that nobody waits for is a problem, which fails `paddock doctor`.
  const merged = (n: number) => Promise.all(outputs['merges.add'][n]?.map(({ id }) => api.merges.wait({ id })) ?? []);
  const edit = (n: number) => writeFile(join(linked(n).checkout, 'file-0.txt'), `${performance.now()}\n`);

  return {
    'server.status': {},
    'settings.file': {},
    'web.link': { path },
    'hosts.list': {},
    'hosts.lastKnown': {},
    'settings.set': (n) => ({ key: ['stall_seconds'], value: 600 + n }),
    'serving.start': { listen: '127.0.0.1', port: 0, publicUrl: 'https://bench.test' },
    'serving.status': {},
    'devices.pair': {},
    'devices.list': {},
    'devices.pushKey': {},
    'serving.stop': {},

    'workspaces.list': {},
    'workspaces.home': {},
    'workspaces.recent': {},
    'workspaces.browse': { path: scratch.home },
    'workspaces.open': (n) => after(scratch.run('mkdir', `empty-${n}`), { path: scratch.path(`empty-${n}`) }),
    'workspaces.saveLayout': (n) => ({ workspace: got('workspaces.open', n).id, layout: {} }),
    'workspaces.close': (n) => ({ workspace: got('workspaces.open', n).id }),
    'files.list': { workspace, path: '' },
    'files.index': { workspace },
    'notes.get': { workspace },
    'files.write': (n) => ({ workspace, path: `note-${n}.txt`, bytes, version: null }),
    'files.read': { workspace, path: 'file-0.txt' },
    'files.changes': { workspace, stamps: { 'file-0.txt': '' } },
    'files.locate': { pane: 'pane-0', path: 'file-0.txt' },
    'notes.save': (n) => ({ workspace, text: 'A note', revision: n }),
    'devServers.ports': { workspace },
    'devServers.probe': (n) => ({ url: new URL(got('web.link', n).url).origin }),
    'recipes.save': (n) => ({ ...recipe(n), panes: [{}] }),
    'recipes.list': { workspace },
    'recipes.run': recipe,
    'recipes.remove': recipe,

    'panes.create': (n) => ({ cwd: path, name: `agent-${n}`, agent: 'claude', env }),
    'panes.list': {},
    'panes.loads': {},
    'panes.get': pane,
    'panes.whereabouts': pane,
    'panes.daemons': { panes: ['pane-0'] },
    'panes.seen': pane,
    'panes.read': (n) => ({ ...pane(n), history: true }),
    'panes.wait': (n) => ({ ...pane(n), until: { text: '2000' } }),
    'panes.rename': (n) => ({ ...pane(n), name: `Pane-${n + 3}` }),
    'panes.takeControl': pane,
    'panes.send': (n) => ({ ...pane(n), bytes }),
    'panes.keys': (n) => ({ ...pane(n), keys: ['Enter'] }),
    'panes.upload': (n) => ({ ...pane(n), name: 'note.txt', bytes }),
    'panes.releaseControl': pane,
    'views.open': (n) => ({ ...view(n), ...pane(n), viewport }),
    'views.update': (n) => ({ ...view(n), viewport }),
    'views.freeze': view,
    'views.search': (n) => ({ ...view(n), text: '1999', at: { index: 0 } }),
    'views.copy': (n) => ({ ...view(n), from: 0, to: 1000 }),
    'views.thaw': view,
    'views.close': view,
    'views.reports': {},
    'views.report': { pid: process.pid, workspace, target: null, control: 'OBSERVE', input: false, errors: [] },
    'panes.stop': (n) => ({ pane: got('recipes.run', n).panes[0]?.id ?? '' }),
    'restore.reopen': {},
    'restore.plan': {},

    'agents.list': {},
    'agents.explain': pane,
    'agents.integrate': { agent: 'gemini', action: 'show' },
    'inbox.list': {},
    'inbox.log': {},
    'inbox.mute': (n) => ({ ...pane(n), muted: true }),
    'inbox.snooze': (n) => ({ id: got('inbox.list', 0)[n]?.id ?? '', seconds: 60 }),
    'inbox.seen': (n) => ({ id: got('inbox.list', 0).filter(({ kind }) => kind === 'done')[n]?.id ?? '' }),
    'prompts.submit': (n) => after(ready(agent(n)), { ...agent(n), bytes }),
    'prompts.wait': (n) => ({ ticket: got('prompts.submit', n).ticket }),
    'prompts.list': {},
    'prompts.text': () => api.prompts.submit({ pane: 'pane-0', bytes, queue: true }),
    'prompts.sendAnyway': () => api.prompts.submit({ pane: 'pane-0', bytes, queue: true }),
    'prompts.cancel': () => api.prompts.submit({ pane: 'pane-0', bytes, queue: true }),

    'history.list': {},
    'history.search': { query },
    'history.searchScrollback': { query: '1999' },
    'history.page': conversation,
    'history.resume': conversation,
    'history.ofPane': resumed,
    'history.changed': (n) => ({ ...conversation(n), stamp: '', reader: 'bench' }),
    'history.pin': (n) => ({ ...conversation(n), pinned: true }),
    'history.unfollow': { reader: 'bench' },
    'usage.tokens': {},
    'usage.quotas': {},
    'usage.warmUp': {},
    'transfer.describe': (n) => after(ready(resumed(n)), resumed(n)),
    'transfer.pack': (n) => ({ ...resumed(n), haves: [] }),
    'transfer.read': { part: 1, offset: 0 },
    'transfer.write': { part: 1, offset: 0, bytes },
    'transfer.unpack': async (n) => {
      const manifest = await api.transfer.pack({ ...resumed(n), haves: [] });
      await api.panes.stop(resumed(n));
      return { ...arrival(n), manifest };
    },
    'transfer.expect': (n) => after(api.panes.stop({ pane: got('transfer.unpack', n).pane.id }), arrival(n)),

    'groups.list': {},
    'groups.find': { path },
    'groups.choices': { path },
    'groups.grants': { path },
    'groups.trust': { path, digest: '' },
    'groups.enforcement': {},
    'groups.promote': (n) => agent(2 - n),
    'groups.startWorker': { workspace, args: ['cat'], env },
    'groups.start': async (n) => {
      const { id } = await api.workspaces.open({ path: projectOf(scratch, n + 1) });
      return { workspace: id, how: 'first', agent: 'claude', env };
    },
    'groups.inspect': group,
    'groups.pause': (n) => ({ ...group(n), paused: true }),
    'groups.stop': group,
    'agentTools.context': {},
    'agentTools.screen': agent,
    'agentTools.lastReply': agent,
    'agentTools.search': { query },
    'agentTools.startWorker': (n) => ({ agent: 'claude', name: worker(n).pane }),
    'agentTools.prompt': (n) => after(ready(worker(n)), { ...worker(n), prompt: 'Go on' }),
    'agentTools.wait': (n) => ({ ...worker(n), seconds: 30 }),
    'agentTools.stopWorker': worker,
    'mail.send': { path, to: 'main', body: 'Hello' },
    'mail.list': { path },
    'mail.wait': {},
    'mail.read': (n) => ({ id: got('mail.send', n).id }),
    'mail.acknowledge': (n) => ({ ids: [got('mail.send', n).id] }),
    'mail.clear': { path },

    'checkouts.list': here,
    'checkouts.names': here,
    'checkouts.branches': here,
    'checkouts.setup': here,
    'checkouts.changed': { ...here, revisions: {}, watcher: 'bench' },
    'checkouts.unwatch': { watcher: 'bench' },
    'checkouts.canOpenPullRequest': {},
    'checkouts.noteOffer': { ...here, outcome: 'hinted' },
    'checkouts.trust': async (n) => {
      const checkout = projectOf(scratch, n + 1);
      await writeFile(join(checkout, 'paddock.toml'), SETTINGS);
      return { checkout, digest: (await api.checkouts.setup({ checkout })).untrusted ?? '' };
    },
    'checkouts.setBase': (n) => ({ ...linked(n), base: 'main' }),
    'checkouts.fanOut': (n) => ({ ...here, branch: `fan-${n}`, prompt: 'Go', agents: [{ agent: 'claude' }] }),
    'checkouts.handOver': (n) => ({ ...linked(n), ...conflict, ...agent(n) }),
    'review.changes': (n) => ({ ...linked(n), scope: 'base' }),
    'review.diff': (n) => ({ ...linked(n), scope: 'base', paths: [] }),
    'review.markViewed': (n) => ({ ...linked(n), path: 'file-0.txt', viewed: true }),
    'review.comment': (n) => ({ ...linked(n), comment: comment('first') }),
    'review.comments': linked,
    'review.markLooked': linked,
    'review.deleteComment': (n) => ({ ...linked(n), id: 'first' }),
    'review.sendComments': (n) =>
      after(api.review.comment({ ...linked(n), comment: comment('second') }), { ...linked(n), ...agent(n) }),
    'review.stage': (n) => ({ ...linked(n), paths: [] }),
    'review.unstage': (n) => ({ ...linked(n), paths: [] }),
    'review.draftMessage': (n) => ({ ...linked(n), agent: 'claude', all: true }),
    'review.commit': (n) => ({ ...linked(n), message: 'More', all: true }),
    'review.discard': (n) => after(edit(n), { ...linked(n), paths: [], scope: 'uncommitted' } as const),
    'review.push': linked,
    'checkouts.openPullRequest': linked,
    'checkouts.plan': linked,
    'checkouts.land': linked,
    'checkouts.cancelLanding': linked,
    'checkouts.removal': (n) => ({ ...here, path: linked(n).checkout }),
    'checkouts.remove': (n) => ({ ...here, path: linked(n).checkout }),
    'trash.list': {},
    'trash.restore': (n) => ({ id: got('checkouts.remove', n).id }),
    'trash.empty': (n) => ({ ids: [got('review.discard', n).id] }),

    'tasks.defaults': { path },
    'tasks.list': {},
    'tasks.get': task,
    'tasks.commits': task,
    'tasks.reviewBy': (n) => ({ ...task(n), agent: 'claude', env }),
    'tasks.openPullRequest': (n) => ({ ...task(n), env }),
    'tasks.attach': { name: 'note.txt', bytes },
    'tasks.create': (n) => ({ path, title: `Added ${n}`, args: ['true'] }),
    'tasks.allow': (n) => ({ ...task(n), host: `host-${n}.test` }),
    'tasks.open': (n) => ({ ...task(n), mode: 'take-over' }),
    'tasks.close': task,
    'tasks.sendBack': (n) => ({ ...task(n), text: 'Again' }),
    'tasks.cancel': task,
    'tasks.plan': task,
    'tasks.merge': task,
    'tasks.remove': task,
    'tasks.handOver': (n) => after(api.tasks.cancel({ task: `Added ${n}` }), { task: `Added ${n}`, ...conflict }),
    'tasks.createAlternatives': (n) => ({
      path,
      title: `Either ${n}`,
      agents: [{ agent: 'claude' }, { agent: 'claude' }],
    }),
    'tasks.compare': (n) => ({ task: got('tasks.createAlternatives', n)[0]?.id ?? '' }),
    'tasks.pick': (n) => ({ task: got('tasks.createAlternatives', n)[0]?.id ?? '' }),
    'tasks.setUp': async (n) => {
      const worktree = { branch: checked(n).task };
      await ready({
        pane: (await api.panes.create({ cwd: projectOf(scratch, n + 1), agent: 'claude', worktree, env })).id,
      });
      return checked(n);
    },
    'tasks.check': checked,
    'tasks.run': checked,
    'tasks.fix': async (n) => {
      await writeFile(join((await api.tasks.get(checked(n))).files, 'broken'), '');
      return after(api.tasks.check(checked(n)), checked(n));
    },
    'tasks.report': async (n) => {
      // The command that checks it again is timed on a check that passes.
      await rm(join((await api.tasks.get(checked(n))).files, 'broken'));
      return { since: new Date(0).toISOString() };
    },
    'merges.ready': { path },
    'merges.add': (n) => after(merged(n - 1), queueMerge(`checkout-${n + 6}`)),
    'merges.wait': async (n) => {
      await merged(TRIES - 1);
      return { id: (await api.merges.add(queueMerge(`checkout-${n + 13}`)))[0]?.id ?? '' };
    },
    'merges.cancel': (n) => ({ ids: got('merges.add', n).map(({ id }) => id) }),
    'agentTools.tasks': {},
    'sandboxes.status': {},
    'sandboxes.logout': { agent: 'claude' },
    'panes.sleep': async (n) => {
      const { pane } = await api.history.resume({ ...conversation(n + TRIES), env });
      const sleeper = { pane: pane?.id ?? '' };
      // An agent that has only just finished is first given time to save its turn.
      return after(
        ready(sleeper).then(() => delay(SETTLE_MS)),
        sleeper,
      );
    },

    // A draft keeps the agent from going, which a stand-in cannot.
    'agentTools.move': (n) => after(api.panes.send({ ...agent(0), bytes }), { branch: `moved-${n}` }),
  };
}
