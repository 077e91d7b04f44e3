// Checks that the imports in `src/` follow the architecture. Type-only and dynamic imports count. Tests are exempt.

import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { parseSync, Visitor } from 'oxc-parser';

/** From the top down. A layer imports from those below it, or from just those that `only` names. */
const LAYERS: Record<string, { only?: string[] }> = {
  apps: { only: ['client', 'protocol', 'platform'] },
  client: { only: ['protocol', 'platform'] },
  server: {},
  features: {},
  launch: {},
  sandboxes: {},
  agents: {},
  git: { only: ['platform', 'protocol'] },
  panes: {},
  terminal: {},
  platform: {},
  protocol: {},
};

/** Folders that may import one layer more. A server is a client of the other hosts' servers. */
const ALSO: Record<string, string> = { 'features/hosts/': 'client' };

/** Where `/proc` may be named. Bubblewrap mounts the one that a sandbox sees. */
const MAY_NAME_PROC = ['platform/', 'sandboxes/bwrap/sandbox.ts'];

interface Module {
  /** This and each import are relative to `src/`. */
  path: string;
  imports: string[];
  namesProc: boolean;
}

function readModule(root: string, path: string): Module {
  const specifiers: string[] = [];
  const strings: string[] = [];
  const imported = ({ source }: { source: object | null }) => {
    if (source && 'value' in source) specifiers.push(`${source.value}`);
  };
  new Visitor({
    ImportDeclaration: imported,
    ImportExpression: imported,
    ExportAllDeclaration: imported,
    ExportNamedDeclaration: imported,
    TSImportType: imported,
    Literal: ({ value }) => void strings.push(`${value}`),
    TemplateElement: ({ value }) => void strings.push(value.raw),
  }).visit(parseSync(path, readFileSync(join(root, path), 'utf8')).program);
  return {
    path,
    imports: specifiers.filter((name) => name.startsWith('.')).map((name) => posix.join(path, '..', name)),
    namesProc: strings.some((text) => /(?<![\w.])\/proc(?![\w-])/.test(text)),
  };
}

const layerOf = (path: string) => path.split('/')[0];
const featureOf = (path: string) => /^features\/([^/]+)\//.exec(path)?.[1];

function faultsIn({ path, imports, namesProc }: Module): string[] {
  const layer = layerOf(path);
  if (!Object.hasOwn(LAYERS, layer)) return [`src/${layer} is not in the table of layers.`];
  const order = Object.keys(LAYERS);
  const allowed = [layer, ...(LAYERS[layer].only ?? order.slice(order.indexOf(layer) + 1))];
  for (const [folder, other] of Object.entries(ALSO)) if (path.startsWith(folder)) allowed.push(other);
  const faults = imports
    .filter((target) => !target.startsWith('../') && !allowed.includes(layerOf(target)))
    .map((target) => `src/${path} imports ${target}, but ${layer}/ may not import ${layerOf(target)}/.`);
  if (namesProc && !MAY_NAME_PROC.some((place) => path.startsWith(place)))
    faults.push(`src/${path} names /proc, which belongs in platform/.`);
  return faults;
}

/** For each feature, the features that it imports, each with one import that shows it. */
type FeatureGraph = Map<string, Map<string, string>>;

function featureGraph(modules: Module[]): FeatureGraph {
  const graph: FeatureGraph = new Map();
  for (const { path, imports } of modules)
    for (const target of imports) {
      const [from, to] = [featureOf(path), featureOf(target)];
      if (from && to && from !== to)
        graph.set(from, (graph.get(from) ?? new Map()).set(to, `src/${path} imports ${target}`));
    }
  return graph;
}

/** The features along the shortest way from one back to itself. */
function shortestCycle(graph: FeatureGraph, start: string): string[] | undefined {
  // A map's iterator also visits what is added meanwhile, so this searches breadth first.
  const ways = new Map([[start, [start]]]);
  for (const [feature, way] of ways)
    for (const next of graph.get(feature)?.keys() ?? []) {
      if (next === start) return way;
      if (!ways.has(next)) ways.set(next, [...way, next]);
    }
}

function cyclesIn(graph: FeatureGraph): string[] {
  const reports = new Map<string, string>();
  for (const start of graph.keys()) {
    const cycle = shortestCycle(graph, start);
    if (!cycle) continue;
    const steps = cycle.map((from, index) => graph.get(from)?.get(cycle[(index + 1) % cycle.length]));
    const heading = `Features form a cycle: ${[...cycle, start].join(' -> ')}`;
    reports.set(cycle.toSorted().join(), [heading, ...steps].join('\n  '));
  }
  return [...reports.values()];
}

const root = process.argv[2] ?? join(import.meta.dirname, '..', 'src');
const modules = readdirSync(root, { recursive: true, encoding: 'utf8' })
  .filter((path) => /(?<!\.test)\.([cm]?js|tsx?)$/.test(path))
  .sort()
  .map((path) => readModule(root, path.replaceAll(sep, '/')));
const faults = new Set([...modules.flatMap(faultsIn), ...cyclesIn(featureGraph(modules))]);
for (const fault of faults) console.error(fault);
if (faults.size > 0) process.exitCode = 1;
