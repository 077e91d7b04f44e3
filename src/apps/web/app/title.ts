import { useEffect } from 'react';
import { briefLabel, handleOf } from '../../../client/names.ts';
import { toneOfItem } from '../../../client/status.ts';
import type { InboxItem } from '../../../protocol/inbox.ts';
import {
  useCurrentAssistant,
  useCurrentWorkspace,
  useHostSession,
  useLocal,
  usePane,
  useTask,
  useUi,
  useWaiting,
} from './context.ts';
import { VIEWS } from './host-session.ts';

const BADGE_COLORS = { attention: '#e5c07b', failure: '#f0717a', success: '#7fce8a' };

function iconFor(waiting: InboxItem[]): string {
  if (!waiting[0]) return '/icon.svg';
  const count = waiting.length > 9 ? '9+' : waiting.length;
  return `data:image/svg+xml,${encodeURIComponent(
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="7" fill="${BADGE_COLORS[toneOfItem(waiting[0])]}"/><text x="16" y="24" text-anchor="middle" font-family="sans-serif" font-size="22" font-weight="700" fill="#0c0d0f">${count}</text></svg>`,
  )}`;
}

/** Keeps the count of the inbox in the window's title, its icon and the installed app's badge. */
export function useWindowTitle(): void {
  const online = useLocal(({ status }) => status === 'online');
  const { host } = useHostSession();
  const waiting = useWaiting();
  const workspace = useCurrentWorkspace();
  const assistant = useCurrentAssistant();
  const task = useTask(useUi(({ view, task }) => view && task));
  const view = useUi(({ view }) => view && (task?.title ?? VIEWS[view]));
  const pane = usePane(useUi(({ activePanes }) => workspace && activePanes[workspace.id]));
  // A handle would only push the workspace out of a narrow tab.
  const work = !view && pane && handleOf(pane) && briefLabel(pane);
  const parts = [work, view ?? workspace?.name ?? assistant?.title, host, 'Paddock'].filter(Boolean);
  const count = online ? waiting.length : 0;
  const title = `${online ? (count ? `(${count}) ` : '') : '(offline) '}${parts.join(' · ')}`;
  const icon = iconFor(online ? waiting : []);

  useEffect(() => {
    document.title = title;
    return () => {
      document.title = 'Paddock';
    };
  }, [title]);
  useEffect(() => document.querySelector('link[rel="icon"]')?.setAttribute('href', icon), [icon]);
  useEffect(() => void navigator.setAppBadge?.(count).catch(() => {}), [count]);
}
