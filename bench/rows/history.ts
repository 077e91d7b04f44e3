import { createReadStream, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { dialLocal } from '../../src/client/local.ts';
import type { Paths } from '../../src/platform/paths.ts';
import { figure } from '../figure.ts';
import { stateFolder } from '../multiplexers/paddock.ts';
import { findTool } from '../multiplexers/peers.ts';
import { timed } from '../rig/waiting.ts';
import { atMost } from '../targets.ts';
import { NEEDLES, writeConversations } from '../workloads/conversations.ts';
import { Random } from '../workloads/random.ts';
import type { Row } from './row.ts';

const PASS = 'one pass';

/** Words that most conversations have, which is the worst case for an index. */
const COMMON = ['function', 'error message'];

async function parseAll(folders: readonly string[]): Promise<void> {
  for (const folder of folders) {
    for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
      if (!name.endsWith('.jsonl')) continue;
      for await (const line of createInterface({ input: createReadStream(join(folder, name)) })) JSON.parse(line);
    }
  }
}

export const history: Row = {
  name: 'history',

  async run({ paddock, scratch, seed, quick }) {
    const size = quick ? { count: 200, bytes: 2e8 } : { count: 2000, bytes: 2e9 };
    const folders = writeConversations(scratch.home, new Random(seed), size);
    await scratch.run('sync');
    const pass = await timed(() => parseAll(folders));

    await paddock.openDetached(scratch, 0);
    const connection = await dialLocal({ socket: join(stateFolder(scratch), 'server.sock') } as Paths, 'the benchmark');
    if (!connection) throw new Error('The server has gone.');
    scratch.onClose(() => connection.close());
    const list = async (...flags: string[]) => {
      const { length } = JSON.parse(await scratch.run(paddock.cli, 'history', '--all', '--json', ...flags));
      if (length !== size.count) throw new Error(`It listed ${length} conversations.`);
    };
    const first = await timed(() => list('--no-wait'));
    const indexed = first + (await timed(() => list()));
    const again = [await timed(() => list()), await timed(() => list()), await timed(() => list())];

    const rg = findTool('rg', 'ripgrep');
    const search = async (queries: string[]) => {
      const samples = { paddock: [] as number[], ...(rg && { rg: [] as number[] }) };
      for (const query of [...queries, ...queries, ...queries]) {
        samples.paddock.push(await timed(() => connection.api.history.search({ query, wait: 'known' })));
        if (rg) samples.rg?.push(await timed(() => scratch.run(rg, '-i', '-F', '-c', query, ...folders)));
      }
      return samples;
    };
    const [rare, common] = [await search(NEEDLES), await search(COMMON)];
    const cli = await timed(() => scratch.run(paddock.cli, 'history', '--all', '--search', NEEDLES[0] ?? ''));
    const usage = await timed(() => scratch.run(paddock.cli, 'usage', '--no-quota'));
    const megabytes = statSync(join(stateFolder(scratch), 'history.db')).size / 1e6;
    for (const folder of folders) rmSync(folder, { recursive: true });

    const work = (what: string) => `${size.count.toLocaleString('en')} conversations, ${size.bytes / 1e9} GB: ${what}`;
    return [
      figure(
        { work: work('first list'), unit: 'ms', target: atMost(0.25, PASS) },
        { paddock: [first], [PASS]: [pass] },
      ),
      figure({ work: work('full index'), unit: 'ms', target: atMost(3, PASS) }, { paddock: [indexed], [PASS]: [pass] }),
      figure({ work: work('search for an identifier, a path or CJK'), unit: 'ms', target: atMost(0.1, 'rg') }, rare),
      figure({ work: work('search for common words'), unit: 'ms', target: atMost(0.1, 'rg') }, common),
      figure({ work: work('`paddock history --all`, indexed'), unit: 'ms' }, { paddock: again }),
      figure({ work: work('`paddock history --search`'), unit: 'ms' }, { paddock: [cli] }),
      figure({ work: work('`paddock usage`'), unit: 'ms' }, { paddock: [usage] }),
      figure({ work: work('the index on disk'), unit: 'MB' }, { paddock: [megabytes] }),
    ];
  },
};
