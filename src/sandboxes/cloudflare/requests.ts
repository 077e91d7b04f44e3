// What Paddock asks of its Worker. An object is one container and its files, and a box is one sandbox in that.
//
//   GET    /version
//   PUT    /objects/OBJECT/boxes/BOX        starts it, from a `StartBox`
//   GET    /objects/OBJECT/boxes/BOX        gives a `BoxState`
//   GET    /objects/OBJECT/boxes/BOX/exec   a WebSocket to the words of `command`
//   DELETE /objects/OBJECT/boxes/BOX
//   DELETE /objects/OBJECT                  forgets its files

/** It changes when a deployed Worker can no longer serve this Paddock. */
export const WORKER_VERSION = 1;

export interface StartBox {
  /** The object's own, from nothing or as they were left; a copy of another's; or none that are kept. */
  files: 'create' | 'write' | { copyOf: string } | null;
  /** A helper joins the container that is running. Any other box gets a fresh one. */
  helper: boolean;
  internet: boolean;
  instance: string;
  entrypoint: string[];
  labels: Record<string, string>;
  /** Folders that it can write: those that stay, and those that are emptied when it goes. */
  kept: string[];
  scratch: string[];
}

export interface BoxState {
  /** Why it has ended, or null while it runs. */
  ending: string | null;
}
