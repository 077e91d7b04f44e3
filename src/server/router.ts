import { call, getRouter, implement, isProcedure, ValidationError } from '@orpc/server';
import { sendKeys, sendText } from '../panes/input.ts';
import { readText, waitFor } from '../panes/observe.ts';
import { contract } from '../protocol/contract/index.ts';
import { PaddockError } from '../protocol/errors.ts';
import { launch } from '../workspaces/launcher.ts';
import type { Lifecycle } from './lifecycle.ts';
import type { Services } from './services.ts';
import type { Session, SessionHost } from './session.ts';
import type { WebAccess } from './web/access.ts';

const api = implement(contract).$context<{ session: Session }>();

function createRouter(services: Services, lifecycle: Lifecycle, web: WebAccess) {
  const { panes, agents, cliTools, inbox, prompts, answers, workspaces, feed } = services;
  return api.router({
    agents: {
      list: api.agents.list.handler(() => agents.list()),
      models: api.agents.models.handler(({ input }) => cliTools.models(agents.profile(input.agent), input.refresh)),
      explain: api.agents.explain.handler(({ input }) => agents.explain(input.pane)),
      integrate: api.agents.integrate.handler(({ input, context }) => {
        if (input.action !== 'show') context.session.assertPerson("change an agent's hooks");
        return cliTools.integrate(agents.profile(input.agent), input.action);
      }),
    },
    inbox: {
      list: api.inbox.list.handler(() => inbox.list()),
      answer: api.inbox.answer.handler(({ input, context }) => answers.answer(context.session, input.id, input.answer)),
      snooze: api.inbox.snooze.handler(({ input }) => inbox.snooze(input.id, input.seconds)),
      mute: api.inbox.mute.handler(({ input }) => inbox.mute(input.pane, input.muted)),
      log: api.inbox.log.handler(() => answers.log()),
    },
    prompts: {
      submit: api.prompts.submit.handler(({ input, context }) => prompts.submit(context.session, input)),
      wait: api.prompts.wait.handler(({ input, context }) => prompts.wait(input.ticket, context.session.signal)),
      list: api.prompts.list.handler(() => Object.values(feed.state.prompts)),
      cancel: api.prompts.cancel.handler(({ input }) => prompts.cancel(input.ticket)),
    },
    panes: {
      list: api.panes.list.handler(() => panes.all.map((pane) => pane.currentInfo())),
      get: api.panes.get.handler(({ input }) => panes.find(input.pane).currentInfo()),
      create: api.panes.create.handler(async ({ input }) => (await launch(services, input)).info),
      rename: api.panes.rename.handler(({ input }) => {
        const pane = panes.find(input.pane);
        panes.rename(pane, input.name);
        return pane.info;
      }),
      stop: api.panes.stop.handler(({ input }) => panes.stop([panes.find(input.pane)])),
      read: api.panes.read.handler(async ({ input }) => ({
        text: await readText(panes.find(input.pane), input.history),
      })),
      send: api.panes.send.handler(({ input, context }) => sendText(panes.find(input.pane), context.session, input)),
      keys: api.panes.keys.handler(({ input, context }) => sendKeys(panes.find(input.pane), context.session, input)),
      wait: api.panes.wait.handler(({ input, context }) =>
        waitFor(panes.find(input.pane), input.until, context.session.signal),
      ),
      seen: api.panes.seen.handler(({ input }) => agents.seen(input.pane)),
      takeControl: api.panes.takeControl.handler(({ input, context }) =>
        panes.find(input.pane).control.take(context.session, input.take),
      ),
      releaseControl: api.panes.releaseControl.handler(({ input, context }) =>
        panes.find(input.pane).control.release(context.session),
      ),
    },
    server: {
      status: api.server.status.handler(() => lifecycle.status()),
      restart: api.server.restart.handler(() => lifecycle.restart()),
      stop: api.server.stop.handler(() => lifecycle.stop()),
    },
    views: {
      open: api.views.open.handler(({ input, context }) =>
        context.session.views.open(input.view, panes.find(input.pane), input.viewport),
      ),
      update: api.views.update.handler(({ input, context }) =>
        context.session.views.update(input.view, input.viewport),
      ),
      close: api.views.close.handler(({ input, context }) => context.session.views.close(input.view)),
    },
    web: {
      link: api.web.link.handler(({ input, context }) => {
        context.session.assertPerson('sign in to the web workspace');
        return web.link(workspaces.open(input.path).id, input.port);
      }),
    },
    workspaces: {
      open: api.workspaces.open.handler(({ input }) => workspaces.open(input.path)),
      close: api.workspaces.close.handler(({ input }) => workspaces.close(input.workspace)),
      saveLayout: api.workspaces.saveLayout.handler(({ input }) =>
        workspaces.saveLayout(input.workspace, input.layout),
      ),
    },
  });
}

function invalidInput({ issues }: ValidationError): PaddockError {
  // The contract's own messages are whole sentences. The library's need the name of the field.
  const sentences = issues.map(({ path, message }) =>
    message.endsWith('.') ? message : `${path?.join('.')}: ${message}.`,
  );
  return new PaddockError('invalid', sentences.join(' '));
}

export function createDispatcher(...parts: Parameters<typeof createRouter>): SessionHost['call'] {
  const router = createRouter(...parts);
  return async (session, path, input) => {
    const procedure = getRouter(router, path);
    if (!isProcedure(procedure)) {
      throw new PaddockError('incompatible', `The server lacks ${path.join('.')}. Run \`paddock server restart\`.`);
    }
    try {
      return await call(procedure, input, { context: { session } });
    } catch (error) {
      throw error instanceof Error && error.cause instanceof ValidationError ? invalidInput(error.cause) : error;
    }
  };
}
