const NOTE_SECONDS = 0.12;
const FADE_SECONDS = 0.35;

let audio: AudioContext | undefined;

/** Two soft notes: falling for a result, and rising for anything that needs the user. */
export function chime(falling: boolean): void {
  // Until the page has been used the browser would hold the notes, and play them all later.
  if (!navigator.userActivation.hasBeenActive) return;
  audio ??= new AudioContext();
  for (const [index, frequency] of (falling ? [784, 587] : [659, 880]).entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + FADE_SECONDS);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + FADE_SECONDS);
  }
}
