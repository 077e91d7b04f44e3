// Giving one prompt to an agent, and finding out whether it took it. Enter is pressed only on text that has been seen,
// alone, in the prompt box: in a dialog that the agent has not reported, it would choose for the user.

import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentPane } from '../../agents/agents.ts';
import { lookAtBox } from '../../agents/listening/box.ts';
import { holdsExactly, holdsPaste, timesShown, withoutLeftovers } from '../../agents/prompt-box.ts';
import { NO_DRAFT, TIDY_COMMANDS, UNMEASURED_DRAFT } from '../../agents/state/draft.ts';
import { screenText } from '../../panes/observe.ts';
import { crashPoint } from '../../platform/crash-point.ts';
import { BRACKETED_PASTE } from '../../protocol/input-modes.ts';
import { encodeKey, parseKey } from '../../terminal/keys.ts';
import { bracketedPaste } from '../../terminal/paste.ts';
import { until } from './until.ts';

const ENTER = parseKey('Enter');

/** How long a turn gets to start: after a command that starts none, after any other command, and after a prompt. */
const WAIT_MS = { tidy: 600, command: 2500, prompt: 10_000 };

/** How long a paste gets to show, and how often the screen is looked at meanwhile. */
const ECHO = { withinMs: 4000, everyMs: 15 };

/** A plugin that has not taken a prompt by then is not there. */
const PLUGIN_MS = 2000;

/** A slash and a word, which a path is not, or a line for the agent's shell. */
const COMMAND = /^(\/[\w:-]+(\s|$)|!)/;

/** The agent still draws its box for a while after these, though the shell will get what is typed. */
const LEAVING = /^\/(exit|quit)$/;

export type Submitted =
  /** The turn that it started, 0 for a command that started none, and null if the agent gave no sign of taking it. */
  | { turn: number | null }
  /** Enter was not pressed. With `garbled` the paste has left something else in the box, and with `ignored` nothing. */
  | { unsent: 'ignored' | 'garbled' | 'disturbed' };

/** `record` is told before each step that must not be taken twice. If it throws, that step is not taken. */
interface Submission {
  text: string;
  record(step: 'pasting' | 'submitting' | 'withdrawn'): void;
}

/** Any other control character could end the paste or act as a key. */
export const asPrompt = (text: string): string =>
  text
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '')
    .trim();

/** Enter may complete a last word such as `@name` or `:80`, or make a new line after a backslash. A space prevents that. */
function closed(text: string): string {
  const last = /\S*$/.exec(text.slice(-500))?.[0] ?? text;
  const isCommandAlone = COMMAND.test(text) && last === text;
  return isCommandAlone || /^[\p{L}\p{N}][^@:\\]*$/u.test(last) ? text : `${text} `;
}

/** Types into an agent for as long as nobody else does, and the same agent is at its prompt. */
class Typist {
  readonly #before: AgentPane['tracker']['tracked'];
  #inputs: number;

  constructor(private readonly agentPane: AgentPane) {
    this.#before = agentPane.tracker.tracked;
    this.#inputs = agentPane.pane.inputs;
  }

  /** A quick agent may go to a request without reporting work first. */
  readonly hasStarted = (): boolean => {
    const { turn, showing } = this.agentPane.tracker.tracked;
    return turn.number > this.#before.turn.number || showing !== null;
  };

  get isAlone(): boolean {
    const { pane, tracker } = this.agentPane;
    return !pane.closed && pane.inputs === this.#inputs && tracker.tracked.since === this.#before.since;
  }

  isUndisturbed(): boolean {
    const { listener, tracker, pane } = this.agentPane;
    listener.readSignals();
    const isThere = tracker.verdict !== null && tracker.inForeground && !tracker.tracked.withdrawn;
    return isThere && this.isAlone && !pane.record.paused && !this.hasStarted();
  }

  write(bytes: Buffer): void {
    this.agentPane.pane.write(bytes);
    this.#inputs = this.agentPane.pane.inputs;
  }

  enter(): void {
    this.write(encodeKey(this.agentPane.pane.screen.engine, ENTER));
  }
}

/** Gives a test of whether the prompt shows, for use once it has been pasted. `found` and `screen` are from before that. */
function readBack(
  { pane, tracker }: AgentPane,
  text: string,
  found: ReturnType<typeof lookAtBox>,
  screen: string,
): () => boolean {
  const before = found === 'unknown' ? timesShown(screen, text) : null;
  const wasEmpty = typeof found !== 'string' && found.text + found.rest === '';
  return () => {
    const content = lookAtBox(tracker);
    const box = tracker.adapter?.promptBox;
    if (content === 'unknown') return before !== null && timesShown(screenText(pane), text) > before;
    if (content === 'hidden') return false;
    // A box that is first seen now was not seen to be empty.
    const trusted = before === null || box?.placeholder.test(content.text);
    if (!box || !trusted) return holdsExactly(content, text);
    return holdsPaste(box, content, text) || (wasEmpty && holdsPaste(box, withoutLeftovers(content, screen), text));
  };
}

/** Null once Enter has been pressed. */
async function type(agentPane: AgentPane, typist: Typist, { text, record }: Submission): Promise<Submitted | null> {
  const { pane, tracker } = agentPane;
  const found = lookAtBox(tracker);
  const screen = screenText(pane);
  const shows = readBack(agentPane, text, found, screen);
  // An earlier paste may have shown too late, or under the last server.
  if (typeof found === 'string' || !holdsExactly(found, text)) {
    record('pasting');
    const bytes = Buffer.from(closed(text));
    typist.write(pane.screen.engine.mode(BRACKETED_PASTE) ? bracketedPaste(bytes) : bytes);
    crashPoint('prompt: pasted');
    await sleep(ECHO.everyMs);
  }
  // A paste lingers from when the agent reads it, which on a busy machine is long after it was written.
  let showsSince: number | null = null;
  for (const deadline = performance.now() + ECHO.withinMs; ; await sleep(ECHO.everyMs)) {
    if (!typist.isUndisturbed()) return { unsent: 'disturbed' };
    const now = performance.now();
    showsSince = shows() ? (showsSince ?? now) : null;
    if (showsSince !== null && now - showsSince >= (tracker.adapter?.pasteLingersMs ?? 0)) break;
    if (showsSince !== null || now < deadline) continue;
    const left = lookAtBox(tracker);
    return { unsent: (typeof left === 'string' ? screenText(pane) !== screen : left.text) ? 'garbled' : 'ignored' };
  }
  record('submitting');
  typist.enter();
  crashPoint('prompt: entered');
  // A busy agent may take that Enter as part of the paste. In a box that Paddock knows, the text is then still there.
  const mayLinger = !COMMAND.test(text) && lookAtBox(tracker) !== 'unknown';
  if (mayLinger && !(await until(agentPane, typist.hasStarted, WAIT_MS.command)) && typist.isUndisturbed() && shows())
    typist.enter();
  return null;
}

/** False if no plugin took it. */
async function handToPlugin(agentPane: AgentPane, { text, record }: Submission): Promise<boolean> {
  const { tracker, listener, pane } = agentPane;
  const { sandbox, rejoin, job } = pane.record;
  // A remote sandbox has its own copy of the folder, and an agent that was typed into a shell has no plugin.
  const listens =
    tracker.adapter?.pluginTakesPrompts && job === 'agent' && tracker.tracked.told && !(sandbox && rejoin);
  if (!listens || COMMAND.test(text)) return false;
  record('submitting');
  const taken = await listener.hooks.offerPrompt(text, PLUGIN_MS);
  if (!taken) record('withdrawn');
  return taken;
}

export async function submit(agentPane: AgentPane, submission: Submission): Promise<Submitted> {
  const { tracker } = agentPane;
  const { text } = submission;
  const { followed } = tracker;
  const { turn, since } = tracker.tracked;
  const unknown = tracker.verdict?.state === 'unknown';
  const kind = unknown || TIDY_COMMANDS.includes(text) ? 'tidy' : COMMAND.test(text) ? 'command' : 'prompt';
  const typist = new Typist(agentPane);
  if (!(await handToPlugin(agentPane, submission))) {
    if (!typist.isUndisturbed()) return { unsent: 'disturbed' };
    followed.draft = NO_DRAFT;
    const unsent = await type(agentPane, typist, submission);
    if (unsent && 'unsent' in unsent && unsent.unsent === 'ignored') followed.draft = NO_DRAFT;
    if (unsent) return unsent;
  }

  const hasLeft = () => !tracker.verdict || tracker.tracked.since !== since;
  if (LEAVING.test(text) && (await until(agentPane, hasLeft, WAIT_MS.prompt))) return { turn: 0 };
  const taken = await until(agentPane, typist.hasStarted, WAIT_MS[kind]);
  // A command may have left a menu open.
  const left = kind === 'tidy' || taken ? NO_DRAFT : { ...UNMEASURED_DRAFT, entered: true };
  if (typist.isAlone && !followed.draft.restored) followed.draft = left;
  return { turn: taken ? Math.min(turn.number + 1, tracker.tracked.turn.number) : kind === 'prompt' ? null : 0 };
}
