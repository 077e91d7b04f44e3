// A sandbox is a pod, and a workspace is a claim on a volume.

import type { V1Pod } from '@kubernetes/client-node';
import { PaddockError } from '../../protocol/errors.ts';
import type { Engine } from '../remote/engine.ts';
import { Api, type Cluster, locateCluster, MANIFEST, unless } from './api.ts';
import { claimFor } from './objects.ts';
import { Pods } from './pods.ts';
import { isSealed } from './sealed.ts';
import { stateOf } from './status.ts';

const CLAIMS = 'persistentvolumeclaims';

export const kubernetes: Engine<Cluster> = {
  locate: locateCluster,
  reach: (site) => Pods.at(site).watch.open(),

  async start(site, box) {
    const pods = Pods.at(site);
    const { workspace } = site;
    if (workspace?.use === 'create') await pods.api.call('POST', CLAIMS, claimFor(site, box)).catch(unless(409));
    else if (workspace && !(await pods.api.call('GET', `${CLAIMS}/${workspace.name}`).catch(unless(404))))
      throw new PaddockError('refused', `Its workspace, the claim ${workspace.name}, has been deleted.`);
    await pods.start(site, box, box.direct ? 'open' : 'closed');
  },

  exec: (site, command) => Pods.at(site).api.exec(site.name, command),

  async ending(site) {
    const state = stateOf(await Pods.at(site).api.call<V1Pod>('GET', `pods/${site.name}`).catch(unless(404)));
    return state.is === 'over' ? state : null;
  },

  remove: (site) => Pods.at(site).remove(site),

  async discard(place, workspace) {
    await new Api(place).call('DELETE', `${CLAIMS}/${workspace}`).catch(unless(404));
  },

  isSealed: (site, box) => isSealed(Pods.at(site), site, box),

  refusalUnsealed: ({ kubernetes: own }) =>
    own?.accept_unenforced_network
      ? null
      : `This cluster does not keep Paddock's pods off the network. Apply ${MANIFEST} in the namespace, with a network plugin that enforces policies. To accept that a task can reach whatever a pod can, set tasks.kubernetes.accept_unenforced_network = true in config.toml.`,

  hasKeys: ({ kubernetes: own }) => !!own?.secret,
};
