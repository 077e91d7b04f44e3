import type { Pane } from './pane.ts';
import type { PaneRecord } from './record.ts';

/**
 * Something that a feature knows of each pane. It is stored in the pane's own row, so it is there as soon as a new server
 * has the pane, and goes when the pane does.
 */
export class PaneNote<T> {
  readonly #unstored = new WeakMap<PaneRecord, T | undefined>();

  /** `key` is part of the stored format. `forPrivate` gives as much of a value as a private pane may store. */
  constructor(
    private readonly key: string,
    private readonly forPrivate: (value: T) => T | undefined = (value) => value,
  ) {}

  of({ record }: Pick<Pane, 'record'>): T | undefined {
    return this.#unstored.get(record) ?? Reflect.get(record, this.key);
  }

  set(pane: Pane, value: T | undefined): void {
    const isPrivate = pane.record.private;
    if (isPrivate) this.#unstored.set(pane.record, value);
    pane.change({ [this.key]: isPrivate && value !== undefined ? this.forPrivate(value) : value });
  }
}
