// Turns measurements into the tables and the chart of docs/performance.md.
import type { Row, Run } from './measure.js';

const labelOf = ({ workload, threads }: Row): string =>
  threads > 1 ? `${workload}, ${threads} threads` : workload;
const rounded = (value: number, digits: number): number => Number(value.toPrecision(digits));

/** How many times faster we are than the best peer. Our time is the row's first. */
function leadOf({ best }: Row): number {
  const [ours, ...peers] = best.values();
  return Math.min(...peers) / ours;
}

const formatLead = (row: Row): string => `${leadOf(row).toFixed(leadOf(row) < 10 ? 2 : 0)}×`;

function formatTime(ms: number | undefined): string {
  if (ms === undefined) return '';
  return ms < 0.1 ? `${rounded(ms * 1000, 3)} µs` : `${rounded(ms, 3)} ms`;
}

export function table({ node, engines, rows }: Run): string {
  const header = [`Node ${node}`, 'Lead', ...engines.map(({ name }) => name)];
  const times = rows.map((row) => [
    labelOf(row),
    `**${formatLead(row)}**`,
    ...engines.map(({ id }) => formatTime(row.best.get(id))),
  ]);
  const memory = rows
    .filter((row) => labelOf(row) === 'mobilenet_v2')
    .map(({ peakRssMiB }) => [
      'mobilenet_v2, peak memory',
      '',
      ...engines.map(({ id }) => `${peakRssMiB.get(id)?.toFixed(0)} MiB`),
    ]);
  return [header, header.map((_, i) => (i === 0 ? '---' : '---:')), ...times, ...memory]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

const COLORS = ['#2f6fde', '#e08a1e'];
const [WIDTH, AXIS, TOP, BAR] = [760, 230, 54, 11];
const PIXELS_PER_DOUBLING = 80;

/** A bar per workload and Node version, on a logarithmic axis that starts at a tie. */
export function chart(runs: readonly Run[]): string {
  const rowHeight = runs.length * BAR + 9;
  const height = TOP + runs[0].rows.length * rowHeight + 26;
  const xOf = (lead: number): number => Math.round(AXIS + PIXELS_PER_DOUBLING * Math.log2(lead));
  const text = (x: number, y: number, content: string, attributes = ''): string =>
    `<text x="${x}" y="${y}" ${attributes}>${content}</text>`;

  const grid = [1, 2, 4, 8, 16, 32, 64].flatMap((lead) => [
    `<path d="M${xOf(lead)} ${TOP - 6}V${height - 24}" stroke="${lead === 1 ? '#555' : '#e2e2e2'}"/>`,
    text(xOf(lead), height - 8, `${lead}×`, 'text-anchor="middle"'),
  ]);
  const labels = runs[0].rows.map((row, i) =>
    text(12, TOP + i * rowHeight + runs.length * (BAR / 2) + 4, labelOf(row)),
  );
  const bars = runs.flatMap(({ node, rows }, series) => [
    text(AXIS + 130 * series, 40, `■ Node ${node}`, `fill="${COLORS[series]}"`),
    ...rows.flatMap((row, i) => {
      const [end, y] = [xOf(leadOf(row)), TOP + i * rowHeight + series * BAR];
      return [
        `<rect x="${Math.min(AXIS, end)}" y="${y}" width="${Math.abs(end - AXIS)}" height="${BAR - 1}" fill="${COLORS[series]}"/>`,
        text(Math.max(AXIS, end) + 5, y + BAR - 2, formatLead(row), 'font-size="10"'),
      ];
    }),
  ]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" font-family="sans-serif" font-size="12" fill="#222">`,
    '<title>Speed against the best portable peer</title>',
    `<rect width="${WIDTH}" height="${height}" fill="#fff"/>`,
    text(
      12,
      20,
      'Times faster than the best of LiteRT.js, TF.js wasm, jax-js and ONNX Runtime Web',
      'font-size="14" font-weight="bold"',
    ),
    ...grid,
    ...labels,
    ...bars,
    '</svg>\n',
  ].join('\n');
}
