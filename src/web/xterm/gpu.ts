import { WebglAddon } from '@xterm/addon-webgl';
import type { Terminal } from '@xterm/xterm';

/** Past this many contexts, browsers drop the oldest. */
const MAX_CONTEXTS = 16;

let contexts = 0;
let hardware: boolean | undefined;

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

/** Draws `terminal` with WebGL where that helps, until the context is lost or the returned function is called. */
export function drawWithGpu(terminal: Terminal): () => void {
  hardware ??= hasHardwareWebgl();
  if (!hardware || contexts >= MAX_CONTEXTS) return () => {};

  let addon: WebglAddon | undefined = new WebglAddon();
  contexts++;
  const stop = () => {
    if (!addon) return;
    contexts--;
    addon.dispose();
    addon = undefined;
  };
  addon.onContextLoss(stop);
  try {
    terminal.loadAddon(addon);
  } catch {
    stop();
  }
  return stop;
}
