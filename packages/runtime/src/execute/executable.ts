// A program, with the plans made for the input shapes that it has met.
import type { Tensor } from '@tensorweave/tensor';
import type { BodyRunner, Environment } from '../environment.js';
import { type Assumptions, NO_ASSUMPTIONS } from '../passes/assumptions.js';
import { deferUnsized } from '../passes/defer-unsized.js';
import { ChangingVariables } from '../passes/promote-variables.js';
import { specialize } from '../passes/specialize.js';
import { FRAME, LATER_STAGE, type Node, type Program } from '../program.js';
import { link } from './link.js';
import type { Computation, Run } from './run.js';
import { stepsOf } from './steps.js';

interface Plan {
  readonly assumptions: Assumptions;
  readonly compute: Computation;
  readonly hasRegions: boolean;
}

/** How many more plans the loop bodies and later stages of one plan may make, beyond one each. */
interface Allowance {
  remaining: number;
}

interface Placement {
  /** For each input, its value if that is the same on every run. */
  readonly constants?: readonly (Tensor | undefined)[];
  readonly allowance?: Allowance;
  readonly stage?: number;
}

const MAX_PLANS = 16;
const MAX_INNER_PLANS = 48;
/** Each stage plans all that follows it again, so their number is bounded. */
const MAX_STAGES = 12;
/** Once the cache is full, a program with no compiled region is planned again only on every 16th miss. */
const MISSES_PER_PLAN = 16;

/** Every caller of a function shares its plans, so recursion makes no more of them. */
const sharedBodies = new WeakMap<Program, Executable>();

export class Executable {
  /** Most recently used first. */
  private plans: Plan[] = [];
  /** Assumes nothing, and sizes every step as it runs. */
  private general: Plan | undefined;
  private misses = 0;
  private readonly changing = new ChangingVariables();

  constructor(
    private readonly program: Program,
    private readonly environment: Environment,
    private readonly placement: Placement = {},
  ) {}

  run(inputs: readonly Tensor[], run: Run): readonly Tensor[] {
    const [latest] = this.plans;
    return (latest?.assumptions.holdFor(inputs) ? latest : this.planFor(inputs, run)).compute(inputs, run);
  }

  private planFor(inputs: readonly Tensor[], run: Run): Plan {
    const found = this.plans.find(({ assumptions }) => assumptions.holdFor(inputs));
    const planCount = this.plans.length;
    if (!found)
      this.plans = this.plans.filter(
        ({ assumptions }) => !assumptions.noteChangedVariables(inputs, this.changing),
      );
    if (!found && this.plans.length === planCount && !this.mayPlan()) {
      this.general ??= this.plan(undefined, run);
      return this.general;
    }
    const plan = found ?? this.plan(inputs, run);
    const capacity = this.placement.allowance ? MAX_INNER_PLANS : MAX_PLANS;
    this.plans = [plan, ...this.plans.filter((other) => other !== plan)].slice(0, capacity);
    return plan;
  }

  private mayPlan(): boolean {
    const { allowance } = this.placement;
    if (allowance) return this.plans.length === 0 || allowance.remaining-- > 0;
    return this.plans.length < MAX_PLANS || this.plans[0].hasRegions || ++this.misses % MISSES_PER_PLAN === 0;
  }

  /** A plan for inputs like `sample`, or with no sample, for any. */
  private plan(sample: readonly Tensor[] | undefined, run: Run): Plan {
    const { environment } = this;
    const { constants = [], allowance = { remaining: MAX_INNER_PLANS }, stage = 0 } = this.placement;
    const { program: specialized, assumptions = NO_ASSUMPTIONS } = specialize(
      this.program,
      environment,
      {
        sample,
        constants,
        changing: this.changing,
      },
      run,
    );
    const program =
      sample && environment.engine && stage < MAX_STAGES ? deferUnsized(specialized) : specialized;

    const bodyRunner: BodyRunner = (node, body) => {
      const isOwn = node.op === LATER_STAGE || node.op === FRAME || node.op === 'While';
      const executable = isOwn
        ? new Executable(body, environment, {
            constants: loopConstants(node),
            allowance,
            stage: node.op === LATER_STAGE ? stage + 1 : 0,
          })
        : (sharedBodies.get(body) ?? new Executable(body, environment));
      if (!isOwn) sharedBodies.set(body, executable);
      return executable.run.bind(executable);
    };
    if (environment.deviceLinker)
      return { assumptions, ...environment.deviceLinker(program, environment, bodyRunner) };
    const { steps, hasRegions } = stepsOf(program, environment, bodyRunner);
    return { assumptions, hasRegions, compute: link(program.inputs, steps, program.outputs) };
  }
}

/** The constants that a loop hands unchanged to every iteration, such as weights. */
function loopConstants({ op, attrs, inputs, bodies = [] }: Node): (Tensor | undefined)[] {
  if (op === LATER_STAGE) return [];
  const body = bodies[bodies.length - 1];
  const isInvariant = (i: number): boolean =>
    op === FRAME ? (attrs.isConstant as boolean[])[i] : body.outputs[i] === body.inputs[i];
  return inputs.map(({ constant }, i) => (isInvariant(i) ? constant : undefined));
}
