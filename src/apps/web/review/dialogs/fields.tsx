import { type ComponentProps, type ReactNode, useCallback, useEffect, useId, useRef } from 'react';
import type { CheckoutInfo } from '../../../../protocol/checkout.ts';
import { messageOf } from '../../../../protocol/errors.ts';
import type { Method } from '../../../../protocol/merge.ts';
import { useHostSession } from '../../app/context.ts';
import { VERBATIM } from '../../dialogs/form-controls.tsx';
import { useResult } from '../../ui/result.ts';
import { useSubmit } from '../../ui/submit.ts';
import { TextBox } from '../../ui/TextBox.tsx';

export interface CheckoutFormProps {
  checkout: CheckoutInfo;
  close(): void;
}

type TextProps<Tag extends 'input' | 'textarea'> = Omit<ComponentProps<Tag>, 'onChange'> & {
  label: string;
  onChange(value: string): void;
};

export function Field({ label, onChange, ...rest }: TextProps<'input'>) {
  return (
    <label>
      {label}
      <input onChange={({ target }) => onChange(target.value)} {...VERBATIM} {...rest} />
    </label>
  );
}

/** Enter starts a line, and submits with Ctrl or Command. */
export function LongField({ label, onChange, ...rest }: TextProps<'textarea'>) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: `TextBox` is a textarea.
    <label>
      {label}
      <TextBox
        enterKeyHint="enter"
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
          key === 'Enter' && (ctrlKey || metaKey) && currentTarget.form?.requestSubmit()
        }
        {...rest}
      />
    </label>
  );
}

/** Suggests the repository's branches, and takes any name. */
export function BranchField({ directory, ...rest }: TextProps<'input'> & { directory: string }) {
  const { api } = useHostSession().client;
  const list = useId();
  const { value } = useResult(useCallback(() => api.checkouts.branches({ checkout: directory }), [api, directory]));
  return (
    <>
      <Field list={list} {...rest} />
      <datalist id={list}>
        {value?.map((branch) => (
          <option key={branch} value={branch} />
        ))}
      </datalist>
    </>
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value | undefined;
  options: [Value, string][];
  onChange(value: Value): void;
}

export function ChoiceField<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>) {
  return (
    <label>
      {label}
      <select value={value ?? ''} onChange={({ target }) => onChange(target.value as Value)}>
        {value === undefined && <option />}
        {options.map(([option, title]) => (
          <option key={option} value={option}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
}

const METHODS: [Method, string][] = [
  ['merge', 'Merge'],
  ['squash', 'Squash into one commit'],
  ['rebase', 'Rebase'],
];

export function MethodField(props: Pick<ChoiceProps<Method>, 'value' | 'onChange'>) {
  return <ChoiceField label="Method" options={METHODS} {...props} />;
}

export function Tick({
  checked,
  onChange,
  children,
}: {
  checked: boolean;
  onChange(on: boolean): void;
  children: ReactNode;
}) {
  return (
    <label className="tick">
      <input type="checkbox" checked={checked} onChange={({ target }) => onChange(target.checked)} />
      {children}
    </label>
  );
}

/** As `useSubmit`, for work that goes on if its dialog is closed. A failure is then told in the window. */
export function useLongSubmit() {
  const { ui } = useHostSession();
  const open = useRef(true);
  useEffect(
    () => () => {
      open.current = false;
    },
    [],
  );
  const { submit, ...state } = useSubmit();
  const tellIfClosed = (error: unknown) => {
    if (open.current) throw error;
    ui.update({ error: messageOf(error) });
  };
  return {
    ...state,
    isOpen: () => open.current,
    submit: (action: () => Promise<unknown>) => submit(() => action().catch(tellIfClosed)),
  };
}
