import { EventEmitter } from 'node:events';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Feed } from '../../protocol/feed.ts';
import { Alerts } from './alerts.ts';
import { plainItem } from './inbox.ts';

const step = fc.record({
  action: fc.constantFrom('post', 'post', 'mute', 'withdraw', 'restart', 'wait'),
  host: fc.constantFrom(null, 'lab'),
  id: fc.constantFrom('a', 'b'),
});

test('on any host, and through any restarts, an item alerts once until it has been muted', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  fc.assert(
    fc.property(fc.array(step, { maxLength: 40, size: 'max' }), (steps) => {
      const items = new Map();
      const [sent, expected, told] = [[], [], new Set()];
      let [saved, feed, hosts] = [[]];
      const publish = (host, id, item) => {
        if (host === null) return feed.publish('inbox', id, item);
        if (item) hosts.lastKnown.lab.inbox[id] = item;
        else delete hosts.lastKnown.lab.inbox[id];
        hosts.emit('inbox', host);
      };
      const restart = () => {
        vi.clearAllTimers();
        feed = new Feed();
        hosts = Object.assign(new EventEmitter(), { lastKnown: { lab: { panes: {}, workspaces: {}, inbox: {} } } });
        const stored = { get: () => saved, putOrRetry: (keys) => (saved = keys) };
        new Alerts(feed, hosts, stored, (take) => {
          const alert = take();
          if (alert) sent.push(`${alert.host} ${alert.item.id}`);
        }).start();
        for (const { host, item } of items.values()) publish(host, item.id, item);
      };
      restart();
      for (const { action, host, id } of [...steps, { action: 'wait' }]) {
        const key = `${host} ${id}`;
        if (action === 'restart') restart();
        else if (action === 'wait') {
          vi.runAllTimers();
          const due = [...items].filter(([key, { item }]) => !item.muted && !told.has(key)).map(([key]) => key);
          for (const key of due) told.add(key);
          expected.push(...due);
          expect(sent.toSorted()).toEqual(expected.toSorted());
        } else {
          const item = plainItem({ id, kind: 'done', text: '', since: '', where: null, muted: action === 'mute' });
          if (action === 'withdraw') items.delete(key);
          else items.set(key, { host, item });
          if (action === 'mute') told.delete(key);
          publish(host, id, action === 'withdraw' ? null : item);
        }
      }
    }),
  );
});
