// A recurrent layer around its cells: the order of steps, masks, and where the states come from and go.
import { allocate, invalidArgument, Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import { tensorsIn } from '../../call.js';
import type { Call, Forward, LayerBuilder, Mask } from '../../layer.js';
import { castTo } from '../../state.js';
import { getItem } from '../operations/get-item.js';
import { moveAxes, swapAxes } from '../operations/numpy.js';
import { isChannelsFirst } from '../spatial.js';
import { rankOf, type Size, upTo } from '../support.js';
import type { Cell } from './cells.js';
import { masked, scan } from './scan.js';

/** Keras 2 lists them after the sequences. */
export const initialStatesOf = (call: Call): Tensor[] => [
  ...call.inputs.slice(1),
  ...tensorsIn(call.argument(1, 'initial_state')),
];

/** Keras 3 hands a layer the mask that its input carries only if that is the one tensor of the call. */
export const maskInUse = ({ dialect }: LayerBuilder, call: Call): Mask =>
  dialect === 'keras3' && initialStatesOf(call).length > 0 && !call.kwargs.mask ? undefined : call.mask;

/** A mask may have a last axis of 1. */
function stepMask(mask: Tensor): Tensor {
  const steps = castTo(mask, 'bool');
  return rankOf(steps) === 3 && steps.shape.dim(2) === 1 ? tf.squeeze(steps, 2) : steps;
}

/** The states of one cell of a stateful layer, which start as zeros. */
function rememberedStates(layer: LayerBuilder, positions: readonly number[]) {
  let shape: number[];
  const zeros = (): Tensor =>
    new Tensor(
      layer.dtype,
      shape,
      allocate(
        layer.dtype,
        shape.reduce((a, b) => a * b),
      ),
    );
  const variables = positions.map((i) => layer.state(`state_${i}`, zeros));
  return {
    read(dims: readonly Size[]): Tensor[] {
      if (!dims.every((dim) => typeof dim === 'number'))
        throw invalidArgument("it is stateful, so the model's input must have a fixed batch size");
      shape = [...dims];
      return variables.map((variable) => variable.read());
    },
    write(states: readonly Tensor[]): void {
      for (const [i, variable] of variables.entries()) variable.assign(states[i]);
    },
  };
}

export function recurrent(layer: LayerBuilder, cells: readonly Cell[]): Forward {
  const { config, dialect, dtype } = layer;
  const returnsSequences = config.boolean('return_sequences');
  const goesBackwards = config.boolean('go_backwards');
  const timeAxis = config.boolean('time_major') ? 0 : 1;
  const isFirst = isChannelsFirst(config);
  const channelsLast = (x: Tensor, axis: number): Tensor => (isFirst ? moveAxes(x, axis, -1) : x);
  const channelsBack = (x: Tensor, axis: number): Tensor => (isFirst ? moveAxes(x, -1, axis) : x);
  const inOrder = (x: Tensor): Tensor => (goesBackwards ? tf.reverse(x, 0) : x);

  // TensorFlow.js lists the states of the last cell first.
  const listed = dialect === 'tfjs' ? cells.toReversed() : cells;
  const owners = listed.flatMap((cell) => upTo(cell.stateCount).map(() => cell));
  const positionsOf = (cell: Cell): number[] => upTo(owners.length).filter((i) => owners[i] === cell);
  const memories = config.boolean('stateful')
    ? cells.map((cell) => rememberedStates(layer, positionsOf(cell)))
    : [];

  function startingStates(index: number, dims: readonly Size[], all: readonly Tensor[]): Tensor[] {
    const positions = positionsOf(cells[index]);
    const remembered = memories[index]?.read(dims);
    if (all.length === 0) return remembered ?? positions.map(() => tf.zeros(dims, dtype));
    const given = positions.map((i) => channelsLast(castTo(all[i], dtype), 1));
    if (!remembered || dialect !== 'keras2') return given;
    // In Keras 2 the given states only start a stateful layer off.
    const hasStarted = tf.any(remembered.map((state) => tf.any(tf.notEqual(state, 0))));
    return given.map((state, i) => tf.where(hasStarted, remembered[i], state));
  }

  /** A masked step repeats the output before it, which at the start is zero whatever the state, or it gives zero. */
  function maskOutput(output: Tensor, mask: Mask, startsFromZero: boolean): Tensor {
    if (!mask || dialect === 'tfjs') return output;
    const repeated = (): Tensor => {
      if (startsFromZero) return output;
      return masked(
        returnsSequences ? tf.greater(tf.cumsum(tf.cast(mask, 'int32')), 0) : tf.any(mask, 0),
        output,
      );
    };
    if (!config.boolean('zero_output_for_mask')) return repeated();
    if (!returnsSequences) return masked(getItem(mask, -1), output);
    // An unrolled layer that goes backwards has this mask the wrong way round in Keras, and was trained so.
    return config.boolean('unroll') ? masked(inOrder(mask), repeated()) : masked(mask, output);
  }

  function call(given: Call): Tensor | Tensor[] {
    const initial = initialStatesOf(given);
    if (initial.length > 0 && initial.length !== owners.length)
      throw invalidArgument(`it has ${owners.length} states, and was given ${initial.length}`);
    const used = maskInUse(layer, given);
    const mask = used && inOrder(swapAxes(stepMask(used), 0, timeAxis));
    let sequence = inOrder(swapAxes(channelsLast(castTo(given.input, dtype), 2), 0, timeAxis));
    const states: Tensor[] = [];
    let last = sequence;
    // Each cell of a stack goes through all steps before the next, which can then project them at once.
    for (const [index, cell] of cells.entries()) {
      const recurrence = cell.begin(sequence, given.training);
      const start = startingStates(index, recurrence.stateDims, initial);
      const scanned = scan(recurrence, start, mask, returnsSequences || index < cells.length - 1);
      memories[index]?.write(scanned.states);
      for (const [i, position] of positionsOf(cell).entries()) states[position] = scanned.states[i];
      sequence = scanned.sequence ?? sequence;
      last = scanned.states[0];
    }
    const result = maskOutput(
      returnsSequences ? sequence : last,
      mask,
      initial.length + memories.length === 0,
    );
    const output = returnsSequences
      ? channelsBack(swapAxes(result, 0, timeAxis), 2)
      : channelsBack(result, 1);
    return config.boolean('return_state')
      ? [output, ...states.map((state) => channelsBack(state, 1))]
      : output;
  }

  return { call, mask: ({ mask }) => [returnsSequences ? mask : undefined] };
}
