import { basename } from 'node:path';
import { processes } from '../../platform/processes.ts';
import type { Adapter } from '../adapter.ts';
import { ADAPTERS } from '../adapters.ts';

const INTERPRETER = /^(node|nodejs|bun|deno|python[\d.]*|sh|bash)$/;

/** The agent that a process is, by its program or, under an interpreter, its script or the name that it took. */
export function recognise(pid: number): Adapter | undefined {
  const [program = '', ...args] = processes.arguments(pid);
  const inline = args[0] === '-c' || args[0] === '-e';
  const script = INTERPRETER.test(basename(program)) && !inline ? args.find((arg) => !arg.startsWith('-')) : program;
  const name = script && basename(script).replace(/\.(exe|[cm]?js)$/, '');
  const named = (wanted: string | undefined) => ADAPTERS.find(({ command }) => command === wanted);
  return named(name) ?? named(processes.one(pid)?.name);
}
