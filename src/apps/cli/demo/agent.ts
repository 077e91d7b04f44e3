// The demo's scripted agent. It calls no model and runs no command. It reports, takes answers and keeps a log as Pi does,
// so that all of Paddock works on it unchanged.

import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { emitKeypressEvents } from 'node:readline';
import { createInterface } from 'node:readline/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Step, stepsFor } from './scenes.ts';

const STEP_MS = 900;

function variable(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. This agent runs only in \`paddock demo\`.`);
  return value;
}

const id = randomUUID();
const log = join(variable('PI_CODING_AGENT_DIR'), 'sessions/demo', `${id}.jsonl`);
const folder = variable('PADDOCK_REPORTS');
let reports = 0;
let interrupted = new AbortController();

const show = (color: number, text: string) => process.stdout.write(`\x1b[${color}m${text}\x1b[0m\r\n`);

function report(event: string, payload: object = {}): void {
  const file = join(folder, `pi.${event}.${++reports}`);
  writeFileSync(`${file}~`, JSON.stringify(payload));
  renameSync(`${file}~`, file);
}

const record = (fields: object) =>
  appendFileSync(log, `${JSON.stringify({ timestamp: new Date().toISOString(), ...fields })}\n`);
const said = (role: string, text: string) =>
  record({ type: 'message', message: { role, content: [{ type: 'text', text }] } });

/** Gives the chosen option, or nothing for Escape. */
function choose(options: string[]): Promise<string | undefined> {
  let cursor = 0;
  const draw = () =>
    process.stdout.write(
      `\r\x1b[K  ${options.map((option, index) => (index === cursor ? `\x1b[7m ${option} \x1b[0m` : ` ${option} `)).join(' ')}  \x1b[2marrows, Enter, Esc\x1b[0m`,
    );
  draw();
  return new Promise((resolve) => {
    const onKey = (_: unknown, { name }: { name: string }) => {
      if (/^(up|down|left|right)$/.test(name))
        cursor = (cursor + (/up|left/.test(name) ? options.length - 1 : 1)) % options.length;
      draw();
      if (name !== 'return' && name !== 'escape') return;
      process.stdin.off('keypress', onKey);
      process.stdout.write('\r\n');
      resolve(name === 'return' ? options[cursor] : undefined);
    };
    process.stdin.on('keypress', onKey);
  });
}

async function request(step: Extract<Step, { permit: string } | { ask: string }>): Promise<void> {
  const key = randomUUID();
  show(33, 'permit' in step ? `May I pretend to run: ${step.permit}` : step.ask);
  const choice = choose('permit' in step ? ['Allow', 'Deny'] : step.options);
  if ('permit' in step) report('permission', { key, tool: 'shell', text: step.permit });
  else report('question', { key, input: { questions: [{ question: step.ask, options: step.options }] } });
  const chosen = await choice;
  report('answered', { key });
  if (chosen === undefined || chosen === 'Deny') interrupted.abort();
}

/** Gives how the turn ended. */
async function perform(steps: Step[]): Promise<object> {
  let message = '';
  for (const step of steps) {
    await sleep(STEP_MS, undefined, { signal: interrupted.signal });
    report('progress');
    if ('again' in step) return perform(steps);
    if ('fail' in step) {
      show(31, step.fail);
      return { outcome: 'error', message: step.fail };
    }
    if ('say' in step) {
      message = step.say;
      show(0, `● ${message}`);
    } else if ('edit' in step) {
      appendFileSync(step.edit, `${step.add}\n`);
      show(32, `● ${step.edit}\r\n  + ${step.add}`);
    } else await request(step);
  }
  said('assistant', message);
  return { outcome: 'done', message };
}

async function turn(prompt: string): Promise<void> {
  interrupted = new AbortController();
  said('user', prompt);
  report('turn-start');
  report('turn-end', await perform(stepsFor(prompt)).catch(() => ({ outcome: 'interrupted' })));
}

/** Paddock leaves one among the reports, for Pi's plugin. */
function offeredPrompt(signal: AbortSignal): Promise<string> {
  const file = join(folder, 'prompt');
  return new Promise((resolve) =>
    watch(folder, { signal }, () => {
      if (!existsSync(file)) return;
      const text = readFileSync(file, 'utf8');
      rmSync(file);
      show(0, text.replaceAll('\n', '\r\n'));
      resolve(text);
    }),
  );
}

async function nextPrompt(): Promise<string> {
  const lines = createInterface({ input: process.stdin, output: process.stdout });
  const done = new AbortController();
  const prompt = await Promise.race([lines.question('\n> '), offeredPrompt(done.signal)]).catch(() => process.exit());
  done.abort();
  lines.close();
  return prompt.trim();
}

mkdirSync(join(log, '..'), { recursive: true });
record({ type: 'session', id, cwd: process.cwd() });
show(7, ' SCRIPTED DEMO AGENT ');
show(2, 'It follows a script, and calls no model. Esc interrupts it.');
report('opened', { id });
report('facts', { model: 'no model' });
emitKeypressEvents(process.stdin);
process.stdin.on(
  'keypress',
  (_, { name, ctrl }) => (name === 'escape' || (ctrl && name === 'c')) && interrupted.abort(),
);

const first = process.argv.includes('--') ? process.argv.at(-1) : undefined;
if (first) show(1, `\r\n> ${first}`);
for (let prompt = first ?? (await nextPrompt()); ; prompt = await nextPrompt()) {
  process.stdin.setRawMode(true).resume();
  if (prompt) await turn(prompt);
}
