// The host and the directory that a command is for: these, unless `--host` names others.

import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Reach } from '../../protocol/contract/hosts.ts';
import { THIS_HOST } from '../../protocol/host.ts';

export interface Target {
  /** What follows the colon, as it was typed. */
  directory: string | undefined;
  reach: Reach;
  /** Of a host with a server. */
  home: string | undefined;
}

let target: Target | undefined;

export const otherHost = (): Target | undefined => target;

export function aimAt(other: Target): void {
  target = other;
}

/** `NAME` or `NAME:DIR`. This host has no name. */
export function parseHost(text: string): { name: string | undefined; directory: string | undefined } {
  const [name = '', directory] = text.split(/:(.*)/s);
  return { name: name.toLowerCase() === THIS_HOST ? undefined : name, directory: directory || undefined };
}

/** Takes `--host` out of a command line, wherever it is before `--`. Its value is '' if it has none. */
export function takeHost(args: string[]): { host: string | undefined; rest: string[] } {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const index = args.slice(0, end).findIndex((arg) => /^--host(=|$)/.test(arg));
  if (index === -1) return { host: undefined, rest: args };
  const joined = args[index]?.slice('--host='.length);
  return { host: joined || (index + 1 < end && args[index + 1]) || '', rest: args.toSpliced(index, joined ? 1 : 2) };
}

export const homeThere = (): string => target?.home ?? homedir();

/** A path of the host that the command is for, from its directory there. */
export function pathThere(path = '.'): string {
  if (target?.home === undefined) return resolve(path);
  const { home, directory = '.' } = target;
  return resolve(home, ...[directory, path].map((each) => each.replace(/^~(?=$|\/)/, () => home)));
}
