import * as z from 'zod';
import { MEMBER_SANDBOXES } from './group.ts';
import { HOST_PATTERN } from './network.ts';
import { AGENT_STATES } from './pane.ts';
import { SANDBOX_KINDS } from './task.ts';
import { COMMAND_NAMES, type CommandName, keyNamed } from './tui-keys.ts';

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
  /** Whether each launch gets Paddock's MCP tools. */
  mcp: z.boolean().optional(),
  /** Whether its CLI may be asked for its quota. */
  quota: z.boolean().optional(),
});

const tuiKey = z.string().refine(keyNamed, 'write one key, as in "v", "Space", "Left" or "C-v"');

const boundKeys = z.union([tuiKey, z.array(tuiKey)]).optional();

const tuiKeys = z
  .strictObject(
    Object.fromEntries(COMMAND_NAMES.map((name) => [name, boundKeys])) as Record<CommandName, typeof boundKeys>,
  )
  .superRefine((bindings, context) => {
    const owners = new Map<string | null, string>();
    for (const [name, keys = []] of Object.entries(bindings))
      for (const key of [keys].flat()) {
        const owner = owners.get(keyNamed(key)) ?? name;
        if (owner !== name)
          context.addIssue({ code: 'custom', path: [name], message: `"${key}" is also the key of ${owner}` });
        owners.set(keyNamed(key), name);
      }
  });

/** A tile joins the first group whose conditions all hold. `directory` and `pane` may use `*`. */
const fleetGroup = z.strictObject({
  name: z.string().min(1),
  agent: z.string().optional(),
  directory: z.string().optional(),
  pane: z.string().optional(),
  state: z.enum(AGENT_STATES).optional(),
});

/** Megabytes, or processes. */
export const amount = z
  .int()
  .min(16)
  .max(2 ** 22);

const groupSettings = z
  .strictObject({
    agents: z.array(z.string().min(1)).optional(),
    workers: z.int().min(0).max(999).optional(),
    memory_mb: amount.optional(),
    member_memory_mb: amount.optional(),
    pids: amount.optional(),
    cpus: z.number().min(0.05).max(4096).optional(),
    sandbox: z.enum(MEMBER_SANDBOXES).optional(),
  })
  .refine(({ memory_mb: all, member_memory_mb: each }) => !all || !each || each <= all, {
    path: ['member_memory_mb'],
    error: 'it is more than memory_mb, so not even the main agent would fit',
  });
export type GroupSettings = z.output<typeof groupSettings>;

const image = z.string().regex(/^\w[\w./:@-]*$/, 'write the name of an image');
const objectName = z.string().regex(/^[a-z\d]([a-z\d.-]*[a-z\d])?$/, 'write a name in lower case, as Kubernetes does');

const kubernetesSettings = z
  .strictObject({
    context: z.string().min(1),
    namespace: objectName,
    /** In place of `tasks.image`. */
    image,
    /** The Secret whose keys become an agent's variables. */
    secret: objectName,
    cpu_request: z.number().min(0.001),
    cpu_limit: z.number().min(0.001),
    storage_gb: z.int().min(1),
    storage_class: objectName,
    node_selector: z.record(z.string(), z.string()),
    user: z.int().min(1),
    accept_unenforced_network: z.boolean(),
  })
  .partial();

const cloudflareSettings = z
  .strictObject({
    url: z
      .string()
      .regex(
        /^(https:\/\/[^\s/@?#]+|http:\/\/(localhost|127\.0\.0\.1)(:\d+)?)\/?$/,
        "write the Worker's https:// address",
      ),
    /** From the folder of config.toml. */
    secret_file: z.string().min(1),
    instance: z.enum(['lite', 'standard-1', 'standard-2', 'standard-3', 'standard-4']),
  })
  .partial();

const taskSettings = z.strictObject({
  sandbox: z.enum(SANDBOX_KINDS).optional(),
  image: image.optional(),
  kubernetes: kubernetesSettings.optional(),
  cloudflare: cloudflareSettings.optional(),
  memory_mb: amount.optional(),
  pids: amount.optional(),
  /** False lets an agent act without asking, but only inside an isolated sandbox. */
  approvals: z.boolean().optional(),
  network: z.enum(['none', 'allow-list', 'open']).optional(),
  allow: z
    .array(
      z.string().regex(HOST_PATTERN, 'write a host such as example.com, *.example.com or localhost:8080, or a preset'),
    )
    .optional(),
  /** Lets the files that a project's `copy` names into its tasks' sandboxes. */
  copy: z.boolean().optional(),
  /** A check or a set-up that takes longer has failed. */
  check_minutes: z.number().positive().max(10_080).optional(),
  /** Of the user's environment, to pass on. */
  variables: z.array(z.string().regex(/^[A-Za-z_]\w*$/, "write a variable's name")).optional(),
});
export type TaskSettings = z.output<typeof taskSettings>;

const rate = z.number().min(0).max(1e6);

/** By model, in US dollars for a million tokens. Without a rate of its own, the cache costs what input does. */
const ownPrices = z.record(
  z.string(),
  z.strictObject({ input: rate, output: rate, cache_read: rate.optional(), cache_write: rate.optional() }),
);
export type OwnPrices = z.output<typeof ownPrices>;

export const userConfig = z.strictObject({
  /** The agent that the terminal workspace offers first. */
  agent: z.string().optional(),
  shell: z.string().min(1).optional(),
  /** A line for `sh`, which gets each inbox item that alerts on its input. */
  notify: z.string().trim().min(1).optional(),
  /** 0 never calls an agent stalled. */
  stall_seconds: z.number().min(0).max(86_400).default(300),
  /** How long a finished agent is left alone before it sleeps. 0 is never. */
  sleep_after_minutes: z.number().min(0).default(0),
  agents: z.record(z.string(), agentSettings).default({}),
  prices: ownPrices.default({}),
  web: z
    .strictObject({
      port: z.int().min(1).max(65535).optional(),
    })
    .prefault({}),
  appearance: z
    .strictObject({
      theme: z.enum(['system', 'dark', 'light']).default('system'),
      font_size: z.number().min(8).max(32).default(13),
      navigation: z.enum(['sidebar', 'rail', 'tabs']).default('sidebar'),
    })
    .prefault({}),
  notifications: z.strictObject({ desktop: z.boolean().default(true), sound: z.boolean().default(false) }).prefault({}),
  fleet: z.strictObject({ groups: z.array(fleetGroup).default([]) }).prefault({}),
  tui: z
    .strictObject({
      prefix: z
        .string()
        .regex(/^C-[a-z\\\]]$/, 'write a control key, as in "C-g"')
        .default('C-g'),
      /** For a group's view. Elsewhere a free pane is always taken. */
      control: z.enum(['manual', 'auto']).optional(),
      keys: tuiKeys.optional(),
    })
    .prefault({}),
  group: groupSettings.default({}),
  /** With less memory than this available, the server gives back what it can. By default, a twentieth of all. */
  low_memory_mb: z.int().min(0).optional(),
  tasks: taskSettings
    .extend({
      /** How many run at once. 0 starts none. */
      limit: z.int().min(0).max(500).default(3),
      /** How many tasks' checks run at once. */
      checks: z.int().min(1).max(500).default(2),
      /** By the path of a workspace. */
      projects: z.record(z.string().regex(/^[/~]/, 'give a full path, starting with / or ~'), taskSettings).default({}),
    })
    .prefault({}),
  assistants: z
    .strictObject({
      enabled: z.boolean().default(false),
      /** Lets Paddock start `hermes serve` when none answers at `port`. */
      start_service: z.boolean().default(false),
      port: z.int().min(1).max(65535).default(9119),
      profiles: z.record(z.string(), agentSettings.pick({ model: true })).default({}),
    })
    .prefault({}),
  hosts: z
    .strictObject({
      /** Where Node comes from, for a host that has none and cannot run this machine's. */
      node_mirror: z.url({ protocol: /^https?$/ }).default('https://nodejs.org/dist'),
    })
    .prefault({}),
  safety: z
    .strictObject({
      /** Lets a caller inside an agent's process tree do what is otherwise left to a person. */
      agents_act_as_user: z.boolean().default(false),
    })
    .prefault({}),
});

const recipePane = z
  .strictObject({
    name: z.string().optional(),
    agent: z.string().optional(),
    model: z.string().optional(),
    prompt: z.string().optional(),
    /** A line for `sh`. With neither this nor an agent, the pane is the user's shell. */
    command: z.string().min(1).optional(),
    /** Relative to the workspace. */
    directory: z.string().optional(),
  })
  .refine(({ agent, command }) => !(agent && command), 'a pane has an agent or a command, and not both')
  .refine(({ agent, model, prompt }) => agent || !(model || prompt), 'a model or a prompt needs an agent');
export type RecipePane = z.output<typeof recipePane>;
export const recipePanes = z.array(recipePane).min(1).max(100);

const insideProject = z
  .string()
  .min(1)
  .refine((path) => !/^[/~]|(^|\/)\.\.(\/|$)|^\.\/?$/.test(path), 'give a path inside the project');

const worktreeSettings = z.strictObject({
  /** Ignored files to copy from the main checkout, as globs. */
  copy: z.array(insideProject).optional(),
  /** Lines for `sh`: to prepare a new checkout, and to test a result before it is merged. */
  setup: z.string().min(1).optional(),
  check: z.string().min(1).optional(),
  /** The tracked files that `setup` reads, as globs. While those stay the same, a checkout that is set up stays so. */
  setup_files: z.array(insideProject).optional(),
  /** How many checkouts to make and set up ahead of need. */
  spares: z.int().min(0).max(10).optional(),
  /** A line for `sh` that starts a dev server. */
  run: z.string().min(1).optional(),
  /** How many ports each checkout gets. */
  ports: z.int().min(1).max(100).optional(),
  /** Folders that the trash leaves out, besides node_modules. */
  rebuildable: z.array(insideProject).optional(),
});
export type WorktreeSettings = z.output<typeof worktreeSettings>;

/** A repository is not trusted. Nothing here widens a grant, and no command runs until the user has agreed to it. */
export const projectConfig = z.strictObject({
  agent: z.string().optional(),
  agents: z.record(z.string(), agentSettings.pick({ model: true })).default({}),
  recipes: z.record(z.string(), z.strictObject({ panes: recipePanes })).default({}),
  worktrees: worktreeSettings.default({}),
  group: groupSettings.default({}),
});

export type Config = z.output<typeof userConfig>;
