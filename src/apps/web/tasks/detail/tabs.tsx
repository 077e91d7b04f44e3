// What a task's page shows besides its changes.

import { Globe, ListChecks, SquareTerminal } from 'lucide-react';
import { useCallback, useMemo } from 'react';
import { describeCheck, type Task, type TaskStatus } from '../../../../protocol/task.ts';
import { printableLines } from '../../../../protocol/text.ts';
import { useHostSession, usePane } from '../../app/context.ts';
import { ON_SERVERS_MACHINE } from '../../app/device.ts';
import { Store } from '../../app/store.ts';
import { reachable } from '../../hosts/forwarding.ts';
import { FramedPane } from '../../pane/FramedPane.tsx';
import { BrowserOf } from '../../side-panel/Browser.tsx';
import { sidePanelOf } from '../../side-panel/state.ts';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { usePolled } from '../../ui/polled.ts';
import { useSubmit } from '../../ui/submit.ts';

const WHY_NO_PANE: Record<TaskStatus, string> = {
  queued: 'It starts when there is a free place.',
  running: 'It is starting.',
  held: 'It is stopped for as long as it is taken over.',
  review: 'Its pane has been closed. A reply starts another.',
  done: 'It has been merged.',
  failed: 'Retry, or a reply, starts it again.',
};

export function AgentTab({ task }: { task: Task }) {
  const pane = usePane(task.pane ?? task.setup.pane);
  if (pane) return <FramedPane pane={pane} />;
  return (
    <EmptyState icon={SquareTerminal} title="Nothing is running">
      <p>{WHY_NO_PANE[task.status]}</p>
    </EmptyState>
  );
}

export function CheckTab({ task: { id, check, actions } }: { task: Task }) {
  const { api } = useHostSession().client;
  const pane = usePane(check.pane);
  const { busy, error, submit } = useSubmit();
  const run = actions.includes('check') && check.state !== 'running' && (
    <button
      data-changes
      type="button"
      className="button"
      aria-disabled={busy}
      onClick={submit(() => api.tasks.check({ task: id }))}
    >
      Run the check
    </button>
  );
  if (check.state === 'none') {
    return (
      <EmptyState icon={ListChecks} title="It has not been checked">
        <p>The check is a line in the project's paddock.toml. It runs whenever a turn ends with changed files.</p>
        {run}
        <Failure>{error}</Failure>
      </EmptyState>
    );
  }
  return (
    <>
      <div className="review-bar">
        <p role="status">{describeCheck(check)}</p>
        <span className="review-gap" />
        {run}
      </div>
      <Failure>{error}</Failure>
      {pane ? (
        <FramedPane pane={pane} />
      ) : (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls.
        <pre className="task-output" tabIndex={0}>
          {printableLines(check.summary ?? '')}
        </pre>
      )}
    </>
  );
}

const PROBE_MS = 1000;

/** The page of its dev server, once that answers, and until then the server's output. */
function DevServer({ pane: id, port }: NonNullable<Task['devServer']>) {
  const hostSession = useHostSession();
  const pane = usePane(id);
  const { value: address, error } = usePolled(
    useCallback(async () => {
      for (const name of [location.hostname, 'localhost']) {
        const address = `http://${name}:${port}/`;
        const url = await reachable(hostSession, address);
        if ((await hostSession.appWindow.local.client.api.devServers.probe({ url })) !== 'unreachable') return address;
      }
      return undefined;
    }, [hostSession, port]),
    PROBE_MS,
  );
  const store = useMemo(
    () => address && new Store({ ...sidePanelOf(hostSession.client, `preview ${id}`).getSnapshot(), address }),
    [hostSession, id, address],
  );
  if (store) return <BrowserOf store={store} active={false} />;
  return (
    <>
      <Failure>{error}</Failure>
      {pane && <FramedPane pane={pane} />}
    </>
  );
}

export function PreviewTab({ task: { id, devServer } }: { task: Task }) {
  const { api } = useHostSession().client;
  const { busy, error, submit } = useSubmit();
  const toggle = (
    <button
      data-changes
      type="button"
      className="button"
      aria-disabled={busy}
      onClick={submit(() => api.tasks.run({ task: id, stop: devServer !== null }))}
    >
      {devServer ? 'Stop the dev server' : 'Start the dev server'}
    </button>
  );
  if (!devServer) {
    return (
      <EmptyState icon={Globe} title="No dev server is running">
        <p>The project's run line starts one in this task's checkout, on a port of its own.</p>
        {toggle}
        <Failure>{error}</Failure>
      </EmptyState>
    );
  }
  return (
    <>
      <div className="review-bar">
        <p>
          Port {devServer.port}
          {!ON_SERVERS_MACHINE && ", which only the host's own browser can open"}
        </p>
        <span className="review-gap" />
        {toggle}
      </div>
      <Failure>{error}</Failure>
      <DevServer key={devServer.pane} {...devServer} />
    </>
  );
}
