import koffi from 'koffi';
import { expect, test } from 'vitest';
import { leaveLoginSession } from './bootstrap.ts';

const [TASK, SESSION, ROOT, USERS] = [1, 2, 3, 4];

/** The calls of libSystem, with its variables in real memory. */
function afterLeaving(refused, missing) {
  const variables = { mach_task_self_: TASK, bootstrap_port: SESSION };
  for (const [name, value] of Object.entries(variables)) {
    variables[name] = koffi.alloc('uint32_t', 1);
    koffi.encode(variables[name], 'uint32_t', value);
  }
  let inherited = SESSION;
  const calls = {
    bootstrap_get_root: (port, root) => port === SESSION && root.fill(ROOT),
    bootstrap_look_up_per_user: (root, _, uid, port) => root === ROOT && uid === process.getuid?.() && port.fill(USERS),
    task_set_special_port(task, which, port) {
      if (task === TASK && which === 4) inherited = port;
      return true;
    },
  };
  leaveLoginSession({
    symbol: (name) => variables[name],
    func(declaration) {
      const [, name] = /(\w+)\(/.exec(declaration);
      if (name === missing) throw new Error(`Cannot find function '${name}' in shared library`);
      return (...args) => (name !== refused && calls[name](...args) ? 0 : 5);
    },
  });
  return { inherited, own: koffi.decode(variables.bootstrap_port, 'uint32_t') };
}

test("the server and its children move to the user's own bootstrap port, or stay together if a step is refused or missing", () => {
  expect(afterLeaving()).toEqual({ inherited: USERS, own: USERS });
  for (const step of ['bootstrap_get_root', 'bootstrap_look_up_per_user', 'task_set_special_port'])
    for (const ports of [afterLeaving(step), afterLeaving(null, step)])
      expect(ports).toEqual({ inherited: SESSION, own: SESSION });
});
