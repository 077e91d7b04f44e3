import { RenderData } from './abi.ts';
import type { Engine } from './engine.ts';
import { check, type Wasm } from './wasm.ts';

/** The DECSCUSR parameter of the engine's bar, block, underline and hollow block when they blink. */
const BLINKING_SHAPES = [5, 1, 3, 1];

/** Tells which rows have changed. The engine forgets that once asked, so all who paint from it share one of these. */
export class Damage {
  /** An engine that moves to a new memory gets a new one, which finds every row changed. So they share a clock. */
  static readonly #all = new WeakMap<Wasm, Damage>();
  static #ticks = 0;

  /** For each row, the `clock` at which it was last found changed. */
  readonly changedAt: number[] = [];
  clock = 0;

  readonly #state: number;
  readonly #rows: number;

  private constructor(private readonly engine: Engine) {
    const { wasm } = engine;
    this.#state = wasm.create((out) => wasm.api.ghostty_render_state_new(0, out));
    this.#rows = wasm.create((out) => wasm.api.ghostty_render_state_row_iterator_new(0, out));
  }

  /** The engine's damage, brought up to date. */
  static of(engine: Engine): Damage {
    const damage = Damage.#all.get(engine.wasm) ?? new Damage(engine);
    Damage.#all.set(engine.wasm, damage);
    damage.#update();
    return damage;
  }

  /** The parameter of DECSCUSR. A steady block is the engine's default, and gives 0: the viewer's own default. */
  get cursorShape(): number {
    const shape = (BLINKING_SHAPES[this.#get(RenderData.cursorShape)] ?? 1) + 1 - this.#get(RenderData.cursorBlinking);
    return shape === 2 ? 0 : shape;
  }

  #get(key: number, initial = 0): number {
    const { wasm } = this.engine;
    wasm.setU32(wasm.scratch, initial);
    wasm.api.ghostty_render_state_get(this.#state, key, wasm.scratch);
    return wasm.u32(wasm.scratch);
  }

  #update(): void {
    const { wasm, handle } = this.engine;
    this.clock = ++Damage.#ticks;
    check(wasm.api.ghostty_render_state_update(this.#state, handle));
    this.#get(RenderData.rowIterator, this.#rows);
    while (wasm.api.ghostty_render_state_row_iterator_next_dirty(this.#rows, wasm.scratch)) {
      this.changedAt[wasm.bytes.readUInt16LE(wasm.scratch)] = this.clock;
    }
    wasm.api.ghostty_render_state_clean(this.#state);
  }
}
