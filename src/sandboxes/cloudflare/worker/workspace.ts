import { KeyedLock } from '../../../platform/concurrency.ts';
import { messageOf } from '../../../protocol/errors.ts';
import type { BoxState, StartBox } from '../requests.ts';
import { bridge } from './bridge.ts';
import type { Container, Env, ObjectState, Snapshot } from './runtime.ts';

const USER = '1000';

/** Words that run a command as that user, with no capabilities and no way to gain any. */
const UNPRIVILEGED = [
  '/usr/bin/setpriv',
  '--no-new-privs',
  '--bounding-set=-all',
  '--inh-caps=-all',
  `--reuid=${USER}`,
  `--regid=${USER}`,
  '--clear-groups',
];

const MAKE_FOLDERS = `for path; do [ -e "$path" ] || { mkdir -p "$path" && chown -h ${USER}:${USER} "$path"; } || exit; done`;

/** An alarm keeps the container up while nobody is connected, and saves its files, since its disk goes with it. */
const CHECKPOINT_MS = 5 * 60_000;
const INACTIVITY_MS = 3 * CHECKPOINT_MS;

/** A helper that Paddock has lost sight of keeps no container up for longer. */
const HELPER_MS = 30 * 60_000;

interface Stored {
  boxes: Record<string, { scratch: string[]; until: number | null }>;
  keepsFiles: boolean;
  snapshot: Snapshot | null;
  /** Why the container last stopped by itself. */
  ending: string | null;
}

const NOTHING: Stored = { boxes: {}, keepsFiles: false, snapshot: null, ending: null };

/** A Durable Object: one container, the boxes in it, and the snapshot that holds its files while it is stopped. */
export class Workspace {
  readonly #locks = new KeyedLock();
  readonly #container: Container;

  constructor(
    private readonly state: ObjectState,
    private readonly env: Env,
  ) {
    this.#container = state.container;
    if (this.#container.running) this.#supervise().catch(() => {});
  }

  async fetch(request: Request): Promise<Response> {
    const { pathname, searchParams } = new URL(request.url);
    const [, , , part, box = '', action] = pathname.split('/');
    const inTurn = async (work: () => Promise<unknown>) => Response.json((await this.#locks.hold('', work)) ?? {});
    try {
      switch ([request.method, part, action].filter(Boolean).join(' ')) {
        case 'PUT boxes':
          return await inTurn(async () => this.#start(box, await request.json()));
        case 'GET boxes':
          return Response.json(await this.#stateOf(box));
        case 'GET boxes exec':
          return await this.#exec(box, searchParams.getAll('command'));
        case 'DELETE boxes':
          return await inTurn(() => this.#remove([box]));
        case 'GET snapshot':
          return await inTurn(() => this.#checkpoint());
        case 'DELETE':
          return await inTurn(() => this.#forget());
        default:
          return new Response('There is no such request.', { status: 404 });
      }
    } catch (error) {
      return new Response(messageOf(error), { status: 500 });
    }
  }

  alarm(): Promise<void> {
    return this.#locks.hold('', async () => {
      if (!this.#container.running) return;
      await this.state.storage.setAlarm(Date.now() + CHECKPOINT_MS);
      const { boxes } = await this.#read();
      await this.#remove(Object.keys(boxes).filter((name) => (boxes[name]?.until ?? Infinity) < Date.now()));
    });
  }

  async #start(name: string, box: StartBox): Promise<void> {
    const { files, helper, kept, scratch } = box;
    if (!helper || files === 'create') await this.#stop();
    if (!this.#container.running) await this.#boot(box);
    const { boxes } = await this.#read();
    await this.#write({ boxes: { ...boxes, [name]: { scratch, until: helper ? Date.now() + HELPER_MS : null } } });
    await this.#run(['/bin/sh', '-c', MAKE_FOLDERS, 'sh', ...kept, ...scratch]);
  }

  async #boot({ files, internet, instance, entrypoint, labels }: StartBox): Promise<void> {
    const containerSnapshot = await this.#snapshotFor(files);
    const image = this.#container.images.sandbox;
    const source = containerSnapshot ? { containerSnapshot } : image && { image };
    if (!source) throw new Error('This worker was deployed with no image named "sandbox".');
    await this.#write({ boxes: {}, keepsFiles: typeof files === 'string', ending: null });
    this.#container.start({
      entrypoint,
      enableInternet: internet,
      instance,
      labels,
      ...source,
    });
    await this.#supervise();
    await this.state.storage.setAlarm(Date.now() + CHECKPOINT_MS);
  }

  async #snapshotFor(files: StartBox['files']): Promise<Snapshot | null> {
    if (files === null || files === 'create') return null;
    const copied = async (from: string): Promise<Partial<Snapshot>> => {
      const answer = await this.env.WORKSPACES.getByName(from).fetch(`https://worker/objects/${from}/snapshot`);
      if (!answer.ok) throw new Error(await answer.text());
      return answer.json();
    };
    const id = (files === 'write' ? (await this.#read()).snapshot : await copied(files.copyOf))?.id;
    if (!id) throw new Error("The task's workspace is not here. Has the Worker been deleted and deployed again?");
    return { id };
  }

  async #supervise(): Promise<void> {
    this.#container.monitor().catch(async (error) => {
      if (Object.keys((await this.#read()).boxes).length > 0) await this.#write({ ending: messageOf(error) });
    });
    await this.#container.setInactivityTimeout(INACTIVITY_MS);
  }

  async #stateOf(box: string): Promise<BoxState> {
    const { boxes, ending, keepsFiles } = await this.#read();
    if (this.#container.running && Object.hasOwn(boxes, box)) return { ending: null };
    const loss = keepsFiles ? ' Its files are as they were at the last checkpoint.' : '';
    return { ending: `Its container stopped${ending ? ` (${ending})` : ''}.${loss}` };
  }

  async #exec(box: string, command: string[]): Promise<Response> {
    const { ending } = await this.#stateOf(box);
    if (ending) return new Response(ending, { status: 410 });
    return bridge(await this.#container.exec([...UNPRIVILEGED, ...command], { user: '0:0', stdin: 'pipe' }));
  }

  /** What is left of a box's processes goes with the container, when the last box does. */
  async #remove(names: string[]): Promise<void> {
    const { boxes, keepsFiles } = await this.#read();
    const left = Object.entries(boxes).filter(([name]) => !names.includes(name));
    const scratch = names.flatMap((name) => boxes[name]?.scratch ?? []);
    if (!keepsFiles && left.length === 0) return this.#forget();
    if (this.#container.running) await this.#run([...UNPRIVILEGED, 'rm', '-rf', '--', ...scratch]).catch(() => {});
    await (left.length === 0 ? this.#stop() : this.#checkpoint());
    await this.#write({ boxes: Object.fromEntries(left) });
  }

  /** If its files cannot be saved, the container stays. */
  async #stop(): Promise<void> {
    if (!this.#container.running) return;
    await this.#run([...UNPRIVILEGED, '/bin/sh', '-c', 'kill -KILL -1']).catch(() => {});
    await this.#checkpoint();
    await this.#write({ boxes: {} });
    await this.#container.destroy();
    await this.state.storage.deleteAlarm();
  }

  async #checkpoint(): Promise<Snapshot | null> {
    if (this.#container.running && (await this.#read()).keepsFiles)
      await this.#write({ snapshot: { id: (await this.#container.snapshotContainer({})).id } });
    return (await this.#read()).snapshot;
  }

  async #forget(): Promise<void> {
    await this.state.storage.deleteAlarm();
    await this.state.storage.deleteAll();
    if (this.#container.running) await this.#container.destroy();
  }

  async #run(command: string[]): Promise<void> {
    const { exitCode, stderr } = await (await this.#container.exec(command, { user: '0:0' })).output();
    if (exitCode !== 0) throw new Error(new TextDecoder().decode(stderr) || `${command[0]} exited with ${exitCode}.`);
  }

  async #read(): Promise<Stored> {
    return (await this.state.storage.get<Stored>('state')) ?? NOTHING;
  }

  async #write(change: Partial<Stored>): Promise<void> {
    await this.state.storage.put('state', { ...(await this.#read()), ...change });
  }
}
