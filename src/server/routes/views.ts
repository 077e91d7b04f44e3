import type { TuiReport, Viewport } from '../../protocol/contract/views.ts';
import type { Services } from '../services/index.ts';
import type { Session } from '../session.ts';
import { api } from './api.ts';

/** A phone sizes a pane only while it is in control, which an observer never is. */
const allowed = ({ peer }: Session, viewport: Viewport): Viewport =>
  peer.rights === 'observe' && viewport.role === 'desktop' ? { ...viewport, role: 'phone' } : viewport;

export function viewRoutes({ panes }: Services) {
  const reports = new Map<Session, TuiReport>();
  return {
    open: api.views.open.handler(({ input, context }) =>
      context.session.views.open(input.view, panes.find(input.pane), allowed(context.session, input.viewport)),
    ),
    update: api.views.update.handler(({ input, context }) =>
      context.session.views.update(input.view, allowed(context.session, input.viewport)),
    ),
    close: api.views.close.handler(({ input, context }) => context.session.views.close(input.view)),
    freeze: api.views.freeze.handler(({ input, context }) => context.session.views.ofRows(input.view).freeze()),
    thaw: api.views.thaw.handler(({ input, context }) => context.session.views.ofRows(input.view).thaw()),
    search: api.views.search.handler(({ input, context }) =>
      context.session.views.ofRows(input.view).history.search(input.text, input.at),
    ),
    copy: api.views.copy.handler(({ input, context }) => ({
      text: context.session.views.ofRows(input.view).history.text(input.from, input.to),
    })),
    report: api.views.report.handler(({ input, context: { session } }) => {
      if (session.signal.aborted) return;
      if (!reports.has(session)) session.signal.addEventListener('abort', () => reports.delete(session));
      reports.set(session, input);
    }),
    reports: api.views.reports.handler(() => [...reports.values()]),
  };
}
