import * as z from 'zod';

const agentSettings = z.strictObject({
  name: z.string().min(1).optional(),
  /** The program, for a CLI that Paddock does not know, or in place of the usual one. */
  command: z.string().trim().min(1).optional(),
  /** The known agent that this is a second account of, and where that account keeps its files. */
  extends: z.string().optional(),
  home: z.string().min(1).optional(),
  visible: z.boolean().optional(),
  /** Extra flags, split as a shell would split them. */
  flags: z.string().optional(),
  model: z.string().optional(),
  favourite_models: z.array(z.string()).optional(),
  status_reporting: z.boolean().optional(),
});

export const userConfig = z.strictObject({
  shell: z.string().min(1).optional(),
  /** 0 never calls an agent stalled. */
  stall_seconds: z.number().min(0).max(86_400).default(300),
  agents: z.record(z.string(), agentSettings).default({}),
  web: z
    .strictObject({
      port: z.int().min(1).max(65535).optional(),
    })
    .prefault({}),
  safety: z
    .strictObject({
      /** Lets a caller inside an agent's process tree do what is otherwise left to a person. */
      agents_act_as_user: z.boolean().default(false),
    })
    .prefault({}),
});

/** A repository is not trusted, so its file holds nothing that runs a command or widens a grant. */
export const projectConfig = z.strictObject({
  agents: z.record(z.string(), agentSettings.pick({ model: true })).default({}),
});

export type Config = z.output<typeof userConfig>;
