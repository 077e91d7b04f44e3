import { Component, type ReactNode } from 'react';
import { useDesk, WorkbenchContext } from './context.ts';
import type { Workbench } from './workbench.ts';

interface Props {
  workbench: Workbench;
  /** What shows in place of the children, if something that the host sent cannot be drawn. */
  fallback?: ReactNode;
  children: ReactNode;
}

/** Its children work on that host. A fault among them takes nothing else with it, and lasts until the host's next change. */
export class OnHost extends Component<Props, { failed: boolean }> {
  override state = { failed: false };
  #unsubscribe: (() => void) | undefined;

  static getDerivedStateFromError = () => ({ failed: true });

  override componentDidCatch(): void {
    this.#unsubscribe?.();
    const { client, ui } = this.props.workbench;
    const stops = [client, ui].map(({ subscribe }) =>
      subscribe(() => {
        this.#unsubscribe?.();
        this.setState({ failed: false });
      }),
    );
    this.#unsubscribe = () => {
      for (const stop of stops) stop();
    };
  }

  override componentWillUnmount(): void {
    this.#unsubscribe?.();
  }

  override render() {
    const { workbench, fallback, children } = this.props;
    return <WorkbenchContext value={workbench}>{this.state.failed ? fallback : children}</WorkbenchContext>;
  }
}

/** Renders its children once for each host. */
export function EachHost({ children, fallback }: Omit<Props, 'workbench'>) {
  return useDesk(({ workbenches }) => workbenches).map((workbench) => (
    <OnHost key={workbench.key('')} workbench={workbench} fallback={fallback}>
      {children}
    </OnHost>
  ));
}
