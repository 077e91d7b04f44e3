import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Memory } from '../../src/apps/tui/memory.ts';
import { dialLocal } from '../../src/client/local.ts';
import type { Paths } from '../../src/platform/paths.ts';
import { THIS_HOST } from '../../src/protocol/host.ts';
import { CHECKOUT } from '../checkout.ts';
import { Pane, paneCommand } from '../rig/pane.ts';
import type { Scratch } from '../rig/scratch.ts';
import { SIZE, Terminal } from '../rig/terminal.ts';
import type { Multiplexer } from './multiplexer.ts';
import { inSplits, SPLITS, splitSize, splitsOf } from './splits.ts';

/** Paddock saves and parks a pane 10 s after its last output. By this time it has finished. */
export const PARKED_AFTER_MS = 13_000;

const STARTED_AT_ONCE = 4;

export const paneName = (index: number) => `pane-${index}`;
export const stateFolder = (scratch: Scratch) => scratch.path('paddock/state');

/** Builds and packs the checkout, and installs that as a user would. Gives the installed package's folder. */
function installCheckout(prefix: string): string {
  console.error('Building, packing and installing Paddock');
  const npm = (...args: string[]) =>
    execFileSync('npm', ['--silent', ...args], { cwd: CHECKOUT, encoding: 'utf8', stdio: ['ignore', 'pipe', 2] });
  npm('run', 'build');
  const tarball = npm('pack', '--ignore-scripts', '--pack-destination', prefix).trim();
  npm('install', '-g', '--prefix', prefix, '--no-audit', '--no-fund', join(prefix, tarball));
  return join(prefix, 'lib', 'node_modules', 'paddock');
}

export class Paddock implements Multiplexer {
  readonly name = 'paddock';
  readonly version: string;
  readonly cli: string;
  /** A copy of Node. The benchmark's own would share its pages with Paddock, and so lower Paddock's PSS. */
  readonly node: string;
  readonly #bin: string;

  /** `prefix` is a scratch folder. Without a built package, the checkout is installed there. */
  constructor(prefix: string, builtPackage?: string) {
    const folder = builtPackage ? resolve(builtPackage) : installCheckout(prefix);
    const manifest = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    this.version = manifest.version;
    this.cli = join(folder, manifest.bin.paddock);
    this.#bin = join(prefix, 'bin');
    this.node = join(this.#bin, 'node');
    mkdirSync(this.#bin, { recursive: true });
    copyFileSync(process.execPath, this.node);
  }

  async open(scratch: Scratch, commands: string[][]): Promise<Terminal> {
    await this.#start(scratch, commands);
    return this.attach(scratch, 0);
  }

  get split(): Multiplexer {
    return inSplits(this, (scratch, commands) => this.#openTui(scratch, commands));
  }

  /** Starts an instance of echoing panes, with no client. */
  async openDetached(scratch: Scratch, count: number): Promise<Pane[]> {
    const commands = Array.from({ length: count }, (_, index) => paneCommand(scratch, index, 'echoed'));
    await this.#start(scratch, commands);
    const panes: Pane[] = [];
    for (const index of commands.keys()) panes.push(await Pane.find(scratch, index));
    return panes;
  }

  attach(scratch: Scratch, index: number): Terminal {
    return new Terminal(scratch, [this.cli, 'attach', paneName(index), '--control']);
  }

  /** Milliseconds of `node -e 0`, started as Paddock's commands are. */
  timeBareNode(scratch: Scratch): Promise<number> {
    return new Terminal(scratch, [this.node, '-e', '0']).runTime();
  }

  /** The first pane is selected. Those that must stay hidden are in another workspace. */
  async #openTui(scratch: Scratch, commands: string[][]): Promise<Terminal> {
    for (const folder of ['paddock', 'elsewhere']) mkdirSync(scratch.path(folder));
    await this.#start(scratch, []);
    const connection = await dialLocal({ socket: join(stateFolder(scratch), 'server.sock') } as Paths, 'the benchmark');
    if (!connection) throw new Error('The server has gone.');
    const ids: string[] = [];
    for (const [index, args] of commands.entries()) {
      const cwd = index < SPLITS.length ? scratch.home : scratch.path('elsewhere');
      const pane = { name: paneName(index), size: splitSize(index), env: scratch.env, cwd, args };
      ids.push((await connection.api.panes.create(pane)).id);
    }
    const splits = { [THIS_HOST]: [splitsOf(ids.slice(0, SPLITS.length))] };
    new Memory(join(stateFolder(scratch), 'tui.json')).update(() => ({ splits }));
    connection.close();
    return new Terminal(scratch, [this.cli]);
  }

  async #start(scratch: Scratch, commands: string[][]): Promise<void> {
    scratch.env.PADDOCK_HOME = scratch.path('paddock');
    scratch.env.PATH = `${this.#bin}:${scratch.env.PATH}`;
    await scratch.run(this.cli, 'ls');
    const size = `${SIZE.cols}x${SIZE.rows}`;
    const waiting = commands.entries();
    const startEach = async () => {
      for (const [index, command] of waiting)
        await scratch.run(this.cli, 'new', '--name', paneName(index), '--size', size, '--', ...command);
    };
    await Promise.all(Array.from({ length: STARTED_AT_ONCE }, startEach));
  }
}
