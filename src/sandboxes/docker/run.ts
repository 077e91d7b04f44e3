// Runs one container on this process's terminal or pipes, as `docker run --rm` would. It is a process of its own, so
// the container's terminal outlives the server. Its arguments are a file that describes the container, and the command.

import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { AFTER_BRIDGE, type Bridge, openBridge } from './bridge.ts';
import { attachTo, callEngine, framesOf, removeContainer } from './engine.ts';

export interface Description {
  socket: string;
  name: string;
  /** The engine's own form, less the command and the environment. */
  container: { Tty: boolean } & Record<string, unknown>;
  /** Made if the engine says that it killed something for memory. */
  memoryMark: string;
  bridge: Bridge | null;
}

/** The image's own stay. */
const NOT_PASSED = /^(PATH|PWD|OLDPWD|SHLVL|_)$/;

const [file = '', ...command] = process.argv.slice(2);
const { socket, name, container, memoryMark, bridge }: Description = JSON.parse(readFileSync(file, 'utf8'));
const [program = '', ...args] = [...(bridge ? AFTER_BRIDGE : []), ...command];
const { stdin, stdout, stderr } = process;
const call = <T>(method: string, path: string, body?: object) =>
  callEngine<T>(socket, method, `/containers/${path}`, body);
const resize = () => call('POST', `${name}/resize?h=${stdout.rows}&w=${stdout.columns}`).catch(() => {});

async function run(): Promise<number> {
  const passed = Object.entries(process.env).filter(([variable]) => !NOT_PASSED.test(variable));
  // The engine can size a terminal only once its program has started, which may have drawn by then.
  const size = container.Tty ? [`PADDOCK_SIZE=rows ${stdout.rows} cols ${stdout.columns}`] : [];
  const Env = [...passed.map(([variable, value]) => `${variable}=${value}`), ...size];
  await call('POST', `create?name=${name}`, { ...container, Env, Entrypoint: [program], Cmd: args });
  const stream = await attachTo(socket, name);
  if (container.Tty) stdin.setRawMode(true);
  await call('POST', `${name}/start`);
  if (bridge) await openBridge(socket, name, bridge);
  stdin.pipe(stream.on('error', () => {}));
  if (container.Tty) {
    stdout.on('resize', resize);
    void resize();
    for await (const bytes of stream) stdout.write(bytes);
  } else {
    for await (const { stream: number, bytes } of framesOf(stream)) {
      const target = number === 2 ? stderr : stdout;
      if (!target.write(bytes)) await once(target, 'drain');
    }
  }
  const { StatusCode } = await call<{ StatusCode: number }>('POST', `${name}/wait`);
  if (StatusCode !== 0 && (await call<{ State: { OOMKilled: boolean } }>('GET', `${name}/json`)).State.OOMKilled)
    writeFileSync(memoryMark, '');
  return StatusCode;
}

async function end(code: number): Promise<void> {
  await removeContainer(socket, name).catch(() => {});
  stdout.write('', () => process.exit(code));
}

for (const stream of [stdin, stdout]) stream.on('error', () => {});
for (const [signal, code] of [
  ['SIGHUP', 129],
  ['SIGINT', 130],
  ['SIGTERM', 143],
] as const)
  process.on(signal, () => end(code));
await end(
  await run().catch((error) => {
    stderr.write(`The container failed: ${error.message}\n`);
    return 125;
  }),
);
