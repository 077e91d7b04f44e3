import { Command as Cmdk } from 'cmdk';
import { Search } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import { messageOf } from '../../../protocol/errors.ts';
import { useHostSession } from '../app/context.ts';
import { matching } from '../commands/matching.ts';
import type { Choice, Command, PaletteSource } from '../commands/registry.ts';
import { shortcutLabel } from '../commands/shortcuts.ts';
import { Failure } from '../ui/Failure.tsx';

const MOST_CHOICES = 50;

interface Group {
  title: string;
  choices: (Choice & { key?: string })[];
}

const groupCommands = (commands: Command[]): Group[] =>
  [...new Set(commands.map(({ section }) => section))].map((title) => ({
    title,
    choices: commands.filter(({ section }) => section === title),
  }));

/** Sources that answer at once come first, so that a slow one never moves what Enter would choose. */
function useSources(sources: PaletteSource[], query: string) {
  const [late, setLate] = useState<Record<string, Choice[]>>({});
  const [error, setError] = useState<string | null>(null);
  const search = useMemo(() => {
    const asking = new AbortController();
    return { asking, results: sources.map((source) => ({ source, found: source.search(query, asking.signal) })) };
  }, [sources, query]);

  useEffect(() => {
    const { asking, results } = search;
    setError(null);
    for (const { source, found } of results) {
      if (Array.isArray(found)) continue;
      found.then(
        (choices) => asking.signal.aborted || setLate((known) => ({ ...known, [source.id]: choices })),
        (error) => asking.signal.aborted || setError(messageOf(error)),
      );
    }
    return () => asking.abort();
  }, [search]);

  return {
    error,
    prompt: search.results.flatMap(({ source, found }) =>
      Array.isArray(found) ? [{ title: source.title, choices: found }] : [],
    ),
    slow: search.results.flatMap(({ source, found }) =>
      Array.isArray(found) ? [] : [{ title: source.title, choices: late[source.id] ?? [] }],
    ),
  };
}

export function Palette({ only, close }: { only?: string; close(): void }) {
  const { commands } = useHostSession();
  const [query, setQuery] = useState('');
  const [picked, setPicked] = useState('');
  const sources = useMemo(
    () => commands.sources.filter(({ id, alone }) => (only ? id === only : !alone)),
    [commands, only],
  );
  const { prompt, slow, error } = useSources(sources, query);

  const found = [...prompt, ...groupCommands(only ? [] : matching(commands.available, query))].filter(
    ({ choices }) => choices.length > 0,
  );
  // The group with the best match leads.
  const leaders = matching(
    found.flatMap((group) => group.choices.slice(0, 1).map(({ title }) => ({ title, group }))),
    query,
  ).map(({ group }) => group);
  const groups: Group[] = [...new Set([...leaders, ...found, ...slow.filter(({ choices }) => choices.length > 0)])];
  const values = groups.flatMap(({ title, choices }) => choices.map(({ id }) => `${title} ${id}`));
  const label = (only && sources[0]?.title) || 'Search panes, workspaces and commands';

  return (
    <Cmdk
      label={label}
      shouldFilter={false}
      vimBindings={false}
      loop
      value={values.includes(picked) ? picked : values[0]}
      onValueChange={setPicked}
    >
      <div className="palette-field">
        <Search />
        <Cmdk.Input
          autoFocus
          placeholder={label}
          value={query}
          onValueChange={(query) => {
            setQuery(query);
            setPicked('');
          }}
        />
        <button type="button" className="button quiet" onClick={close}>
          Close
        </button>
      </div>
      <Failure>{error}</Failure>
      {groups.length === 0 && (
        <p className="palette-empty" role="status">
          Nothing matches.
        </p>
      )}
      <Cmdk.List label="Results" hidden={groups.length === 0}>
        {groups.map(({ title, choices }) => (
          <Cmdk.Group key={title} heading={title}>
            {choices.slice(0, MOST_CHOICES).map((choice) => (
              <Cmdk.Item
                key={choice.id}
                className="menu-item"
                value={`${title} ${choice.id}`}
                onSelect={() => {
                  close();
                  choice.run();
                }}
              >
                <choice.icon />
                <span className="truncate">{choice.title}</span>
                <span className="choice-detail truncate">{choice.detail}</span>
                {choice.key && <kbd>{shortcutLabel(choice.key)}</kbd>}
              </Cmdk.Item>
            ))}
          </Cmdk.Group>
        ))}
      </Cmdk.List>
    </Cmdk>
  );
}
