import { InvalidArgumentError } from 'commander';
import { AGENT_STATES, type AgentState, type Size } from '../../protocol/pane.ts';

export const PANE_HELP = "a pane's name or id, or its task's title, branch or id; WORKSPACE/NAME settles a clash";
export const TASK_HELP = "a task's title, branch or id; WORKSPACE/NAME settles a clash";
export const JSON_OPTION = ['--json', 'print JSON'] as const;
export const CONFIG_OPTION = ['--config <file>', "read this in place of the project's paddock.toml"] as const;
export const YES_OPTION = ['-y, --yes', 'do not ask first'] as const;
export const TAKE_OPTION = ['--take', 'take control even from a client that is using it'] as const;

export function parseSize(text: string): Size {
  const [, cols, rows] = /^(\d+)[x×](\d+)$/i.exec(text.trim()) ?? [];
  if (!cols) throw new InvalidArgumentError('Write columns and rows, as in 120x40.');
  return { cols: Number(cols), rows: Number(rows) };
}

export function parseSeconds(text: string): number {
  if (!/^\d*\.?\d+$/.test(text)) throw new InvalidArgumentError('Write a number of seconds, as in 30 or 0.5.');
  return Number(text);
}

export function parseCount(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Write a whole number above 0.');
  return Number(text);
}

export function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError('A port is from 0 to 65535.');
  return Number(text);
}

export function parseStates(text: string): AgentState[] {
  return text.split(',').map((name) => {
    const state = AGENT_STATES.find((known) => known === name.trim().toLowerCase());
    if (!state) throw new InvalidArgumentError(`The states are ${AGENT_STATES.join(', ')}.`);
    return state;
  });
}

export const TIMEOUT_OPTION = [
  '--timeout <seconds>',
  'give up after this long, with exit status 3',
  parseSeconds,
] as const;

export function parseDuration(text: string): number {
  const [, amount, unit = ''] = /^(\d*\.?\d+) *([smhd])$/i.exec(text.trim()) ?? [];
  if (!amount) throw new InvalidArgumentError('Write a number and a unit, as in 90s, 30m, 2h or 1d.');
  return Number(amount) * { s: 1, m: 60, h: 3600, d: 86_400 }[unit.toLowerCase() as 's'];
}

/** As in `claude,codex:gpt-5`. */
export const parseAgents = (text: string): { agent: string; model: string | undefined }[] =>
  text
    .split(',')
    .map((word) => word.trim().split(/:(.*)/))
    .map(([agent = '', model]) => ({ agent, model }));
