import * as z from 'zod';

const agentSettings = z.strictObject({
  /** Extra flags, split as a shell would split them. */
  flags: z.string().optional(),
  model: z.string().optional(),
});

export const userConfig = z.strictObject({
  shell: z.string().min(1).optional(),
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
