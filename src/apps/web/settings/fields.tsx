// Each field shows one key of config.toml as the server has it, and saves a change at once.

import { type ComponentProps, createContext, type ReactNode, use, useEffect, useId, useState } from 'react';

export type Setting = string | number | boolean | string[] | null;
export const SaveSetting = createContext<(key: string[], value: Setting) => void>(() => {});

interface Field<Value> {
  label: string;
  hint?: ReactNode;
  at: string[];
  value: Value;
}

export function Row({ label, hint, children }: { label: string; hint: ReactNode; children(id: string): ReactNode }) {
  const id = useId();
  return (
    <div className="setting">
      <div>
        <label htmlFor={id}>{label}</label>
        {hint && <p>{hint}</p>}
      </div>
      {children(id)}
    </div>
  );
}

export function Switch({ label, hint, at, value, onEnable }: Field<boolean> & { onEnable?(): void }) {
  const save = use(SaveSetting);
  const change = (on: boolean) => {
    save(at, on);
    if (on) onEnable?.();
  };
  return (
    <Row label={label} hint={hint}>
      {(id) => <input id={id} type="checkbox" checked={value} onChange={({ target }) => change(target.checked)} />}
    </Row>
  );
}

export function Choice({
  label,
  hint,
  at,
  value,
  options,
  read = String,
}: Field<string> & { options: Record<string, string>; read?(option: string): Setting }) {
  const save = use(SaveSetting);
  return (
    <Row label={label} hint={hint}>
      {(id) => (
        <select id={id} value={value} onChange={({ target }) => save(at, read(target.value))}>
          {Object.entries(options).map(([option, name]) => (
            <option key={option} value={option}>
              {name}
            </option>
          ))}
        </select>
      )}
    </Row>
  );
}

/** Saves when it is left, or on Enter. Left empty, it removes the key. */
export function Entry({
  label,
  hint,
  at,
  value,
  read = String,
  ...input
}: Field<string> & { read?(text: string): Setting } & ComponentProps<'input'>) {
  const save = use(SaveSetting);
  const [typed, setTyped] = useState(value);
  useEffect(() => setTyped(value), [value]);
  const commit = () => typed.trim() !== value && save(at, typed.trim() ? read(typed.trim()) : null);
  return (
    <Row label={label} hint={hint}>
      {(id) => (
        <input
          id={id}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          spellCheck={false}
          autoCapitalize="off"
          autoComplete="off"
          onBlur={commit}
          onKeyDown={({ key }) => key === 'Enter' && commit()}
          {...input}
        />
      )}
    </Row>
  );
}
