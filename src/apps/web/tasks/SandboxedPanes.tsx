import type { Pane } from '../../../protocol/pane.ts';
import { useWorkbench } from '../app/context.ts';
import { openPaneMenu } from '../pane/PaneActions.tsx';
import { PaneLabel } from '../pane/PaneLabel.tsx';

/** Each leads to its task's view, or to its sheet. */
export function SandboxedPanes({ title, panes }: { title: string; panes: Pane[] }) {
  const workbench = useWorkbench();
  if (panes.length === 0) return null;
  return (
    <section className="sandboxed-panes" aria-label={title}>
      <h3>{title}</h3>
      <div className="checkout-panes">
        {panes.map((pane) => (
          <button
            key={pane.id}
            type="button"
            onClick={() => workbench.reveal(pane)}
            onContextMenu={(event) => openPaneMenu(event, workbench, pane)}
          >
            <PaneLabel pane={pane} />
          </button>
        ))}
      </div>
    </section>
  );
}
