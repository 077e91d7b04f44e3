import type { Client } from '../../client/client.ts';
import type { ColorScheme } from '../../protocol/colors.ts';
import type { TuiReport } from '../../protocol/contract/views.ts';
import { APPLICATION_CURSOR, APPLICATION_KEYPAD, type InputModes, NO_INPUT_MODES } from '../../protocol/input-modes.ts';
import type { ViewEvent } from '../../protocol/messages.ts';
import { compose } from './chrome/compose.ts';
import { Composition } from './chrome/composition.ts';
import type { Frame } from './chrome/frame.ts';
import { roleOf, type Scene } from './chrome/scene.ts';
import type { OuterTerminal } from './outer-terminal.ts';
import { MOUSE_DRAGS, SGR_MOUSE } from './reports.ts';
import { Tiles } from './tiles.ts';

const MOUSE_MOTION = 1003;

/** Keys are encoded as the program asked. The mouse always comes in one form, since it has to be translated. */
function outerModes({ enabled, kittyFlags }: InputModes): InputModes {
  const keys = enabled.filter((mode) => mode === APPLICATION_CURSOR || mode === APPLICATION_KEYPAD);
  const mouse = enabled.includes(MOUSE_MOTION) ? MOUSE_MOTION : MOUSE_DRAGS;
  return { enabled: [...keys, mouse, SGR_MOUSE], kittyFlags };
}

const cellsOfPanes = ({ places }: Composition) =>
  JSON.stringify(places.map(({ pane, rect, height }) => [pane, rect, height]));

/** Makes the terminal show a scene, and tells the server what it shows. A pane's output never comes through `show`. */
export class Display {
  readonly tiles: Tiles;
  composition = new Composition();
  #drawn: Frame | undefined;
  #reported = '';

  constructor(
    private readonly client: Client,
    private readonly terminal: OuterTerminal,
    event: (event: ViewEvent) => void,
  ) {
    this.tiles = new Tiles(client, { output: (output) => terminal.write(output), event });
  }

  /** A terminal that is resized keeps what it likes of its contents. */
  resized(): void {
    this.#drawn = undefined;
    this.tiles.invalidate();
  }

  show(scene: Scene, scheme: ColorScheme | undefined): void {
    const { terminal, tiles } = this;
    const before = cellsOfPanes(this.composition);
    this.composition = compose(scene, terminal.size);
    const { frame, places } = this.composition;
    tiles.show(places, scheme);
    // The modes go first, so that keys typed on seeing INPUT ON are encoded for the program.
    terminal.modes = outerModes((scene.input && tiles.get(scene.target?.id)?.modes) || NO_INPUT_MODES);
    // With no server to paint them, panes that have moved would show what was there before.
    if (!scene.online && (!this.#drawn || before !== cellsOfPanes(this.composition))) {
      terminal.write('\x1b[0m\x1b[2J');
      this.#drawn = undefined;
    }
    terminal.write(frame.after(this.#drawn));
    this.#drawn = frame;
    this.#report(scene);
  }

  #report(scene: Scene): void {
    const { workspace, target, control, input, notices, online } = scene;
    if (!workspace) return;
    const report: TuiReport = {
      pid: process.pid,
      workspace: workspace.id,
      control,
      input,
      errors: notices.errors,
      target: target ? { role: roleOf(scene), pane: target.id, name: target.name } : null,
    };
    const text = online ? JSON.stringify(report) : '';
    if (online && text !== this.#reported) this.client.api.views.report(report).catch(() => {});
    this.#reported = text;
  }
}
