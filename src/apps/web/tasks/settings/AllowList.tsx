import { X } from 'lucide-react';
import { type SubmitEvent, use, useState } from 'react';
import { HOST_PATTERN, PRESETS } from '../../../../protocol/network.ts';
import { VERBATIM } from '../../dialogs/form-controls.tsx';
import { SaveSetting } from '../../settings/fields.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { IconButton } from '../../ui/IconButton.tsx';

interface Props {
  at: string[];
  own: string[];
  /** Allowed for all projects, which one project cannot take back. */
  inherited: string[];
}

const isHost = (entry: string) => !Object.hasOwn(PRESETS, entry);

export function AllowList({ at, own, inherited }: Props) {
  const save = use(SaveSetting);
  const [typed, setTyped] = useState('');
  const [error, setError] = useState<string | null>(null);
  const set = (entry: string, allowed: boolean) => {
    const list = [...own.filter((other) => other !== entry), ...(allowed ? [entry] : [])];
    save(at, list.length > 0 ? list : null);
  };
  const add = (event: SubmitEvent) => {
    event.preventDefault();
    const host = typed.trim().toLowerCase();
    if (!HOST_PATTERN.test(host))
      return setError(`"${typed}" is no host. Write one as example.com, *.example.com or localhost:5432.`);
    set(host, true);
    setError(null);
    setTyped('');
  };
  return (
    <section className="allow-list" aria-label="Allow-list">
      <h3>Allow-list</h3>
      <p>The agent's model provider is always on it.</p>
      <div className="presets">
        {Object.entries(PRESETS).map(([name, hosts]) => (
          <label key={name} title={hosts.join(', ')}>
            <input
              type="checkbox"
              checked={own.includes(name) || inherited.includes(name)}
              disabled={inherited.includes(name)}
              onChange={({ target }) => set(name, target.checked)}
            />
            {name}
          </label>
        ))}
      </div>
      <ul>
        {inherited.filter(isHost).map((host) => (
          <li key={`all ${host}`}>
            {host} <small>for all projects</small>
          </li>
        ))}
        {own.filter(isHost).map((host) => (
          <li key={host}>
            {host}
            <IconButton icon={X} label={`Stop allowing ${host}`} onClick={() => set(host, false)} />
          </li>
        ))}
      </ul>
      <form onSubmit={add}>
        <input
          className="text-box"
          aria-label="Host to allow"
          placeholder="*.example.com"
          required
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          {...VERBATIM}
        />
        <button type="submit" className="button">
          Add
        </button>
      </form>
      <Failure>{error}</Failure>
    </section>
  );
}
