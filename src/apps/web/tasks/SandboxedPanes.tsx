import type { Pane } from '../../../protocol/pane.ts';
import { useHostSession } from '../app/context.ts';
import { openPaneMenu } from '../pane/PaneActions.tsx';
import { PaneLabel } from '../pane/PaneLabel.tsx';

/** Each leads to its task's view, or to its sheet. */
export function SandboxedPanes({ title, panes }: { title: string; panes: Pane[] }) {
  const hostSession = useHostSession();
  if (panes.length === 0) return null;
  return (
    <section className="sandboxed-panes" aria-label={title}>
      <h3>{title}</h3>
      <div className="checkout-panes">
        {panes.map((pane) => (
          <button
            key={pane.id}
            type="button"
            onClick={() => hostSession.reveal(pane)}
            onContextMenu={(event) => openPaneMenu(event, hostSession, pane)}
          >
            <PaneLabel pane={pane} />
          </button>
        ))}
      </div>
    </section>
  );
}
