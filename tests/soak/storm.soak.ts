// `npm run soak`. SOAK_MINUTES and SOAK_SEED change it.

import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { median } from '../../bench/statistics.ts';
import { Random } from '../../bench/workloads/random.ts';
import { Client } from '../../src/client/client.ts';
import { dialLocal } from '../../src/client/local.ts';
import { Redialling } from '../../src/client/redialling.ts';
import { createInstance } from '../rig/instance.ts';
import { testWith } from '../rig/programs.ts';

const MINUTES = Number(process.env.SOAK_MINUTES ?? 20);
const PANES = 100;
const KILLS = Math.round(25 * MINUTES);

/** The last part has no kills, so that what one server leaks has time to show. */
const STORMY_SHARE = 0.8;

/** It fills its scrollback, then prints ten numbered lines a second, and saves all that it is sent. */
const PROGRAM = `$| = 1; open INPUT, '>', $ARGV[0]; print "$_\\n" for 1 .. 11000; $line = 11000; vec($ready, 0, 1) = 1;
  while (1) { if (select($got = $ready, undef, undef, 1)) { sysread STDIN, $text, 4096; syswrite INPUT, $text } else { print ++$line, "\\n" for 1 .. 10 } }`;

testWith('perl')(
  'no pane and no line is lost, no input arrives twice, and nothing grows',
  { timeout: (2 * MINUTES + 10) * 60_000 },
  async () => {
    const instance = createInstance();
    const seed = Number(process.env.SOAK_SEED ?? 1);
    await instance.ok('ls');
    const dial = () => dialLocal({ socket: join(instance.state, 'server.sock') }, 'the soak');
    const paddock = new Redialling(dial);
    onTestFinished(() => paddock.close());
    const panes = [];
    for (let index = 0; index < PANES; index++) {
      const file = join(instance.root, `input-${index}`);
      const args = ['sh', '-c', 'stty -echo; exec perl -e "$0" "$1"', PROGRAM, file];
      const pane = await paddock.api.panes.create({ cwd: instance.project, env: instance.env, args });
      await paddock.api.panes.wait({ pane: pane.id, until: { text: '11000' } });
      panes.push({ ...pane, file, checked: 0, confirmed: [] });
    }

    const start = performance.now();
    const shareSince = (time) => (performance.now() - time) / (MINUTES * 60_000);
    let calmSince = 0;
    // On a slow machine the storm takes as long as its kills do.
    const share = () => (calmSince ? STORMY_SHARE + shareSince(calmSince) : Math.min(STORMY_SHARE, shareSince(start)));
    const counts = { server: 0, keeper: 0, clients: 0, resizes: 0, inputs: 0, confirmed: 0, lines: 0 };
    const samples = [];
    const status = () => paddock.insist((api) => api.server.status({}));
    const repeat = async (stream, step) => {
      const random = new Random(1000 * seed + stream);
      while (share() < 1) await step(random, panes[random.below(PANES)]);
    };

    async function checkLines(pane) {
      const { text } = await paddock.insist((api) => api.panes.read({ pane: pane.id, history: true }));
      // Its last line may be half written.
      const numbers = text.trim().split('\n').slice(0, -1).map(Number);
      expect(
        numbers.findIndex((number, index) => number !== numbers[0] + index),
        `a gap in ${pane.name}`,
      ).toBe(-1);
      if (pane.checked > 0)
        expect(numbers[0], `lines of ${pane.name} went unchecked`).toBeLessThanOrEqual(pane.checked);
      counts.lines += numbers.at(-1) - (pane.checked || numbers[0]);
      pane.checked = numbers.at(-1);
    }

    async function kill(random) {
      const done = counts.server + counts.keeper;
      if (done >= KILLS) calmSince ||= performance.now();
      if (done >= KILLS || share() < (STORMY_SHARE * done) / KILLS) return sleep(20 + random.below(200));
      const [name, field] = random.below(2) ? ['server', 'pid'] : ['keeper', 'keeperPid'];
      const victim = (await status())[field];
      process.kill(victim, 'SIGKILL');
      counts[name]++;
      while ([victim, null].includes((await status())[field])) await sleep(5);
    }

    async function visit(random, pane) {
      const client = new Client(async () => (await dial()) ?? Promise.reject(new Error('No server.')));
      const size = () => ({ cols: 40 + random.below(160), rows: 10 + random.below(50) });
      const rows = random.below(2) ? { left: 0, top: 0, cursor: true } : undefined;
      const view = client.openView(
        pane.id,
        { role: 'desktop', size: size(), rows },
        { output: (_, shown) => shown(), event() {} },
      );
      await sleep(300 + random.below(1500));
      await client.api.panes.takeControl({ pane: pane.id, take: true }).catch(() => {});
      view.write(Buffer.from(`${++counts.inputs}\r`));
      view.update({ size: size() });
      await sleep(300 + random.below(1500));
      client.close();
      counts.clients++;
      counts.resizes += 2;
    }

    async function send(random, pane) {
      const word = `${++counts.inputs}`;
      const sent = paddock.api.panes.send({ pane: pane.id, bytes: Buffer.from(word), enter: true, take: true });
      await sent.then(
        () => pane.confirmed.push(word),
        (error) => expect(error.code).toBe('disconnected'),
      );
      await sleep(random.below(200));
    }

    async function sample() {
      const { pid } = await status();
      try {
        const memoryMb = Number(/^RssAnon:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
        const descriptors = readdirSync(`/proc/${pid}/fd`).length;
        const diskMb = Number.parseInt(execFileSync('du', ['-sk', instance.state], { stdio: 'pipe' }), 10) / 1024;
        samples.push({ at: share(), memoryMb, descriptors, diskMb });
      } catch {
        // It was killed meanwhile.
      }
      await sleep(2000);
    }

    let next = 0;
    const checkNext = () => checkLines(panes[next++ % PANES]).then(() => sleep(1000));
    await Promise.all([kill, visit, visit, send, checkNext, sample].map((step, stream) => repeat(stream, step)));

    for (const pane of panes) {
      await checkLines(pane);
      const arrived = existsSync(pane.file) ? readFileSync(pane.file, 'utf8').split('\n').filter(Boolean) : [];
      expect(new Set(arrived).size, `input arrived twice in ${pane.name}`).toBe(arrived.length);
      expect(arrived, `confirmed input is missing in ${pane.name}`).toEqual(expect.arrayContaining(pane.confirmed));
      counts.confirmed += pane.confirmed.length;
    }
    const listed = await paddock.api.panes.list({});
    expect(listed.map(({ pid, exitCode }) => [pid, exitCode])).toEqual(panes.map(({ pid }) => [pid, null]));
    expect(counts.server + counts.keeper).toBe(KILLS);

    const spans = {
      'early storm': [0.2, 0.4],
      'late storm': [0.6, 0.8],
      'early calm': [0.85, 0.9],
      'late calm': [0.95, 1],
    };
    const figures = ['memoryMb', 'descriptors', 'diskMb'];
    const during = ([from, to]) =>
      Object.fromEntries(
        figures.map((name) => [
          name,
          Math.round(median(samples.filter(({ at }) => at >= from && at <= to).map((each) => each[name]))),
        ]),
      );
    const medians = Object.fromEntries(Object.entries(spans).map(([name, span]) => [name, during(span)]));
    console.log(
      JSON.stringify({ seed, minutes: Math.round(MINUTES * shareSince(start)), ...counts, medians }, null, 1),
    );
    for (const phase of ['storm', 'calm'])
      for (const name of figures)
        expect(medians[`late ${phase}`][name], `${name} in the ${phase}`).toBeLessThan(
          1.15 * medians[`early ${phase}`][name],
        );
  },
);
