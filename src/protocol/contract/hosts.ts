import * as z from 'zod';
import { type Device, HOST_NAME, type Host, type LastKnown, type Serving } from '../host.ts';
import { AGENTS, ANYONE, userOnly } from './access.ts';
import { absolutePath, callerEnv, procedure, word } from './common.ts';

/** In any letter case. */
const name = z.string().min(1);

const add = {
  name: z.string().regex(HOST_NAME, "A host's name is up to 32 letters, digits, dots, dashes and underscores."),
  via: z.union([
    z.object({
      ssh: word.regex(/^[^-\s]\S*$/, 'Give what you would give ssh, such as user@example.com or an alias.'),
      /** In place of `~/.ssh/config`. */
      config: absolutePath.optional(),
      /** Installs nothing there. */
      plain: z.boolean().default(false),
    }),
    /** A link from `paddock pair` there, and a file with the certificate that vouches for it, if none that is usual does. */
    z.object({ url: z.string(), ca: absolutePath.optional() }),
  ]),
  /** For `ssh` itself, which finds its agent there. None of it goes to the host. */
  env: callerEnv,
};
export type NewHost = z.output<z.ZodObject<typeof add>>;

export interface Reach {
  host: Host;
  /** A socket of this host that leads straight there. Without one, name the host in `hello`. */
  socket: string | null;
  /** Whether the caller is a person, which the other host cannot tell. */
  person: boolean;
}

export const hosts = {
  list: procedure<Host[]>(ANYONE)({}),
  /** Returns once it is online or `uninstalled`. Questions show on its record meanwhile. If this fails, nothing is kept. */
  add: procedure<Host>(userOnly('add a host'))(add),
  /** Installs this host's version there, and moves its server to that with every pane. Ask the user first. */
  install: procedure<Host>(userOnly('install on a host'))({ name }),
  /** Tries now, and with `start` starts its server if that was stopped. It returns or fails with that attempt. */
  connect: procedure<Host>(AGENTS)({ name, env: callerEnv, start: z.boolean().default(true) }),
  /** Null cancels the attempt. An answer is never stored. */
  answer: procedure(userOnly("answer ssh's questions"))({
    name,
    question: z.string(),
    text: word.max(4096).nullable(),
  }),
  /** Forgets it. Its server and its panes go on, but a plain host's end. */
  remove: procedure(userOnly('remove a host'))({ name }),
  /** Changes nothing. */
  reach: procedure<Reach>(AGENTS)({ name }),
  /** By host name, the state as it is now or was last seen. */
  lastKnown: procedure<Record<string, LastKnown>>(ANYONE)({}),
  /** Makes a port of an SSH host's loopback one of this host's, with the same number if that is free. */
  forward: procedure<{ port: number }>(AGENTS)({ name, port: z.int().min(1).max(65535) }),
};

const serve = {
  listen: z.union([z.ipv4(), z.ipv6()], { error: 'The address to listen on must be an IP address.' }).optional(),
  port: z.int().min(0).max(65535).optional(),
  tls: z.object({ cert: absolutePath, key: absolutePath }).optional(),
  publicUrl: z.string().optional(),
};
export type ServeRequest = z.output<z.ZodObject<typeof serve>>;

export const serving = {
  status: procedure<Serving | null>(AGENTS)({}),
  /** It takes the place of any before it, and lasts across restarts. */
  start: procedure<Serving>(userOnly('serve other devices'))(serve),
  stop: procedure(userOnly('stop serving other devices'))({}),
};

export const devices = {
  /** `you` marks the caller's own. */
  list: procedure<(Device & { you: boolean })[]>(AGENTS)({}),
  /** A link that signs one device in. `qr` is its code, as rows of dark modules. */
  pair: procedure<{ url: string; code: string; expiresAt: string; qr: boolean[][] }>(userOnly('pair a device'))({
    rights: z.enum(['full', 'observe']).default('full'),
    name: z.string().trim().min(1).max(60).optional(),
  }),
  /** By id or name. It cuts that device's connections. */
  revoke: procedure(userOnly('revoke a device'))({ device: z.string().min(1) }),
  /** The key that a browser subscribes with. */
  pushKey: procedure<{ key: string }>(AGENTS)({}),
  /** Turns Web Push on for the calling device, or with null off. */
  setPush: procedure(userOnly('turn push on or off'))({
    subscription: z
      .object({
        endpoint: z.url({ protocol: /^https$/, error: 'A push endpoint must be an https address.' }).max(2048),
        keys: z.object({ p256dh: z.string().max(200), auth: z.string().max(100) }),
      })
      .nullable(),
  }),
};
