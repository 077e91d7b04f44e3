import type { WebglAddon } from '@xterm/addon-webgl';
import type { Terminal } from '@xterm/xterm';
import { spareMoment } from '../app/idle.ts';

/** Past this many contexts, browsers drop the oldest. */
const MAX_CONTEXTS = 16;

/** Those that hold a context. A hidden one keeps its own until a visible one needs it, since making one is slow. */
const holders = new Set<GpuRenderer>();
let loading: Promise<typeof WebglAddon | undefined> | undefined;

/** WebGL in software is slower than the DOM renderer. */
function hasHardwareWebgl(): boolean {
  const gl = document.createElement('canvas').getContext('webgl2');
  if (!gl) return false;
  const renderer = gl.getParameter(
    gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER,
  );
  gl.getExtension('WEBGL_lose_context')?.loseContext();
  return !/swiftshader|llvmpipe|softpipe|software|basic render/i.test(renderer);
}

const loadAddon = async () => (hasHardwareWebgl() ? (await import('@xterm/addon-webgl')).WebglAddon : undefined);

/** Draws a terminal with WebGL where that helps. Without a context, xterm.js draws with the DOM. */
export class GpuRenderer {
  #addon: WebglAddon | undefined;
  #shown = false;

  constructor(private readonly terminal: Terminal) {}

  async show(): Promise<void> {
    this.#shown = true;
    loading ??= spareMoment()
      .then(loadAddon)
      .catch(() => undefined);
    const Addon = await loading;
    if (!Addon || this.#addon) return;
    await spareMoment();
    if (!this.#shown || this.#addon) return;
    if (holders.size >= MAX_CONTEXTS) [...holders].find((holder) => !holder.#shown)?.release();
    if (holders.size >= MAX_CONTEXTS) return;

    holders.add(this);
    this.#addon = new Addon();
    this.#addon.onContextLoss(() => this.release());
    try {
      this.terminal.loadAddon(this.#addon);
    } catch {
      this.release();
    }
  }

  hide(): void {
    this.#shown = false;
    // The one that was hidden longest comes first.
    if (holders.delete(this)) holders.add(this);
  }

  release(): void {
    holders.delete(this);
    this.#addon?.dispose();
    this.#addon = undefined;
  }
}
