import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { join } from 'shlex';
import { figure } from '../figure.ts';
import type { Multiplexer } from '../multiplexers/multiplexer.ts';
import { nextMarker } from '../rig/marker.ts';
import { type Scratch, withScratch } from '../rig/scratch.ts';
import { Session } from '../rig/session.ts';
import { startSshd, type Wire } from '../rig/ssh.ts';
import { atMost } from '../targets.ts';
import { Random } from '../workloads/random.ts';
import { START_MS, timeEchoes } from '../workloads/typing.ts';
import { type Bench, interleave, pluck, type Row } from './row.ts';

/** 1 Mbit/s, and 100 ms there and back. */
const SLOW: Wire = { bytesPerMs: 125, delayMs: 50 };
const FLOOD_MS = 3000;

/** Makes the terminal one on another machine: Paddock's by `--host`, and a peer's by `ssh -t`. */
async function overSsh({ paddock }: Bench, multiplexer: Multiplexer, scratch: Scratch, wire?: Wire): Promise<void> {
  const config = await startSshd(scratch, { PADDOCK_HOME: scratch.path('paddock') }, wire);
  const laptop = ['env', `PADDOCK_HOME=${scratch.path('laptop')}`];
  if (multiplexer !== paddock) scratch.onTerminal = (command) => ['ssh', '-F', config, '-t', 'far', join(command)];
  else {
    await scratch.run(
      'env',
      ...laptop,
      paddock.node,
      paddock.cli,
      'host',
      'add',
      'far',
      '--ssh',
      'far',
      '--ssh-config',
      config,
      '--yes',
    );
    scratch.onTerminal = (command) => [...laptop, ...command, '--host', 'far'];
  }
}

async function timeInterrupt(bench: Bench, multiplexer: Multiplexer, scratch: Scratch): Promise<number> {
  // Installing is not what is measured, so the link slows down afterwards.
  const wire = { bytesPerMs: Number.POSITIVE_INFINITY, delayMs: 0 };
  await overSsh(bench, multiplexer, scratch, wire);
  const random = new Random(bench.seed);
  const word = () => random.below(2 ** 30).toString(36);
  writeFileSync(
    scratch.path('flood'),
    Array.from({ length: 20_000 }, () => `${Array.from({ length: 14 }, word).join(' ')}\n`).join(''),
  );
  const [ready, stopped] = [nextMarker(), nextMarker()];
  const script = `trap 'echo ${stopped}; exec cat' INT; echo ${ready}; read -r _; while :; do cat ${scratch.path('flood')}; done`;
  const terminal = await multiplexer.open(scratch, [['/bin/sh', '-c', script]]);
  await terminal.shows(ready);
  await sleep(START_MS);
  Object.assign(wire, SLOW);
  terminal.type('\r');
  await sleep(FLOOD_MS);
  const shown = terminal.shows(stopped);
  const typedAt = performance.now();
  terminal.type('\x03');
  // One that has not shown it when the rig gives up counts as that long.
  return (await shown.catch(() => performance.now())) - typedAt;
}

export const ssh: Row = {
  name: 'ssh',

  async run(all) {
    const bench = { ...all, multiplexers: all.multiplexers.filter(({ name }) => name !== 'zellij') };
    const results = await interleave(bench, async (multiplexer) => ({
      echoes: await withScratch(async (scratch) => {
        await overSsh(bench, multiplexer, scratch);
        const session = await Session.open(multiplexer, scratch, { hidden: 0 });
        await sleep(START_MS);
        return timeEchoes(session, bench.quick ? 1 : 3, bench.seed);
      }),
      interrupt: await withScratch((scratch) => timeInterrupt(bench, multiplexer, scratch)),
    }));
    return [
      figure({ work: 'Key to echo over SSH, p50', unit: 'ms', target: atMost(1.5, 'tmux') }, pluck(results, 'echoes')),
      figure(
        { work: 'Ctrl-C to prompt in a flood, over SSH at 1 Mbit/s and 100 ms', unit: 'ms' },
        pluck(results, 'interrupt'),
      ),
    ];
  },
};
