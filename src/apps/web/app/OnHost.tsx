import { Component, type ReactNode } from 'react';
import { HostSessionContext, useAppWindow } from './context.ts';
import type { HostSession } from './host-session.ts';

interface Props {
  hostSession: HostSession;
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
    const { client, ui } = this.props.hostSession;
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
    const { hostSession, fallback, children } = this.props;
    return <HostSessionContext value={hostSession}>{this.state.failed ? fallback : children}</HostSessionContext>;
  }
}

/** Renders its children once for each host. */
export function EachHost({ children, fallback }: Omit<Props, 'hostSession'>) {
  return useAppWindow(({ hostSessions }) => hostSessions).map((hostSession) => (
    <OnHost key={hostSession.key('')} hostSession={hostSession} fallback={fallback}>
      {children}
    </OnHost>
  ));
}
