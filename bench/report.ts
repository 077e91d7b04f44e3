import { availableParallelism, cpus, loadavg, machine, release, totalmem, type } from 'node:os';
import type { Figure } from './figure.ts';

export interface Report {
  machine: string;
  /** Paddock's first, then its peers'. */
  versions: Record<string, string>;
  absent: string[];
  rounds: number;
  seed: number;
  quick: boolean;
  figures: Figure[];
  failures: { row: string; error: string }[];
}

export const describeMachine = () =>
  `${availableParallelism()} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, ` +
  `${type()} ${release()} ${machine()}, Node ${process.versions.node}, load ${loadavg()[0]?.toFixed(2)} at the start`;

const rounded = (value: number) => (value >= 100 ? value.toFixed(0) : `${Number(value.toPrecision(3))}`);

/** A baseline that has no column of its own shows its value here. */
function ratios({ values: { paddock = Number.NaN, ...others }, unit }: Figure, columns: string[]): string {
  return Object.entries(others)
    .filter(([, value]) => value > 0)
    .map(([name, value]) => {
      const baseline = columns.includes(name) ? name : `${name} (${rounded(value)} ${unit})`;
      return `${(paddock / value).toFixed(2)} × ${baseline}`;
    })
    .join(', ');
}

function result({ verdict }: Figure, quick: boolean): string {
  if (!verdict) return '';
  if (quick || verdict.met === undefined) return 'not judged';
  return verdict.met ? 'met' : '**MISSED**';
}

export function toMarkdown(report: Report): string {
  const columns = Object.keys(report.versions);
  const heading = ['Work', 'Unit', ...columns, 'Ratio', 'Target', 'Result'];
  const lines = report.figures.map((figure) => [
    figure.work,
    figure.unit,
    ...columns.map((name) => figure.values[name]).map((value) => (value === undefined ? '' : rounded(value))),
    ratios(figure, columns),
    figure.verdict?.target ?? '',
    result(figure, report.quick),
  ]);
  const notes = [
    `Machine: ${report.machine}`,
    `Versions: ${columns.map((name) => `${name} ${report.versions[name]}`).join(', ')}`,
    `Rounds: ${report.rounds}, but one for memory, idle panes and typing in a flood. Seed: ${report.seed}${report.quick ? '. A quick run, with less work' : ''}`,
    ...report.absent.map((name) => `**${name} is absent**, so nothing is compared with it`),
    ...report.failures.map(({ row, error }) => `**${row} FAILED**: ${error}`),
  ];
  const table = [heading, heading.map(() => '---'), ...lines].map((cells) => `| ${cells.join(' | ')} |`);
  return [...table, '', ...notes.map((note) => `- ${note}`)].join('\n');
}
