// As much of the Workers runtime as this Worker uses.

export interface Process {
  stdin: WritableStream<Uint8Array>;
  stdout: ReadableStream<Uint8Array>;
  stderr: ReadableStream<Uint8Array>;
  exitCode: Promise<number>;
  output(): Promise<{ stderr: ArrayBuffer; exitCode: number }>;
}

export interface Snapshot {
  id: string;
}

export interface Container {
  running: boolean;
  images: Record<string, string>;
  start(
    options: { entrypoint: string[]; enableInternet: boolean; instance: string; labels: Record<string, string> } & (
      | { image: string }
      | { containerSnapshot: Snapshot }
    ),
  ): void;
  monitor(): Promise<void>;
  destroy(): Promise<void>;
  setInactivityTimeout(ms: number): Promise<void>;
  snapshotContainer(options: object): Promise<Snapshot>;
  exec(command: string[], options: { user: string; stdin?: 'pipe' }): Promise<Process>;
}

export interface ObjectState {
  container: Container;
  storage: {
    get<T>(key: string): Promise<T | undefined>;
    put(key: string, value: unknown): Promise<void>;
    deleteAll(): Promise<void>;
    setAlarm(at: number): Promise<void>;
    deleteAlarm(): Promise<void>;
  };
}

export interface Env {
  PADDOCK_SECRET?: string;
  WORKSPACES: { getByName(name: string): { fetch(request: Request | string): Promise<Response> } };
}

export type WorkerSocket = WebSocket & { accept(): void };
