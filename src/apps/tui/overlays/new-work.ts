import { randomUUID } from 'node:crypto';
import { keyOf } from '../../../client/all-hosts.ts';
import type { AgentChoices } from '../../../protocol/contract/groups.ts';
import { PaddockError } from '../../../protocol/errors.ts';
import { THIS_HOST } from '../../../protocol/host.ts';
import type { Size } from '../../../protocol/pane.ts';
import type { Workspace } from '../../../protocol/state.ts';
import { SANDBOX_KINDS, type SandboxKind } from '../../../protocol/task.ts';
import { type KeyHint, keysThatFit, RULE } from '../chrome/labels.ts';
import { fitted, type Line } from '../chrome/line.ts';
import type { ListedHost } from '../host-sessions.ts';
import { clamp } from '../layout/rect.ts';
import { editInEditor } from './editor.ts';
import { Field, isNewLineKey } from './field.ts';
import type { Overlay, OverlayHost, Page } from './overlay.ts';
import { afterTrust } from './trust.ts';

const LABEL_COLS = 12;
const MOST_PROMPT_ROWS = 12;

interface Option {
  id: string;
  label: string;
  note?: string;
}

const KINDS: Option[] = [
  { id: 'queued', label: 'task', note: 'failed checks go back to it' },
  { id: 'attended', label: 'attended task', note: 'sent nothing unasked' },
  { id: 'plain', label: 'plain agent', note: 'no branch of its own' },
];

const SANDBOXES: Option[] = SANDBOX_KINDS.map((id) => ({
  id,
  label: id,
  note: id === 'host' ? 'no isolation; your own sign-in' : 'a private clone',
}));

type ChoiceName = 'agent' | 'rival' | 'workspace' | 'sandbox' | 'kind';

type Row = { label: string } & ({ name: ChoiceName; options: Option[] } | { field: Field; empty: string });

type Place = Option & { host: ListedHost; workspace: Workspace };

const placesOf = (hosts: ListedHost[]): Place[] =>
  hosts.flatMap((host) =>
    Object.values(host.state.workspaces)
      .filter(({ plainHost }) => !plainHost && host.client.online)
      .map((workspace) => {
        const label = host.name === THIS_HOST ? workspace.name : `${host.name}/${workspace.name}`;
        return { id: keyOf(host.name, workspace.id), label, note: workspace.path, host, workspace };
      }),
  );

/** The form whose prompt is on its way. A second form would offer that prompt again. */
let startingForm: NewWork | undefined;

export function openNewWork(host: OverlayHost, workspace: string | undefined): void {
  host.open(startingForm ?? new NewWork(host, workspace));
}

/** The form for new work. It opens as it was last left, in the workspace that shows. */
class NewWork implements Overlay {
  readonly #prompt: Field;
  readonly #model = new Field();
  readonly #base = new Field();
  readonly #chosen: { [Name in ChoiceName]?: string | undefined };
  #agents: AgentChoices | undefined;
  #loaded: Promise<void> = Promise.resolve();
  /** -1 is the prompt. */
  #focus = -1;
  #firstRow = 0;
  /** The prompt as this form last read or saved it. Another terminal may have saved its own since. */
  #savedPrompt: string;
  /** The same form keeps its key, so trying again after a lost connection makes one task. */
  #attempt: { form: string; key: string } | undefined;

  constructor(
    private readonly host: OverlayHost,
    workspace: string | undefined,
  ) {
    const { prompt = '', agent, sandbox, kind = 'queued' } = host.memory.saved.form;
    this.#savedPrompt = prompt;
    this.#prompt = new Field(prompt);
    this.#chosen = { agent, sandbox, kind, rival: '', workspace: workspace && keyOf(host.host.name, workspace) };
    this.#placeChanged();
  }

  page(_: unknown, { cols, rows }: Size): Page {
    const fields = this.#rows;
    const height = clamp(rows - fields.length - 1, 1, MOST_PROMPT_ROWS);
    const typed = this.#prompt.lines(cols - 2, height, { hasCaret: this.#focus === -1 });
    const invitation: Line = [...(typed[0] ?? []), ['What should be done?', 'dim']];
    const prompt = Array.from(
      { length: height },
      (_, row): Line => [[' '], ...((this.#prompt.text || row > 0 ? typed[row] : invitation) ?? [])],
    );
    const keys: KeyHint[] = [
      ['Enter', 'start'],
      ['Tab', 'next'],
      this.#focus === -1 ? ['Ctrl-j', 'line'] : ['← →', 'change'],
      ['Ctrl-o', 'editor'],
    ];
    this.#firstRow = height + 1;
    return {
      title: 'New work',
      lines: [
        ...prompt,
        fitted([], cols, RULE),
        ...fields.map((row, index) => this.#line(row, index === this.#focus, cols)),
      ],
      footer: startingForm === this ? [[' Starting…', 'dim']] : keysThatFit(keys, cols),
    };
  }

  key(name: string): void {
    const rows = this.#rows;
    const row = rows[this.#focus];
    const step = name === 'Up' || name === 'S-Tab' || name === 'Left' ? -1 : 1;
    if (startingForm === this) this.host.refuseText('It is still starting.');
    else if (name === 'Enter') void this.host.attempt(this.#start());
    else if (name === 'C-o') void this.host.attempt(editInEditor(this.host, this.#prompt));
    else if (name === 'Tab' || name === 'S-Tab')
      this.#focus = ((this.#focus + rows.length + 2 + step) % (rows.length + 1)) - 1;
    else if (name === 'Up' || name === 'Down') {
      if (row || !this.#prompt.moveLine(step)) this.#focus = clamp(this.#focus + step, -1, rows.length - 1);
    } else if (!row) this.#prompt.key(isNewLineKey(name) ? '\n' : name);
    else if ('field' in row) row.field.key(name);
    else if (name === 'Left' || name === 'Right' || name === ' ') this.#cycle(row, step);
  }

  paste(text: string): boolean {
    const row = this.#rows[this.#focus];
    if (row && 'field' in row) row.field.paste(text.trim());
    else this.#prompt.paste(text);
    return true;
  }

  click(at: number): void {
    const index = Math.max(-1, at - this.#firstRow);
    const row = this.#rows[index];
    if (row && 'options' in row && index === this.#focus) this.#cycle(row, 1);
    if (row || index === -1) this.#focus = index;
  }

  closed(): void {
    this.#remember();
  }

  get #place(): Place | undefined {
    return placesOf(this.host.hosts).find(({ id }) => id === this.#chosen.workspace);
  }

  /** With none remembered or configured it is `host`, which needs no sign-in of its own. */
  get #sandbox(): SandboxKind {
    const place = this.#place;
    const tasks = place?.host.state.settings.user?.tasks;
    const wanted =
      this.#chosen.sandbox ?? (place && tasks?.projects?.[place.workspace.path]?.sandbox) ?? tasks?.sandbox;
    return SANDBOX_KINDS.find((kind) => kind === wanted) ?? 'host';
  }

  get #rows(): Row[] {
    const agents = this.#agents?.agents.map(({ id, name }) => ({ id, label: name })) ?? [];
    const rivals = [{ id: '', label: 'none' }, ...agents.map((agent) => ({ ...agent, note: 'gets the same prompt' }))];
    const { kind } = this.#chosen;
    const rows: (Row | false)[] = [
      { label: 'Agent', name: 'agent', options: agents },
      { label: 'Model', field: this.#model, empty: 'its usual one' },
      { label: 'Workspace', name: 'workspace', options: placesOf(this.host.hosts) },
      { label: 'Start as', name: 'kind', options: KINDS },
      kind !== 'plain' && { label: 'Base', field: this.#base, empty: "the workspace's branch" },
      kind === 'queued' && { label: 'Sandbox', name: 'sandbox', options: SANDBOXES },
      kind === 'queued' && { label: 'Alternative', name: 'rival', options: rivals },
    ];
    return rows.filter((row) => row !== false);
  }

  #indexIn({ name, options }: { name: ChoiceName; options: Option[] }): number {
    const chosen = name === 'sandbox' ? this.#sandbox : this.#chosen[name];
    return options.findIndex(({ id }) => id === chosen);
  }

  #line(row: Row, hasFocus: boolean, cols: number): Line {
    const label = row.label.padEnd(LABEL_COLS);
    if ('field' in row) {
      const text: Line = hasFocus ? row.field.line(`${label}  `, cols) : [[` ${label}   `, 'dim'], [row.field.text]];
      return [...text, [row.field.text ? '' : row.empty, 'dim']];
    }
    const option = row.options[this.#indexIn(row)];
    const missing = row.name === 'agent' && !this.#agents ? '…' : 'none';
    return [
      [` ${label}`, hasFocus ? 'key' : 'dim'],
      [hasFocus ? ' ‹ ' : '   ', 'key'],
      [option?.label ?? missing, hasFocus ? 'selected' : 'plain'],
      [hasFocus ? ' › ' : '   ', 'key'],
      [option?.note ?? '', 'dim'],
    ];
  }

  #cycle(row: { name: ChoiceName; options: Option[] }, step: number): void {
    const { name, options } = row;
    const next = options.at((this.#indexIn(row) + step) % options.length);
    if (!next) return;
    this.#remember();
    this.#chosen[name] = next.id;
    if (name === 'workspace') this.#placeChanged();
    if (name === 'agent') this.#model.text = this.host.memory.saved.models[next.id] ?? '';
  }

  /** Another host has other agents, and a project may name its own. */
  #placeChanged(): void {
    const { host } = this;
    const place = this.#place;
    this.#agents = undefined;
    if (!place) return;
    this.#base.text = host.memory.saved.bases[place.id] ?? '';
    const loading = place.host.client.api.groups.choices({ path: place.workspace.path }).then((choices) => {
      if (this.#chosen.workspace !== place.id) return;
      const agent = choices.agents.find(({ id }) => id === this.#chosen.agent)?.id ?? choices.preferred?.id;
      if (agent !== this.#chosen.agent || !this.#model.text)
        this.#model.text = (agent && host.memory.saved.models[agent]) || '';
      this.#agents = choices;
      this.#chosen.agent = agent;
    });
    this.#loaded = host.attempt(loading);
  }

  #remember(): void {
    const { agent, sandbox, kind, workspace } = this.#chosen;
    const [prompt, model, base] = [this.#prompt.text, this.#model.text.trim(), this.#base.text.trim()];
    const edited = prompt !== this.#savedPrompt && { prompt };
    this.#savedPrompt = prompt;
    this.host.memory.update(({ form, models, bases }) => ({
      form: { ...form, ...edited, ...(agent && { agent }), ...(sandbox && { sandbox }), ...(kind && { kind }) },
      models: agent && this.#agents ? { ...models, [agent]: model } : models,
      bases: workspace ? { ...bases, [workspace]: base } : bases,
    }));
  }

  async #start(): Promise<void> {
    const { host } = this;
    const place = this.#place;
    if (!place) return host.tell('Choose a workspace.');
    if (this.#chosen.kind === 'plain') return this.#whileStarting(() => this.#create(place));
    if (!this.#prompt.text.trim()) return host.tell('Write what should be done.');
    const project = { api: place.host.client.api, checkout: place.workspace.path, suggests: true };
    return this.#whileStarting(() => afterTrust(host, project, () => this.#whileStarting(() => this.#create(place))));
  }

  async #whileStarting(work: () => Promise<unknown>): Promise<void> {
    startingForm = this;
    await this.host.withKeysHeld(
      work().finally(() => {
        startingForm = undefined;
      }),
    );
  }

  /** The form stays, with all that was typed, until this has worked. */
  async #create(place: Place): Promise<void> {
    const { host } = this;
    await this.#loaded;
    const { agent } = this.#chosen;
    if (!agent)
      throw new PaddockError(
        'refused',
        "No agent is on your login shell's PATH. `paddock agents` lists those that Paddock knows.",
      );
    const starting = this.#request(place, agent).then((started) => {
      this.#prompt.text = '';
      this.#remember();
      const warning = this.#agents?.agents.find(({ id }) => id === agent)?.warning;
      if (warning) host.tell(warning);
      return started;
    });
    await host.unlessMovedOn(starting, ({ id }) => host.select(keyOf(place.host.name, id)));
  }

  async #request({ host, workspace }: Place, agent: string): Promise<{ id: string }> {
    const { api } = host.client;
    const { kind, rival } = this.#chosen;
    const [prompt, model, base] = [this.#prompt, this.#model, this.#base].map(({ text }) => text.trim() || undefined);
    if (kind !== 'queued') {
      const worktree = kind === 'attended' ? { base } : undefined;
      return api.panes.create({
        cwd: workspace.path,
        agent,
        model,
        prompt,
        worktree,
        scheme: await this.host.scheme(),
      });
    }
    const task = { path: workspace.path, prompt, base, sandbox: this.#sandbox };
    const form = JSON.stringify([task, agent, model, rival]);
    if (this.#attempt?.form !== form) this.#attempt = { form, key: randomUUID() };
    const { key } = this.#attempt;
    if (!rival) return api.tasks.create({ ...task, key, agent, model });
    const [first] = await api.tasks.createAlternatives({ ...task, key, agents: [{ agent, model }, { agent: rival }] });
    return first as { id: string };
  }
}
