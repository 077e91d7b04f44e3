import type { ReactNode } from 'react';

interface Props<Value extends string> {
  label: string;
  value: Value;
  options: [Value, ReactNode][];
  onChange(value: Value): void;
}

export function Tabs<Value extends string>({ label, value, options, onChange }: Props<Value>) {
  return (
    <fieldset className="task-tabs" aria-label={label}>
      {options.map(([option, title]) => (
        <button
          key={option}
          type="button"
          className="button quiet"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
        >
          {title}
        </button>
      ))}
    </fieldset>
  );
}
