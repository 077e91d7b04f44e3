export interface LaunchRequest {
  /** The user's flags, from their settings and then from this launch. */
  flags: string[];
  model: string | undefined;
  prompt: string | undefined;
}

/** All that Paddock knows about one agent. */
export interface Adapter {
  id: string;
  name: string;
  /** The program to find on PATH. */
  command: string;
  /** What it calls itself in program status reports. */
  app: string;
  /** Variables that it sets for its children, which a new pane must not inherit. A final `*` stands for any ending. */
  markers: string[];
  /** Variables that say where it keeps its files. They are saved with a pane, so none may be a secret. */
  homeVariables: string[];
  arguments(request: LaunchRequest): string[];
}

/** The usual form. `=` and `--` keep a model or a prompt that starts with a dash from being read as a flag. */
export const usualArguments = ({ flags, model, prompt }: LaunchRequest): string[] => [
  ...(model ? [`--model=${model}`] : []),
  ...flags,
  ...(prompt ? ['--', prompt] : []),
];
