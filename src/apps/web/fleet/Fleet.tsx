import { ArrowDownWideNarrow, ChevronLeft, Grid2x2, Layers, LayoutGrid, MessageSquare } from 'lucide-react';
import { useCallback, useEffect, useRef, useState } from 'react';
import { ownerName } from '../../../protocol/assistant.ts';
import type { Pane } from '../../../protocol/pane.ts';
import { useDevice, useHostSession, useLocal, useObserving, useUi } from '../app/context.ts';
import { OnHost } from '../app/OnHost.tsx';
import { remembered, useSource } from '../app/store.ts';
import { shortPath } from '../pane/facts.ts';
import { isAgent, programName } from '../pane/status.ts';
import { useNow } from '../ui/Age.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { useGradually } from '../ui/gradually.ts';
import { arrange, type FleetPane, GROUPINGS, type Grouping, groupOf, type TileOrder } from './grouping.ts';
import { Spread, type Spreading } from './Spread.tsx';
import { Tile } from './Tile.tsx';

const TILES_AT_ONCE = 20;

const preferences = remembered('paddock.fleet', { by: 'workspace' as Grouping, sorted: false });

/** Tiles keep their places until the user asks otherwise. `misplaced` counts those that now belong in another group. */
function useTileOrder(panes: FleetPane[]) {
  const { by, sorted } = useSource(preferences, (state) => state);
  const agents = useUi(({ agents }) => agents);
  const rules = useLocal(({ state }) => state.settings.user?.fleet.groups) ?? [];
  const context = { rules, now: useNow(30_000), agentName: (pane: Pane) => programName(pane, agents) };
  const basis = JSON.stringify([by, rules, agents?.length]);
  const [kept, keep] = useState<{ basis: string; order: TileOrder }>({ basis, order: [] });

  const order = arrange(sorted || kept.basis !== basis ? [] : kept.order, panes, by, context);
  if (JSON.stringify(kept) !== JSON.stringify({ basis, order })) keep({ basis, order });
  const titles = new Map(order.map(({ pane, group }) => [pane, group.title]));
  return {
    order,
    misplaced: panes.filter((pane) => groupOf(pane, by, context).title !== titles.get(pane.id)).length,
    rearrange: () => keep({ basis, order: [] }),
    noRules: by === 'rules' && rules.length === 0,
  };
}

const panesIn = (order: TileOrder, title: string) =>
  order.filter(({ group }) => group.title === title).map(({ pane }) => pane);

export function Fleet() {
  const hostSession = useHostSession();
  const element = useRef<HTMLElement>(null);
  const agents = useSource(hostSession.appWindow.fleet, ({ panes }) => panes).filter(isAgent);
  const known = new Map(agents.map((pane) => [pane.key, pane]));
  const observing = useObserving();
  const phone = useDevice(({ phone }) => phone);
  const { by, sorted } = useSource(preferences, (state) => state);
  const panes = agents.map((pane) => ({
    ...pane,
    id: pane.key,
    host: pane.source.host,
    owner: ownerName(pane.source.state, pane),
  }));
  const { order, misplaced, rearrange, noRules } = useTileOrder(panes);
  const shown = useGradually(order, TILES_AT_ONCE);
  const [selection, setSelection] = useState<string[]>([]);
  const [spreading, setSpreading] = useState<Spreading | null>(null);
  const selected = selection.flatMap((id) => known.get(id) ?? []);
  const spread = selected.length > 0 && !phone ? spreading : null;
  const select = useCallback(
    (ids: string[], on: boolean) =>
      setSelection((before) => [...before.filter((id) => !ids.includes(id)), ...(on ? ids : [])]),
    [],
  );
  useEffect(() => element.current?.focus(), []);

  const spreadButton = (how: Spreading, Icon: typeof Layers, title: string) =>
    !phone && (
      <button type="button" className="button" aria-pressed={spread === how} onClick={() => setSpreading(how)}>
        <Icon />
        {title}
      </button>
    );

  return (
    <section ref={element} className="view fleet" aria-label="Fleet view" tabIndex={-1}>
      <div className="view-bar">
        {spread ? (
          <button type="button" className="button" onClick={() => setSpreading(null)}>
            <ChevronLeft />
            All agents
          </button>
        ) : (
          <>
            <label>
              Group by
              <select value={by} onChange={({ target }) => preferences.update({ by: target.value as Grouping })}>
                {Object.entries(GROUPINGS).map(([id, title]) => (
                  <option key={id} value={id}>
                    {title}
                  </option>
                ))}
              </select>
            </label>
            <label>
              <input
                type="checkbox"
                checked={sorted}
                onChange={({ target }) => preferences.update({ sorted: target.checked })}
              />
              Keep sorted
            </label>
            {misplaced > 0 && (
              <button type="button" className="button" onClick={rearrange}>
                <ArrowDownWideNarrow />
                Rearrange ({misplaced} changed)
              </button>
            )}
          </>
        )}
        {selected.length > 0 && (
          <div className="fleet-selection">
            {!observing && (
              <button
                type="button"
                className="button"
                onClick={() => hostSession.openDialog({ type: 'prompt', panes: selected.map(({ key }) => key) })}
              >
                <MessageSquare />
                Prompt {selected.length}
              </button>
            )}
            {spreadButton('tile', Grid2x2, 'Tile')}
            {spreadButton('cascade', Layers, 'Cascade')}
            <button
              type="button"
              className="button quiet"
              onClick={() => {
                setSelection([]);
                setSpreading(null);
              }}
            >
              Clear
            </button>
          </div>
        )}
      </div>
      {spread && <Spread panes={selected} how={spread} />}
      {!spread && panes.length === 0 && (
        <EmptyState icon={LayoutGrid} title="No agent is running">
          <p>Every agent that you launch, in any workspace, shows here as a live tile.</p>
        </EmptyState>
      )}
      {!spread && panes.length > 0 && (
        <div className="fleet-groups">
          {noRules && (
            <p data-tone="quiet">
              Your groups are the <code>[[fleet.groups]]</code> tables of <code>config.toml</code>. There are none yet.
            </p>
          )}
          {[...new Set(shown.map(({ group }) => group.title))].map((title) => {
            const ids = panesIn(order, title);
            return (
              <section key={title} aria-label={title}>
                <div className="fleet-heading">
                  <input
                    type="checkbox"
                    aria-label={`Select all of ${title}`}
                    checked={ids.every((id) => selection.includes(id))}
                    onChange={({ target }) => select(ids, target.checked)}
                  />
                  <h2 className="truncate" title={title}>
                    {by === 'directory' ? shortPath(title) : title}
                  </h2>
                  <span data-tone="quiet">{ids.length}</span>
                </div>
                <ul className="tiles">
                  {panesIn(shown, title)
                    .flatMap((id) => known.get(id) ?? [])
                    .map(({ key, id, source: hostSession }) => (
                      <OnHost key={key} hostSession={hostSession}>
                        <Tile
                          pane={hostSession.state.panes[id] as Pane}
                          selected={selection.includes(key)}
                          onSelect={select}
                        />
                      </OnHost>
                    ))}
                </ul>
              </section>
            );
          })}
        </div>
      )}
    </section>
  );
}
