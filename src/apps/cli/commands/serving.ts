import { type Command, Option } from 'commander';
import type { Serving } from '../../../protocol/host.ts';
import { age } from '../../../protocol/text.ts';
import { JSON_OPTION, parsePort } from '../arguments.ts';
import { connect } from '../connect.ts';
import { localTime, show, table, warn } from '../output.ts';
import { pathThere } from '../target.ts';

/** A scanner needs this many light modules around a code. */
const MARGIN = 2;

/** Two rows of modules to a line, black on white whatever the terminal's colours. */
function drawCode(rows: boolean[][]): string {
  const places = Array.from({ length: rows.length + 2 * MARGIN }, (_, index) => index - MARGIN);
  const cell = (x: number, y: number) => ' ▀▄█'[Number(!!rows[y]?.[x]) + 2 * Number(!!rows[y + 1]?.[x])];
  const lines = places.filter((y) => y % 2 === 0).map((y) => places.map((x) => cell(x, y)).join(''));
  return lines.map((line) => `\x1b[38;5;16;48;5;231m${line}\x1b[0m`).join('\n');
}

const describe = (serving: Serving | null) =>
  serving
    ? `Serving ${serving.url} from port ${serving.port} of ${serving.listen}. \`paddock pair\` lets a device in.`
    : 'No other device is being served.';

export function servingCommands(program: Command): void {
  program
    .command('serve')
    .summary('offer the web workspace to other devices')
    .description(
      'Offers the web workspace and the API to paired devices, and returns. It lasts across restarts, until --off.\n' +
        'Give --cert and --key, or the --public-url of a proxy or tunnel on this machine that ends TLS.',
    )
    .option('--cert <file>', 'the certificate chain, in PEM')
    .option('--key <file>', 'its private key')
    .option('--public-url <url>', 'the https address that devices use')
    .option('--listen <address>', 'an IP address (default: 0.0.0.0 with --cert, else 127.0.0.1)')
    .option('--port <port>', '(default: 7433)', parsePort)
    .addOption(new Option('--off', 'stop serving').conflicts(['cert', 'key', 'publicUrl', 'listen', 'port']))
    .option(...JSON_OPTION)
    .action(async ({ json, off, cert, key, ...where }, command: Command) => {
      if (!cert !== !key) command.error('--cert and --key go together.');
      const { api } = await connect();
      if (off) await api.serving.stop({});
      const tls = cert && { cert: pathThere(cert), key: pathThere(key) };
      const current = tls || Object.keys(where).length > 0 ? null : await api.serving.status({});
      show(off ? null : (current ?? (await api.serving.start({ ...where, tls }))), { json }, describe);
    });

  program
    .command('pair')
    .summary('print a link and a QR code that let a device in')
    .description('print a link, and its QR code, that lets one device in within five minutes')
    .option('--observe', 'it may only look')
    .option('--name <name>', 'what to call it (default: its browser)')
    .option(...JSON_OPTION)
    .action(async ({ observe, name, json }) => {
      const { qr, ...link } = await (await connect()).api.devices.pair({ rights: observe ? 'observe' : 'full', name });
      show(link, { json }, ({ url }) => (process.stdout.isTTY ? `${drawCode(qr)}\n${url}` : url));
      const may = observe ? 'can see every pane' : 'can do all that you can';
      if (!json)
        warn(
          `It works once, until ${localTime(link.expiresAt)}. Whoever opens it ${may}.\nWhere a link cannot be opened, enter the code ${link.code}.`,
        );
    });

  const device = program.command('device').description('the browsers and machines that are signed in');
  device
    .command('ls')
    .description('list them')
    .option(...JSON_OPTION)
    .action(async (options) => {
      const devices = await (await connect()).api.devices.list({});
      const rows = devices.map(({ id, name, rights, push, lastSeenAt }) => [
        id,
        name,
        rights,
        push ? 'on' : 'off',
        age(lastSeenAt),
      ]);
      show(devices, options, () =>
        rows.length > 0 ? table([['ID', 'NAME', 'RIGHTS', 'PUSH', 'LAST SEEN'], ...rows]) : 'No device is signed in.',
      );
    });
  device
    .command('revoke')
    .description('sign one out, and cut its connections')
    .argument('<device>', 'its id or name')
    .action(async (reference: string) => (await connect()).api.devices.revoke({ device: reference }));
}
