// Runs the `console` blocks of a page of the manual, as a reader would.

import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CHECKOUT } from './package.ts';

const BLOCK = /^```console\n([\s\S]*?)^```$/gm;

const OTHER_HOME = /\S*paddock-sshd-\w+\/home/g;

const stepsIn = (block) =>
  block
    .split(/^\$ /m)
    .slice(1)
    .map((step) => ({ command: step.slice(0, step.indexOf('\n')), output: step.slice(step.indexOf('\n') + 1) }));

/** Gives a function that runs a line, and gives all that it printed. It remembers its directory, as a shell does. */
function shellOf({ env, home, data }, directory) {
  let cwd = directory;
  return (command) =>
    new Promise((resolve, reject) => {
      const child = execFile('sh', ['-c', `{ ${command}\n} 2>&1 && pwd >&2`], { cwd, env }, (error, output, next) => {
        if (error) return reject(new Error(`${command} failed:\n${output}`));
        cwd = next.trim();
        resolve(
          output.replaceAll(home, '~').replaceAll(data, '~/.local/share/paddock').replace(OTHER_HOME, '/home/me'),
        );
      });
      child.stdin.end();
    });
}

/** Without what differs from run to run: panes' short names, ids, ages, the order of rows and the width of columns. */
const comparable = (command, output) =>
  (command.startsWith('paddock new') ? output.replace(/^[a-z]+$/m, 'NAME') : output)
    .replace(/\([a-z]+, in /g, '(NAME, in ')
    .replace(/\b[0-9a-f]{6,}(-\w+)?\b/g, 'ID')
    .replace(/\b\d+[sm]\b/g, 'AGE')
    .replace(/ +/g, ' ')
    .split('\n')
    .sort();

/** Each command must succeed, and print what the page shows. */
export async function follow(page, instance, directory) {
  const run = shellOf(instance, directory);
  const steps = [...readFileSync(join(CHECKOUT, page), 'utf8').matchAll(BLOCK)].flatMap(([, block]) => stepsIn(block));
  expect(steps).not.toEqual([]);
  for (const { command, output } of steps)
    expect(comparable(command, await run(command)), command).toEqual(comparable(command, output));
}

/** Writes what each command prints into the page. */
export async function record(page, instance, directory) {
  const run = shellOf(instance, directory);
  const text = readFileSync(join(CHECKOUT, page), 'utf8');
  const blocks = [];
  for (const [, block] of text.matchAll(BLOCK)) {
    let lines = '';
    for (const { command } of stepsIn(block)) lines += `$ ${command}\n${await run(command)}`;
    blocks.push(`\`\`\`console\n${lines}\`\`\``);
  }
  writeFileSync(
    join(CHECKOUT, page),
    text.replace(BLOCK, () => blocks.shift()),
  );
}
