import type { Asker } from '../../features/groups/tools.ts';
import type { Pane } from '../../panes/pane.ts';
import { PaddockError } from '../../protocol/errors.ts';
import type { Services } from '../services/index.ts';
import type { Session } from '../session.ts';
import { api } from './api.ts';

const asker = ({ pane }: Session, { path }: Pick<Asker, 'path'>): Asker => ({ pane, path });

function paneOf({ pane }: Session): Pane {
  if (!pane) throw new PaddockError('refused', 'That can only be asked from inside a pane.');
  return pane;
}

export const agentToolRoutes = ({ groups: { tools, workerTools, taskTools, moves } }: Services) => ({
  context: api.agentTools.context.handler(({ input, context }) => tools.context(asker(context.session, input))),
  screen: api.agentTools.screen.handler(async ({ input, context }) => ({
    text: await tools.screen(asker(context.session, input), input.pane),
  })),
  lastReply: api.agentTools.lastReply.handler(async ({ input, context }) => ({
    reply: await tools.lastReply(asker(context.session, input), input.pane),
  })),
  search: api.agentTools.search.handler(({ input, context }) =>
    tools.search(asker(context.session, input), input.query, input.limit),
  ),
  startWorker: api.agentTools.startWorker.handler(({ input, context }) =>
    workerTools.startWorker(paneOf(context.session), input),
  ),
  prompt: api.agentTools.prompt.handler(({ input, context: { session } }) =>
    workerTools.prompt(paneOf(session), session, input.pane, input.prompt),
  ),
  wait: api.agentTools.wait.handler(({ input, context: { session } }) =>
    session.waiting(input.seconds, (signal) => workerTools.wait(paneOf(session), input.pane, signal)),
  ),
  stopWorker: api.agentTools.stopWorker.handler(({ input, context }) =>
    workerTools.stopWorker(paneOf(context.session), input.pane),
  ),
  tasks: api.agentTools.tasks.handler(({ input, context }) => taskTools.list(asker(context.session, input))),
  queueTask: api.agentTools.queueTask.handler(({ input, context }) => taskTools.queue(paneOf(context.session), input)),
  checkTask: api.agentTools.checkTask.handler(({ input, context: { session } }) =>
    session.waiting(input.seconds, (signal) => taskTools.check(paneOf(session), input.task, signal)),
  ),
  move: api.agentTools.move.handler(async ({ input, context }) => ({
    path: await moves.request(paneOf(context.session), input),
  })),
});
