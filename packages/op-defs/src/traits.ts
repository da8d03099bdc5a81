// What planners and analyses must know of an op beyond its signature. Most ops have no trait.
import type { OpName } from './attrs.generated.js';
import { standardTypeOf, type TypedOp } from './meaning.js';

export interface OpTraits {
  /** How the op runs the functions in its attrs. `If` and `Case` pass on all inputs but the first. */
  readonly functional?: 'call' | 'If' | 'Case' | 'While';
  /** The primitive of TF1 control flow that the op is, whether on values or on references. */
  readonly controlFlow?: 'Switch' | 'Merge' | 'Enter' | 'Exit' | 'NextIteration' | 'LoopCond';
  /** Each output is the input at the same position, unchecked. */
  readonly isIdentity?: true;
  /** Every output that is live is the first input. */
  readonly forwardsFirstInput?: true;
  /** The output is whatever is fed. */
  readonly isPlaceholder?: true;
  /** It fails on some integers in its second input, even when compiled: an index out of range, or a divisor of 0. */
  readonly checksIntegers?: true;
  /** For an op on references, its twin on values. */
  readonly valueForm?: OpName;
  /**
   * The most that a stateful op does; one without this trait may write any resource that it takes.
   * A container is a table, a `TensorArray` or a stack. `random` advances only the op's own generator.
   */
  readonly effect?: 'readsVariable' | 'readsTable' | 'changesContainer' | 'random';
}

/** @internal */
export const TRAIT_ROWS: readonly (readonly [traits: OpTraits, ops: string])[] = [
  [{ functional: 'call' }, 'PartitionedCall StatefulPartitionedCall'],
  [{ functional: 'If' }, 'If StatelessIf'],
  [{ functional: 'Case' }, 'Case StatelessCase'],
  [{ functional: 'While' }, 'While StatelessWhile'],
  [{ controlFlow: 'Switch', forwardsFirstInput: true }, 'Switch'],
  [{ controlFlow: 'Merge' }, 'Merge'],
  [{ controlFlow: 'Enter', forwardsFirstInput: true }, 'Enter'],
  [{ controlFlow: 'Exit' }, 'Exit'],
  [{ controlFlow: 'NextIteration' }, 'NextIteration'],
  [{ controlFlow: 'LoopCond' }, 'LoopCond'],
  [{ controlFlow: 'Switch', valueForm: 'Switch' }, 'RefSwitch'],
  [{ controlFlow: 'Merge', valueForm: 'Merge' }, 'RefMerge'],
  [{ controlFlow: 'Enter', valueForm: 'Enter' }, 'RefEnter'],
  [{ controlFlow: 'Exit', valueForm: 'Exit' }, 'RefExit'],
  [{ controlFlow: 'NextIteration', valueForm: 'NextIteration' }, 'RefNextIteration'],
  [{ valueForm: 'Identity' }, 'RefIdentity'],
  [{ isIdentity: true }, 'Identity IdentityN Snapshot StopGradient PreventGradient'],
  [{ forwardsFirstInput: true }, 'EnsureShape'],
  [
    { checksIntegers: true },
    `Gather GatherV2 GatherNd SparseSoftmaxCrossEntropyWithLogits Div FloorDiv TruncateDiv Mod FloorMod
     TruncateMod`,
  ],
  [{ isPlaceholder: true }, 'Placeholder PlaceholderV2 PlaceholderWithDefault'],
  [
    { effect: 'readsVariable' },
    `ReadVariableOp ResourceGather ResourceGatherNd VariableShape VarIsInitializedOp
     IsVariableInitialized DisableCopyOnRead`,
  ],
  [
    { effect: 'readsTable' },
    `LookupTableFind LookupTableFindV2 LookupTableSize LookupTableSizeV2 LookupTableExport
     LookupTableExportV2`,
  ],
  [
    { effect: 'changesContainer' },
    `InitializeTable InitializeTableFromDataset InitializeTableFromTextFile InitializeTableFromTextFileV2
     InitializeTableV2 LookupTableImport LookupTableImportV2 LookupTableInsert LookupTableInsertV2
     LookupTableRemoveV2 StackClose StackCloseV2 StackPop StackPopV2 StackPush StackPushV2
     TensorArrayClose TensorArrayCloseV3 TensorArrayConcat TensorArrayConcatV3 TensorArrayGather
     TensorArrayGatherV3 TensorArrayGradV3 TensorArrayGradWithShape TensorArrayPack TensorArrayRead
     TensorArrayReadV3 TensorArrayScatter TensorArrayScatterV3 TensorArraySize TensorArraySizeV3
     TensorArraySplit TensorArraySplitV3 TensorArrayUnpack TensorArrayWrite TensorArrayWriteV3`,
  ],
  [
    { effect: 'random' },
    `RandomUniform RandomUniformInt RandomStandardNormal RandomGamma RandomPoisson RandomPoissonV2
     RandomShuffle RandomCrop TruncatedNormal ParameterizedTruncatedNormal Multinomial`,
  ],
];

const NONE: OpTraits = {};
let table: ReadonlyMap<string, OpTraits> | undefined;

/** The traits of an op, or of TensorFlow's op of this name. An op of one's own has only those of its role. */
export function traitsOf(op: TypedOp | string): OpTraits {
  table ??= new Map(TRAIT_ROWS.flatMap(([traits, ops]) => ops.split(/\s+/).map((name) => [name, traits])));
  return table.get(typeof op === 'string' ? op : (standardTypeOf(op) ?? '')) ?? NONE;
}
