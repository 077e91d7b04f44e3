import { REPORTS_VARIABLE } from '../signals/hooks.ts';

// Nothing that can block a tool is hooked, and a callback returns nothing, since text would enter the prompt.
const EVENTS = [
  'pre_llm_call',
  'pre_api_request',
  'api_request_error',
  'post_llm_call',
  'on_session_end',
  'pre_approval_request',
  'post_approval_response',
  'on_human_input_request',
  'on_human_input_resolved',
];

/** The rest of a callback's arguments hold the whole conversation. */
const FIELDS = [
  'session_id',
  'model',
  'assistant_response',
  'completed',
  'failed',
  'interrupted',
  'turn_exit_reason',
  'error',
  'reason',
  'retryable',
  'retry_count',
  'max_retries',
  'command',
  'surface',
  'kind',
  'request_id',
  'prompt',
];

export const MANIFEST = 'name: paddock\nversion: 1.0.0\ndescription: Tells Paddock what Hermes is doing in a pane\n';

export const PLUGIN = `"""Tells Paddock what Hermes is doing. Outside a Paddock pane it does nothing."""

import json
import os
import time

EVENTS = ${JSON.stringify(EVENTS)}
FIELDS = ${JSON.stringify(FIELDS)}

# The conversation that each turn began in, since compressing one changes its id.
turns = {}


def reporter(folder, event):
    def report(**arguments):
        try:
            turn = arguments.get("turn_id")
            session = arguments.get("session_id")
            # A review that runs in the background opens no turn, or is its own parent.
            if turn and event == "pre_llm_call" and arguments.get("parent_session_id") != session:
                turns[turn] = session
            if turn and turn not in turns:
                return
            arguments["session_id"] = turns.get(turn, session)
            path = os.path.join(folder, f"hermes.{event}.{time.time_ns() // 1000}")
            with open(os.open(path + "~", os.O_WRONLY | os.O_CREAT, 0o600), "w") as file:
                json.dump({name: arguments.get(name) for name in FIELDS}, file, default=str)
            os.rename(path + "~", path)
        except Exception:
            pass  # Reporting must never break the agent.

    return report


def register(ctx):
    folder = os.environ.get("${REPORTS_VARIABLE}")
    for event in EVENTS if folder else []:
        ctx.register_hook(event, reporter(folder, event))
`;
