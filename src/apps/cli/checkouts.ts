// What the commands for checkouts share.

import { existsSync, realpathSync } from 'node:fs';
import { holding, UNTRUSTED } from '../../client/checkouts.ts';
import type { CheckoutInfo } from '../../protocol/checkout.ts';
import type { ProjectSetup } from '../../protocol/contract/checkouts.ts';
import type { Api } from '../../protocol/contract/index.ts';
import { PaddockError } from '../../protocol/errors.ts';
import { didYouMean } from '../../protocol/suggest.ts';
import { spelledOut } from '../../protocol/text.ts';
import { agrees } from './confirm.ts';
import { connect } from './connect.ts';
import { warn } from './output.ts';
import { fromHome } from './pane-text.ts';
import { otherHost, pathThere } from './target.ts';

type Named = Pick<CheckoutInfo, 'branch' | 'path'>;

export const CHECKOUT_HELP = "the checkout's branch, or its path";

export const here = (checkout = pathThere()) => ({ checkout, env: process.env as Record<string, string> });

export const nameOf = ({ branch, path }: Named): string => branch ?? fromHome(path);

export function findCheckout(checkouts: Named[], reference: string): Named {
  const path = otherHost() ? pathThere(reference) : existsSync(reference) ? realpathSync.native(reference) : reference;
  const found =
    checkouts.find(({ branch }) => branch === reference) ?? checkouts.find((checkout) => checkout.path === path);
  if (found) return found;
  const advice =
    didYouMean(
      reference,
      checkouts.flatMap(({ branch }) => branch ?? []),
    ) || ' `paddock worktree ls` lists them.';
  throw new PaddockError('not-found', `There is no checkout "${reference}".${advice}`);
}

/** The named checkout, at the directory that this command is in if it has that. */
export async function placeOf(api: Api, reference: string) {
  const checkouts = await api.checkouts.names(here());
  const { path } = findCheckout(checkouts, reference);
  const around = holding(checkouts, pathThere());
  const same = path + pathThere().slice(around?.path.length);
  return here(around && (otherHost() || existsSync(same)) ? same : path);
}

/** Connects, and gives the named checkout, or else this one. */
export async function connectTo(reference: string | undefined) {
  const { api } = await connect();
  return { api, place: reference === undefined ? here() : await placeOf(api, reference) };
}

export function showSetup({ settings }: ProjectSetup): void {
  const lines = Object.entries(settings).map(([key, value]) => `  ${key} = ${spelledOut(JSON.stringify(value))}\n`);
  process.stderr.write(`paddock.toml asks for this in checkouts:\n${lines.join('')}`);
}

export const TRUST_QUESTION = 'Trust these settings, and run their commands?';

/** Asks a person at a terminal. No flag answers this: that takes `paddock trust`. */
export async function offerTrust(api: Api, place: ReturnType<typeof here>): Promise<void> {
  const setup = await api.checkouts.setup(place);
  if (!setup.untrusted) return;
  if (process.stdin.isTTY) showSetup(setup);
  const agreed = process.stdin.isTTY && (await agrees(TRUST_QUESTION));
  if (agreed) await api.checkouts.trust({ ...place, digest: setup.untrusted });
  else warn(UNTRUSTED);
}
