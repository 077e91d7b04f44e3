import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Spool } from '../../../agents/signals/spool.ts';
import { isLogPath } from '../log-paths.ts';
import { LogSender } from '../resident/logs.ts';
import { LogArrivals, ReportArrivals } from './arrivals.ts';

const FOLDERS = ['.agent/logs'];

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'paddock-arrivals-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("no path that a sandbox names leads out of the agent's own folder", () => {
  const part = fc.constantFrom('.agent', 'logs', '..', '.', '', 'a.jsonl', '.gitconfig');
  fc.assert(
    fc.property(fc.constantFrom('', '.agent/', '.agent/logs/'), fc.array(part, { maxLength: 5 }), (start, parts) => {
      const path = start + parts.join('/');
      if (isLogPath(FOLDERS, path)) expect(resolve('/home', path)).toMatch(/^\/home\/\.agent\/(logs\/.+|a\.jsonl)$/);
    }),
    { numRuns: 2000 },
  );
});

test('a copy of the logs follows appends and rewrites, and leaves out links and credentials', () => {
  const change = fc.record({
    name: fc.constantFrom('logs/a.jsonl', 'logs/deep/b.jsonl', 'index.json'),
    text: fc.string(),
  });
  fc.assert(
    fc.property(fc.array(fc.array(change, { maxLength: 3 }), { maxLength: 5 }), (rounds) => {
      const [there, here] = [scratch(), scratch()];
      const path = (home, name) => join(home, '.agent', name);
      mkdirSync(path(there, 'logs/deep'), { recursive: true });
      mkdirSync(join(here, '.agent'));
      for (const name of ['auth.json', '.credentials.json']) writeFileSync(path(there, name), 'secret');
      symlinkSync('../auth.json', path(there, 'logs/link.jsonl'));
      const arrivals = new LogArrivals({ home: here, folders: FOLDERS });
      const channel = { backlog: 0, send: (message, bytes) => arrivals.add(message, bytes) };
      const sender = new LogSender(channel, { home: there, folders: FOLDERS });
      const names = new Set();
      for (const [round, changes] of rounds.entries()) {
        for (const { name, text } of changes) {
          names.add(name);
          // Two rewrites can fall in one tick of the clock, so each round has lengths of its own.
          if (name.endsWith('.jsonl')) appendFileSync(path(there, name), text);
          else writeFileSync(path(there, name), text.padEnd(100 - round));
        }
        expect(sender.send({ all: true })).toBe(true);
        for (const name of names) expect(readFileSync(path(here, name))).toEqual(readFileSync(path(there, name)));
      }
      const copied = readdirSync(join(here, '.agent'), { recursive: true }).filter((name) => name.includes('.json'));
      expect(new Set(copied)).toEqual(names);
    }),
    { numRuns: 30 },
  );
});

test('a log that would fill the disk is not written', () => {
  const home = scratch();
  new LogArrivals({ home, folders: FOLDERS }).add(
    { path: '.agent/logs/a', offset: 2 ** 40, last: true },
    Buffer.from('x'),
  );
  expect(readFileSync(join(home, '.agent/logs/a'), 'utf8')).toBe('');
});

test('reports keep their order whatever times they claim, odd names are dropped, and a reply goes back', async () => {
  const folder = scratch();
  const replies = [];
  const arrivals = new ReportArrivals(folder, (name, text) => replies.push([name, `${text}`]));
  const sent = { 'claude.Ask.9': 5000, '../claude.Stop.1': 0, 'claude.Stop.2': 1000, 'claude.Start.1': Number.NaN };
  for (const [name, at] of Object.entries(sent))
    arrivals.add({ name, at, awaitsReply: at === 5000 }, Buffer.from('{}'));
  const [spool, reports] = [new Spool(folder, () => {}), []];
  onTestFinished(() => spool.close());
  spool.drain((report) => reports.push(report));
  expect(reports.map(({ event }) => event)).toEqual(['Ask', 'Stop', 'Start']);
  expect(spool.reply(reports[0].id, 'allow')).toBe(true);
  await expect.poll(() => replies).toEqual([['claude.Ask.9', 'allow']]);
});
