// A pane's first process on Windows. It runs the program on the pane's console, and after an agent the shell.

import { spawn } from 'node:child_process';
import { openSync, writeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { asSpawned } from '../../platform/windows/command-line.ts';
import { keepMode, takeSequences } from '../../platform/windows/console.ts';
import { win32 } from '../../platform/windows/win32.ts';
import { carryOut, type Job, PLAN_VARIABLE } from './plan.ts';

/** Time for the server to hear that the agent has ended, and for the input that it had already sent to arrive. */
const SETTLE_MS = 200;
const NOT_STARTED = 127;

const { [PLAN_VARIABLE]: plan = '', ...env } = process.env;
const [input, output] = [openSync('\\\\.\\CONIN$', 'r+'), openSync('\\\\.\\CONOUT$', 'r+')];
const modes = [keepMode(input), keepMode(output)];

// A detached process such as the supervisor ignores Ctrl-C, and all its descendants inherit that.
win32.ignoreInterrupts(null, 0);
for (const key of ['SIGINT', 'SIGBREAK']) process.on(key, () => {});

function print(text: string): void {
  const restore = takeSequences(output);
  writeSync(output, text);
  restore();
}

function run(job: Job): Promise<number> {
  const { program, args, options } = asSpawned(job);
  return new Promise((resolve) => {
    spawn(program, args, { ...options, env: { ...env, ...job.env }, stdio: [input, output, output] })
      .on('exit', (code) => resolve(code ?? 1))
      .on('error', ({ message }) => {
        print(`Paddock: ${message}\r\n`);
        resolve(NOT_STARTED);
      });
  });
}

async function clear(): Promise<void> {
  await sleep(SETTLE_MS);
  win32.discardInput(win32.handleOf(input));
  for (const restore of modes) restore();
}

process.exit(await carryOut(JSON.parse(plan), { run, print, clear }));
