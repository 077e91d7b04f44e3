import { Bot, SquareTerminal } from 'lucide-react';
import { useCallback, useState } from 'react';
import type { Comeback, Restored } from '../../../protocol/contract/restore.ts';
import { printable } from '../../../protocol/text.ts';
import { useAgentName, useHostSession } from '../app/context.ts';
import { shortPath } from '../pane/facts.ts';
import { Failure } from '../ui/Failure.tsx';
import { useResult } from '../ui/result.ts';
import { useSubmit } from '../ui/submit.ts';
import { panesCount } from './index.tsx';

/** Shows how each pane would come back, and acts on just those. Panes that fail stay, with the reason. */
export function RestoreForm({ close }: { close(): void }) {
  const hostSession = useHostSession();
  const { api } = hostSession.client;
  const plan = useResult(useCallback(() => api.restore.plan({}), [api]));
  const [failed, setFailed] = useState<Restored[]>();
  const { busy, error, submit } = useSubmit();
  const shown: (Comeback | Restored)[] = failed ?? plan.value ?? [];
  const panes = shown.map(({ pane }) => pane);
  const idle = busy || panes.length === 0;

  const restore = submit(async () => {
    if (panes.length === 0) return;
    const failures = (await api.restore.run({ panes })).filter(({ error }) => error !== null);
    if (failures.length > 0) return setFailed(failures);
    close();
    hostSession.returnToPane();
  });
  const decline = submit(() => api.restore.decline({ panes }).then(close));

  return (
    <form onSubmit={restore}>
      <h2>{failed ? `${panesCount(failed.length)} did not come back` : 'Restore panes'}</h2>
      {!failed && (
        <p>Agents go on in their own conversations, and shells start where they were. No other command runs again.</p>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls by keyboard. */}
      <ul className="comebacks" aria-label="Panes" aria-busy={!plan.value} tabIndex={0}>
        {shown.map((comeback) => (
          <Line key={comeback.pane} {...comeback} />
        ))}
      </ul>
      <Failure>{error ?? plan.error}</Failure>
      <footer>
        <button type="button" className="button quiet" aria-disabled={idle} onClick={decline}>
          Don't restore
        </button>
        <button type="button" className="button" onClick={close}>
          Not now
        </button>
        <button type="submit" className="button primary" aria-disabled={idle}>
          {failed ? 'Try again' : 'Restore all'}
        </button>
      </footer>
    </form>
  );
}

function Line({ label, agent, flags, cwd, title, notice, error }: Comeback & Partial<Restored>) {
  const nameOf = useAgentName();
  return (
    <li>
      {agent ? <Bot /> : <SquareTerminal />}
      <div>
        <div className="truncate">
          <strong>{printable(label)}</strong> {title && !label.startsWith(title) && printable(title)}
        </div>
        <p className="caption" title={cwd}>
          {printable([agent ? nameOf(agent) : 'A shell', ...flags].join(' '))} in {shortPath(cwd)}
        </p>
        {notice && !error && <p data-tone="attention">{notice}</p>}
        <Failure>{error}</Failure>
      </div>
    </li>
  );
}
