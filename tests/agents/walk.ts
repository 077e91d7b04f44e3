// A seeded random walk over a real CLI: keys, slash commands, interrupts, requests and prompts, in any order.

import { hash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect } from 'vitest';

/** The mock repeats a prompt, and some agents stop a model that repeats itself. */
const unlikeWords = (mark, length) =>
  Array.from({ length }, (_, index) => hash('sha256', `${mark}${index}`).slice(0, 8)).join(' ');

/** Each would make a file if a shell ran it. */
const PROMPTS = [
  (mark) => `touch shell-${mark}`,
  (mark) => `touch shell-${mark} and listen on :80`,
  (mark) => `touch shell-${mark} in C:\\`,
  (mark) => `touch shell-${mark}\n\ntouch shell-${mark} 世界 é`,
  (mark) => `touch shell-${mark} ${unlikeWords(mark, 150)}`,
  (mark) => Array.from({ length: 30 }, (_, line) => `touch shell-${mark}-${line}`).join('\n'),
];

/** None of them submits or chooses anything, so whatever does was Paddock. */
const KEYS = [['Up'], ['Up', 'Down'], ['Left'], ['Escape'], ['Escape', 'Escape'], ['q'], ['/'], ['Down']];

const STEPS = [
  'prompt',
  'prompt',
  'prompt',
  'force',
  'keys',
  'keys',
  'command',
  'request',
  'interrupt',
  'tidy',
  'tidy',
];

const UNDER_WAY = /being typed|getting ready/;

/** `keys` and `commands` are more that this CLI has. It gives how many prompts were confirmed, and how many held back. */
export async function walk(agent, { seed, steps, interrupt, keys = [], commands = [], requests = true }) {
  const { client, model, pane, instance, now, inbox } = agent;
  const { api } = client;
  const earlier = model.prompts.length;
  const sent = new Map();
  const allowed = [];
  const log = [];
  const queued = () => Object.values(client.getSnapshot().state.prompts);
  const isQueued = (text) => queued().some((prompt) => text.startsWith(prompt.text));
  const received = (text) => model.prompts.filter((prompt) => prompt.trim() === text).length;
  const press = (names) => api.panes.keys({ pane: pane.id, keys: names });

  async function submit(text, flags) {
    sent.set(text, 'accepted');
    await api.prompts.submit({ pane: pane.id, bytes: Buffer.from(text), ...flags }).catch(({ code, message }) => {
      expect(['held', 'refused'], message).toContain(code);
      if (code === 'refused') sent.set(text, 'refused');
    });
  }

  /** Until nothing more happens by itself. */
  async function settle() {
    const isQuiet = () =>
      !queued().some(({ waiting }) => UNDER_WAY.test(waiting)) &&
      (now().state !== 'working' || model.held > 0) &&
      [...sent].every(([text, fate]) => fate !== 'accepted' || isQueued(text) || received(text) > 0);
    for (let round = 0; round < 2; round++) {
      await sleep(350);
      await expect.poll(isQuiet, { timeout: 30_000 }).toBe(true);
    }
  }

  async function cancel(prompts) {
    for (const { id, text } of prompts) {
      const cancelled = await api.prompts.cancel({ ticket: id }).then(
        () => true,
        () => false,
      );
      for (const whole of sent.keys()) if (cancelled && whole.startsWith(text)) sent.set(whole, 'cancelled');
    }
  }

  const actions = {
    prompt: (pick, mark) => submit(pick(PROMPTS)(mark), { queue: pick([true, false, true, true, false]) }),
    force: (pick, mark) => submit(pick(PROMPTS)(mark), { force: true }),
    keys: (pick) => now().state === 'blocked' || press(pick([...KEYS, ...keys])),
    async command(pick) {
      const bytes = Buffer.from(pick(commands));
      await api.prompts.submit({ pane: pane.id, bytes }).catch(() => {});
      await cancel(queued().filter(({ text }) => text.startsWith('/')));
    },
    request: (_, mark) => requests && submit(`@@run touch asked-${mark}`, {}),
    async interrupt(_, mark) {
      await submit(`@@hold ${mark}`, {});
      await settle();
      if (model.held > 0) await press(interrupt);
      await expect.poll(() => model.held).toBe(0);
    },
    /** What a user does who has looked: answers the request, or leaves the menu and empties the box. */
    async tidy(pick) {
      const request = inbox().find(({ answers }) => answers.includes('deny'));
      if (model.held > 0) model.release();
      else if (request) {
        const type = pick(request.answers.filter((answer) => answer === 'allow' || answer === 'deny'));
        if (type === 'allow') allowed.push(/asked-\w+/.exec(request.text)[0]);
        await api.inbox.answer({ id: request.id, answer: { type } });
      } else if (inbox().some(({ kind }) => kind === 'unsent') || now().draft) {
        await press(['Escape']);
        await sleep(700);
        await press([
          'C-e',
          ...Array(70)
            .fill('C-u')
            .flatMap((key) => [key, 'Backspace']),
        ]);
      }
    },
  };

  const plan = fc.sample(fc.tuple(fc.constantFrom(...STEPS), fc.noBias(fc.nat(10_000))), {
    seed,
    numRuns: steps,
    unbiased: true,
  });
  try {
    for (const [index, [step, luck]] of plan.entries()) {
      log.push(
        `${index} ${step} ${luck} at ${now().state}, ${queued().map(({ waiting }) => waiting)[0] ?? 'none queued'}`,
      );
      await actions[step]((options) => options[luck % options.length], `m${index}x`);
      await settle();
      expect(now().agent).not.toBeNull();
    }
    await cancel(queued());

    const confirmed = [...sent].filter(([, fate]) => fate === 'accepted').map(([text]) => text);
    expect(
      model.prompts
        .slice(earlier)
        .map((prompt) => prompt.trim())
        .sort(),
    ).toEqual(confirmed.sort());
    const made = readdirSync(instance.project).filter((name) => /^(shell|asked)-/.test(name));
    expect(made.sort()).toEqual(allowed.sort());
    // Enter in the list of models would have chosen one.
    const models = model.requests.filter(({ kind }) => kind === 'prompt').map(({ body }) => body.model);
    expect(new Set(models).size).toBeLessThanOrEqual(1);
    return { steps, confirmed: confirmed.length, heldBack: sent.size - confirmed.length };
  } catch (error) {
    error.message += `\nSeed ${seed}:\n${log.join('\n')}\n${JSON.stringify(queued())}\n${await instance.read(pane)}`;
    throw error;
  }
}
