import type { GrantsOffer } from '../../protocol/contract/groups.ts';
import type { Api } from '../../protocol/contract/index.ts';
import { spelledOut } from '../../protocol/text.ts';
import { agrees } from './confirm.ts';

export const GRANTS_QUESTION = 'Trust these grants?';

export function describeGrants({ settings }: NonNullable<GrantsOffer['untrusted']>): string[] {
  const lines = Object.entries(settings).map(([key, value]) => `  ${key} = ${spelledOut(JSON.stringify(value))}`);
  return ['paddock.toml asks for more than your own settings grant a group:', ...lines];
}

/** Asks a person at a terminal, before a group is created. No flag answers this: that takes `paddock trust`. */
export async function offerGrants(api: Api, project: { path: string; config?: string | undefined }): Promise<void> {
  const { untrusted } = await api.groups.grants(project);
  if (!untrusted || !process.stdin.isTTY) return;
  process.stderr.write(`${describeGrants(untrusted).join('\n')}\n`);
  if (await agrees(GRANTS_QUESTION)) await api.groups.trust({ path: project.path, digest: untrusted.digest });
}
