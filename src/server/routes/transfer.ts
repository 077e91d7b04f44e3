import { Parcel } from '../../features/hosts/transfer/parcel.ts';
import type { Services } from '../services/index.ts';
import type { Session } from '../session.ts';
import { api } from './api.ts';

export function transferRoutes({ departures, arrivals }: Services) {
  const parcels = new WeakMap<Session, Parcel>();
  const parcelOf = (session: Session) => {
    const parcel = parcels.get(session) ?? new Parcel(session.signal);
    parcels.set(session, parcel);
    return parcel;
  };
  return {
    describe: api.transfer.describe.handler(({ input }) => departures.describe(input.pane)),
    expect: api.transfer.expect.handler(async ({ input, context }) => {
      await parcelOf(context.session).empty();
      return { haves: await arrivals.expect(input) };
    }),
    pack: api.transfer.pack.handler(({ input, context }) =>
      departures.pack(input.pane, input.haves, parcelOf(context.session)),
    ),
    read: api.transfer.read.handler(async ({ input, context }) => ({
      bytes: await parcelOf(context.session).read(input),
    })),
    write: api.transfer.write.handler(({ input, context }) => parcelOf(context.session).write(input)),
    unpack: api.transfer.unpack.handler(({ input, context }) =>
      arrivals.unpack(input, parcelOf(context.session), context.session.agentPane),
    ),
  };
}
