// Times the procedures of `calls.ts`, and accounts for the rest of the contract.

import { type Api, contract } from '../../src/protocol/contract/index.ts';
import { messageOf } from '../../src/protocol/errors.ts';
import { type Figure, figure } from '../figure.ts';
import { timed } from '../rig/waiting.ts';
import { none } from '../targets.ts';
import { credentialOf } from '../workloads/fleet.ts';
import { callsAt, type Name, type Outputs } from './calls.ts';
import { type Site, TRIES } from './site.ts';

const NAMES = Object.entries(contract).flatMap(([area, own]) =>
  Object.keys(own).map((name) => `${area}.${name}` as Name),
);

/** By the reason why. */
const UNTIMED: Record<string, Name[]> = {
  'need another host': [
    'hosts.add',
    'hosts.install',
    'hosts.connect',
    'hosts.answer',
    'hosts.remove',
    'hosts.reach',
    'hosts.forward',
  ],
  "wait for a real agent's CLI": ['agents.models', 'usage.quota', 'inbox.answer', 'sandboxes.login'],
  'need Hermes': ['assistants.refresh', 'assistants.open', 'assistants.models'],
  'need a reboot': ['restore.run', 'restore.decline'],
  'are another procedure, with its input from a pane': ['agentTools.queueTask', 'agentTools.checkTask'],
  'need a paired device': ['devices.revoke', 'devices.setPush'],
  'end the instance': ['server.stop'],
};

const BY_COMMAND: Name[] = ['server.restart'];

/** These are for the main agent of a group. */
const AS_MAIN = /^(agentTools\.|mail\.(wait|acknowledge))/;

/** Gives the names of those that it timed. */
export async function timeProcedures(site: Site): Promise<Name[]> {
  const outputs: Record<string, unknown[]> = {};
  const calls = Object.entries(await callsAt(site, outputs as Outputs));
  let main: Api | undefined;
  for (const [name, given] of calls) {
    if (AS_MAIN.test(name))
      main ??= await site.dialAs(credentialOf(site.scratch, await site.api.panes.get({ pane: 'agent-0' })));
    const [area = '', own = ''] = name.split('.');
    const api = (AS_MAIN.test(name) ? main : site.api) as unknown as Record<
      string,
      Record<string, (input: unknown) => Promise<unknown>>
    >;
    const results: unknown[] = [];
    outputs[name] = results;
    try {
      for (let attempt = 0; attempt < TRIES; attempt++) {
        const input = typeof given === 'function' ? await given(attempt) : given;
        site.record(name, await timed(async () => results.push(await api[area]?.[own]?.(input))));
      }
    } catch (error) {
      throw new Error(`${name}: ${messageOf(error)}`);
    }
  }
  return calls.map(([name]) => name as Name);
}

/** A line for each reason, and one that misses its target if a procedure is neither timed nor has a reason. */
export function untimedFigures(timedNames: Name[]): Figure[] {
  const accounted = new Set([...timedNames, ...BY_COMMAND, ...Object.values(UNTIMED).flat()]);
  const forgotten = NAMES.filter((name) => !accounted.has(name));
  const unit = 'procedures';
  return [
    ...Object.entries(UNTIMED).map(([why, names]) =>
      figure({ work: `Not timed, as they ${why}: ${names.join(', ')}`, unit }, { paddock: [names.length] }),
    ),
    figure(
      {
        work: `Of all ${NAMES.length}, not timed and with no reason: ${forgotten.join(', ') || 'none'}`,
        unit,
        target: none,
      },
      { paddock: [forgotten.length] },
    ),
  ];
}
