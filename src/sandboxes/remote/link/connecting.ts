import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../protocol/errors.ts';
import { printable } from '../../../protocol/text.ts';
import type { Channel } from '../channel.ts';
import type { Ending, Engine } from '../engine.ts';
import { AWAY, type Description } from './description.ts';

const RETRY_MS = { first: 250, longest: 10_000 };

/** For a start, and for a helper. A terminal that has started is waited for without end. */
const PATIENCE_MS = 60_000;

/** An engine may take this long to learn why a container's processes have gone. */
const EXPLANATION_MS = 3000;

/** The resident's program comes first on its input, so an image needs nothing of Paddock's. */
const BOOT = 'mkdir -p "$0" && head -c "$1" >"$0/resident.mjs" && exec node --v8-pool-size=1 "$0/resident.mjs" "$2"';

class ResidentGone extends Error {}

async function dial(engine: Engine, { site, inside }: Description, program: Buffer, starts: boolean): Promise<Duplex> {
  const words = [inside, `${program.length}`, starts ? 'start' : 'join'];
  const connection = await engine.exec(site, ['/bin/sh', '-c', BOOT, ...words]);
  const timer = setTimeout(() => connection.destroy(new Error('it does not answer')), PATIENCE_MS);
  connection.write(program);
  // It says one byte, and then nothing until it is greeted.
  const answer = await new Promise<Buffer>((resolve, reject) => {
    connection.once('data', (chunk: Buffer) => {
      connection.pause().unshift(chunk.subarray(1));
      resolve(chunk);
    });
    connection.once('error', reject).once('end', () => reject(new Error('it does not answer')));
  }).finally(() => clearTimeout(timer));
  if (answer.toString('latin1', 0, 1) === '+') return connection;
  connection.destroy();
  throw new ResidentGone();
}

/** Connects, and connects again, for as long as the sandbox is there. It gives why that has ended. */
export async function stayConnected(
  engine: Engine,
  description: Description,
  channel: Channel,
  { rejoins }: { rejoins: boolean },
): Promise<Ending> {
  const { site, folder, terminal } = description;
  const program = readFileSync(join(import.meta.dirname, 'box-resident.js'));
  const note = (text: string) => writeFileSync(join(folder, AWAY), text);
  const ending = () => engine.ending(site).catch(() => null);
  let [lastSeen, pauseMs] = [Date.now(), 0];
  channel.on('connected', () => {
    pauseMs = 0;
    note('');
  });
  for (;;) {
    const starts = channel.fresh && !rejoins;
    const connection = await dial(engine, description, program, starts).catch((error: Error) => error);
    if (connection instanceof ResidentGone) {
      await sleep(EXPLANATION_MS);
      return (await ending()) ?? { cause: "Paddock's own process in the sandbox was killed.", forMemory: false };
    }
    if (!(connection instanceof Error)) {
      await channel.attach(connection);
      lastSeen = Date.now();
    }
    const why = connection instanceof Error ? messageOf(connection) : 'The connection dropped.';
    note(`Its sandbox is out of reach, and what you type is dropped. ${printable(why)}`);
    const ended = await ending();
    if (ended) return ended;
    if ((starts || !terminal) && Date.now() - lastSeen > PATIENCE_MS)
      return { cause: `The sandbox is out of reach. ${why}`, forMemory: false };
    await sleep(pauseMs);
    pauseMs = Math.min(2 * pauseMs || RETRY_MS.first, RETRY_MS.longest);
  }
}
