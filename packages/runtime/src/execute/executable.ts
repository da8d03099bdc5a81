// A program, with the plans made for the input shapes that it has met.
import type { Tensor } from '@tensorweave/tensor';
import type { BodyRunner, DeviceLinker, Environment } from '../environment.js';
import { NO_ASSUMPTIONS } from '../passes/assumptions.js';
import { ChangingVariables } from '../passes/changing-variables.js';
import { deferUnsized } from '../passes/defer-unsized.js';
import { sameIfAny, sameProgram } from '../passes/same-program.js';
import { specialize } from '../passes/specialize.js';
import { FRAME, isSized, LATER_STAGE, type Node, type Program } from '../program.js';
import { link } from './link.js';
import { Footprint, keyOf, type Plan, PlanCache } from './plan-cache.js';
import type { Run } from './run.js';
import { stepsOf } from './steps.js';
import { PLANNING_WORK, workOf } from './work.js';

/** The newest executable of each loop body, and of the stage that each op begins, for the next plan to share. */
type Parts = Map<object, Executable>;

interface Placement {
  /** For each input, its value if that is the same on every run. */
  readonly constants?: readonly (Tensor | undefined)[];
  /** For a loop body or a later stage: that of the plan that it belongs to. */
  readonly footprint?: Footprint;
  readonly stage?: number;
  readonly parts?: Parts;
}

/** Each stage plans all that follows it again, so their number is bounded. */
const MAX_STAGES = 12;
/** What a plan holds for a node, with its share of compiled regions. */
const BYTES_PER_NODE = 1000;

/** Every caller of a function shares its plans, so recursion makes no more of them. */
const sharedBodies = new WeakMap<Program, Executable>();

const totalSize = (tensors: readonly Tensor[]): number => tensors.reduce((sum, { size }) => sum + size, 0);

export class Executable {
  private readonly plans: PlanCache;
  private readonly parts: Parts;
  private latest: Plan | undefined;
  /** Assumes nothing, and sizes every step as it runs. */
  private general: Plan | undefined;
  /** In the last plan made: the work of a node, on average, for each element of the inputs. */
  private workPerElement = 0;
  private readonly changing = new ChangingVariables();

  constructor(
    private readonly program: Program,
    private readonly environment: Environment,
    private readonly placement: Placement = {},
  ) {
    this.plans = new PlanCache(placement.footprint);
    this.parts = placement.parts ?? new Map();
  }

  run(inputs: readonly Tensor[], run: Run): readonly Tensor[] {
    let plan = this.latest?.assumptions.holdFor(inputs) ? this.latest : this.planFor(inputs, run);
    plan.lastUsed = this.plans.now;
    // The old plan is kept, to serve again when the variable next changes.
    if (plan.assumptions.noteSettledVariables(inputs, this.changing, this.environment.runCount))
      plan = this.addPlan(inputs, run, true) ?? plan;
    return plan.compute(inputs, run);
  }

  private planFor(inputs: readonly Tensor[], run: Run): Plan {
    const key = keyOf(inputs);
    const hasChanged = this.plans.dropStale(key, inputs, this.changing);
    this.latest = this.plans.find(key, inputs) ?? this.addPlan(inputs, run, hasChanged);
    // With no room to keep a plan, much work still repays making one for this run.
    if (this.workPerElement * totalSize(inputs) >= PLANNING_WORK) this.latest ??= this.plan(inputs, run);
    if (this.latest) return this.latest;
    this.general ??= this.plan(undefined, run);
    return this.general;
  }

  private addPlan(inputs: readonly Tensor[], run: Run, isUrgent: boolean): Plan | undefined {
    if (!this.plans.makeRoom(keyOf(inputs), isUrgent)) return undefined;
    this.latest = this.plan(inputs, run);
    this.plans.add(this.latest);
    return this.latest;
  }

  /** A plan for inputs like `sample`, or with no sample, for any. */
  private plan(sample: readonly Tensor[] | undefined, run: Run): Plan {
    const { environment, changing } = this;
    const { constants = [], stage = 0 } = this.placement;
    const specialized = specialize(this.program, environment, { sample, constants, changing }, run);
    const { program: whole, assumptions = NO_ASSUMPTIONS, folded } = specialized;
    const program = sample && environment.engine && stage < MAX_STAGES ? deferUnsized(whole) : whole;

    const footprint = new Footprint();
    // What the first plan folds is mostly weights, which the others share.
    const held = this.plans.isEmpty ? [] : readAmong(folded, whole);
    footprint.add(BYTES_PER_NODE * (whole.nodes.length + 1) + 4 * totalSize(held));
    const { compute, hasRegions } = linked(program, environment, this.bodyRunner(footprint));
    if (sample) {
      const work = hasRegions
        ? program.nodes.filter(isSized).reduce((sum, node) => sum + workOf(node), 0)
        : 0;
      this.workPerElement = work / program.nodes.length / totalSize(sample);
    }
    return { key: keyOf(sample ?? []), assumptions, compute, footprint, lastUsed: this.plans.now };
  }

  private bodyRunner(footprint: Footprint): BodyRunner {
    return (node, body) => {
      const isOwn = node.op === LATER_STAGE || node.op === FRAME || node.op === 'While';
      const executable = isOwn
        ? this.partFor(node, body, footprint)
        : (sharedBodies.get(body) ?? new Executable(body, this.environment));
      if (!isOwn) sharedBodies.set(body, executable);
      return executable.run.bind(executable);
    };
  }

  /** A loop body or a stage seldom depends on all the shapes around it, so it keeps the plans made for other ones. */
  private partFor(node: Node, body: Program, footprint: Footprint): Executable {
    const { parts, placement } = this;
    const [key, stage] = node.op === LATER_STAGE ? [node.source, (placement.stage ?? 0) + 1] : [body, 0];
    const constants = loopConstants(node);
    const known = parts.get(key);
    if (
      known?.placement.stage === stage &&
      constants.every((constant, i) => sameIfAny(constant, known.placement.constants?.[i])) &&
      sameProgram(known.program, body)
    )
      return known;
    const part = new Executable(body, this.environment, { constants, footprint, stage, parts });
    parts.set(key, part);
    return part;
  }
}

/** Those of `constants` that the program reads. */
function readAmong(constants: ReadonlySet<Tensor>, { nodes, outputs }: Program): Tensor[] {
  const read = new Set<Tensor>();
  for (const values of [outputs, ...nodes.map(({ inputs }) => inputs)])
    for (const { constant } of values) if (constant && constants.has(constant)) read.add(constant);
  return [...read];
}

const linked = (
  program: Program,
  environment: Environment,
  runBody: BodyRunner,
): ReturnType<DeviceLinker> => {
  if (environment.deviceLinker) return environment.deviceLinker(program, environment, runBody);
  const { steps, hasRegions } = stepsOf(program, environment, runBody);
  return { hasRegions, compute: link(program.inputs, steps, program.outputs) };
};

/** The constants that a loop hands unchanged to every iteration, such as weights. */
function loopConstants({ op, attrs, inputs, bodies = [] }: Node): (Tensor | undefined)[] {
  if (op === LATER_STAGE) return [];
  const body = bodies[bodies.length - 1];
  const isInvariant = (i: number): boolean =>
    op === FRAME ? (attrs.isConstant as boolean[])[i] : body.outputs[i] === body.inputs[i];
  return inputs.map(({ constant }, i) => (isInvariant(i) ? constant : undefined));
}
