import { setTimeout as sleep } from 'node:timers/promises';
import type { Delivery } from '../../agents/adapter.ts';
import type { AgentPane, Agents } from '../../agents/agents.ts';
import { UNMEASURED_DRAFT } from '../../agents/state/draft.ts';
import { shownAsk } from '../../agents/state/showing.ts';
import type { Caller } from '../../panes/control.ts';
import { hurried } from '../../platform/hurry.ts';
import { hasCode, PaddockError } from '../../protocol/errors.ts';
import type { Answer } from '../../protocol/inbox.ts';
import { isRequest, paneIdIn } from '../../protocol/inbox.ts';
import { encodeKey, parseKey } from '../../terminal/keys.ts';
import { bracketedPaste } from '../../terminal/paste.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { until } from '../prompts/until.ts';
import type { AnswerLog } from './answer-log.ts';
import type { Inbox } from './inbox.ts';
import { hasAsked, planAnswer, requestId, whyNotOnScreen } from './requests.ts';

/** A request this new may still be getting its details. */
const DETAILS_MS = 300;

/** Until then an agent may take keys for its prompt box, so that someone who is typing does not answer by accident. */
const TAKES_KEYS_MS = 1500;
/** How long a request gets to appear on the screen after that. */
const DRAWING = { looks: 20, everyMs: 100 };
const KEY_GAP_MS = 80;
const CONFIRM_MS = hurried('confirm', 8000);

const stale = (why: string) => new PaddockError('stale', `${why} Nothing was sent.`);

/** Delivers answers: each at most once, and only to the very request that it names. */
export class Answers {
  constructor(
    private readonly agents: Agents,
    private readonly prompts: Prompts,
    private readonly inbox: Inbox,
    readonly log: AnswerLog,
  ) {}

  async answer(caller: Caller, id: string, answer: Answer): Promise<void> {
    const opened = this.#standing(id).tracker.tracked.showing?.since ?? 0;
    const openFor = (ms: number) => sleep(Math.min(ms, Math.max(0, opened + ms - Date.now())));
    await openFor(DETAILS_MS);
    if (!('reply' in planAnswer(this.#standing(id), answer))) {
      await openFor(TAKES_KEYS_MS);
      for (let looks = 0; looks < DRAWING.looks && whyNotOnScreen(this.#standing(id)); looks++)
        await sleep(DRAWING.everyMs);
    }

    // From here to the delivery nothing else runs, so the request that was checked is the one that is answered.
    const agentPane = this.#standing(id);
    const { pane, tracker } = agentPane;
    pane.assertNotPaused();
    let delivery = planAnswer(agentPane, answer);
    const reason = 'unsafe' in delivery && answer.type === 'deny' ? answer.reason : undefined;
    if (reason) delivery = planAnswer(agentPane, { type: 'deny' });
    const unseen = 'keys' in delivery && whyNotOnScreen(agentPane);
    if (unseen) delivery = { unsafe: unseen };
    if ('unsafe' in delivery) {
      throw new PaddockError(
        'refused',
        `Not sent: ${delivery.unsafe}. Answer in the pane: \`paddock attach ${pane.record.name} --control\`.`,
      );
    }
    // Before the delivery, so that a crash leaves no answer unrecorded.
    const record = this.log.add(agentPane, { request: id, answer, by: caller.label });
    tracker.apply({ type: 'answering', source: 'user', at: Date.now() });
    tracker.commit();

    const gone = () => requestId(agentPane) !== id;
    const confirmed =
      (await this.#deliver(agentPane, delivery, gone)) &&
      (await until(agentPane, gone, CONFIRM_MS)) &&
      tracker.verdict !== null;
    if (!confirmed) {
      // The keys may have gone to the prompt box.
      if ('keys' in delivery) tracker.followed.draft = UNMEASURED_DRAFT;
      tracker.commit();
      throw new PaddockError(
        'unconfirmed',
        `The answer is not confirmed: ${pane.mention} gave no sign of taking it. It will not be sent again. Look at the pane.`,
      );
    }
    this.log.confirm(record);
    if (reason) await this.prompts.explainDenial(agentPane, reason, caller);
  }

  #standing(id: string): AgentPane {
    let agentPane: AgentPane | undefined;
    try {
      agentPane = this.agents.find(paneIdIn(id));
    } catch (error) {
      if (!hasCode(error, 'not-found')) throw error;
    }
    if (agentPane && requestId(agentPane) === id && !agentPane.tracker.tracked.showing?.attempted) return agentPane;
    throw stale(this.#whyNotOpen(id, agentPane));
  }

  #whyNotOpen(id: string, agentPane: AgentPane | undefined): string {
    const answered = this.log.find(id);
    if (answered?.result === 'confirmed') return `Already answered from ${answered.by}.`;
    if (answered) return `Already answered from ${answered.by}, though the agent has not confirmed it.`;
    if (this.inbox.list().some((item) => item.id === id && !isRequest(item)))
      return 'That item of the inbox is not a request, so it takes no answer.';
    if (!agentPane || !hasAsked(agentPane, id))
      return `There is no request ${id}, or its pane has closed. \`paddock inbox\` lists the open ones.`;
    const { label, agent } = agentPane.pane.info;
    if (!agent) return `The agent in ${label} has exited since it asked.`;
    const next = [null, id].includes(requestId(agentPane)) ? '' : ' It is now asking something else.';
    return `That request was answered in the pane, or ${label} withdrew it.${next}`;
  }

  async #deliver({ pane, tracker, listener }: AgentPane, delivery: Delivery, gone: () => boolean): Promise<boolean> {
    if ('reply' in delivery) {
      const report = shownAsk(tracker.tracked)?.report;
      return !!report && listener.hooks.reply(report, delivery.reply);
    }
    for (const [index, key] of delivery.keys.entries()) {
      const inputs = pane.inputs;
      if (index > 0) await sleep(KEY_GAP_MS);
      if (index > 0) listener.readSignals();
      if (pane.closed || gone() || pane.inputs !== inputs || !tracker.inForeground) return false;
      pane.write(
        typeof key === 'string' ? encodeKey(pane.screen.engine, parseKey(key)) : bracketedPaste(Buffer.from(key.paste)),
      );
    }
    return true;
  }
}
