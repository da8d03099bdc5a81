// Loops with a sweep. Several invocations, the lanes, share each row: each reduces every n-th element, and then they
// combine what they have. A reduction that needs another one, as in softmax, belongs to a later phase of the same kernel.
// Rows too few to fill a GPU are cut into parts; then each phase is a launch, which leaves a partial result per part.
import {
  argumentsOf,
  type Call,
  coalesce,
  type Expr,
  isCall,
  isReducer,
  type Loop,
  REDUCERS,
  type Reducer,
  regroup,
  type Store,
  selectAxes,
  type View,
  viewsOf,
} from '@tensorweave/compiler';
import { sizeOf } from '@tensorweave/tensor';
import { apply, Block, convert, floatBits, operandsOf, type Term } from './formula.js';
import { type Context, type Launch, Shader } from './shader.js';

/** About this many workgroups fill a large GPU. */
const ENOUGH_GROUPS = 256;
/** A row is cut into parts only if each lane would otherwise take more steps than this. */
const MAX_STEPS_UNCUT = 128;
const MIN_STEPS_PER_PART = 16;

interface Team {
  readonly lanes: number;
  /** How many rows a workgroup has. */
  readonly rows: number;
  /** Whether neighbouring invocations share a row. They should read neighbouring elements. */
  readonly areLanesAdjacent: boolean;
}

function teamFor(rows: number, length: number, areLanesAdjacent: boolean, { workgroupSize }: Context): Team {
  const team = (lanes: number, size: number): Team => ({ lanes, rows: size / lanes, areLanesAdjacent });
  const large = Math.min(256, workgroupSize);
  if (length <= 16) return team(1, 64);
  if (!areLanesAdjacent)
    return rows >= 64 * ENOUGH_GROUPS && length <= 1024 ? team(1, 64) : team(large / 16, large);
  return length <= 128 ? team(8, 64) : length <= 2048 ? team(64, 64) : team(large, large);
}

/** The reductions in some stores, by how many others each has to wait for. */
function phasesOf(stores: readonly Store[]): Call[][] {
  const phases: Call[][] = [];
  const depths = new Map<Expr, number>();
  const depthOf = (expr: Expr): number => {
    if (!isCall(expr)) return 0;
    let depth = depths.get(expr);
    if (depth !== undefined) return depth;
    depth = Math.max(0, ...argumentsOf(expr).map(depthOf));
    if (isReducer(expr[0])) {
      phases[depth] = [...(phases[depth] ?? []), expr];
      depth++;
    }
    depths.set(expr, depth);
    return depth;
  };
  for (const { value } of stores) depthOf(value);
  return phases;
}

interface Plan {
  readonly rowDims: readonly number[];
  readonly length: number;
  /** Gives a view the axes `[...rowDims, length]`. */
  readonly arrange: (view: View) => View;
  readonly team: Team;
  readonly parts: number;
  readonly phases: readonly (readonly Call[])[];
  readonly stores: readonly Store[];
  /** If there are parts: the `[row, part]` results of each reduction. */
  readonly partials: ReadonlyMap<Call, View>;
}

class ReductionKernel {
  readonly #shader: Shader;
  readonly #block: (sweepIndex: string) => Block;
  readonly #totals = new Map<Call, Term>();
  readonly #lines: string[] = [];
  readonly #groups: number;
  readonly #parts: string;

  constructor(
    private readonly plan: Plan,
    context: Context,
    parts = plan.parts,
  ) {
    const { rowDims, arrange, team } = plan;
    const shader = new Shader(context);
    const rowCount = shader.parameter(sizeOf(rowDims));
    const [unravel, indices] = shader.unravel('row', rowDims);
    const operandOf = operandsOf(shader, arrange);
    this.#shader = shader;
    this.#block = (step) =>
      new Block(shader, operandOf, [...indices, step], (call) => this.#totals.get(call));
    this.#groups = Math.ceil(sizeOf(rowDims) / team.rows) * parts;
    this.#parts = parts > 1 ? shader.parameter(parts) : '1u';
    const [lane, place] = team.areLanesAdjacent
      ? [`thread % ${team.lanes}u`, `thread / ${team.lanes}u`]
      : [`thread / ${team.rows}u`, `thread % ${team.rows}u`];
    // Invocations past the last row repeat it, since all must reach the barriers.
    this.#lines.push(`let lane = ${lane};
      let part = group % ${this.#parts};
      let place = group / ${this.#parts} * ${team.rows}u + ${place};
      let isReal = place < ${rowCount};
      let row = min(place, ${rowCount} - 1u);
      ${unravel}`);
  }

  /** Reduces this workgroup's part of each row. */
  sweep(phase: readonly Call[]): void {
    const block = this.#block('s');
    const values = phase.map((call) => block.evaluate(call[1]));
    this.#reduce(phase, (take) => this.#alongSweep(`${block.code}\n${take(values)}`));
  }

  writePartials(phase: readonly Call[]): void {
    for (const call of phase) {
      const total = convert(this.#totals.get(call) as Term, 'u32');
      this.#lines.push(`if (isReal & (lane == 0u)) { ${this.#partial(call, 'part')} = ${total}; }`);
    }
  }

  readPartials(phase: readonly Call[]): void {
    const { parts, team } = this.plan;
    const values = phase.map((call): Term => ({ type: 'u32', code: this.#partial(call, 's') }));
    this.#reduce(
      phase,
      (take) =>
        `for (var s = lane; s < ${this.#shader.parameter(parts)}; s += ${team.lanes}u) { ${take(values)} }`,
    );
  }

  store(fixed: readonly Store[], swept: readonly Store[]): void {
    if (fixed.length > 0)
      this.#lines.push(`if (isReal & (lane + part == 0u)) { ${this.#block('0u').store(fixed).code} }`);
    if (swept.length > 0)
      this.#lines.push(`if (isReal) { ${this.#alongSweep(this.#block('s').store(swept).code)} }`);
  }

  finish(): Launch {
    const { lanes, rows } = this.plan.team;
    return this.#shader.finish(lanes * rows, this.#groups, this.#lines.join('\n'));
  }

  #partial(call: Call, part: string): string {
    return this.#shader.operand(this.plan.partials.get(call) as View).element(['row', part]);
  }

  #alongSweep(body: string): string {
    const { length, team } = this.plan;
    const end = this.#shader.parameter(length);
    return `for (var s = part * ${team.lanes}u + lane; s < ${end}; s += ${this.#parts} * ${team.lanes}u) {\n${body}\n}`;
  }

  /** `loop` gives the code of one lane, from the statement that takes in a value for each reduction. */
  #reduce(phase: readonly Call[], loop: (take: (values: readonly Term[]) => string) => string): void {
    const reducers = phase.map(([name]) => REDUCERS[name as Reducer]);
    const totals = phase.map((): Term => ({ type: 'f32', code: this.#shader.name('total') }));
    const each = (line: (total: string, i: number) => string): string =>
      totals.map(({ code }, i) => line(code, i)).join('\n');
    const take = (values: readonly Term[]): string =>
      each((total, i) => `${total} = ${apply(reducers[i].combine, totals[i], values[i]).code};`);
    const takeEach = (code: (total: string) => string): string =>
      take(totals.map((total) => ({ ...total, code: code(total.code) })));
    const identity = (i: number): string => `fromBits(${floatBits(reducers[i].identity)})`;
    this.#lines.push(
      each((total, i) => `var ${total} = ${identity(i)};`),
      loop(take),
    );
    for (const [i, call] of phase.entries()) this.#totals.set(call, totals[i]);

    const { lanes, rows, areLanesAdjacent } = this.plan.team;
    if (lanes === 1) return;
    this.#shader.declare(each((total) => `var<workgroup> ${total}s: array<f32, ${lanes * rows}>;`));
    const publish = each((total) => `${total}s[thread] = ${total};`);
    this.#lines.push(`workgroupBarrier();\n${publish}\nworkgroupBarrier();`);
    if (rows === 1 && lanes >= (this.#shader.context.subgroupSize ?? Number.POSITIVE_INFINITY)) {
      // Each subgroup reduces the whole row, so nothing depends on which invocations it has. `subgroupMax` would drop NaN.
      this.#lines.push(`${each((total, i) => `${total} = ${identity(i)};`)}
        for (var s = subgroupLane; s < ${lanes}u; s += subgroupLanes) { ${takeEach((total) => `${total}s[s]`)} }
        for (var mask = 1u; mask < subgroupLanes; mask <<= 1u) { ${takeEach((total) => `subgroupShuffleXor(${total}, mask)`)} }`);
      return;
    }
    const spacing = areLanesAdjacent ? 1 : rows;
    this.#lines.push(`for (var half = ${lanes / 2}u; half > 0u; half >>= 1u) {
        if (lane < half) { ${takeEach((total) => `${total}s[thread + half * ${spacing}u]`)}\n${publish} }
        workgroupBarrier();
      }
      ${each((total) => `${total} = ${total}s[thread - lane * ${spacing}u];`)}`);
  }
}

function planOf(loop: Loop, sweep: number, context: Context): Plan {
  const kept = loop.dims.map((_, axis) => axis).filter((axis) => axis !== sweep);
  const views = viewsOf(loop);
  const across = views.map((view) => selectAxes(view, kept));
  const rowDims = coalesce(across[0].dims, across);
  const [rows, length] = [sizeOf(rowDims), loop.dims[sweep]];
  const arrange = (view: View): View => regroup(selectAxes(view, [...kept, sweep]), [...rowDims, length]);

  // A view that changes both along a row and from row to row is the one with the most to read.
  const isBetterAcross = ({ strides }: View): boolean =>
    Math.abs(strides[rowDims.length - 1]) === 1 && Math.abs(strides[rowDims.length]) > 1;
  const team = teamFor(rows, length, !views.map(arrange).some(isBetterAcross), context);
  const steps = length / team.lanes;
  const wanted = Math.floor(ENOUGH_GROUPS / Math.ceil(rows / team.rows));
  const parts =
    steps > MAX_STEPS_UNCUT ? Math.max(1, Math.min(wanted, Math.floor(steps / MIN_STEPS_PER_PART))) : 1;

  const phases = phasesOf(loop.stores);
  const partial = (): View => ({
    buffer: context.scratch(rows * parts),
    offset: 0,
    dims: [rows, parts],
    strides: [parts, 1],
    gathered: false,
  });
  const partials = new Map(parts > 1 ? phases.flat().map((call) => [call, partial()]) : []);
  return { rowDims, length, arrange, team, parts, phases, stores: loop.stores, partials };
}

export function reductionLaunches(loop: Loop, sweep: number, context: Context): Launch[] {
  const plan = planOf(loop, sweep, context);
  const { phases, parts, stores } = plan;
  const fixed = stores.filter(({ view }) => view.strides[sweep] === 0);
  const swept = stores.filter((store) => !fixed.includes(store));

  const early = (parts > 1 ? phases : []).map((phase, position) => {
    const kernel = new ReductionKernel(plan, context);
    for (const before of phases.slice(0, position)) kernel.readPartials(before);
    kernel.sweep(phase);
    kernel.writePartials(phase);
    return kernel.finish();
  });
  const last = new ReductionKernel(plan, context, swept.length > 0 ? parts : 1);
  for (const phase of phases) {
    if (parts > 1) last.readPartials(phase);
    else last.sweep(phase);
  }
  last.store(fixed, swept);
  return [...early, last.finish()];
}
