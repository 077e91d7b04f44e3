import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { launcherOf } from './installation.ts';

const platformPackage = `@ccusage/ccusage-linux-${process.arch}`;

/** Another program that adds up the tokens in agents' logs, to compare with. */
export const ccusage = {
  id: 'ccusage',
  package: platformPackage,
  version: '20.0.24',
  entry: `${platformPackage}/bin/ccusage`,
  unpack: (entry) => chmodSync(entry, 0o755),
};

export function tokensByCcusage(agent, HOME) {
  const report = execFileSync(launcherOf(ccusage), [agent, 'daily', '--json', '--offline'], {
    env: { HOME },
    encoding: 'utf8',
  });
  const { inputTokens: input, outputTokens: output } = JSON.parse(report).totals;
  return { input, output };
}
