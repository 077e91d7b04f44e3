import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { split } from 'shlex';
import { dialLocal } from '../../src/client/local.ts';
import type { Paths } from '../../src/platform/paths.ts';
import { dockerNeeds, startDocker } from '../../tests/rig/docker.ts';
import { figure } from '../figure.ts';
import { stateFolder } from '../multiplexers/paddock.ts';
import { timed } from '../rig/waiting.ts';
import { median } from '../statistics.ts';
import { atMost } from '../targets.ts';
import type { Bench, Row } from './row.ts';

const ALLOWANCE = '1.5 bare + a CLI start';

async function measure({ paddock, scratch, rounds }: Bench, kind: string, bare: (run: string[]) => string[]) {
  const cli = async (...args: string[]) => JSON.parse(await scratch.run(paddock.cli, ...args));
  const { id } = await cli('task', 'new', '--json', kind, '--sandbox', kind, '--', 'true');
  const { error } = await cli('task', 'wait', id, '--json');
  if (error) throw new Error(error);
  const connection = await dialLocal({ socket: join(stateFolder(scratch), 'server.sock') } as Paths, 'the benchmark');
  if (!connection) throw new Error('The server has gone.');
  const samples = { paddock: [] as number[], bare: [] as number[], start: [] as number[] };
  for (let round = 0; round < 5 * rounds; round++) {
    let pane = '';
    const opened = await timed(async () => {
      ({ id: pane } = await cli('task', 'open', id, '--inspect', '--json'));
      await connection.api.panes.wait({ pane, until: { text: process.getuid?.() === 0 ? '#' : '$' } });
    });
    const [program = '', ...args] = bare(
      split(readFileSync(join(stateFolder(scratch), 'boxes', pane, 'run.sh'), 'utf8')),
    );
    samples.paddock.push(opened);
    samples.bare.push(await timed(() => scratch.run(program, ...args)));
    await connection.api.panes.stop({ pane });
    samples.start.push(await timed(() => cli('server', 'status', '--json')));
  }
  connection.close();
  const allowance = [1.5 * median(samples.bare) + median(samples.start)];
  const work = `\`task open --inspect\` to its prompt, ${kind} (bare: ${median(samples.bare).toFixed(0)} ms)`;
  return figure(
    { work, unit: 'ms', target: atMost(1, ALLOWANCE) },
    { paddock: samples.paddock, [ALLOWANCE]: allowance },
  );
}

export const sandbox: Row = {
  name: 'sandbox',

  async run(bench) {
    const { scratch, paddock } = bench;
    writeFileSync(scratch.path('.gitconfig'), '[user]\nname = Bench\nemail = bench@example.com\n');
    execFileSync('sh', ['-c', 'git init -q && git commit -q --allow-empty -m Start'], {
      cwd: scratch.home,
      env: scratch.env,
    });
    const daemon = dockerNeeds.length === 0 ? await startDocker() : null;
    Object.assign(scratch.env, daemon?.env);
    try {
      await paddock.openDetached(scratch, 0);
      // The same bwrap, with the same mounts, and a shell that does nothing.
      const bareBwrap = (run: string[]) => [
        ...run.slice(
          run.findIndex((word) => word.endsWith('/bwrap')),
          run.lastIndexOf('--'),
        ),
        'bash',
        '-c',
        ':',
      ];
      const figures = [await measure(bench, 'bwrap', bareBwrap)];
      daemon?.makeImage('paddock-sandbox');
      const bareDocker = () => [
        'docker',
        'run',
        '--rm',
        '-t',
        '--network=none',
        '--read-only',
        '--cap-drop=ALL',
        'paddock-sandbox',
        'sh',
        '-c',
        ':',
      ];
      return daemon ? [...figures, await measure(bench, 'docker', bareDocker)] : figures;
    } finally {
      await daemon?.stop();
    }
  },
};
