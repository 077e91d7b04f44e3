import { History as Clock, ScrollText, Search } from 'lucide-react';
import { type KeyboardEvent, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { Conversation } from '../../../protocol/conversation.ts';
import { LONGEST_QUERY } from '../../../protocol/search.ts';
import { useAgentName, useCurrentWorkspace, useHostSession, useUi } from '../app/context.ts';
import { device } from '../app/device.ts';
import { remembered, useSource } from '../app/store.ts';
import { VERBATIM } from '../dialogs/form-controls.tsx';
import type { Match } from '../transcript/TranscriptView.tsx';
import { arrowsAmong } from '../ui/arrows.ts';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Failure } from '../ui/Failure.tsx';
import { swallowRest } from '../ui/held-key.ts';
import { Select } from '../ui/Select.tsx';
import { IndexState } from './IndexState.tsx';
import { List } from './List.tsx';
import { useListing, useScrollbackHits } from './listing.ts';
import { Reader } from './Reader.tsx';
import { conversationKey, type Row, rowsOf } from './rows.ts';
import './history.css';

const SCOPES = { workspace: 'This workspace', all: 'All workspaces' };
const ORDERS = { newest: 'Newest first', agent: 'By agent' };

/** The list and a search each have a scope of their own. */
const preferences = remembered('paddock.history', {
  listScope: 'workspace' as keyof typeof SCOPES,
  searchScope: 'all' as keyof typeof SCOPES,
  order: 'newest' as keyof typeof ORDERS,
});

const arrowsAmongRows = arrowsAmong('input, .history-row');

export function History() {
  const hostSession = useHostSession();
  const workspace = useCurrentWorkspace();
  const nameOf = useAgentName();
  const element = useRef<HTMLElement>(null);
  const field = useRef<HTMLInputElement>(null);
  const { order, ...scopes } = useSource(preferences, (state) => state);
  const [typed, setTyped] = useState('');
  const [collapsed, setCollapsed] = useState<string[]>([]);
  const [generation, setGeneration] = useState(0);
  const shown = useUi(({ conversation }) => conversation);
  const [lastChosen, setChosen] = useState<{ key: string; conversation: Conversation; match?: Match }>();
  // A conversation that an address led to was chosen from no row.
  const chosen = lastChosen?.conversation.id === shown ? lastChosen : undefined;

  const currentRow = chosen?.key ?? (shown ? conversationKey(shown) : '');

  const query = typed.trim();
  const scopeName = query ? 'searchScope' : 'listScope';
  const path = scopes[scopeName] === 'workspace' ? workspace?.path : undefined;
  const { value: listing, error } = useListing(path, query, generation);
  const panes = useScrollbackHits(path, query);
  const rows = useMemo(
    () =>
      rowsOf(listing?.conversations ?? [], panes.value ?? [], {
        groupBy: order === 'agent' ? nameOf : null,
        collapsed,
      }),
    [listing, panes.value, order, nameOf, collapsed],
  );

  // A phone's keyboard would cover the list.
  useLayoutEffect(() => (device.getSnapshot().phone ? element : field).current?.focus(), []);

  const choose = (row: Row) => {
    if (row.type === 'group') {
      setCollapsed(row.collapsed ? collapsed.filter((id) => id !== row.id) : [...collapsed, row.id]);
    } else if (row.type === 'scrollback') {
      const pane = hostSession.state.panes[row.hit.pane];
      if (!pane) return;
      const { text, marks } = row.excerpt;
      hostSession.sessions.of(pane.id).state.update({ sought: marks[0] ? text.slice(...marks[0]) : query });
      hostSession.reveal(pane);
    } else {
      // A conversation's own row opens at the first excerpt under it.
      const at = row.type === 'excerpt' ? row : rows[rows.indexOf(row) + 1];
      const match = at?.type === 'excerpt' ? { position: at.position, query } : undefined;
      setChosen({ key: row.key, conversation: row.conversation, match });
      hostSession.ui.update({ conversation: row.conversation.id });
    }
  };
  const onPinned = (now: Conversation | null) => {
    if (hostSession.ui.getSnapshot().conversation === shown) {
      if (now) setChosen({ key: currentRow, conversation: now, match: chosen?.match });
      else hostSession.ui.update({ conversation: null });
    }
    setGeneration((before) => before + 1);
  };
  const closeReader = () => {
    const row = element.current?.querySelector<HTMLElement>('.history-row[aria-current="true"]');
    hostSession.ui.update({ conversation: null });
    requestAnimationFrame(() => (row ?? element.current)?.focus());
  };
  const onKeyDown = (event: KeyboardEvent) => {
    arrowsAmongRows(event);
    const target = event.target as Element;
    if (event.key !== 'Escape' || event.nativeEvent.isComposing || target.closest('dialog')) return;
    if (target.closest('.reader')) closeReader();
    else if (typed) {
      setTyped('');
      field.current?.focus();
    } else if (!event.repeat) {
      swallowRest(event.code);
      hostSession.toggleView('history');
    }
  };

  return (
    <section ref={element} className="view history" aria-label="History" tabIndex={-1} onKeyDown={onKeyDown}>
      <div className="history-list" data-reading={shown !== null}>
        <div className="view-bar">
          <search className="history-search">
            <Search />
            <input
              ref={field}
              aria-label="Search conversations"
              placeholder="Search conversations and panes"
              maxLength={LONGEST_QUERY}
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
              {...VERBATIM}
            />
          </search>
          {workspace && (
            <Select
              label="Scope"
              options={SCOPES}
              value={scopes[scopeName]}
              onChange={(scope) => preferences.update({ [scopeName]: scope })}
            />
          )}
          <Select label="Order" options={ORDERS} value={order} onChange={(order) => preferences.update({ order })} />
          <output className="caption" aria-label="Conversations found">
            {listing && `${listing.conversations.length.toLocaleString()}${listing.more ? '+' : ''}`}
          </output>
        </div>
        <Failure>{error ?? panes.error}</Failure>
        {!listing && !error && <p className="history-loading unhurried">Looking for conversations…</p>}
        {listing && rows.length === 0 ? (
          <EmptyState
            icon={listing.query ? Search : Clock}
            title={listing.query ? 'Nothing matches' : 'No conversations yet'}
          >
            <p>
              {listing.query
                ? 'Every word must be in one message. Double quotes find a phrase.'
                : `What your agents save ${path ? 'in this workspace ' : ''}shows here, also when they run outside Paddock.`}
            </p>
            {path && (
              <button type="button" className="button" onClick={() => preferences.update({ [scopeName]: 'all' })}>
                Look in all workspaces
              </button>
            )}
          </EmptyState>
        ) : (
          <List
            key={`${path} ${listing?.query}`}
            rows={rows}
            current={currentRow}
            grouped={order === 'agent'}
            everywhere={!path}
            choose={choose}
          />
        )}
        <IndexState />
      </div>
      {shown ? (
        <Reader
          key={`${shown} ${chosen?.match?.position}`}
          id={shown}
          listed={listing?.conversations.find(({ id }) => id === shown) ?? chosen?.conversation}
          match={chosen?.match}
          onPinned={onPinned}
          onClose={closeReader}
        />
      ) : (
        <div className="reader reader-empty">
          {rows.length > 0 && (
            <EmptyState icon={ScrollText} title="Choose a conversation">
              <p>Read it here, then resume it, fork it or pin it.</p>
            </EmptyState>
          )}
        </div>
      )}
    </section>
  );
}
