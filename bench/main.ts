// Runs Paddock and its peers on the same work. The table goes to stdout, and progress to stderr.

import { writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { Argument, Command, InvalidArgumentError } from 'commander';
import { messageOf } from '../src/protocol/errors.ts';
import { Paddock } from './multiplexers/paddock.ts';
import { findPeers, PEERS } from './multiplexers/peers.ts';
import { describeMachine, type Report, toMarkdown } from './report.ts';
import { Scratch, withScratch } from './rig/scratch.ts';
import { ROWS } from './rows/index.ts';

const PEER_NAMES = PEERS.map(({ name }) => name);

function parseCount(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

function parsePeers(text: string): string[] {
  const names = text === 'none' ? [] : text.split(',');
  if (names.every((name) => PEER_NAMES.includes(name))) return names;
  throw new InvalidArgumentError(`The peers are ${PEER_NAMES.join(', ')}.`);
}

const program = new Command('npm run bench --')
  .addArgument(
    new Argument('[rows...]', 'the rows to run, by default all but `cluster`').choices(ROWS.map(({ name }) => name)),
  )
  .option('--rounds <n>', 'how many times to measure (default: 3, or 1 with --quick)', parseCount)
  .option('--quick', 'do less work, and judge no target', false)
  .option('--package <dir>', 'run this built package, in place of packing and installing the checkout')
  .option('--peers <names>', 'the peers to run, with commas, or `none`', parsePeers, PEER_NAMES)
  .option('--seed <n>', 'the seed of all generated output', parseCount, 1)
  .option('--json <file>', 'also write the report, with every sample, as JSON')
  .parse();
const options = program.opts<{
  rounds?: number;
  quick: boolean;
  package?: string;
  peers: string[];
  seed: number;
  json?: string;
}>();
if (process.platform !== 'linux') program.error('The benchmark reads /proc, so it needs Linux.');

// Exiting closes every scratch, which ends its processes.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
  process.on(signal, () => process.exit(128 + constants.signals[signal]));

const { quick, seed, rounds = quick ? 1 : 3 } = options;
const machine = describeMachine();
const peers = findPeers(options.peers);
const paddock = new Paddock(new Scratch().home, options.package);
const multiplexers = [paddock, ...peers];
const report: Report = {
  machine,
  versions: Object.fromEntries(multiplexers.map(({ name, version }) => [name, version])),
  absent: options.peers.filter((name) => !peers.some((peer) => peer.name === name)),
  rounds,
  seed,
  quick,
  figures: [],
  failures: [],
};

const chosen = ROWS.filter((row) => (program.args.length > 0 ? program.args.includes(row.name) : !row.onlyWhenNamed));
for (const row of chosen) {
  const start = performance.now();
  process.stderr.write(`${row.name}: `);
  try {
    const figures = await withScratch((scratch) => row.run({ paddock, multiplexers, rounds, seed, quick, scratch }));
    report.figures.push(...figures);
    console.error(`${Math.round((performance.now() - start) / 1000)} s`);
  } catch (error) {
    report.failures.push({ row: row.name, error: messageOf(error) });
    console.error(error);
  }
}

console.log(toMarkdown(report));
if (options.json) writeFileSync(options.json, `${JSON.stringify(report)}\n`);
process.exitCode = report.failures.length > 0 ? 1 : 0;
