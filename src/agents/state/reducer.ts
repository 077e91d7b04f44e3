// The one place where signals become a state. It is pure: the same events give the same state.

import { NO_FACTS } from '../../protocol/pane.ts';
import type { StatusReport } from '../signals/program-status.ts';
import type { AgentEvent, Ask, Outcome } from '../signals/signal.ts';
import { type Phase, phaseOf } from './phase.ts';
import { isProposal, type ReducerState, subagentRuns, turnNumbered, untracked } from './reducer-state.ts';
import { followRequests } from './showing.ts';
import { withStep } from './steps.ts';

/** A program that reports without end cannot make the server grow. The oldest go first. */
const MOST = { records: 64, asks: 32, tools: 64, pastTurns: 32 };

/** Sources may tell of one ending differently. The more particular account stands. */
const WEIGHT: Record<Outcome, number> = { done: 0, interrupted: 1, error: 2, quota: 3 };

type Of<Type extends AgentEvent['type']> = Extract<AgentEvent, { type: Type }>;

/** Why an event says nothing of the root conversation's current turn, or null if it does. */
export function whyIgnored(tracked: ReducerState, event: AgentEvent): string | null {
  if (event.source === 'process' || event.source === 'user') return null;
  if (tracked.agent === null) return 'no agent runs';
  const { conversation, told, pastTurns, turn } = tracked;
  if (event.type === 'conversation') {
    const nested = !event.certain && turn.running && conversation !== null && conversation.id !== event.id;
    return nested ? "a nested agent's" : null;
  }
  const { conversation: itsConversation, turn: itsTurn, subagent } = event as Of<'progress'>;
  if (itsConversation && conversation && itsConversation !== conversation.id) return "another conversation's";
  if (subagent) return /^(ask|answered|tool-|progress)/.test(event.type) ? null : "a subagent's";
  if (itsTurn && pastTurns.includes(itsTurn)) return "an older turn's";
  if (!itsTurn || !told?.id || itsTurn === told.id) return null;
  // A turn that is neither the current one nor a known one: only its time can tell which side of that it is on.
  return event.at < told.at ? "an older turn's" : null;
}

function withReport(tracked: ReducerState, report: StatusReport): ReducerState {
  const { id } = report;
  if (report.state === 'clear') {
    const records = tracked.records.filter(
      (record) => id !== '' && record.id !== id && !record.id.startsWith(`${id}/`),
    );
    if (records.length > 0 || id !== '') return { ...tracked, records };
    const { agent, anchored, since } = tracked;
    const withdrawn = tracked.withdrawn || tracked.records.length > 0;
    return anchored ? { ...untracked(tracked), agent, anchored, since, withdrawn } : untracked(tracked);
  }
  const before = tracked.records.find((record) => record.id === id);
  const records = [...tracked.records.filter((record) => record !== before), report];
  if (records.length > MOST.records) records.splice(records[0]?.id === '' ? 1 : 0, 1);
  return { ...tracked, records, withdrawn: false, seen: tracked.seen && (id !== '' || before?.state === report.state) };
}

function withTurn(
  tracked: ReducerState,
  { turn: id = null, at }: { turn?: string | null | undefined; at: number },
): ReducerState {
  const { told, pastTurns } = tracked;
  return {
    ...tracked,
    told: { id, running: true, at },
    pastTurns: told?.id ? [...pastTurns, told.id].slice(-MOST.pastTurns) : pastTurns,
    turn: { ...tracked.turn, empty: false },
    ending: null,
    said: null,
  };
}

function withTurnEnd(before: ReducerState, event: Of<'turn-end'>): ReducerState {
  if (event.outcome === 'done' && subagentRuns(before)) return { ...before, awaitsSubagents: true };
  const known = before.told && (!event.turn || !before.told.id || event.turn === before.told.id);
  const tracked = known ? before : withTurn(before, event);
  const { ending, told } = tracked;
  const stands = ending && WEIGHT[ending.outcome] > WEIGHT[event.outcome];
  return {
    ...tracked,
    told: { id: told?.id ?? event.turn ?? null, running: false, at: told?.at ?? event.at },
    ending: stands ? ending : { outcome: event.outcome, message: event.message ?? ending?.message ?? tracked.said },
    resetsAt: event.resetsAt ?? tracked.resetsAt,
    awaitsSubagents: false,
    tools: tracked.tools && [],
    // The screen may still show a request, such as what to do about the error, but no longer one of these.
    asks: event.outcome === 'done' ? tracked.asks.filter(isProposal) : [],
  };
}

function withToolEnd(before: ReducerState, { id, wakes, source, at }: Of<'tool-end'>): ReducerState {
  const tools = (before.tools ?? []).filter((tool) => id !== undefined && tool.id !== id);
  const tracked = { ...before, tools, awaitsSubagents: before.awaitsSubagents && !wakes };
  if (!tracked.awaitsSubagents) return tracked;
  return withTurnEnd(tracked, { type: 'turn-end', outcome: 'done', source, at });
}

function withConversation(tracked: ReducerState, { id, log }: Of<'conversation'>): ReducerState {
  if (tracked.conversation?.id === id)
    return { ...tracked, conversation: { id, log: log ?? tracked.conversation.log } };
  const { model, mode, contextWindow } = tracked.facts;
  return {
    ...withProposal(tracked, null),
    conversation: { id, log: log ?? null },
    facts: { ...NO_FACTS, model, mode, contextWindow },
    steps: [],
  };
}

function withProposal(tracked: ReducerState, proposal: Ask | null): ReducerState {
  return { ...tracked, proposal, asks: tracked.asks.filter((ask) => !isProposal(ask)) };
}

/** A proposal is asked about once the agent reports that its turn is done, whichever of the two is heard first. */
function openProposal(tracked: ReducerState): ReducerState {
  const { proposal, records } = tracked;
  if (!proposal || !records.some(({ id, state }) => id === '' && state === 'done')) return tracked;
  return { ...tracked, proposal: null, asks: [{ ...proposal, report: proposal.key, touched: false }] };
}

function apply(tracked: ReducerState, event: AgentEvent): ReducerState {
  const { asks, showing, told, turn } = tracked;
  const tools = tracked.tools ?? [];
  switch (event.type) {
    case 'started':
      return { ...untracked(tracked), agent: event.agent, anchored: event.anchored, since: event.at };
    case 'exited':
      return untracked(tracked);
    case 'seen':
      return { ...tracked, seen: !turn.running };
    case 'typed':
      return {
        ...tracked,
        asks: asks.map((ask) => ({ ...ask, touched: true })),
        showing: showing && { ...showing, touched: true },
      };
    case 'answering':
      return { ...tracked, showing: showing && { ...showing, attempted: true } };
    case 'status':
      return withReport(tracked, event.report);
    case 'phase':
      return { ...tracked, title: event.phase };
    case 'conversation':
      return withConversation(tracked, event);
    case 'ready':
      return {
        ...tracked,
        told: { id: told?.id ?? null, running: false, at: event.at },
        ending: null,
        asks: [],
        turn: { ...turn, endedAt: 0, cutShort: false, empty: true },
      };
    case 'turn-start':
      return {
        ...(told && (event.turn ? event.turn === told.id : told.running) ? tracked : withTurn(tracked, event)),
        awaitsSubagents: false,
      };
    case 'turn-end':
      return withTurnEnd(tracked, event);
    case 'said':
      return { ...tracked, said: event.text };
    case 'tool-start': {
      const others = tools.filter(({ id }) => id !== event.id);
      const tool = { id: event.id, name: event.name, ...(event.delegates && { delegates: true }) };
      return { ...tracked, tools: [...others, tool].slice(-MOST.tools) };
    }
    case 'tool-end':
      return withToolEnd(tracked, event);
    case 'ask': {
      const report = event.from ?? event.ask.key;
      const over = !event.subagent && event.turn !== undefined && event.turn === told?.id && !told.running;
      if (over || asks.some((ask) => ask.report === report)) return tracked;
      return { ...tracked, asks: [...asks, { ...event.ask, report, touched: false }].slice(-MOST.asks) };
    }
    case 'proposal':
      return withProposal(tracked, event.ask);
    case 'step':
      return withStep(tracked, event);
    case 'answered': {
      const closed = event.key === undefined ? asks : [asks.find(({ key }) => key === event.key)];
      return { ...tracked, asks: asks.filter((ask) => !closed.includes(ask)) };
    }
    case 'facts':
      return { ...tracked, facts: { ...tracked.facts, ...event.facts } };
    case 'quota':
      return { ...tracked, resetsAt: event.resetsAt };
    case 'progress':
      return tracked;
  }
}

/** A turn runs from the first sign of work until the agent is neither working nor blocked. */
function followTurns(tracked: ReducerState, phase: Phase, was: Phase, at: number): ReducerState {
  const { turn } = tracked;
  if (!turn.running && phase.is === 'working') {
    return {
      ...tracked,
      turn: { ...turnNumbered(turn.number + 1), running: true, startedAt: at },
      ending: null,
      seen: false,
      progressAt: at,
      resetsAt: (tracked.resetsAt ?? 0) > at ? tracked.resetsAt : null,
    };
  }
  if (phase.is === 'working' || phase.is === 'blocked') return tracked;
  const cutShort = phase.is === 'ready' && !turn.empty && (turn.running || turn.cutShort);
  // A turn can be over before the agent has reported any work.
  const unreported = (phase.is === 'done' || phase.is === 'error') && phase.is !== was.is;
  if (!turn.running) return { ...tracked, turn: { ...turn, cutShort, number: turn.number + Number(unreported) } };
  return {
    ...tracked,
    turn: { ...turn, running: false, endedAt: at, cutShort },
    tools: tracked.tools && [],
    asks: [],
    seen: false,
  };
}

export function reduce(before: ReducerState, event: AgentEvent): ReducerState {
  if (whyIgnored(before, event)) return before;
  const was = phaseOf(before);
  let tracked = openProposal(apply(before, event));
  if ('hooksSuffice' in event) tracked = { ...tracked, hooksSuffice: true };
  const phase = phaseOf(tracked);
  const changedRecords = event.type === 'status' && JSON.stringify(before.records) !== JSON.stringify(tracked.records);
  const acted = /^(tool-|ask|answered|progress|said|turn-end)/.test(event.type);
  if (acted || changedRecords || phase.is !== was.is)
    tracked = { ...tracked, progressAt: Math.max(tracked.progressAt, event.at) };
  if (acted || phase.is === 'blocked') tracked = { ...tracked, turn: { ...tracked.turn, acted: true } };
  return followRequests(followTurns(tracked, phase, was, event.at), phase, event.at);
}
