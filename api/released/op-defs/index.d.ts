/// <reference lib="esnext.disposable" />
import { DType, TensorShape, Tensor, GraphDType, Dim } from "@tensorweave/tensor";
interface FunctionRef {
    readonly name: string;
    readonly attrs: Attrs;
}
type AttrScalar = string | number | bigint | boolean | TensorShape | Tensor | FunctionRef;
type AttrValue = AttrScalar | readonly AttrScalar[];
type Attrs = Readonly<Record<string, AttrValue>>;
type AttrsLike = Readonly<Record<string, unknown>>;
type AttrKind = "string" | "int" | "float" | "bool" | "type" | "shape" | "tensor" | "func";
interface AttrDef {
    readonly name: string;
    readonly kind: AttrKind;
    readonly isList: boolean;
    readonly default?: AttrValue;
    readonly allowed?: readonly string[];
    readonly minimum?: number;
}
interface ArgDef {
    readonly name: string;
    readonly dtype?: DType;
    readonly typeAttr?: string;
    readonly typeListAttr?: string;
    readonly numberAttr?: string;
    readonly isRef: boolean;
}
interface OpDef {
    readonly name: string;
    readonly inputs: readonly ArgDef[];
    readonly outputs: readonly ArgDef[];
    readonly attrs: readonly AttrDef[];
    readonly isStateful: boolean;
}
declare function argLength(arg: ArgDef, attrs: Attrs): number;
declare function argDTypes(args: readonly ArgDef[], attrs: Attrs): GraphDType[];
declare function checkAttr(def: AttrDef, given: unknown): AttrValue;
interface OpAttrs {
    Abort: {
        error_msg: string;
        exit_without_error: boolean;
    };
    Abs: {
        T: DType;
    };
    AccumulateNV2: {
        N: number;
        T: DType;
        shape: TensorShape;
    };
    AccumulatorApplyGradient: {
        dtype: DType;
    };
    AccumulatorNumAccumulated: {};
    AccumulatorSetGlobalStep: {};
    AccumulatorTakeGradient: {
        dtype: DType;
    };
    Acos: {
        T: DType;
    };
    Acosh: {
        T: DType;
    };
    Add: {
        T: DType;
    };
    AddManySparseToTensorsMap: {
        T: DType;
        container: string;
        shared_name: string;
    };
    AddN: {
        N: number;
        T: DType;
    };
    AddSparseToTensorsMap: {
        T: DType;
        container: string;
        shared_name: string;
    };
    AddV2: {
        T: DType;
    };
    AdjustContrast: {
        T: DType;
    };
    AdjustContrastv2: {
        T: DType;
    };
    AdjustHue: {
        T: DType;
    };
    AdjustSaturation: {
        T: DType;
    };
    All: {
        keep_dims: boolean;
        Tidx: DType;
    };
    AllCandidateSampler: {
        num_true: number;
        num_sampled: number;
        unique: boolean;
        seed: number | bigint;
        seed2: number | bigint;
    };
    AllToAll: {
        T: DType;
        concat_dimension: number;
        split_dimension: number;
        split_count: number;
    };
    Angle: {
        T: DType;
        Tout: DType;
    };
    AnonymousHashTable: {
        key_dtype: DType;
        value_dtype: DType;
    };
    AnonymousIterator: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    AnonymousIteratorV2: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    AnonymousIteratorV3: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    AnonymousMemoryCache: {};
    AnonymousMultiDeviceIterator: {
        devices: readonly string[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    AnonymousMultiDeviceIteratorV3: {
        devices: readonly string[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    AnonymousMutableDenseHashTable: {
        key_dtype: DType;
        value_dtype: DType;
        value_shape: TensorShape;
        initial_num_buckets: number;
        max_load_factor: number;
    };
    AnonymousMutableHashTable: {
        key_dtype: DType;
        value_dtype: DType;
    };
    AnonymousMutableHashTableOfTensors: {
        key_dtype: DType;
        value_dtype: DType;
        value_shape: TensorShape;
    };
    AnonymousRandomSeedGenerator: {};
    AnonymousSeedGenerator: {};
    Any: {
        keep_dims: boolean;
        Tidx: DType;
    };
    ApplyAdaMax: {
        T: DType;
        use_locking: boolean;
    };
    ApplyAdadelta: {
        T: DType;
        use_locking: boolean;
    };
    ApplyAdagrad: {
        T: DType;
        use_locking: boolean;
        update_slots: boolean;
    };
    ApplyAdagradDA: {
        T: DType;
        use_locking: boolean;
    };
    ApplyAdagradV2: {
        T: DType;
        use_locking: boolean;
        update_slots: boolean;
    };
    ApplyAdam: {
        T: DType;
        use_locking: boolean;
        use_nesterov: boolean;
    };
    ApplyAddSign: {
        T: DType;
        use_locking: boolean;
    };
    ApplyCenteredRMSProp: {
        T: DType;
        use_locking: boolean;
    };
    ApplyFtrl: {
        T: DType;
        use_locking: boolean;
        multiply_linear_by_lr: boolean;
    };
    ApplyFtrlV2: {
        T: DType;
        use_locking: boolean;
        multiply_linear_by_lr: boolean;
    };
    ApplyGradientDescent: {
        T: DType;
        use_locking: boolean;
    };
    ApplyMomentum: {
        T: DType;
        use_locking: boolean;
        use_nesterov: boolean;
    };
    ApplyPowerSign: {
        T: DType;
        use_locking: boolean;
    };
    ApplyProximalAdagrad: {
        T: DType;
        use_locking: boolean;
    };
    ApplyProximalGradientDescent: {
        T: DType;
        use_locking: boolean;
    };
    ApplyRMSProp: {
        T: DType;
        use_locking: boolean;
    };
    ApproxTopK: {
        k: number;
        reduction_dimension: number;
        recall_target: number;
        is_max_k: boolean;
        reduction_input_size_override: number;
        aggregate_to_topk: boolean;
        T: DType;
    };
    ApproximateEqual: {
        T: DType;
        tolerance: number;
    };
    ArgMax: {
        T: DType;
        Tidx: DType;
        output_type: DType;
    };
    ArgMin: {
        T: DType;
        Tidx: DType;
        output_type: DType;
    };
    AsString: {
        T: DType;
        precision: number;
        scientific: boolean;
        shortest: boolean;
        width: number;
        fill: string;
    };
    Asin: {
        T: DType;
    };
    Asinh: {
        T: DType;
    };
    Assert: {
        T: readonly DType[];
        summarize: number;
    };
    AssertCardinalityDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    AssertNextDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    AssertPrevDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    Assign: {
        T: DType;
        validate_shape: boolean;
        use_locking: boolean;
    };
    AssignAdd: {
        T: DType;
        use_locking: boolean;
    };
    AssignAddVariableOp: {
        dtype: DType;
    };
    AssignSub: {
        T: DType;
        use_locking: boolean;
    };
    AssignSubVariableOp: {
        dtype: DType;
    };
    AssignVariableOp: {
        dtype: DType;
        validate_shape: boolean;
    };
    AssignVariableXlaConcatND: {
        T: DType;
        N: number;
        num_concats: readonly number[];
        paddings: readonly number[];
    };
    Atan: {
        T: DType;
    };
    Atan2: {
        T: DType;
    };
    Atanh: {
        T: DType;
    };
    AudioSpectrogram: {
        window_size: number;
        stride: number;
        magnitude_squared: boolean;
    };
    AudioSummary: {
        sample_rate: number;
        max_outputs: number;
    };
    AudioSummaryV2: {
        max_outputs: number;
    };
    AutoShardDataset: {
        auto_shard_policy: number;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        num_replicas: number;
    };
    AvgPool: {
        ksize: readonly number[];
        strides: readonly number[];
        padding: "SAME" | "VALID";
        data_format: "NHWC" | "NCHW";
        T: DType;
    };
    AvgPool3D: {
        ksize: readonly number[];
        strides: readonly number[];
        padding: "SAME" | "VALID";
        data_format: "NDHWC" | "NCDHW";
        T: DType;
    };
    AvgPool3DGrad: {
        ksize: readonly number[];
        strides: readonly number[];
        padding: "SAME" | "VALID";
        data_format: "NDHWC" | "NCDHW";
        T: DType;
    };
    AvgPoolGrad: {
        ksize: readonly number[];
        strides: readonly number[];
        padding: "SAME" | "VALID";
        data_format: "NHWC" | "NCHW";
        T: DType;
    };
    BandedTriangularSolve: {
        lower: boolean;
        adjoint: boolean;
        T: DType;
    };
    Barrier: {
        component_types: readonly DType[];
        shapes: readonly TensorShape[];
        capacity: number;
        container: string;
        shared_name: string;
    };
    BarrierClose: {
        cancel_pending_enqueues: boolean;
    };
    BarrierIncompleteSize: {};
    BarrierInsertMany: {
        T: DType;
        component_index: number;
    };
    BarrierReadySize: {};
    BarrierTakeMany: {
        component_types: readonly DType[];
        allow_small_batch: boolean;
        wait_for_incomplete: boolean;
        timeout_ms: number;
    };
    Batch: {
        num_batch_threads: number;
        max_batch_size: number;
        max_enqueued_batches: number;
        batch_timeout_micros: number;
        allowed_batch_sizes: readonly number[];
        grad_timeout_micros: number;
        container: string;
        shared_name: string;
        batching_queue: string;
        T: readonly DType[];
    };
    BatchCholesky: {
        T: DType;
    };
    BatchCholeskyGrad: {
        T: DType;
    };
    BatchDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    BatchDatasetV2: {
        parallel_copy: boolean;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    BatchFFT: {};
    BatchFFT2D: {};
    BatchFFT3D: {};
    BatchFunction: {
        f: FunctionRef;
        num_batch_threads: number;
        max_batch_size: number;
        batch_timeout_micros: number;
        max_enqueued_batches: number;
        allowed_batch_sizes: readonly number[];
        container: string;
        shared_name: string;
        batching_queue: string;
        low_priority_max_batch_size: number;
        low_priority_batch_timeout_micros: number;
        low_priority_allowed_batch_sizes: readonly number[];
        low_priority_max_enqueued_batches: number;
        mixed_priority_policy: "low_priority_padding_with_max_batch_size" | "low_priority_padding_with_next_allowed_batch_size" | "priority_isolation" | "priority_merge";
        batch_padding_policy: "PAD_UP" | "BATCH_DOWN" | "MINIMIZE_TPU_COST_PER_REQUEST";
        Tin: readonly DType[];
        Tcaptured: readonly DType[];
        Tout: readonly DType[];
        enable_large_batch_splitting: boolean;
    };
    BatchIFFT: {};
    BatchIFFT2D: {};
    BatchIFFT3D: {};
    BatchMatMul: {
        T: DType;
        adj_x: boolean;
        adj_y: boolean;
        grad_x: boolean;
        grad_y: boolean;
    };
    BatchMatMulV2: {
        T: DType;
        adj_x: boolean;
        adj_y: boolean;
        grad_x: boolean;
        grad_y: boolean;
    };
    BatchMatMulV3: {
        Ta: DType;
        Tb: DType;
        Tout: DType;
        adj_x: boolean;
        adj_y: boolean;
        grad_x: boolean;
        grad_y: boolean;
    };
    BatchMatrixBandPart: {
        T: DType;
    };
    BatchMatrixDeterminant: {
        T: DType;
    };
    BatchMatrixDiag: {
        T: DType;
    };
    BatchMatrixDiagPart: {
        T: DType;
    };
    BatchMatrixInverse: {
        adjoint: boolean;
        T: DType;
    };
    BatchMatrixSetDiag: {
        T: DType;
    };
    BatchMatrixSolve: {
        adjoint: boolean;
        T: DType;
    };
    BatchMatrixSolveLs: {
        T: DType;
        fast: boolean;
    };
    BatchMatrixTriangularSolve: {
        lower: boolean;
        adjoint: boolean;
        T: DType;
    };
    BatchNormWithGlobalNormalization: {
        T: DType;
        variance_epsilon: number;
        scale_after_normalization: boolean;
    };
    BatchNormWithGlobalNormalizationGrad: {
        T: DType;
        variance_epsilon: number;
        scale_after_normalization: boolean;
    };
    BatchSelfAdjointEig: {
        T: DType;
    };
    BatchSelfAdjointEigV2: {
        compute_v: boolean;
        T: DType;
    };
    BatchSvd: {
        compute_uv: boolean;
        full_matrices: boolean;
        T: DType;
    };
    BatchToSpace: {
        T: DType;
        block_size: number;
        Tidx: DType;
    };
    BatchToSpaceND: {
        T: DType;
        Tblock_shape: DType;
        Tcrops: DType;
    };
    BesselI0: {
        T: DType;
    };
    BesselI0e: {
        T: DType;
    };
    BesselI1: {
        T: DType;
    };
    BesselI1e: {
        T: DType;
    };
    BesselJ0: {
        T: DType;
    };
    BesselJ1: {
        T: DType;
    };
    BesselK0: {
        T: DType;
    };
    BesselK0e: {
        T: DType;
    };
    BesselK1: {
        T: DType;
    };
    BesselK1e: {
        T: DType;
    };
    BesselY0: {
        T: DType;
    };
    BesselY1: {
        T: DType;
    };
    Betainc: {
        T: DType;
    };
    BiasAdd: {
        T: DType;
        data_format: "NHWC" | "NCHW";
    };
    BiasAddGrad: {
        T: DType;
        data_format: "NHWC" | "NCHW";
    };
    BiasAddV1: {
        T: DType;
    };
    Bincount: {
        T: DType;
    };
    Bitcast: {
        T: DType;
        type: DType;
    };
    BitwiseAnd: {
        T: DType;
    };
    BitwiseOr: {
        T: DType;
    };
    BitwiseXor: {
        T: DType;
    };
    BlockLSTM: {
        forget_bias: number;
        cell_clip: number;
        use_peephole: boolean;
        T: DType;
    };
    BlockLSTMGrad: {
        use_peephole: boolean;
        T: DType;
    };
    BlockLSTMGradV2: {
        use_peephole: boolean;
        T: DType;
    };
    BlockLSTMV2: {
        cell_clip: number;
        use_peephole: boolean;
        T: DType;
    };
    BoostedTreesAggregateStats: {
        max_splits: number;
        num_buckets: number;
    };
    BoostedTreesBucketize: {
        num_features: number;
    };
    BoostedTreesCalculateBestFeatureSplit: {
        logits_dimension: number;
        split_type: "inequality" | "equality";
    };
    BoostedTreesCalculateBestFeatureSplitV2: {
        num_features: number;
        logits_dimension: number;
    };
    BoostedTreesCalculateBestGainsPerFeature: {
        max_splits: number;
        num_features: number;
    };
    BoostedTreesCenterBias: {};
    BoostedTreesCreateEnsemble: {};
    BoostedTreesCreateQuantileStreamResource: {
        max_elements: number;
    };
    BoostedTreesDeserializeEnsemble: {};
    BoostedTreesEnsembleResourceHandleOp: {
        container: string;
        shared_name: string;
    };
    BoostedTreesExampleDebugOutputs: {
        num_bucketized_features: number;
        logits_dimension: number;
    };
    BoostedTreesFlushQuantileSummaries: {
        num_features: number;
    };
    BoostedTreesGetEnsembleStates: {};
    BoostedTreesMakeQuantileSummaries: {
        num_features: number;
    };
    BoostedTreesMakeStatsSummary: {
        max_splits: number;
        num_buckets: number;
        num_features: number;
    };
    BoostedTreesPredict: {
        num_bucketized_features: number;
        logits_dimension: number;
    };
    BoostedTreesQuantileStreamResourceAddSummaries: {
        num_features: number;
    };
    BoostedTreesQuantileStreamResourceDeserialize: {
        num_streams: number;
    };
    BoostedTreesQuantileStreamResourceFlush: {
        generate_quantiles: boolean;
    };
    BoostedTreesQuantileStreamResourceGetBucketBoundaries: {
        num_features: number;
    };
    BoostedTreesQuantileStreamResourceHandleOp: {
        container: string;
        shared_name: string;
    };
    BoostedTreesSerializeEnsemble: {};
    BoostedTreesSparseAggregateStats: {
        max_splits: number;
        num_buckets: number;
    };
    BoostedTreesSparseCalculateBestFeatureSplit: {
        logits_dimension: number;
        split_type: "inequality";
    };
    BoostedTreesTrainingPredict: {
        num_bucketized_features: number;
        logits_dimension: number;
    };
    BoostedTreesUpdateEnsemble: {
        pruning_mode: number;
        num_features: number;
    };
    BoostedTreesUpdateEnsembleV2: {
        num_features: number;
        logits_dimension: number;
        num_groups: number;
    };
    BroadcastArgs: {
        T: DType;
    };
    BroadcastGradientArgs: {
        T: DType;
    };
    BroadcastTo: {
        T: DType;
        Tidx: DType;
    };
    Bucketize: {
        T: DType;
        boundaries: readonly number[];
    };
    BytesProducedStatsDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    CSRSparseMatrixComponents: {
        type: DType;
    };
    CSRSparseMatrixToDense: {
        type: DType;
    };
    CSRSparseMatrixToSparseTensor: {
        type: DType;
    };
    CSVDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    CSVDatasetV2: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    CTCBeamSearchDecoder: {
        beam_width: number;
        top_paths: number;
        merge_repeated: boolean;
        T: DType;
    };
    CTCGreedyDecoder: {
        merge_repeated: boolean;
        blank_index: number;
        T: DType;
    };
    CTCLoss: {
        preprocess_collapse_repeated: boolean;
        ctc_merge_repeated: boolean;
        ignore_longer_outputs_than_inputs: boolean;
        T: DType;
    };
    CTCLossV2: {
        preprocess_collapse_repeated: boolean;
        ctc_merge_repeated: boolean;
        ignore_longer_outputs_than_inputs: boolean;
    };
    CacheDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    CacheDatasetV2: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    Case: {
        Tin: readonly DType[];
        Tout: readonly DType[];
        branches: readonly FunctionRef[];
        output_shapes: readonly TensorShape[];
    };
    Cast: {
        SrcT: DType;
        DstT: DType;
        Truncate: boolean;
    };
    Ceil: {
        T: DType;
    };
    CheckNumerics: {
        T: DType;
        message: string;
    };
    CheckNumericsV2: {
        T: DType;
        message: string;
    };
    CheckPinned: {
        T: DType;
    };
    Cholesky: {
        T: DType;
    };
    CholeskyGrad: {
        T: DType;
    };
    ChooseFastestBranchDataset: {
        Targuments: readonly DType[];
        num_elements_per_branch: number;
        branches: readonly FunctionRef[];
        other_arguments_lengths: readonly number[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    ChooseFastestDataset: {
        N: number;
        num_experiments: number;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    ClipByValue: {
        T: DType;
    };
    CloseSummaryWriter: {};
    CollectiveAllToAllV2: {
        T: DType;
        communication_hint: string;
        timeout_seconds: number;
        is_stateless: boolean;
        Nordering_token: number;
    };
    CollectiveAllToAllV3: {
        T: DType;
        timeout_seconds: number;
    };
    CollectiveAssignGroupV2: {};
    CollectiveBcastRecv: {
        T: DType;
        group_size: number;
        group_key: number;
        instance_key: number;
        shape: TensorShape;
        communication_hint: string;
        timeout_seconds: number;
    };
    CollectiveBcastRecvV2: {
        T: DType;
        Tshape: DType;
        communication_hint: string;
        timeout_seconds: number;
    };
    CollectiveBcastSend: {
        T: DType;
        group_size: number;
        group_key: number;
        instance_key: number;
        shape: TensorShape;
        communication_hint: string;
        timeout_seconds: number;
    };
    CollectiveBcastSendV2: {
        T: DType;
        communication_hint: string;
        timeout_seconds: number;
    };
    CollectiveGather: {
        T: DType;
        group_size: number;
        group_key: number;
        instance_key: number;
        shape: TensorShape;
        communication_hint: string;
        timeout_seconds: number;
    };
    CollectiveGatherV2: {
        T: DType;
        communication_hint: string;
        timeout_seconds: number;
        is_stateless: boolean;
        Nordering_token: number;
    };
    CollectiveInitializeCommunicator: {
        communication_hint: string;
        timeout_seconds: number;
    };
    CollectivePermute: {
        T: DType;
    };
    CollectiveReduce: {
        T: DType;
        group_size: number;
        group_key: number;
        instance_key: number;
        merge_op: "Min" | "Max" | "Mul" | "Add";
        final_op: "Id" | "Div";
        subdiv_offsets: readonly number[];
        wait_for: readonly number[];
        communication_hint: string;
        timeout_seconds: number;
    };
    CollectiveReduceScatterV2: {
        T: DType;
        merge_op: "Min" | "Max" | "Mul" | "Add";
        final_op: "Id" | "Div";
        communication_hint: string;
        timeout_seconds: number;
        is_stateless: boolean;
        Nordering_token: number;
        max_subdivs_per_device: number;
    };
    CollectiveReduceV2: {
        T: DType;
        merge_op: "Min" | "Max" | "Mul" | "Add";
        final_op: "Id" | "Div";
        communication_hint: string;
        timeout_seconds: number;
        is_stateless: boolean;
        Nordering_token: number;
        max_subdivs_per_device: number;
    };
    CollectiveReduceV3: {
        T: DType;
        reduction: "Min" | "Max" | "Mul" | "Add";
        timeout_seconds: number;
    };
    CombinedNonMaxSuppression: {
        pad_per_class: boolean;
        clip_boxes: boolean;
    };
    Complex: {
        T: DType;
        Tout: DType;
    };
    ComplexAbs: {
        T: DType;
        Tout: DType;
    };
    CompositeTensorVariantFromComponents: {
        metadata: string;
        Tcomponents: readonly DType[];
    };
    CompositeTensorVariantToComponents: {
        metadata: string;
        Tcomponents: readonly DType[];
    };
    CompressElement: {
        input_types: readonly DType[];
    };
    ComputeAccidentalHits: {
        num_true: number;
        seed: number | bigint;
        seed2: number | bigint;
    };
    ComputeBatchSize: {};
    Concat: {
        N: number;
        T: DType;
    };
    ConcatOffset: {
        N: number;
        shape_type: DType;
    };
    ConcatV2: {
        N: number;
        T: DType;
        Tidx: DType;
    };
    ConcatenateDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    ConditionalAccumulator: {
        dtype: DType;
        shape: TensorShape;
        container: string;
        shared_name: string;
        reduction_type: "MEAN" | "SUM";
    };
    Conj: {
        T: DType;
    };
    ConjugateTranspose: {
        T: DType;
        Tperm: DType;
    };
    Const: {
        value: Tensor;
        dtype: DType;
    };
    ConsumeMutexLock: {};
    ControlTrigger: {};
    Conv: {
        T: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID" | "EXPLICIT";
        explicit_paddings: readonly number[];
        data_format: "CHANNELS_FIRST" | "CHANNELS_LAST";
        dilations: readonly number[];
        batch_dims: number;
        groups: number;
    };
    Conv2D: {
        T: DType;
        strides: readonly number[];
        use_cudnn_on_gpu: boolean;
        padding: "SAME" | "VALID" | "EXPLICIT";
        explicit_paddings: readonly number[];
        data_format: "NHWC" | "NCHW";
        dilations: readonly number[];
    };
    Conv2DBackpropFilter: {
        T: DType;
        strides: readonly number[];
        use_cudnn_on_gpu: boolean;
        padding: "SAME" | "VALID" | "EXPLICIT";
        explicit_paddings: readonly number[];
        data_format: "NHWC" | "NCHW";
        dilations: readonly number[];
    };
    Conv2DBackpropFilterV2: {
        T: DType;
        strides: readonly number[];
        use_cudnn_on_gpu: boolean;
        padding: "SAME" | "VALID" | "EXPLICIT";
        explicit_paddings: readonly number[];
        data_format: "NHWC" | "NCHW";
        dilations: readonly number[];
    };
    Conv2DBackpropInput: {
        T: DType;
        strides: readonly number[];
        use_cudnn_on_gpu: boolean;
        padding: "SAME" | "VALID" | "EXPLICIT";
        explicit_paddings: readonly number[];
        data_format: "NHWC" | "NCHW";
        dilations: readonly number[];
    };
    Conv2DBackpropInputV2: {
        T: DType;
        strides: readonly number[];
        use_cudnn_on_gpu: boolean;
        padding: "SAME" | "VALID" | "EXPLICIT";
        explicit_paddings: readonly number[];
        data_format: "NHWC" | "NCHW";
        dilations: readonly number[];
    };
    Conv3D: {
        T: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        data_format: "NDHWC" | "NCDHW";
        dilations: readonly number[];
    };
    Conv3DBackpropFilter: {
        T: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        dilations: readonly number[];
    };
    Conv3DBackpropFilterV2: {
        T: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        data_format: "NDHWC" | "NCDHW";
        dilations: readonly number[];
    };
    Conv3DBackpropInput: {
        T: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        dilations: readonly number[];
    };
    Conv3DBackpropInputV2: {
        T: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        data_format: "NDHWC" | "NCDHW";
        dilations: readonly number[];
        Tshape: DType;
    };
    ConvertToCooTensor: {
        sample_count: number;
        combiner: string;
    };
    Copy: {
        T: DType;
        tensor_name: string;
        debug_ops_spec: readonly string[];
    };
    CopyHost: {
        T: DType;
        tensor_name: string;
        debug_ops_spec: readonly string[];
    };
    Cos: {
        T: DType;
    };
    Cosh: {
        T: DType;
    };
    CountUpTo: {
        limit: number;
        T: DType;
    };
    CreateSummaryDbWriter: {};
    CreateSummaryFileWriter: {};
    CropAndResize: {
        T: DType;
        method: "bilinear" | "nearest";
        extrapolation_value: number;
    };
    CropAndResizeGradBoxes: {
        T: DType;
        method: "bilinear";
    };
    CropAndResizeGradImage: {
        T: DType;
        method: "bilinear" | "nearest";
    };
    Cross: {
        T: DType;
    };
    CrossReplicaSum: {
        T: DType;
    };
    CudnnRNN: {
        T: DType;
        rnn_mode: "rnn_relu" | "rnn_tanh" | "lstm" | "gru";
        input_mode: "linear_input" | "skip_input" | "auto_select";
        direction: "unidirectional" | "bidirectional";
        dropout: number;
        seed: number | bigint;
        seed2: number | bigint;
        is_training: boolean;
    };
    CudnnRNNBackprop: {
        T: DType;
        rnn_mode: "rnn_relu" | "rnn_tanh" | "lstm" | "gru";
        input_mode: "linear_input" | "skip_input" | "auto_select";
        direction: "unidirectional" | "bidirectional";
        dropout: number;
        seed: number | bigint;
        seed2: number | bigint;
    };
    CudnnRNNBackpropV2: {
        T: DType;
        rnn_mode: "rnn_relu" | "rnn_tanh" | "lstm" | "gru";
        input_mode: "linear_input" | "skip_input" | "auto_select";
        direction: "unidirectional" | "bidirectional";
        dropout: number;
        seed: number | bigint;
        seed2: number | bigint;
    };
    CudnnRNNBackpropV3: {
        T: DType;
        rnn_mode: "rnn_relu" | "rnn_tanh" | "lstm" | "gru";
        input_mode: "linear_input" | "skip_input" | "auto_select";
        direction: "unidirectional" | "bidirectional";
        dropout: number;
        seed: number | bigint;
        seed2: number | bigint;
        num_proj: number;
        time_major: boolean;
    };
    CudnnRNNCanonicalToParams: {
        T: DType;
        num_params: number;
        rnn_mode: "rnn_relu" | "rnn_tanh" | "lstm" | "gru";
        input_mode: "linear_input" | "skip_input" | "auto_select";
        direction: "unidirectional" | "bidirectional";
        dropout: number;
        seed: number | bigint;
        seed2: number | bigint;
    };
    CudnnRNNCanonicalToParamsV2: {
        T: DType;
        num_params_weights: number;
        num_params_biases: number;
        rnn_mode: "rnn_relu" | "rnn_tanh" | "lstm" | "gru";
        input_mode: "linear_input" | "skip_input" | "auto_select";
        direction: "unidirectional" | "bidirectional";
        dropout: number;
        seed: number | bigint;
        seed2: number | bigint;
        num_proj: number;
    };
    CudnnRNNParamsSize: {
        T: DType;
        S: DType;
        rnn_mode: "rnn_relu" | "rnn_tanh" | "lstm" | "gru";
        input_mode: "linear_input" | "skip_input" | "auto_select";
        direction: "unidirectional" | "bidirectional";
        dropout: number;
        seed: number | bigint;
        seed2: number | bigint;
        num_proj: number;
    };
    CudnnRNNParamsToCanonical: {
        T: DType;
        num_params: number;
        rnn_mode: "rnn_relu" | "rnn_tanh" | "lstm" | "gru";
        input_mode: "linear_input" | "skip_input" | "auto_select";
        direction: "unidirectional" | "bidirectional";
        dropout: number;
        seed: number | bigint;
        seed2: number | bigint;
    };
    CudnnRNNParamsToCanonicalV2: {
        T: DType;
        num_params_weights: number;
        num_params_biases: number;
        rnn_mode: "rnn_relu" | "rnn_tanh" | "lstm" | "gru";
        input_mode: "linear_input" | "skip_input" | "auto_select";
        direction: "unidirectional" | "bidirectional";
        dropout: number;
        seed: number | bigint;
        seed2: number | bigint;
        num_proj: number;
    };
    CudnnRNNV2: {
        T: DType;
        rnn_mode: "rnn_relu" | "rnn_tanh" | "lstm" | "gru";
        input_mode: "linear_input" | "skip_input" | "auto_select";
        direction: "unidirectional" | "bidirectional";
        dropout: number;
        seed: number | bigint;
        seed2: number | bigint;
        is_training: boolean;
    };
    CudnnRNNV3: {
        T: DType;
        rnn_mode: "rnn_relu" | "rnn_tanh" | "lstm" | "gru";
        input_mode: "linear_input" | "skip_input" | "auto_select";
        direction: "unidirectional" | "bidirectional";
        dropout: number;
        seed: number | bigint;
        seed2: number | bigint;
        num_proj: number;
        is_training: boolean;
        time_major: boolean;
    };
    Cumprod: {
        exclusive: boolean;
        reverse: boolean;
        T: DType;
        Tidx: DType;
    };
    Cumsum: {
        exclusive: boolean;
        reverse: boolean;
        T: DType;
        Tidx: DType;
    };
    CumulativeLogsumexp: {
        exclusive: boolean;
        reverse: boolean;
        T: DType;
        Tidx: DType;
    };
    DataFormatDimMap: {
        T: DType;
        src_format: string;
        dst_format: string;
    };
    DataFormatVecPermute: {
        T: DType;
        src_format: string;
        dst_format: string;
    };
    DataServiceDataset: {
        task_refresh_interval_hint_ms: number;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        data_transfer_protocol: string;
        target_workers: string;
        cross_trainer_cache_options: string;
    };
    DataServiceDatasetV2: {
        task_refresh_interval_hint_ms: number;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        data_transfer_protocol: string;
        target_workers: string;
        cross_trainer_cache_options: string;
    };
    DataServiceDatasetV3: {
        task_refresh_interval_hint_ms: number;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        data_transfer_protocol: string;
        target_workers: string;
        uncompress: boolean;
        uncompress_fn: FunctionRef;
        cross_trainer_cache_options: string;
    };
    DataServiceDatasetV4: {
        task_refresh_interval_hint_ms: number;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        data_transfer_protocol: string;
        target_workers: string;
        uncompress: boolean;
        uncompress_fn: FunctionRef;
        cross_trainer_cache_options: string;
    };
    DatasetCardinality: {
        cardinality_options: string;
    };
    DatasetFingerprint: {};
    DatasetFromGraph: {};
    DatasetToGraph: {
        stateful_whitelist: readonly string[];
        allow_stateful: boolean;
        strip_device_assignment: boolean;
    };
    DatasetToGraphV2: {
        external_state_policy: number;
        strip_device_assignment: boolean;
    };
    DatasetToSingleElement: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    DatasetToTFRecord: {};
    Dawsn: {
        T: DType;
    };
    DebugGradientIdentity: {
        T: DType;
    };
    DebugGradientRefIdentity: {
        T: DType;
    };
    DebugIdentity: {
        T: DType;
        device_name: string;
        tensor_name: string;
        debug_urls: readonly string[];
        gated_grpc: boolean;
    };
    DebugIdentityV2: {
        T: DType;
        tfdbg_context_id: string;
        op_name: string;
        output_slot: number;
        tensor_debug_mode: number;
        debug_urls: readonly string[];
        circular_buffer_size: number;
        tfdbg_run_id: string;
    };
    DebugIdentityV3: {
        T: DType;
        device_name: string;
        tensor_name: string;
        io_of_node: string;
        is_input: boolean;
        io_index: number;
        debug_urls: readonly string[];
        gated_grpc: boolean;
    };
    DebugNanCount: {
        T: DType;
        device_name: string;
        tensor_name: string;
        debug_urls: readonly string[];
        gated_grpc: boolean;
    };
    DebugNumericSummary: {
        T: DType;
        device_name: string;
        tensor_name: string;
        debug_urls: readonly string[];
        lower_bound: number;
        upper_bound: number;
        mute_if_healthy: boolean;
        gated_grpc: boolean;
    };
    DebugNumericSummaryV2: {
        output_dtype: DType;
        T: DType;
        tensor_debug_mode: number;
        tensor_id: number;
    };
    DecodeAndCropJpeg: {
        channels: number;
        ratio: number;
        fancy_upscaling: boolean;
        try_recover_truncated: boolean;
        acceptable_fraction: number;
        dct_method: string;
    };
    DecodeBase64: {};
    DecodeBmp: {
        channels: number;
    };
    DecodeCSV: {
        OUT_TYPE: readonly DType[];
        field_delim: string;
        use_quote_delim: boolean;
        na_value: string;
        select_cols: readonly number[];
    };
    DecodeCompressed: {
        compression_type: string;
    };
    DecodeGif: {};
    DecodeImage: {
        channels: number;
        dtype: DType;
        expand_animations: boolean;
    };
    DecodeJSONExample: {};
    DecodeJpeg: {
        channels: number;
        ratio: number;
        fancy_upscaling: boolean;
        try_recover_truncated: boolean;
        acceptable_fraction: number;
        dct_method: string;
    };
    DecodePaddedRaw: {
        out_type: DType;
        little_endian: boolean;
    };
    DecodePng: {
        channels: number;
        dtype: DType;
    };
    DecodeProtoV2: {
        message_type: string;
        field_names: readonly string[];
        output_types: readonly DType[];
        descriptor_source: string;
        message_format: string;
        sanitize: boolean;
    };
    DecodeRaw: {
        out_type: DType;
        little_endian: boolean;
    };
    DecodeWav: {
        desired_channels: number;
        desired_samples: number;
    };
    DeepCopy: {
        T: DType;
    };
    DeleteIterator: {};
    DeleteMemoryCache: {};
    DeleteMultiDeviceIterator: {
        N: number;
    };
    DeleteRandomSeedGenerator: {};
    DeleteSeedGenerator: {};
    DeleteSessionTensor: {};
    DenseBincount: {
        Tidx: DType;
        T: DType;
        binary_output: boolean;
    };
    DenseCountSparseOutput: {
        T: DType;
        minlength: number;
        maxlength: number;
        binary_output: boolean;
        output_type: DType;
    };
    DenseToCSRSparseMatrix: {
        T: DType;
    };
    DenseToDenseSetOperation: {
        set_operation: string;
        validate_indices: boolean;
        T: DType;
    };
    DenseToSparseBatchDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    DenseToSparseSetOperation: {
        set_operation: string;
        validate_indices: boolean;
        T: DType;
    };
    DepthToSpace: {
        T: DType;
        block_size: number;
        data_format: "NHWC" | "NCHW" | "NCHW_VECT_C";
    };
    DepthwiseConv2dNative: {
        T: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID" | "EXPLICIT";
        explicit_paddings: readonly number[];
        data_format: "NHWC" | "NCHW";
        dilations: readonly number[];
    };
    DepthwiseConv2dNativeBackpropFilter: {
        T: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID" | "EXPLICIT";
        explicit_paddings: readonly number[];
        data_format: "NHWC" | "NCHW";
        dilations: readonly number[];
    };
    DepthwiseConv2dNativeBackpropInput: {
        T: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID" | "EXPLICIT";
        explicit_paddings: readonly number[];
        data_format: "NHWC" | "NCHW";
        dilations: readonly number[];
    };
    Dequantize: {
        T: DType;
        mode: "MIN_COMBINED" | "MIN_FIRST" | "SCALED";
        narrow_range: boolean;
        axis: number;
        dtype: DType;
    };
    DeserializeIterator: {};
    DeserializeManySparse: {
        dtype: DType;
    };
    DeserializeSparse: {
        dtype: DType;
        Tserialized: DType;
    };
    DestroyResourceOp: {
        ignore_lookup_error: boolean;
    };
    DestroyTemporaryVariable: {
        T: DType;
        var_name: string;
    };
    DeviceIndex: {
        device_names: readonly string[];
    };
    Diag: {
        T: DType;
    };
    DiagPart: {
        T: DType;
    };
    Digamma: {
        T: DType;
    };
    Dilation2D: {
        T: DType;
        strides: readonly number[];
        rates: readonly number[];
        padding: "SAME" | "VALID";
    };
    Dilation2DBackpropFilter: {
        T: DType;
        strides: readonly number[];
        rates: readonly number[];
        padding: "SAME" | "VALID";
    };
    Dilation2DBackpropInput: {
        T: DType;
        strides: readonly number[];
        rates: readonly number[];
        padding: "SAME" | "VALID";
    };
    DirectedInterleaveDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        N: number;
        stop_on_empty_dataset: boolean;
    };
    DisableCopyOnRead: {};
    DistributedSave: {
        metadata: string;
    };
    Div: {
        T: DType;
    };
    DivNoNan: {
        T: DType;
    };
    DrawBoundingBoxes: {
        T: DType;
    };
    DrawBoundingBoxesV2: {
        T: DType;
    };
    DummyIterationCounter: {};
    DummyMemoryCache: {};
    DummySeedGenerator: {};
    DynamicPartition: {
        num_partitions: number;
        T: DType;
    };
    DynamicStitch: {
        N: number;
        T: DType;
    };
    EagerPyFunc: {
        token: string;
        is_async: boolean;
        Tin: readonly DType[];
        Tout: readonly DType[];
    };
    EditDistance: {
        normalize: boolean;
        T: DType;
    };
    Eig: {
        compute_v: boolean;
        T: DType;
        Tout: DType;
    };
    Einsum: {
        equation: string;
        N: number;
        T: DType;
    };
    Elu: {
        T: DType;
    };
    EluGrad: {
        T: DType;
    };
    Empty: {
        dtype: DType;
        init: boolean;
    };
    EmptyTensorList: {
        element_dtype: DType;
        shape_type: DType;
    };
    EmptyTensorMap: {};
    EncodeBase64: {
        pad: boolean;
    };
    EncodeJpeg: {
        format: "" | "grayscale" | "rgb";
        quality: number;
        progressive: boolean;
        optimize_size: boolean;
        chroma_downsampling: boolean;
        density_unit: "in" | "cm";
        x_density: number;
        y_density: number;
        xmp_metadata: string;
    };
    EncodeJpegVariableQuality: {};
    EncodePng: {
        compression: number;
        T: DType;
    };
    EncodeProto: {
        field_names: readonly string[];
        message_type: string;
        descriptor_source: string;
        Tinput_types: readonly DType[];
    };
    EncodeWav: {};
    EnsureShape: {
        shape: TensorShape;
        T: DType;
    };
    Enter: {
        T: DType;
        frame_name: string;
        is_constant: boolean;
        parallel_iterations: number;
    };
    Equal: {
        T: DType;
        incompatible_shape_error: boolean;
    };
    Erf: {
        T: DType;
    };
    Erfc: {
        T: DType;
    };
    Erfinv: {
        T: DType;
    };
    EuclideanNorm: {
        keep_dims: boolean;
        T: DType;
        Tidx: DType;
    };
    Exit: {
        T: DType;
    };
    Exp: {
        T: DType;
    };
    ExpandDims: {
        T: DType;
        Tdim: DType;
    };
    Expint: {
        T: DType;
    };
    Expm1: {
        T: DType;
    };
    ExtractGlimpse: {
        centered: boolean;
        normalized: boolean;
        uniform_noise: boolean;
        noise: string;
    };
    ExtractGlimpseV2: {
        centered: boolean;
        normalized: boolean;
        uniform_noise: boolean;
        noise: string;
    };
    ExtractImagePatches: {
        ksizes: readonly number[];
        strides: readonly number[];
        rates: readonly number[];
        T: DType;
        padding: "SAME" | "VALID";
    };
    ExtractJpegShape: {
        output_type: DType;
    };
    ExtractVolumePatches: {
        ksizes: readonly number[];
        strides: readonly number[];
        T: DType;
        padding: "SAME" | "VALID";
    };
    FFT: {
        Tcomplex: DType;
    };
    FFT2D: {
        Tcomplex: DType;
    };
    FFT3D: {
        Tcomplex: DType;
    };
    FFTND: {
        Tcomplex: DType;
    };
    FIFOQueue: {
        component_types: readonly DType[];
        shapes: readonly TensorShape[];
        capacity: number;
        container: string;
        shared_name: string;
    };
    FIFOQueueV2: {
        component_types: readonly DType[];
        shapes: readonly TensorShape[];
        capacity: number;
        container: string;
        shared_name: string;
    };
    Fact: {};
    FakeParam: {
        dtype: DType;
        shape: TensorShape;
    };
    FakeQuantWithMinMaxArgs: {
        min: number;
        max: number;
        num_bits: number;
        narrow_range: boolean;
    };
    FakeQuantWithMinMaxArgsGradient: {
        min: number;
        max: number;
        num_bits: number;
        narrow_range: boolean;
    };
    FakeQuantWithMinMaxVars: {
        num_bits: number;
        narrow_range: boolean;
    };
    FakeQuantWithMinMaxVarsGradient: {
        num_bits: number;
        narrow_range: boolean;
    };
    FakeQuantWithMinMaxVarsPerChannel: {
        num_bits: number;
        narrow_range: boolean;
    };
    FakeQuantWithMinMaxVarsPerChannelGradient: {
        num_bits: number;
        narrow_range: boolean;
    };
    FakeQueue: {};
    FileSystemSetConfiguration: {};
    Fill: {
        T: DType;
        index_type: DType;
    };
    FilterByLastComponentDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    FilterDataset: {
        predicate: FunctionRef;
        Targuments: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    FinalizeDataset: {
        has_captured_ref: boolean;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    Fingerprint: {
        T: DType;
    };
    FixedLengthRecordDataset: {
        metadata: string;
    };
    FixedLengthRecordDatasetV2: {
        metadata: string;
    };
    FixedLengthRecordReader: {
        header_bytes: number;
        record_bytes: number;
        footer_bytes: number;
        hop_bytes: number;
        container: string;
        shared_name: string;
    };
    FixedLengthRecordReaderV2: {
        header_bytes: number;
        record_bytes: number;
        footer_bytes: number;
        hop_bytes: number;
        container: string;
        shared_name: string;
        encoding: string;
    };
    FixedUnigramCandidateSampler: {
        num_true: number;
        num_sampled: number;
        unique: boolean;
        range_max: number;
        vocab_file: string;
        distortion: number;
        num_reserved_ids: number;
        num_shards: number;
        shard: number;
        unigrams: readonly number[];
        seed: number | bigint;
        seed2: number | bigint;
    };
    FlatMapDataset: {
        f: FunctionRef;
        Targuments: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    Floor: {
        T: DType;
    };
    FloorDiv: {
        T: DType;
    };
    FloorMod: {
        T: DType;
    };
    FlushSummaryWriter: {};
    For: {
        T: readonly DType[];
        body: FunctionRef;
    };
    FractionalAvgPool: {
        pooling_ratio: readonly number[];
        pseudo_random: boolean;
        overlapping: boolean;
        deterministic: boolean;
        seed: number | bigint;
        seed2: number | bigint;
        T: DType;
    };
    FractionalAvgPoolGrad: {
        overlapping: boolean;
        T: DType;
    };
    FractionalMaxPool: {
        pooling_ratio: readonly number[];
        pseudo_random: boolean;
        overlapping: boolean;
        deterministic: boolean;
        seed: number | bigint;
        seed2: number | bigint;
        T: DType;
    };
    FractionalMaxPoolGrad: {
        overlapping: boolean;
        T: DType;
    };
    FresnelCos: {
        T: DType;
    };
    FresnelSin: {
        T: DType;
    };
    FusedBatchNorm: {
        T: DType;
        epsilon: number;
        exponential_avg_factor: number;
        data_format: "NHWC" | "NCHW";
        is_training: boolean;
    };
    FusedBatchNormGrad: {
        T: DType;
        epsilon: number;
        data_format: "NHWC" | "NCHW";
        is_training: boolean;
    };
    FusedBatchNormGradV2: {
        T: DType;
        U: DType;
        epsilon: number;
        data_format: "NHWC" | "NCHW";
        is_training: boolean;
    };
    FusedBatchNormGradV3: {
        T: DType;
        U: DType;
        epsilon: number;
        data_format: "NHWC" | "NCHW" | "NDHWC" | "NCDHW";
        is_training: boolean;
    };
    FusedBatchNormV2: {
        T: DType;
        U: DType;
        epsilon: number;
        exponential_avg_factor: number;
        data_format: "NHWC" | "NCHW";
        is_training: boolean;
    };
    FusedBatchNormV3: {
        T: DType;
        U: DType;
        epsilon: number;
        exponential_avg_factor: number;
        data_format: "NHWC" | "NCHW" | "NDHWC" | "NCDHW";
        is_training: boolean;
    };
    FusedDepthwiseConv2dNative: {
        T: DType;
        num_args: number;
        strides: readonly number[];
        padding: "SAME" | "VALID" | "EXPLICIT";
        explicit_paddings: readonly number[];
        data_format: "NHWC" | "NCHW";
        dilations: readonly number[];
        fused_ops: readonly string[];
        epsilon: number;
        leakyrelu_alpha: number;
    };
    FusedPadConv2D: {
        T: DType;
        mode: "REFLECT" | "SYMMETRIC";
        strides: readonly number[];
        padding: "SAME" | "VALID";
    };
    FusedResizeAndPadConv2D: {
        T: DType;
        resize_align_corners: boolean;
        mode: "REFLECT" | "SYMMETRIC";
        strides: readonly number[];
        padding: "SAME" | "VALID";
    };
    GRUBlockCell: {
        T: DType;
    };
    GRUBlockCellGrad: {
        T: DType;
    };
    Gather: {
        validate_indices: boolean;
        Tparams: DType;
        Tindices: DType;
    };
    GatherNd: {
        Tparams: DType;
        Tindices: DType;
        bad_indices_policy: string;
    };
    GatherV2: {
        batch_dims: number;
        Tparams: DType;
        Tindices: DType;
        Taxis: DType;
    };
    GenerateBoundingBoxProposals: {
        post_nms_topn: number;
    };
    GenerateVocabRemapping: {
        new_vocab_offset: number;
        num_new_vocab: number;
        old_vocab_size: number;
    };
    GeneratorDataset: {
        init_func: FunctionRef;
        next_func: FunctionRef;
        finalize_func: FunctionRef;
        Tinit_func_args: readonly DType[];
        Tnext_func_args: readonly DType[];
        Tfinalize_func_args: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    GetElementAtIndex: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    GetMinibatchSplitsWithPhysicalReplica: {
        sample_count: number;
        num_replica: number;
        table_vocab_size: number;
        feature_width: number;
        num_sc_per_chip: number;
        table_name: string;
        mini_batch_splits: string;
    };
    GetMinibatchesInCsrWithPhysicalReplica: {
        sample_count: number;
        num_replica: number;
        max_minibatches_per_sc: number;
        max_ids_per_chip_per_sample: number;
        table_vocab_size: number;
        feature_width: number;
        num_sc_per_chip: number;
        table_name: string;
        mini_batch_in_csr: string;
    };
    GetOptions: {};
    GetSessionHandle: {
        T: DType;
    };
    GetSessionHandleV2: {
        T: DType;
    };
    GetSessionTensor: {
        dtype: DType;
    };
    GlobalIterId: {};
    GlobalShuffleDataset: {
        reshuffle_each_iteration: boolean;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    Greater: {
        T: DType;
    };
    GreaterEqual: {
        T: DType;
    };
    GroupByReducerDataset: {
        key_func: FunctionRef;
        init_func: FunctionRef;
        reduce_func: FunctionRef;
        finalize_func: FunctionRef;
        Tkey_func_other_arguments: readonly DType[];
        Tinit_func_other_arguments: readonly DType[];
        Treduce_func_other_arguments: readonly DType[];
        Tfinalize_func_other_arguments: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    GroupByWindowDataset: {
        key_func: FunctionRef;
        reduce_func: FunctionRef;
        window_size_func: FunctionRef;
        Tkey_func_other_arguments: readonly DType[];
        Treduce_func_other_arguments: readonly DType[];
        Twindow_size_func_other_arguments: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    GuaranteeConst: {
        T: DType;
    };
    HSVToRGB: {
        T: DType;
    };
    HashTable: {
        container: string;
        shared_name: string;
        use_node_name_sharing: boolean;
        key_dtype: DType;
        value_dtype: DType;
    };
    HashTableV2: {
        container: string;
        shared_name: string;
        use_node_name_sharing: boolean;
        key_dtype: DType;
        value_dtype: DType;
    };
    HistogramFixedWidth: {
        T: DType;
        dtype: DType;
    };
    HistogramSummary: {
        T: DType;
    };
    IFFT: {
        Tcomplex: DType;
    };
    IFFT2D: {
        Tcomplex: DType;
    };
    IFFT3D: {
        Tcomplex: DType;
    };
    IFFTND: {
        Tcomplex: DType;
    };
    IRFFT: {
        Treal: DType;
        Tcomplex: DType;
    };
    IRFFT2D: {
        Treal: DType;
        Tcomplex: DType;
    };
    IRFFT3D: {
        Treal: DType;
        Tcomplex: DType;
    };
    IRFFTND: {
        Treal: DType;
        Tcomplex: DType;
    };
    Identity: {
        T: DType;
    };
    IdentityN: {
        T: readonly DType[];
    };
    IdentityReader: {
        container: string;
        shared_name: string;
    };
    IdentityReaderV2: {
        container: string;
        shared_name: string;
    };
    If: {
        Tcond: DType;
        Tin: readonly DType[];
        Tout: readonly DType[];
        then_branch: FunctionRef;
        else_branch: FunctionRef;
        output_shapes: readonly TensorShape[];
    };
    Igamma: {
        T: DType;
    };
    IgammaGradA: {
        T: DType;
    };
    Igammac: {
        T: DType;
    };
    IgnoreErrorsDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        log_warning: boolean;
    };
    Imag: {
        T: DType;
        Tout: DType;
    };
    ImageProjectiveTransformV2: {
        dtype: DType;
        interpolation: string;
        fill_mode: string;
    };
    ImageProjectiveTransformV3: {
        dtype: DType;
        interpolation: string;
        fill_mode: string;
    };
    ImageSummary: {
        max_images: number;
        T: DType;
        bad_color: Tensor;
    };
    ImmutableConst: {
        dtype: DType;
        shape: TensorShape;
        memory_region_name: string;
    };
    ImportEvent: {};
    InTopK: {
        k: number;
        T: DType;
    };
    InTopKV2: {
        T: DType;
    };
    IndexFlatMapDataset: {
        map_func: FunctionRef;
        index_map_func: FunctionRef;
        Tmap_func_args: readonly DType[];
        Tindex_map_func_args: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    InfeedDequeue: {
        dtype: DType;
        shape: TensorShape;
    };
    InfeedDequeueTuple: {
        dtypes: readonly DType[];
        shapes: readonly TensorShape[];
    };
    InfeedEnqueue: {
        dtype: DType;
        shape: TensorShape;
        layout: readonly number[];
        device_ordinal: number;
    };
    InfeedEnqueuePrelinearizedBuffer: {
        device_ordinal: number;
    };
    InfeedEnqueueTuple: {
        dtypes: readonly DType[];
        shapes: readonly TensorShape[];
        layouts: readonly number[];
        device_ordinal: number;
    };
    InitializeTable: {
        Tkey: DType;
        Tval: DType;
    };
    InitializeTableFromDataset: {};
    InitializeTableFromTextFile: {
        key_index: number;
        value_index: number;
        vocab_size: number;
        delimiter: string;
        offset: number;
    };
    InitializeTableFromTextFileV2: {
        key_index: number;
        value_index: number;
        vocab_size: number;
        delimiter: string;
        offset: number;
    };
    InitializeTableV2: {
        Tkey: DType;
        Tval: DType;
    };
    InplaceAdd: {
        T: DType;
    };
    InplaceSub: {
        T: DType;
    };
    InplaceUpdate: {
        T: DType;
    };
    InterleaveDataset: {
        f: FunctionRef;
        Targuments: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    Inv: {
        T: DType;
    };
    InvGrad: {
        T: DType;
    };
    Invert: {
        T: DType;
    };
    InvertPermutation: {
        T: DType;
    };
    IsBoostedTreesEnsembleInitialized: {};
    IsBoostedTreesQuantileStreamResourceInitialized: {};
    IsFinite: {
        T: DType;
    };
    IsInf: {
        T: DType;
    };
    IsNan: {
        T: DType;
    };
    IsVariableInitialized: {
        dtype: DType;
    };
    IsotonicRegression: {
        T: DType;
        output_dtype: DType;
    };
    Iterator: {
        shared_name: string;
        container: string;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    IteratorFromStringHandle: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    IteratorFromStringHandleV2: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    IteratorGetDevice: {};
    IteratorGetModelProto: {};
    IteratorGetNext: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    IteratorGetNextAsOptional: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    IteratorGetNextSync: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    IteratorToStringHandle: {};
    IteratorV2: {
        shared_name: string;
        container: string;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    KMC2ChainInitialization: {};
    KmeansPlusPlusInitialization: {};
    L2Loss: {
        T: DType;
    };
    LMDBDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    LMDBReader: {
        container: string;
        shared_name: string;
    };
    LRN: {
        depth_radius: number;
        bias: number;
        alpha: number;
        beta: number;
        T: DType;
    };
    LRNGrad: {
        depth_radius: number;
        bias: number;
        alpha: number;
        beta: number;
        T: DType;
    };
    LSTMBlockCell: {
        forget_bias: number;
        cell_clip: number;
        use_peephole: boolean;
        T: DType;
    };
    LSTMBlockCellGrad: {
        use_peephole: boolean;
        T: DType;
    };
    LatencyStatsDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    LeakyRelu: {
        alpha: number;
        T: DType;
    };
    LeakyReluGrad: {
        alpha: number;
        T: DType;
    };
    LearnedUnigramCandidateSampler: {
        num_true: number;
        num_sampled: number;
        unique: boolean;
        range_max: number;
        seed: number | bigint;
        seed2: number | bigint;
    };
    LeftShift: {
        T: DType;
    };
    LegacyParallelInterleaveDatasetV2: {
        f: FunctionRef;
        deterministic: string;
        Targuments: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    Less: {
        T: DType;
    };
    LessEqual: {
        T: DType;
    };
    Lgamma: {
        T: DType;
    };
    LinSpace: {
        T: DType;
        Tidx: DType;
    };
    ListDataset: {
        Tinput_types: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    ListDiff: {
        T: DType;
        out_idx: DType;
    };
    ListSnapshotChunksDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    LoadAndRemapMatrix: {
        num_rows: number;
        num_cols: number;
        max_rows_in_memory: number;
    };
    LoadDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        compression: string;
        reader_func: FunctionRef;
        Treader_func_args: readonly DType[];
    };
    Log: {
        T: DType;
    };
    Log1p: {
        T: DType;
    };
    LogMatrixDeterminant: {
        T: DType;
    };
    LogSoftmax: {
        T: DType;
    };
    LogUniformCandidateSampler: {
        num_true: number;
        num_sampled: number;
        unique: boolean;
        range_max: number;
        seed: number | bigint;
        seed2: number | bigint;
    };
    LogicalAnd: {};
    LogicalNot: {};
    LogicalOr: {};
    LookupTableExport: {
        Tkeys: DType;
        Tvalues: DType;
    };
    LookupTableExportV2: {
        Tkeys: DType;
        Tvalues: DType;
    };
    LookupTableFind: {
        Tin: DType;
        Tout: DType;
    };
    LookupTableFindV2: {
        Tin: DType;
        Tout: DType;
    };
    LookupTableImport: {
        Tin: DType;
        Tout: DType;
    };
    LookupTableImportV2: {
        Tin: DType;
        Tout: DType;
    };
    LookupTableInsert: {
        Tin: DType;
        Tout: DType;
    };
    LookupTableInsertV2: {
        Tin: DType;
        Tout: DType;
    };
    LookupTableRemoveV2: {
        Tin: DType;
    };
    LookupTableSize: {};
    LookupTableSizeV2: {};
    LoopCond: {};
    LowerBound: {
        T: DType;
        out_type: DType;
    };
    Lu: {
        T: DType;
        output_idx_type: DType;
    };
    MakeIterator: {};
    MapAndBatchDataset: {
        f: FunctionRef;
        Targuments: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        preserve_cardinality: boolean;
        metadata: string;
    };
    MapClear: {
        capacity: number;
        memory_limit: number;
        dtypes: readonly DType[];
        container: string;
        shared_name: string;
    };
    MapDataset: {
        f: FunctionRef;
        Targuments: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        use_inter_op_parallelism: boolean;
        preserve_cardinality: boolean;
        force_synchronous: boolean;
        metadata: string;
    };
    MapDefun: {
        Targuments: readonly DType[];
        Tcaptured: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        f: FunctionRef;
        max_intra_op_parallelism: number;
    };
    MapIncompleteSize: {
        capacity: number;
        memory_limit: number;
        dtypes: readonly DType[];
        container: string;
        shared_name: string;
    };
    MapPeek: {
        capacity: number;
        memory_limit: number;
        dtypes: readonly DType[];
        container: string;
        shared_name: string;
    };
    MapSize: {
        capacity: number;
        memory_limit: number;
        dtypes: readonly DType[];
        container: string;
        shared_name: string;
    };
    MapStage: {
        capacity: number;
        memory_limit: number;
        dtypes: readonly DType[];
        fake_dtypes: readonly DType[];
        container: string;
        shared_name: string;
    };
    MapUnstage: {
        capacity: number;
        memory_limit: number;
        dtypes: readonly DType[];
        container: string;
        shared_name: string;
    };
    MapUnstageNoKey: {
        capacity: number;
        memory_limit: number;
        dtypes: readonly DType[];
        container: string;
        shared_name: string;
    };
    MatMul: {
        transpose_a: boolean;
        transpose_b: boolean;
        T: DType;
        grad_a: boolean;
        grad_b: boolean;
    };
    MatchingFiles: {};
    MatchingFilesDataset: {};
    MatrixBandPart: {
        T: DType;
        Tindex: DType;
    };
    MatrixDeterminant: {
        T: DType;
    };
    MatrixDiag: {
        T: DType;
    };
    MatrixDiagPart: {
        T: DType;
    };
    MatrixDiagPartV2: {
        T: DType;
    };
    MatrixDiagPartV3: {
        T: DType;
        align: "LEFT_RIGHT" | "RIGHT_LEFT" | "LEFT_LEFT" | "RIGHT_RIGHT";
    };
    MatrixDiagV2: {
        T: DType;
    };
    MatrixDiagV3: {
        T: DType;
        align: "LEFT_RIGHT" | "RIGHT_LEFT" | "LEFT_LEFT" | "RIGHT_RIGHT";
    };
    MatrixExponential: {
        T: DType;
    };
    MatrixInverse: {
        adjoint: boolean;
        T: DType;
    };
    MatrixLogarithm: {
        T: DType;
    };
    MatrixSetDiag: {
        T: DType;
    };
    MatrixSetDiagV2: {
        T: DType;
    };
    MatrixSetDiagV3: {
        T: DType;
        align: "LEFT_RIGHT" | "RIGHT_LEFT" | "LEFT_LEFT" | "RIGHT_RIGHT";
    };
    MatrixSolve: {
        adjoint: boolean;
        T: DType;
    };
    MatrixSolveLs: {
        T: DType;
        fast: boolean;
    };
    MatrixSquareRoot: {
        T: DType;
    };
    MatrixTriangularSolve: {
        lower: boolean;
        adjoint: boolean;
        T: DType;
    };
    Max: {
        keep_dims: boolean;
        T: DType;
        Tidx: DType;
    };
    MaxIntraOpParallelismDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    MaxPool: {
        T: DType;
        ksize: readonly number[];
        strides: readonly number[];
        padding: "SAME" | "VALID" | "EXPLICIT";
        explicit_paddings: readonly number[];
        data_format: "NHWC" | "NCHW" | "NCHW_VECT_C";
    };
    MaxPool3D: {
        ksize: readonly number[];
        strides: readonly number[];
        padding: "SAME" | "VALID";
        data_format: "NDHWC" | "NCDHW";
        T: DType;
    };
    MaxPool3DGrad: {
        ksize: readonly number[];
        strides: readonly number[];
        padding: "SAME" | "VALID";
        data_format: "NDHWC" | "NCDHW";
        T: DType;
        TInput: DType;
    };
    MaxPool3DGradGrad: {
        ksize: readonly number[];
        strides: readonly number[];
        padding: "SAME" | "VALID";
        data_format: "NDHWC" | "NCDHW";
        T: DType;
    };
    MaxPoolGrad: {
        ksize: readonly number[];
        strides: readonly number[];
        padding: "SAME" | "VALID" | "EXPLICIT";
        explicit_paddings: readonly number[];
        data_format: "NHWC" | "NCHW";
        T: DType;
    };
    MaxPoolGradGrad: {
        ksize: readonly number[];
        strides: readonly number[];
        padding: "SAME" | "VALID";
        data_format: "NHWC" | "NCHW";
        T: DType;
    };
    MaxPoolGradGradV2: {
        padding: "SAME" | "VALID";
        data_format: "NHWC" | "NCHW";
        T: DType;
    };
    MaxPoolGradGradWithArgmax: {
        ksize: readonly number[];
        strides: readonly number[];
        padding: "SAME" | "VALID";
        include_batch_in_index: boolean;
        Targmax: DType;
        T: DType;
    };
    MaxPoolGradV2: {
        padding: "SAME" | "VALID";
        data_format: "NHWC" | "NCHW";
        T: DType;
    };
    MaxPoolGradWithArgmax: {
        ksize: readonly number[];
        strides: readonly number[];
        padding: "SAME" | "VALID";
        include_batch_in_index: boolean;
        Targmax: DType;
        T: DType;
    };
    MaxPoolV2: {
        T: DType;
        padding: "SAME" | "VALID";
        data_format: "NHWC" | "NCHW" | "NCHW_VECT_C";
    };
    MaxPoolWithArgmax: {
        ksize: readonly number[];
        strides: readonly number[];
        Targmax: DType;
        padding: "SAME" | "VALID";
        include_batch_in_index: boolean;
        T: DType;
    };
    Maximum: {
        T: DType;
    };
    Mean: {
        keep_dims: boolean;
        T: DType;
        Tidx: DType;
    };
    Merge: {
        T: DType;
        N: number;
    };
    MergeSummary: {
        N: number;
    };
    MergeV2Checkpoints: {
        delete_old_dirs: boolean;
        allow_missing_files: boolean;
    };
    Mfcc: {
        upper_frequency_limit: number;
        lower_frequency_limit: number;
        filterbank_channel_count: number;
        dct_coefficient_count: number;
    };
    Min: {
        keep_dims: boolean;
        T: DType;
        Tidx: DType;
    };
    Minimum: {
        T: DType;
    };
    MirrorPad: {
        T: DType;
        Tpaddings: DType;
        mode: "REFLECT" | "SYMMETRIC";
    };
    MirrorPadGrad: {
        T: DType;
        Tpaddings: DType;
        mode: "REFLECT" | "SYMMETRIC";
    };
    Mod: {
        T: DType;
    };
    ModelDataset: {
        algorithm: number;
        cpu_budget: number;
        ram_budget: number;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    Mul: {
        T: DType;
    };
    MulNoNan: {
        T: DType;
    };
    MultiDeviceIterator: {
        devices: readonly string[];
        shared_name: string;
        container: string;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    MultiDeviceIteratorFromStringHandle: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    MultiDeviceIteratorGetNextFromShard: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    MultiDeviceIteratorInit: {};
    MultiDeviceIteratorToStringHandle: {};
    Multinomial: {
        seed: number | bigint;
        seed2: number | bigint;
        T: DType;
        output_dtype: DType;
    };
    MutableDenseHashTable: {
        container: string;
        shared_name: string;
        use_node_name_sharing: boolean;
        key_dtype: DType;
        value_dtype: DType;
        value_shape: TensorShape;
        initial_num_buckets: number;
        max_load_factor: number;
    };
    MutableDenseHashTableV2: {
        container: string;
        shared_name: string;
        use_node_name_sharing: boolean;
        key_dtype: DType;
        value_dtype: DType;
        value_shape: TensorShape;
        initial_num_buckets: number;
        max_load_factor: number;
    };
    MutableHashTable: {
        container: string;
        shared_name: string;
        use_node_name_sharing: boolean;
        key_dtype: DType;
        value_dtype: DType;
    };
    MutableHashTableOfTensors: {
        container: string;
        shared_name: string;
        use_node_name_sharing: boolean;
        key_dtype: DType;
        value_dtype: DType;
        value_shape: TensorShape;
    };
    MutableHashTableOfTensorsV2: {
        container: string;
        shared_name: string;
        use_node_name_sharing: boolean;
        key_dtype: DType;
        value_dtype: DType;
        value_shape: TensorShape;
    };
    MutableHashTableV2: {
        container: string;
        shared_name: string;
        use_node_name_sharing: boolean;
        key_dtype: DType;
        value_dtype: DType;
    };
    MutexLock: {};
    MutexV2: {
        container: string;
        shared_name: string;
    };
    NcclAllReduce: {
        reduction: "min" | "max" | "prod" | "sum";
        T: DType;
        num_devices: number;
        shared_name: string;
    };
    NcclBroadcast: {
        T: DType;
        shape: TensorShape;
    };
    NcclReduce: {
        reduction: "min" | "max" | "prod" | "sum";
        T: DType;
        num_devices: number;
    };
    Ndtri: {
        T: DType;
    };
    NearestNeighbors: {};
    Neg: {
        T: DType;
    };
    NextAfter: {
        T: DType;
    };
    NextIteration: {
        T: DType;
    };
    NoOp: {};
    NonDeterministicInts: {
        dtype: DType;
        shape_dtype: DType;
    };
    NonMaxSuppression: {
        iou_threshold: number;
    };
    NonMaxSuppressionV2: {
        T: DType;
        T_threshold: DType;
    };
    NonMaxSuppressionV3: {
        T: DType;
        T_threshold: DType;
    };
    NonMaxSuppressionV4: {
        T: DType;
        T_threshold: DType;
        pad_to_max_output_size: boolean;
    };
    NonMaxSuppressionV5: {
        T: DType;
        pad_to_max_output_size: boolean;
    };
    NonMaxSuppressionWithOverlaps: {};
    NonSerializableDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    NotEqual: {
        T: DType;
        incompatible_shape_error: boolean;
    };
    NthElement: {
        reverse: boolean;
        T: DType;
    };
    OneHot: {
        axis: number;
        T: DType;
        TI: DType;
    };
    OneShotIterator: {
        dataset_factory: FunctionRef;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        container: string;
        shared_name: string;
    };
    OnesLike: {
        T: DType;
    };
    OptimizeDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        optimization_configs: readonly string[];
    };
    OptimizeDatasetV2: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        optimization_configs: readonly string[];
    };
    OptionalFromValue: {
        Toutput_types: readonly DType[];
    };
    OptionalGetValue: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    OptionalHasValue: {};
    OptionalNone: {};
    OptionsDataset: {
        serialized_options: string;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    OrderedMapClear: {
        capacity: number;
        memory_limit: number;
        dtypes: readonly DType[];
        container: string;
        shared_name: string;
    };
    OrderedMapIncompleteSize: {
        capacity: number;
        memory_limit: number;
        dtypes: readonly DType[];
        container: string;
        shared_name: string;
    };
    OrderedMapPeek: {
        capacity: number;
        memory_limit: number;
        dtypes: readonly DType[];
        container: string;
        shared_name: string;
    };
    OrderedMapSize: {
        capacity: number;
        memory_limit: number;
        dtypes: readonly DType[];
        container: string;
        shared_name: string;
    };
    OrderedMapStage: {
        capacity: number;
        memory_limit: number;
        dtypes: readonly DType[];
        fake_dtypes: readonly DType[];
        container: string;
        shared_name: string;
    };
    OrderedMapUnstage: {
        capacity: number;
        memory_limit: number;
        dtypes: readonly DType[];
        container: string;
        shared_name: string;
    };
    OrderedMapUnstageNoKey: {
        capacity: number;
        memory_limit: number;
        dtypes: readonly DType[];
        container: string;
        shared_name: string;
    };
    OutfeedDequeue: {
        dtype: DType;
        shape: TensorShape;
        device_ordinal: number;
    };
    OutfeedDequeueTuple: {
        dtypes: readonly DType[];
        shapes: readonly TensorShape[];
        device_ordinal: number;
    };
    OutfeedDequeueTupleV2: {
        dtypes: readonly DType[];
        shapes: readonly TensorShape[];
    };
    OutfeedDequeueV2: {
        dtype: DType;
        shape: TensorShape;
    };
    OutfeedEnqueue: {
        dtype: DType;
    };
    OutfeedEnqueueTuple: {
        dtypes: readonly DType[];
    };
    Pack: {
        N: number;
        T: DType;
        axis: number;
    };
    Pad: {
        T: DType;
        Tpaddings: DType;
    };
    PadV2: {
        T: DType;
        Tpaddings: DType;
    };
    PaddedBatchDataset: {
        Toutput_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        N: number;
        metadata: string;
    };
    PaddedBatchDatasetV2: {
        parallel_copy: boolean;
        Toutput_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        N: number;
        metadata: string;
    };
    PaddingFIFOQueue: {
        component_types: readonly DType[];
        shapes: readonly TensorShape[];
        capacity: number;
        container: string;
        shared_name: string;
    };
    PaddingFIFOQueueV2: {
        component_types: readonly DType[];
        shapes: readonly TensorShape[];
        capacity: number;
        container: string;
        shared_name: string;
    };
    ParallelBatchDataset: {
        parallel_copy: boolean;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        deterministic: string;
        metadata: string;
    };
    ParallelConcat: {
        N: number;
        T: DType;
        shape: TensorShape;
    };
    ParallelDynamicStitch: {
        N: number;
        T: DType;
    };
    ParallelFilterDataset: {
        predicate: FunctionRef;
        deterministic: string;
        Targuments: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    ParallelInterleaveDataset: {
        f: FunctionRef;
        Targuments: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    ParallelInterleaveDatasetV2: {
        f: FunctionRef;
        Targuments: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        sloppy: boolean;
        metadata: string;
    };
    ParallelInterleaveDatasetV3: {
        f: FunctionRef;
        deterministic: string;
        Targuments: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    ParallelInterleaveDatasetV4: {
        f: FunctionRef;
        deterministic: string;
        Targuments: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    ParallelMapDataset: {
        f: FunctionRef;
        Targuments: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        use_inter_op_parallelism: boolean;
        sloppy: boolean;
        preserve_cardinality: boolean;
        metadata: string;
    };
    ParallelMapDatasetV2: {
        f: FunctionRef;
        Targuments: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        use_inter_op_parallelism: boolean;
        deterministic: string;
        preserve_cardinality: boolean;
        use_unbounded_threadpool: boolean;
        metadata: string;
    };
    ParameterizedTruncatedNormal: {
        seed: number | bigint;
        seed2: number | bigint;
        dtype: DType;
        T: DType;
    };
    ParseExample: {
        Nsparse: number;
        Ndense: number;
        sparse_types: readonly DType[];
        Tdense: readonly DType[];
        dense_shapes: readonly TensorShape[];
    };
    ParseExampleDataset: {
        sparse_keys: readonly string[];
        dense_keys: readonly string[];
        sparse_types: readonly DType[];
        Tdense: readonly DType[];
        dense_shapes: readonly TensorShape[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        sloppy: boolean;
        ragged_keys: readonly string[];
        ragged_value_types: readonly DType[];
        ragged_split_types: readonly DType[];
    };
    ParseExampleDatasetV2: {
        sparse_keys: readonly string[];
        dense_keys: readonly string[];
        sparse_types: readonly DType[];
        Tdense: readonly DType[];
        dense_shapes: readonly TensorShape[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        deterministic: string;
        ragged_keys: readonly string[];
        ragged_value_types: readonly DType[];
        ragged_split_types: readonly DType[];
    };
    ParseExampleV2: {
        Tdense: readonly DType[];
        num_sparse: number;
        sparse_types: readonly DType[];
        ragged_value_types: readonly DType[];
        ragged_split_types: readonly DType[];
        dense_shapes: readonly TensorShape[];
    };
    ParseSequenceExample: {
        feature_list_dense_missing_assumed_empty: readonly string[];
        context_sparse_keys: readonly string[];
        context_dense_keys: readonly string[];
        feature_list_sparse_keys: readonly string[];
        feature_list_dense_keys: readonly string[];
        Ncontext_sparse: number;
        Ncontext_dense: number;
        Nfeature_list_sparse: number;
        Nfeature_list_dense: number;
        context_sparse_types: readonly DType[];
        Tcontext_dense: readonly DType[];
        feature_list_dense_types: readonly DType[];
        context_dense_shapes: readonly TensorShape[];
        feature_list_sparse_types: readonly DType[];
        feature_list_dense_shapes: readonly TensorShape[];
    };
    ParseSequenceExampleV2: {
        Ncontext_sparse: number;
        Tcontext_dense: readonly DType[];
        context_sparse_types: readonly DType[];
        context_ragged_value_types: readonly DType[];
        context_ragged_split_types: readonly DType[];
        context_dense_shapes: readonly TensorShape[];
        Nfeature_list_sparse: number;
        Nfeature_list_dense: number;
        feature_list_dense_types: readonly DType[];
        feature_list_sparse_types: readonly DType[];
        feature_list_ragged_value_types: readonly DType[];
        feature_list_ragged_split_types: readonly DType[];
        feature_list_dense_shapes: readonly TensorShape[];
    };
    ParseSingleExample: {
        num_sparse: number;
        sparse_keys: readonly string[];
        dense_keys: readonly string[];
        sparse_types: readonly DType[];
        Tdense: readonly DType[];
        dense_shapes: readonly TensorShape[];
    };
    ParseSingleSequenceExample: {
        Ncontext_sparse: number;
        Ncontext_dense: number;
        Nfeature_list_sparse: number;
        Nfeature_list_dense: number;
        context_sparse_types: readonly DType[];
        Tcontext_dense: readonly DType[];
        feature_list_dense_types: readonly DType[];
        context_dense_shapes: readonly TensorShape[];
        feature_list_sparse_types: readonly DType[];
        feature_list_dense_shapes: readonly TensorShape[];
    };
    ParseTensor: {
        out_type: DType;
    };
    PartitionedCall: {
        Tin: readonly DType[];
        Tout: readonly DType[];
        f: FunctionRef;
        config: string;
        config_proto: string;
        executor_type: string;
    };
    Placeholder: {
        dtype: DType;
        shape: TensorShape;
    };
    PlaceholderV2: {
        dtype: DType;
        shape: TensorShape;
    };
    PlaceholderWithDefault: {
        dtype: DType;
        shape: TensorShape;
    };
    Polygamma: {
        T: DType;
    };
    PopulationCount: {
        T: DType;
    };
    Pow: {
        T: DType;
    };
    PrefetchDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        slack_period: number;
        legacy_autotune: boolean;
        buffer_size_min: number;
        metadata: string;
    };
    Prelinearize: {
        dtype: DType;
        shape: TensorShape;
        layout: readonly number[];
    };
    PrelinearizeTuple: {
        dtypes: readonly DType[];
        shapes: readonly TensorShape[];
        layouts: readonly number[];
    };
    Prelu: {
        T: DType;
    };
    PreventGradient: {
        T: DType;
        message: string;
    };
    Print: {
        T: DType;
        U: readonly DType[];
        message: string;
        first_n: number;
        summarize: number;
    };
    PrintV2: {
        output_stream: string;
        end: string;
    };
    PriorityQueue: {
        component_types: readonly DType[];
        shapes: readonly TensorShape[];
        capacity: number;
        container: string;
        shared_name: string;
    };
    PriorityQueueV2: {
        component_types: readonly DType[];
        shapes: readonly TensorShape[];
        capacity: number;
        container: string;
        shared_name: string;
    };
    PrivateThreadPoolDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    Prod: {
        keep_dims: boolean;
        T: DType;
        Tidx: DType;
    };
    PyFunc: {
        token: string;
        Tin: readonly DType[];
        Tout: readonly DType[];
    };
    PyFuncStateless: {
        token: string;
        Tin: readonly DType[];
        Tout: readonly DType[];
    };
    Qr: {
        full_matrices: boolean;
        T: DType;
    };
    QuantizeAndDequantize: {
        signed_input: boolean;
        num_bits: number;
        range_given: boolean;
        input_min: number;
        input_max: number;
        T: DType;
    };
    QuantizeAndDequantizeV2: {
        signed_input: boolean;
        num_bits: number;
        range_given: boolean;
        T: DType;
        round_mode: "HALF_TO_EVEN" | "HALF_UP";
        narrow_range: boolean;
        axis: number;
    };
    QuantizeAndDequantizeV3: {
        signed_input: boolean;
        range_given: boolean;
        T: DType;
        narrow_range: boolean;
        axis: number;
    };
    QuantizeAndDequantizeV4: {
        signed_input: boolean;
        num_bits: number;
        range_given: boolean;
        T: DType;
        round_mode: "HALF_TO_EVEN" | "HALF_UP";
        narrow_range: boolean;
        axis: number;
    };
    QuantizeAndDequantizeV4Grad: {
        T: DType;
        axis: number;
    };
    QuantizeDownAndShrinkRange: {
        Tinput: DType;
        out_type: DType;
    };
    QuantizeV2: {
        T: DType;
        mode: "MIN_COMBINED" | "MIN_FIRST" | "SCALED";
        round_mode: "HALF_AWAY_FROM_ZERO" | "HALF_TO_EVEN";
        narrow_range: boolean;
        axis: number;
        ensure_minimum_range: number;
    };
    QuantizedAdd: {
        T1: DType;
        T2: DType;
        Toutput: DType;
    };
    QuantizedAvgPool: {
        T: DType;
        ksize: readonly number[];
        strides: readonly number[];
        padding: "SAME" | "VALID";
    };
    QuantizedBatchNormWithGlobalNormalization: {
        Tinput: DType;
        out_type: DType;
        variance_epsilon: number;
        scale_after_normalization: boolean;
    };
    QuantizedBiasAdd: {
        T1: DType;
        T2: DType;
        out_type: DType;
    };
    QuantizedConcat: {
        N: number;
        T: DType;
    };
    QuantizedConv2D: {
        Tinput: DType;
        Tfilter: DType;
        out_type: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        dilations: readonly number[];
    };
    QuantizedConv2DAndRelu: {
        Tinput: DType;
        Tfilter: DType;
        out_type: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        dilations: readonly number[];
        padding_list: readonly number[];
    };
    QuantizedConv2DAndReluAndRequantize: {
        Tinput: DType;
        Tfilter: DType;
        out_type: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        dilations: readonly number[];
        padding_list: readonly number[];
    };
    QuantizedConv2DAndRequantize: {
        Tinput: DType;
        Tfilter: DType;
        out_type: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        dilations: readonly number[];
        padding_list: readonly number[];
    };
    QuantizedConv2DPerChannel: {
        Tinput: DType;
        Tfilter: DType;
        out_type: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        dilations: readonly number[];
    };
    QuantizedConv2DWithBias: {
        Tinput: DType;
        Tfilter: DType;
        out_type: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        dilations: readonly number[];
        padding_list: readonly number[];
    };
    QuantizedConv2DWithBiasAndRelu: {
        Tinput: DType;
        Tfilter: DType;
        out_type: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        dilations: readonly number[];
        padding_list: readonly number[];
    };
    QuantizedConv2DWithBiasAndReluAndRequantize: {
        Tinput: DType;
        Tfilter: DType;
        Tbias: DType;
        out_type: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        dilations: readonly number[];
        padding_list: readonly number[];
    };
    QuantizedConv2DWithBiasAndRequantize: {
        Tinput: DType;
        Tfilter: DType;
        Tbias: DType;
        out_type: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        dilations: readonly number[];
        padding_list: readonly number[];
    };
    QuantizedConv2DWithBiasSignedSumAndReluAndRequantize: {
        Tinput: DType;
        Tfilter: DType;
        Tbias: DType;
        Tsummand: DType;
        out_type: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        dilations: readonly number[];
        padding_list: readonly number[];
    };
    QuantizedConv2DWithBiasSumAndRelu: {
        Tinput: DType;
        Tfilter: DType;
        out_type: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        dilations: readonly number[];
        padding_list: readonly number[];
    };
    QuantizedConv2DWithBiasSumAndReluAndRequantize: {
        Tinput: DType;
        Tfilter: DType;
        Tbias: DType;
        Tsummand: DType;
        out_type: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        dilations: readonly number[];
        padding_list: readonly number[];
    };
    QuantizedDepthwiseConv2D: {
        Tinput: DType;
        Tfilter: DType;
        out_type: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        dilations: readonly number[];
    };
    QuantizedDepthwiseConv2DWithBias: {
        Tinput: DType;
        Tfilter: DType;
        out_type: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        dilations: readonly number[];
    };
    QuantizedDepthwiseConv2DWithBiasAndRelu: {
        Tinput: DType;
        Tfilter: DType;
        out_type: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        dilations: readonly number[];
        padding_list: readonly number[];
    };
    QuantizedDepthwiseConv2DWithBiasAndReluAndRequantize: {
        Tinput: DType;
        Tfilter: DType;
        Tbias: DType;
        out_type: DType;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        dilations: readonly number[];
        padding_list: readonly number[];
    };
    QuantizedInstanceNorm: {
        T: DType;
        output_range_given: boolean;
        given_y_min: number;
        given_y_max: number;
        variance_epsilon: number;
        min_separation: number;
    };
    QuantizedMatMul: {
        T1: DType;
        T2: DType;
        Toutput: DType;
        transpose_a: boolean;
        transpose_b: boolean;
        Tactivation: DType;
    };
    QuantizedMatMulWithBias: {
        T1: DType;
        T2: DType;
        Tbias: DType;
        Toutput: DType;
        transpose_a: boolean;
        transpose_b: boolean;
        input_quant_mode: "MIN_FIRST" | "SCALED";
    };
    QuantizedMatMulWithBiasAndDequantize: {
        T1: DType;
        T2: DType;
        Tbias: DType;
        Toutput: DType;
        transpose_a: boolean;
        transpose_b: boolean;
        input_quant_mode: "MIN_FIRST" | "SCALED";
    };
    QuantizedMatMulWithBiasAndRelu: {
        T1: DType;
        T2: DType;
        Toutput: DType;
        transpose_a: boolean;
        transpose_b: boolean;
        input_quant_mode: "MIN_FIRST" | "SCALED";
    };
    QuantizedMatMulWithBiasAndReluAndRequantize: {
        T1: DType;
        T2: DType;
        Tbias: DType;
        Toutput: DType;
        transpose_a: boolean;
        transpose_b: boolean;
        input_quant_mode: "MIN_FIRST" | "SCALED";
    };
    QuantizedMatMulWithBiasAndRequantize: {
        T1: DType;
        T2: DType;
        Tbias: DType;
        Toutput: DType;
        transpose_a: boolean;
        transpose_b: boolean;
        input_quant_mode: "MIN_FIRST" | "SCALED";
    };
    QuantizedMaxPool: {
        T: DType;
        ksize: readonly number[];
        strides: readonly number[];
        padding: "SAME" | "VALID";
    };
    QuantizedMul: {
        T1: DType;
        T2: DType;
        Toutput: DType;
    };
    QuantizedRelu: {
        Tinput: DType;
        out_type: DType;
    };
    QuantizedRelu6: {
        Tinput: DType;
        out_type: DType;
    };
    QuantizedReluX: {
        Tinput: DType;
        out_type: DType;
    };
    QuantizedReshape: {
        T: DType;
        Tshape: DType;
    };
    QuantizedResizeBilinear: {
        T: DType;
        align_corners: boolean;
        half_pixel_centers: boolean;
    };
    QueueClose: {
        cancel_pending_enqueues: boolean;
    };
    QueueCloseV2: {
        cancel_pending_enqueues: boolean;
    };
    QueueDequeue: {
        component_types: readonly DType[];
        timeout_ms: number;
    };
    QueueDequeueMany: {
        component_types: readonly DType[];
        timeout_ms: number;
    };
    QueueDequeueManyV2: {
        component_types: readonly DType[];
        timeout_ms: number;
    };
    QueueDequeueUpTo: {
        component_types: readonly DType[];
        timeout_ms: number;
    };
    QueueDequeueUpToV2: {
        component_types: readonly DType[];
        timeout_ms: number;
    };
    QueueDequeueV2: {
        component_types: readonly DType[];
        timeout_ms: number;
    };
    QueueEnqueue: {
        Tcomponents: readonly DType[];
        timeout_ms: number;
    };
    QueueEnqueueMany: {
        Tcomponents: readonly DType[];
        timeout_ms: number;
    };
    QueueEnqueueManyV2: {
        Tcomponents: readonly DType[];
        timeout_ms: number;
    };
    QueueEnqueueV2: {
        Tcomponents: readonly DType[];
        timeout_ms: number;
    };
    QueueIsClosed: {};
    QueueIsClosedV2: {};
    QueueSize: {};
    QueueSizeV2: {};
    RFFT: {
        Treal: DType;
        Tcomplex: DType;
    };
    RFFT2D: {
        Treal: DType;
        Tcomplex: DType;
    };
    RFFT3D: {
        Treal: DType;
        Tcomplex: DType;
    };
    RFFTND: {
        Treal: DType;
        Tcomplex: DType;
    };
    RGBToHSV: {
        T: DType;
    };
    RaggedBincount: {
        Tidx: DType;
        T: DType;
        binary_output: boolean;
    };
    RaggedCountSparseOutput: {
        T: DType;
        minlength: number;
        maxlength: number;
        binary_output: boolean;
        output_type: DType;
    };
    RaggedCross: {
        Nsparse: number;
        input_order: string;
        hashed_output: boolean;
        num_buckets: number;
        hash_key: number | bigint;
        ragged_values_types: readonly DType[];
        ragged_splits_types: readonly DType[];
        sparse_values_types: readonly DType[];
        dense_types: readonly DType[];
        out_values_type: DType;
        out_row_splits_type: DType;
    };
    RaggedFillEmptyRows: {
        T: DType;
    };
    RaggedFillEmptyRowsGrad: {
        T: DType;
    };
    RaggedGather: {
        Tvalues: DType;
        Tindices: DType;
        Tsplits: DType;
        PARAMS_RAGGED_RANK: number;
        OUTPUT_RAGGED_RANK: number;
    };
    RaggedRange: {
        T: DType;
        Tsplits: DType;
    };
    RaggedTensorFromVariant: {
        input_ragged_rank: number;
        output_ragged_rank: number;
        Tvalues: DType;
        Tsplits: DType;
    };
    RaggedTensorToSparse: {
        RAGGED_RANK: number;
        T: DType;
        Tsplits: DType;
    };
    RaggedTensorToTensor: {
        T: DType;
        Tindex: DType;
        Tshape: DType;
        num_row_partition_tensors: number;
        row_partition_types: readonly string[];
    };
    RaggedTensorToVariant: {
        RAGGED_RANK: number;
        Tvalues: DType;
        Tsplits: DType;
        batched_input: boolean;
    };
    RaggedTensorToVariantGradient: {
        Tvalues: DType;
        Tsplits: DType;
    };
    RandomCrop: {
        T: DType;
        seed: number | bigint;
        seed2: number | bigint;
    };
    RandomDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    RandomDatasetV2: {
        rerandomize_each_iteration: boolean;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    RandomGamma: {
        seed: number | bigint;
        seed2: number | bigint;
        S: DType;
        T: DType;
    };
    RandomGammaGrad: {
        T: DType;
    };
    RandomIndexShuffle: {
        rounds: number;
        dtype: DType;
        Tseed: DType;
    };
    RandomPoisson: {
        seed: number | bigint;
        seed2: number | bigint;
        S: DType;
        dtype: DType;
    };
    RandomPoissonV2: {
        seed: number | bigint;
        seed2: number | bigint;
        S: DType;
        R: DType;
        dtype: DType;
    };
    RandomShuffle: {
        seed: number | bigint;
        seed2: number | bigint;
        T: DType;
    };
    RandomShuffleQueue: {
        component_types: readonly DType[];
        shapes: readonly TensorShape[];
        capacity: number;
        min_after_dequeue: number;
        seed: number | bigint;
        seed2: number | bigint;
        container: string;
        shared_name: string;
    };
    RandomShuffleQueueV2: {
        component_types: readonly DType[];
        shapes: readonly TensorShape[];
        capacity: number;
        min_after_dequeue: number;
        seed: number | bigint;
        seed2: number | bigint;
        container: string;
        shared_name: string;
    };
    RandomStandardNormal: {
        seed: number | bigint;
        seed2: number | bigint;
        dtype: DType;
        T: DType;
    };
    RandomUniform: {
        seed: number | bigint;
        seed2: number | bigint;
        dtype: DType;
        T: DType;
    };
    RandomUniformInt: {
        seed: number | bigint;
        seed2: number | bigint;
        Tout: DType;
        T: DType;
    };
    Range: {
        Tidx: DType;
    };
    RangeDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
        replicate_on_split: boolean;
    };
    Rank: {
        T: DType;
    };
    ReadFile: {};
    ReadVariableOp: {
        dtype: DType;
    };
    ReadVariableXlaSplitND: {
        T: DType;
        N: number;
        num_splits: readonly number[];
        paddings: readonly number[];
    };
    ReaderNumRecordsProduced: {};
    ReaderNumRecordsProducedV2: {};
    ReaderNumWorkUnitsCompleted: {};
    ReaderNumWorkUnitsCompletedV2: {};
    ReaderRead: {};
    ReaderReadUpTo: {};
    ReaderReadUpToV2: {};
    ReaderReadV2: {};
    ReaderReset: {};
    ReaderResetV2: {};
    ReaderRestoreState: {};
    ReaderRestoreStateV2: {};
    ReaderSerializeState: {};
    ReaderSerializeStateV2: {};
    Real: {
        T: DType;
        Tout: DType;
    };
    RealDiv: {
        T: DType;
    };
    RebatchDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        use_fallback: boolean;
    };
    RebatchDatasetV2: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    Reciprocal: {
        T: DType;
    };
    ReciprocalGrad: {
        T: DType;
    };
    RecordInput: {
        file_pattern: string;
        file_random_seed: number;
        file_shuffle_shift_ratio: number;
        file_buffer_size: number;
        file_parallelism: number;
        batch_size: number;
        compression_type: string;
    };
    Recv: {
        tensor_type: DType;
        tensor_name: string;
        send_device: string;
        send_device_incarnation: number;
        recv_device: string;
        client_terminated: boolean;
    };
    ReduceDataset: {
        f: FunctionRef;
        Tstate: readonly DType[];
        Targuments: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        use_inter_op_parallelism: boolean;
        metadata: string;
    };
    ReduceJoin: {
        keep_dims: boolean;
        separator: string;
    };
    RefEnter: {
        T: DType;
        frame_name: string;
        is_constant: boolean;
        parallel_iterations: number;
    };
    RefExit: {
        T: DType;
    };
    RefIdentity: {
        T: DType;
    };
    RefMerge: {
        T: DType;
        N: number;
    };
    RefNextIteration: {
        T: DType;
    };
    RefSelect: {
        T: DType;
        N: number;
    };
    RefSwitch: {
        T: DType;
    };
    RegexFullMatch: {};
    RegexReplace: {
        replace_global: boolean;
    };
    RegisterDataset: {
        external_state_policy: number;
        element_spec: string;
        metadata: string;
    };
    RegisterDatasetV2: {
        external_state_policy: number;
        element_spec: string;
        requested_dataset_id: string;
        metadata: string;
    };
    Relu: {
        T: DType;
    };
    Relu6: {
        T: DType;
    };
    Relu6Grad: {
        T: DType;
    };
    ReluGrad: {
        T: DType;
    };
    RemoteCall: {
        Tin: readonly DType[];
        Tout: readonly DType[];
        f: FunctionRef;
    };
    RepeatDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    RequantizationRange: {
        Tinput: DType;
    };
    RequantizationRangePerChannel: {
        T: DType;
        clip_value_max: number;
    };
    Requantize: {
        Tinput: DType;
        out_type: DType;
    };
    RequantizePerChannel: {
        T: DType;
        out_type: DType;
    };
    Reshape: {
        T: DType;
        Tshape: DType;
    };
    ResizeArea: {
        T: DType;
        align_corners: boolean;
    };
    ResizeBicubic: {
        T: DType;
        align_corners: boolean;
        half_pixel_centers: boolean;
    };
    ResizeBicubicGrad: {
        T: DType;
        align_corners: boolean;
        half_pixel_centers: boolean;
    };
    ResizeBilinear: {
        T: DType;
        align_corners: boolean;
        half_pixel_centers: boolean;
    };
    ResizeBilinearGrad: {
        T: DType;
        align_corners: boolean;
        half_pixel_centers: boolean;
    };
    ResizeNearestNeighbor: {
        T: DType;
        align_corners: boolean;
        half_pixel_centers: boolean;
    };
    ResizeNearestNeighborGrad: {
        T: DType;
        align_corners: boolean;
        half_pixel_centers: boolean;
    };
    ResourceAccumulatorApplyGradient: {
        dtype: DType;
    };
    ResourceAccumulatorNumAccumulated: {};
    ResourceAccumulatorSetGlobalStep: {};
    ResourceAccumulatorTakeGradient: {
        dtype: DType;
    };
    ResourceApplyAdaMax: {
        T: DType;
        use_locking: boolean;
    };
    ResourceApplyAdadelta: {
        T: DType;
        use_locking: boolean;
    };
    ResourceApplyAdagrad: {
        T: DType;
        use_locking: boolean;
        update_slots: boolean;
    };
    ResourceApplyAdagradDA: {
        T: DType;
        use_locking: boolean;
    };
    ResourceApplyAdagradV2: {
        T: DType;
        use_locking: boolean;
        update_slots: boolean;
    };
    ResourceApplyAdam: {
        T: DType;
        use_locking: boolean;
        use_nesterov: boolean;
    };
    ResourceApplyAdamWithAmsgrad: {
        T: DType;
        use_locking: boolean;
    };
    ResourceApplyAddSign: {
        T: DType;
        use_locking: boolean;
    };
    ResourceApplyCenteredRMSProp: {
        T: DType;
        use_locking: boolean;
    };
    ResourceApplyFtrl: {
        T: DType;
        use_locking: boolean;
        multiply_linear_by_lr: boolean;
    };
    ResourceApplyFtrlV2: {
        T: DType;
        use_locking: boolean;
        multiply_linear_by_lr: boolean;
    };
    ResourceApplyGradientDescent: {
        T: DType;
        use_locking: boolean;
    };
    ResourceApplyKerasMomentum: {
        T: DType;
        use_locking: boolean;
        use_nesterov: boolean;
    };
    ResourceApplyMomentum: {
        T: DType;
        use_locking: boolean;
        use_nesterov: boolean;
    };
    ResourceApplyPowerSign: {
        T: DType;
        use_locking: boolean;
    };
    ResourceApplyProximalAdagrad: {
        T: DType;
        use_locking: boolean;
    };
    ResourceApplyProximalGradientDescent: {
        T: DType;
        use_locking: boolean;
    };
    ResourceApplyRMSProp: {
        T: DType;
        use_locking: boolean;
    };
    ResourceConditionalAccumulator: {
        dtype: DType;
        shape: TensorShape;
        container: string;
        shared_name: string;
        reduction_type: "MEAN" | "SUM";
    };
    ResourceCountUpTo: {
        limit: number;
        T: DType;
    };
    ResourceGather: {
        batch_dims: number;
        validate_indices: boolean;
        dtype: DType;
        Tindices: DType;
    };
    ResourceGatherNd: {
        dtype: DType;
        Tindices: DType;
    };
    ResourceScatterAdd: {
        dtype: DType;
        Tindices: DType;
    };
    ResourceScatterDiv: {
        dtype: DType;
        Tindices: DType;
    };
    ResourceScatterMax: {
        dtype: DType;
        Tindices: DType;
    };
    ResourceScatterMin: {
        dtype: DType;
        Tindices: DType;
    };
    ResourceScatterMul: {
        dtype: DType;
        Tindices: DType;
    };
    ResourceScatterNdAdd: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        bad_indices_policy: string;
    };
    ResourceScatterNdMax: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        bad_indices_policy: string;
    };
    ResourceScatterNdMin: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        bad_indices_policy: string;
    };
    ResourceScatterNdSub: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        bad_indices_policy: string;
    };
    ResourceScatterNdUpdate: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        bad_indices_policy: string;
    };
    ResourceScatterSub: {
        dtype: DType;
        Tindices: DType;
    };
    ResourceScatterUpdate: {
        dtype: DType;
        Tindices: DType;
    };
    ResourceSparseApplyAdadelta: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
    };
    ResourceSparseApplyAdagrad: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        update_slots: boolean;
    };
    ResourceSparseApplyAdagradDA: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
    };
    ResourceSparseApplyAdagradV2: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        update_slots: boolean;
    };
    ResourceSparseApplyCenteredRMSProp: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
    };
    ResourceSparseApplyFtrl: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        multiply_linear_by_lr: boolean;
    };
    ResourceSparseApplyFtrlV2: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        multiply_linear_by_lr: boolean;
    };
    ResourceSparseApplyKerasMomentum: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        use_nesterov: boolean;
    };
    ResourceSparseApplyMomentum: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        use_nesterov: boolean;
    };
    ResourceSparseApplyProximalAdagrad: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
    };
    ResourceSparseApplyProximalGradientDescent: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
    };
    ResourceSparseApplyRMSProp: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
    };
    ResourceStridedSliceAssign: {
        T: DType;
        Index: DType;
        begin_mask: number;
        end_mask: number;
        ellipsis_mask: number;
        new_axis_mask: number;
        shrink_axis_mask: number;
    };
    Restore: {
        dt: DType;
        preferred_shard: number;
    };
    RestoreSlice: {
        dt: DType;
        preferred_shard: number;
    };
    RestoreV2: {
        dtypes: readonly DType[];
    };
    Reverse: {
        T: DType;
    };
    ReverseSequence: {
        seq_dim: number;
        batch_dim: number;
        T: DType;
        Tlen: DType;
    };
    ReverseV2: {
        Tidx: DType;
        T: DType;
    };
    RewriteDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    RightShift: {
        T: DType;
    };
    Rint: {
        T: DType;
    };
    RngReadAndSkip: {};
    RngSkip: {};
    Roll: {
        T: DType;
        Tshift: DType;
        Taxis: DType;
    };
    Round: {
        T: DType;
    };
    Rsqrt: {
        T: DType;
    };
    RsqrtGrad: {
        T: DType;
    };
    SampleDistortedBoundingBox: {
        T: DType;
        seed: number | bigint;
        seed2: number | bigint;
        min_object_covered: number;
        aspect_ratio_range: readonly number[];
        area_range: readonly number[];
        max_attempts: number;
        use_image_if_no_bounding_boxes: boolean;
    };
    SampleDistortedBoundingBoxV2: {
        T: DType;
        seed: number | bigint;
        seed2: number | bigint;
        aspect_ratio_range: readonly number[];
        area_range: readonly number[];
        max_attempts: number;
        use_image_if_no_bounding_boxes: boolean;
    };
    SamplingDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    Save: {
        T: readonly DType[];
    };
    SaveDataset: {
        compression: string;
        shard_func: FunctionRef;
        use_shard_func: boolean;
        Tshard_func_args: readonly DType[];
    };
    SaveDatasetV2: {
        compression: string;
        shard_func: FunctionRef;
        use_shard_func: boolean;
        Tshard_func_args: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    SaveSlices: {
        T: readonly DType[];
    };
    SaveV2: {
        dtypes: readonly DType[];
    };
    ScalarSummary: {
        T: DType;
    };
    ScaleAndTranslate: {
        T: DType;
        kernel_type: string;
        antialias: boolean;
    };
    ScaleAndTranslateGrad: {
        T: DType;
        kernel_type: string;
        antialias: boolean;
    };
    ScanDataset: {
        f: FunctionRef;
        Tstate: readonly DType[];
        Targuments: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        preserve_cardinality: boolean;
        use_default_device: boolean;
        metadata: string;
    };
    ScatterAdd: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
    };
    ScatterDiv: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
    };
    ScatterMax: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
    };
    ScatterMin: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
    };
    ScatterMul: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
    };
    ScatterNd: {
        T: DType;
        Tindices: DType;
        bad_indices_policy: string;
    };
    ScatterNdAdd: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        bad_indices_policy: string;
    };
    ScatterNdMax: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        bad_indices_policy: string;
    };
    ScatterNdMin: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        bad_indices_policy: string;
    };
    ScatterNdNonAliasingAdd: {
        T: DType;
        Tindices: DType;
        bad_indices_policy: string;
    };
    ScatterNdSub: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        bad_indices_policy: string;
    };
    ScatterNdUpdate: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        bad_indices_policy: string;
    };
    ScatterSub: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
    };
    ScatterUpdate: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
    };
    SdcaFprint: {};
    SdcaOptimizer: {
        loss_type: "logistic_loss" | "squared_loss" | "hinge_loss" | "smooth_hinge_loss" | "poisson_loss";
        adaptative: boolean;
        num_sparse_features: number;
        num_sparse_features_with_values: number;
        num_dense_features: number;
        l1: number;
        l2: number;
        num_loss_partitions: number;
        num_inner_iterations: number;
    };
    SdcaOptimizerV2: {
        loss_type: "logistic_loss" | "squared_loss" | "hinge_loss" | "smooth_hinge_loss" | "poisson_loss";
        adaptive: boolean;
        num_sparse_features: number;
        num_sparse_features_with_values: number;
        num_dense_features: number;
        l1: number;
        l2: number;
        num_loss_partitions: number;
        num_inner_iterations: number;
    };
    SdcaShrinkL1: {
        num_features: number;
        l1: number;
        l2: number;
    };
    SegmentMax: {
        T: DType;
        Tindices: DType;
    };
    SegmentMaxV2: {
        T: DType;
        Tindices: DType;
        Tnumsegments: DType;
    };
    SegmentMean: {
        T: DType;
        Tindices: DType;
    };
    SegmentMin: {
        T: DType;
        Tindices: DType;
    };
    SegmentMinV2: {
        T: DType;
        Tindices: DType;
        Tnumsegments: DType;
    };
    SegmentProd: {
        T: DType;
        Tindices: DType;
    };
    SegmentProdV2: {
        T: DType;
        Tindices: DType;
        Tnumsegments: DType;
    };
    SegmentSum: {
        T: DType;
        Tindices: DType;
    };
    SegmentSumV2: {
        T: DType;
        Tindices: DType;
        Tnumsegments: DType;
    };
    Select: {
        T: DType;
    };
    SelectV2: {
        T: DType;
    };
    SelfAdjointEig: {
        T: DType;
    };
    SelfAdjointEigV2: {
        compute_v: boolean;
        T: DType;
    };
    Selu: {
        T: DType;
    };
    SeluGrad: {
        T: DType;
    };
    Send: {
        T: DType;
        tensor_name: string;
        send_device: string;
        send_device_incarnation: number;
        recv_device: string;
        client_terminated: boolean;
    };
    SerializeIterator: {
        external_state_policy: number;
    };
    SerializeManySparse: {
        T: DType;
        out_type: DType;
    };
    SerializeSparse: {
        T: DType;
        out_type: DType;
    };
    SerializeTensor: {
        T: DType;
    };
    SetSize: {
        validate_indices: boolean;
        T: DType;
    };
    SetStatsAggregatorDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    Shape: {
        T: DType;
        out_type: DType;
    };
    ShapeN: {
        N: number;
        T: DType;
        out_type: DType;
    };
    ShardDataset: {
        require_non_empty: boolean;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    ShardedFilename: {};
    ShardedFilespec: {};
    ShuffleAndRepeatDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        reshuffle_each_iteration: boolean;
        metadata: string;
    };
    ShuffleAndRepeatDatasetV2: {
        reshuffle_each_iteration: boolean;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    ShuffleDataset: {
        reshuffle_each_iteration: boolean;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    ShuffleDatasetV2: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    ShuffleDatasetV3: {
        reshuffle_each_iteration: boolean;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    Sigmoid: {
        T: DType;
    };
    SigmoidGrad: {
        T: DType;
    };
    Sign: {
        T: DType;
    };
    Sin: {
        T: DType;
    };
    Sinh: {
        T: DType;
    };
    Size: {
        T: DType;
        out_type: DType;
    };
    SkipDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    SleepDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    Slice: {
        T: DType;
        Index: DType;
    };
    SlidingWindowDataset: {
        drop_remainder: boolean;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    Snapshot: {
        T: DType;
    };
    SnapshotChunkDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        compression: string;
    };
    SnapshotDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        compression: string;
        reader_path_prefix: string;
        writer_path_prefix: string;
        shard_size_bytes: number;
        pending_snapshot_expiry_seconds: number;
        num_reader_threads: number;
        reader_buffer_size: number;
        num_writer_threads: number;
        writer_buffer_size: number;
        shuffle_on_read: boolean;
        seed: number | bigint;
        seed2: number | bigint;
        mode: string;
        snapshot_name: string;
    };
    SnapshotDatasetReader: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        compression: string;
        version: number;
    };
    SnapshotDatasetV2: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        compression: string;
        reader_prefix: string;
        writer_prefix: string;
        hash_valid: boolean;
        hash: number;
        reader_func: FunctionRef;
        shard_func: FunctionRef;
        Treader_func_args: readonly DType[];
        Tshard_func_args: readonly DType[];
        metadata: string;
    };
    SnapshotNestedDatasetReader: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        N: number;
    };
    SobolSample: {
        dtype: DType;
    };
    Softmax: {
        T: DType;
    };
    SoftmaxCrossEntropyWithLogits: {
        T: DType;
    };
    Softplus: {
        T: DType;
    };
    SoftplusGrad: {
        T: DType;
    };
    Softsign: {
        T: DType;
    };
    SoftsignGrad: {
        T: DType;
    };
    SpaceToBatch: {
        T: DType;
        Tpaddings: DType;
        block_size: number;
    };
    SpaceToBatchND: {
        T: DType;
        Tblock_shape: DType;
        Tpaddings: DType;
    };
    SpaceToDepth: {
        T: DType;
        block_size: number;
        data_format: "NHWC" | "NCHW" | "NCHW_VECT_C";
    };
    SparseAccumulatorApplyGradient: {
        dtype: DType;
        has_known_shape: boolean;
    };
    SparseAccumulatorTakeGradient: {
        dtype: DType;
    };
    SparseAdd: {
        T: DType;
        Treal: DType;
    };
    SparseAddGrad: {
        T: DType;
    };
    SparseApplyAdadelta: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
    };
    SparseApplyAdagrad: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        update_slots: boolean;
    };
    SparseApplyAdagradDA: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
    };
    SparseApplyAdagradV2: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        update_slots: boolean;
    };
    SparseApplyCenteredRMSProp: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
    };
    SparseApplyFtrl: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        multiply_linear_by_lr: boolean;
    };
    SparseApplyFtrlV2: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        multiply_linear_by_lr: boolean;
    };
    SparseApplyMomentum: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
        use_nesterov: boolean;
    };
    SparseApplyProximalAdagrad: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
    };
    SparseApplyProximalGradientDescent: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
    };
    SparseApplyRMSProp: {
        T: DType;
        Tindices: DType;
        use_locking: boolean;
    };
    SparseBincount: {
        Tidx: DType;
        T: DType;
        binary_output: boolean;
    };
    SparseConcat: {
        concat_dim: number;
        N: number;
        T: DType;
    };
    SparseConditionalAccumulator: {
        dtype: DType;
        shape: TensorShape;
        container: string;
        shared_name: string;
        reduction_type: "MEAN" | "SUM";
    };
    SparseCountSparseOutput: {
        T: DType;
        minlength: number;
        maxlength: number;
        binary_output: boolean;
        output_type: DType;
    };
    SparseCross: {
        N: number;
        hashed_output: boolean;
        num_buckets: number;
        hash_key: number | bigint;
        sparse_types: readonly DType[];
        dense_types: readonly DType[];
        out_type: DType;
        internal_type: DType;
    };
    SparseCrossHashed: {
        N: number;
        sparse_types: readonly DType[];
        dense_types: readonly DType[];
    };
    SparseCrossV2: {
        N: number;
        sparse_types: readonly DType[];
        dense_types: readonly DType[];
    };
    SparseDenseCwiseAdd: {
        T: DType;
    };
    SparseDenseCwiseDiv: {
        T: DType;
    };
    SparseDenseCwiseMul: {
        T: DType;
    };
    SparseFillEmptyRows: {
        T: DType;
    };
    SparseFillEmptyRowsGrad: {
        T: DType;
    };
    SparseMatMul: {
        transpose_a: boolean;
        transpose_b: boolean;
        a_is_sparse: boolean;
        b_is_sparse: boolean;
        Ta: DType;
        Tb: DType;
    };
    SparseMatrixAdd: {
        T: DType;
    };
    SparseMatrixMatMul: {
        T: DType;
        transpose_a: boolean;
        transpose_b: boolean;
        adjoint_a: boolean;
        adjoint_b: boolean;
        transpose_output: boolean;
        conjugate_output: boolean;
    };
    SparseMatrixMul: {
        T: DType;
    };
    SparseMatrixNNZ: {};
    SparseMatrixOrderingAMD: {};
    SparseMatrixSoftmax: {
        type: DType;
    };
    SparseMatrixSoftmaxGrad: {
        type: DType;
    };
    SparseMatrixSparseCholesky: {
        type: DType;
    };
    SparseMatrixSparseMatMul: {
        type: DType;
        transpose_a: boolean;
        transpose_b: boolean;
        adjoint_a: boolean;
        adjoint_b: boolean;
    };
    SparseMatrixTranspose: {
        conjugate: boolean;
        type: DType;
    };
    SparseMatrixZeros: {
        type: DType;
    };
    SparseReduceMax: {
        keep_dims: boolean;
        T: DType;
    };
    SparseReduceMaxSparse: {
        keep_dims: boolean;
        T: DType;
    };
    SparseReduceSum: {
        keep_dims: boolean;
        T: DType;
    };
    SparseReduceSumSparse: {
        keep_dims: boolean;
        T: DType;
    };
    SparseReorder: {
        T: DType;
    };
    SparseReshape: {};
    SparseSegmentMean: {
        T: DType;
        Tidx: DType;
        Tsegmentids: DType;
        sparse_gradient: boolean;
    };
    SparseSegmentMeanGrad: {
        T: DType;
        Tidx: DType;
        Tsegmentids: DType;
    };
    SparseSegmentMeanGradV2: {
        T: DType;
        Tidx: DType;
        Tsegmentids: DType;
    };
    SparseSegmentMeanWithNumSegments: {
        T: DType;
        Tidx: DType;
        Tnumsegments: DType;
        Tsegmentids: DType;
        sparse_gradient: boolean;
    };
    SparseSegmentSqrtN: {
        T: DType;
        Tidx: DType;
        Tsegmentids: DType;
        sparse_gradient: boolean;
    };
    SparseSegmentSqrtNGrad: {
        T: DType;
        Tidx: DType;
        Tsegmentids: DType;
    };
    SparseSegmentSqrtNGradV2: {
        T: DType;
        Tidx: DType;
        Tsegmentids: DType;
    };
    SparseSegmentSqrtNWithNumSegments: {
        T: DType;
        Tidx: DType;
        Tnumsegments: DType;
        Tsegmentids: DType;
        sparse_gradient: boolean;
    };
    SparseSegmentSum: {
        T: DType;
        Tidx: DType;
        Tsegmentids: DType;
        sparse_gradient: boolean;
    };
    SparseSegmentSumGrad: {
        T: DType;
        Tidx: DType;
        Tsegmentids: DType;
    };
    SparseSegmentSumGradV2: {
        T: DType;
        Tidx: DType;
        Tsegmentids: DType;
    };
    SparseSegmentSumWithNumSegments: {
        T: DType;
        Tidx: DType;
        Tnumsegments: DType;
        Tsegmentids: DType;
        sparse_gradient: boolean;
    };
    SparseSlice: {
        T: DType;
    };
    SparseSliceGrad: {
        T: DType;
    };
    SparseSoftmax: {
        T: DType;
    };
    SparseSoftmaxCrossEntropyWithLogits: {
        T: DType;
        Tlabels: DType;
    };
    SparseSparseMaximum: {
        T: DType;
    };
    SparseSparseMinimum: {
        T: DType;
    };
    SparseSplit: {
        num_split: number;
        T: DType;
    };
    SparseTensorDenseAdd: {
        T: DType;
        Tindices: DType;
    };
    SparseTensorDenseMatMul: {
        T: DType;
        Tindices: DType;
        adjoint_a: boolean;
        adjoint_b: boolean;
    };
    SparseTensorSliceDataset: {
        Tvalues: DType;
    };
    SparseTensorToCSRSparseMatrix: {
        T: DType;
    };
    SparseToDense: {
        validate_indices: boolean;
        T: DType;
        Tindices: DType;
    };
    SparseToSparseSetOperation: {
        set_operation: string;
        validate_indices: boolean;
        T: DType;
    };
    Spence: {
        T: DType;
    };
    Split: {
        num_split: number;
        T: DType;
    };
    SplitV: {
        num_split: number;
        T: DType;
        Tlen: DType;
    };
    SqlDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    Sqrt: {
        T: DType;
    };
    SqrtGrad: {
        T: DType;
    };
    Square: {
        T: DType;
    };
    SquaredDifference: {
        T: DType;
    };
    Squeeze: {
        T: DType;
        squeeze_dims: readonly number[];
    };
    Stack: {
        elem_type: DType;
        stack_name: string;
    };
    StackClose: {};
    StackCloseV2: {};
    StackPop: {
        elem_type: DType;
    };
    StackPopV2: {
        elem_type: DType;
    };
    StackPush: {
        T: DType;
        swap_memory: boolean;
    };
    StackPushV2: {
        T: DType;
        swap_memory: boolean;
    };
    StackV2: {
        elem_type: DType;
        stack_name: string;
    };
    Stage: {
        capacity: number;
        memory_limit: number;
        dtypes: readonly DType[];
        container: string;
        shared_name: string;
    };
    StageClear: {
        capacity: number;
        memory_limit: number;
        dtypes: readonly DType[];
        container: string;
        shared_name: string;
    };
    StagePeek: {
        capacity: number;
        memory_limit: number;
        dtypes: readonly DType[];
        container: string;
        shared_name: string;
    };
    StageSize: {
        capacity: number;
        memory_limit: number;
        dtypes: readonly DType[];
        container: string;
        shared_name: string;
    };
    StatefulPartitionedCall: {
        Tin: readonly DType[];
        Tout: readonly DType[];
        f: FunctionRef;
        config: string;
        config_proto: string;
        executor_type: string;
    };
    StatefulRandomBinomial: {
        S: DType;
        T: DType;
        dtype: DType;
    };
    StatefulStandardNormal: {
        dtype: DType;
        shape_dtype: DType;
    };
    StatefulStandardNormalV2: {
        dtype: DType;
        shape_dtype: DType;
    };
    StatefulTruncatedNormal: {
        dtype: DType;
        shape_dtype: DType;
    };
    StatefulUniform: {
        dtype: DType;
        shape_dtype: DType;
    };
    StatefulUniformFullInt: {
        dtype: DType;
        shape_dtype: DType;
    };
    StatefulUniformInt: {
        dtype: DType;
        shape_dtype: DType;
    };
    StatelessCase: {
        Tin: readonly DType[];
        Tout: readonly DType[];
        branches: readonly FunctionRef[];
        output_shapes: readonly TensorShape[];
    };
    StatelessIf: {
        Tcond: DType;
        Tin: readonly DType[];
        Tout: readonly DType[];
        then_branch: FunctionRef;
        else_branch: FunctionRef;
        output_shapes: readonly TensorShape[];
    };
    StatelessMultinomial: {
        T: DType;
        Tseed: DType;
        output_dtype: DType;
    };
    StatelessParameterizedTruncatedNormal: {
        S: DType;
        Tseed: DType;
        dtype: DType;
    };
    StatelessRandomBinomial: {
        S: DType;
        Tseed: DType;
        T: DType;
        dtype: DType;
    };
    StatelessRandomGammaV2: {
        dtype: DType;
        T: DType;
        Tseed: DType;
    };
    StatelessRandomGammaV3: {
        dtype: DType;
        shape_dtype: DType;
    };
    StatelessRandomGetAlg: {};
    StatelessRandomGetKeyCounter: {
        Tseed: DType;
    };
    StatelessRandomGetKeyCounterAlg: {
        Tseed: DType;
    };
    StatelessRandomNormal: {
        dtype: DType;
        T: DType;
        Tseed: DType;
    };
    StatelessRandomNormalV2: {
        dtype: DType;
        Tshape: DType;
    };
    StatelessRandomPoisson: {
        Rtype: DType;
        dtype: DType;
        T: DType;
        Tseed: DType;
    };
    StatelessRandomUniform: {
        dtype: DType;
        T: DType;
        Tseed: DType;
    };
    StatelessRandomUniformFullInt: {
        dtype: DType;
        T: DType;
        Tseed: DType;
    };
    StatelessRandomUniformFullIntV2: {
        dtype: DType;
        Tshape: DType;
    };
    StatelessRandomUniformInt: {
        dtype: DType;
        T: DType;
        Tseed: DType;
    };
    StatelessRandomUniformIntV2: {
        dtype: DType;
        Tshape: DType;
    };
    StatelessRandomUniformV2: {
        dtype: DType;
        Tshape: DType;
    };
    StatelessSampleDistortedBoundingBox: {
        T: DType;
        Tseed: DType;
        aspect_ratio_range: readonly number[];
        area_range: readonly number[];
        max_attempts: number;
        use_image_if_no_bounding_boxes: boolean;
    };
    StatelessShuffle: {
        T: DType;
    };
    StatelessTruncatedNormal: {
        dtype: DType;
        T: DType;
        Tseed: DType;
    };
    StatelessTruncatedNormalV2: {
        dtype: DType;
        Tshape: DType;
    };
    StatelessWhile: {
        T: readonly DType[];
        cond: FunctionRef;
        body: FunctionRef;
        output_shapes: readonly TensorShape[];
        parallel_iterations: number;
    };
    StaticRegexFullMatch: {
        pattern: string;
    };
    StaticRegexReplace: {
        pattern: string;
        rewrite: string;
        replace_global: boolean;
    };
    StatsAggregatorHandle: {
        container: string;
        shared_name: string;
    };
    StatsAggregatorHandleV2: {
        container: string;
        shared_name: string;
    };
    StatsAggregatorSetSummaryWriter: {};
    StatsAggregatorSummary: {};
    StopGradient: {
        T: DType;
    };
    StoreMinibatchStatisticsInFdo: {
        sample_count: number;
        num_replica: number;
        feature_width: number;
        num_sc_per_chip: number;
        table_name: string;
        mini_batch_splits: string;
    };
    StridedSlice: {
        T: DType;
        Index: DType;
        begin_mask: number;
        end_mask: number;
        ellipsis_mask: number;
        new_axis_mask: number;
        shrink_axis_mask: number;
    };
    StridedSliceAssign: {
        T: DType;
        Index: DType;
        begin_mask: number;
        end_mask: number;
        ellipsis_mask: number;
        new_axis_mask: number;
        shrink_axis_mask: number;
    };
    StridedSliceGrad: {
        T: DType;
        Index: DType;
        begin_mask: number;
        end_mask: number;
        ellipsis_mask: number;
        new_axis_mask: number;
        shrink_axis_mask: number;
    };
    StringFormat: {
        T: readonly DType[];
        template: string;
        placeholder: string;
        summarize: number;
    };
    StringJoin: {
        N: number;
        separator: string;
    };
    StringLength: {
        unit: "BYTE" | "UTF8_CHAR";
    };
    StringLower: {
        encoding: string;
    };
    StringNGrams: {
        separator: string;
        ngram_widths: readonly number[];
        left_pad: string;
        right_pad: string;
        pad_width: number;
        preserve_short_sequences: boolean;
        Tsplits: DType;
    };
    StringSplit: {
        skip_empty: boolean;
    };
    StringSplitV2: {
        maxsplit: number;
    };
    StringStrip: {};
    StringToHashBucket: {
        num_buckets: number;
    };
    StringToHashBucketFast: {
        num_buckets: number;
    };
    StringToHashBucketStrong: {
        num_buckets: number;
        key: readonly (number | bigint)[];
    };
    StringToNumber: {
        out_type: DType;
    };
    StringUpper: {
        encoding: string;
    };
    Sub: {
        T: DType;
    };
    Substr: {
        T: DType;
        unit: "BYTE" | "UTF8_CHAR";
    };
    Sum: {
        keep_dims: boolean;
        T: DType;
        Tidx: DType;
    };
    SummaryWriter: {
        shared_name: string;
        container: string;
    };
    Svd: {
        compute_uv: boolean;
        full_matrices: boolean;
        T: DType;
    };
    Switch: {
        T: DType;
    };
    SymbolicGradient: {
        Tin: readonly DType[];
        Tout: readonly DType[];
        f: FunctionRef;
    };
    SyncDevice: {};
    TFRecordDataset: {
        metadata: string;
    };
    TFRecordDatasetV2: {
        metadata: string;
    };
    TFRecordReader: {
        container: string;
        shared_name: string;
        compression_type: string;
    };
    TFRecordReaderV2: {
        container: string;
        shared_name: string;
        compression_type: string;
    };
    TakeDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    TakeManySparseFromTensorsMap: {
        dtype: DType;
        container: string;
        shared_name: string;
    };
    TakeWhileDataset: {
        predicate: FunctionRef;
        Targuments: readonly DType[];
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    Tan: {
        T: DType;
    };
    Tanh: {
        T: DType;
    };
    TanhGrad: {
        T: DType;
    };
    TemporaryVariable: {
        shape: TensorShape;
        dtype: DType;
        var_name: string;
    };
    TensorArray: {
        dtype: DType;
        dynamic_size: boolean;
        clear_after_read: boolean;
        tensor_array_name: string;
        element_shape: TensorShape;
    };
    TensorArrayClose: {};
    TensorArrayCloseV2: {};
    TensorArrayCloseV3: {};
    TensorArrayConcat: {
        dtype: DType;
        element_shape_except0: TensorShape;
    };
    TensorArrayConcatV2: {
        dtype: DType;
        element_shape_except0: TensorShape;
    };
    TensorArrayConcatV3: {
        dtype: DType;
        element_shape_except0: TensorShape;
    };
    TensorArrayGather: {
        dtype: DType;
        element_shape: TensorShape;
    };
    TensorArrayGatherV2: {
        dtype: DType;
        element_shape: TensorShape;
    };
    TensorArrayGatherV3: {
        dtype: DType;
        element_shape: TensorShape;
    };
    TensorArrayGrad: {
        source: string;
    };
    TensorArrayGradV2: {
        source: string;
    };
    TensorArrayGradV3: {
        source: string;
    };
    TensorArrayGradWithShape: {
        source: string;
    };
    TensorArrayPack: {
        dtype: DType;
        element_shape: TensorShape;
    };
    TensorArrayRead: {
        dtype: DType;
    };
    TensorArrayReadV2: {
        dtype: DType;
    };
    TensorArrayReadV3: {
        dtype: DType;
    };
    TensorArrayScatter: {
        T: DType;
    };
    TensorArrayScatterV2: {
        T: DType;
    };
    TensorArrayScatterV3: {
        T: DType;
    };
    TensorArraySize: {};
    TensorArraySizeV2: {};
    TensorArraySizeV3: {};
    TensorArraySplit: {
        T: DType;
    };
    TensorArraySplitV2: {
        T: DType;
    };
    TensorArraySplitV3: {
        T: DType;
    };
    TensorArrayUnpack: {
        T: DType;
    };
    TensorArrayV2: {
        dtype: DType;
        element_shape: TensorShape;
        dynamic_size: boolean;
        clear_after_read: boolean;
        tensor_array_name: string;
    };
    TensorArrayV3: {
        dtype: DType;
        element_shape: TensorShape;
        dynamic_size: boolean;
        clear_after_read: boolean;
        identical_element_shapes: boolean;
        tensor_array_name: string;
    };
    TensorArrayWrite: {
        T: DType;
    };
    TensorArrayWriteV2: {
        T: DType;
    };
    TensorArrayWriteV3: {
        T: DType;
    };
    TensorDataset: {
        Toutput_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    TensorListConcat: {
        element_dtype: DType;
        element_shape: TensorShape;
    };
    TensorListConcatLists: {
        element_dtype: DType;
    };
    TensorListConcatV2: {
        element_dtype: DType;
        shape_type: DType;
    };
    TensorListElementShape: {
        shape_type: DType;
    };
    TensorListFromTensor: {
        element_dtype: DType;
        shape_type: DType;
    };
    TensorListGather: {
        element_dtype: DType;
    };
    TensorListGetItem: {
        element_dtype: DType;
    };
    TensorListLength: {};
    TensorListPopBack: {
        element_dtype: DType;
    };
    TensorListPushBack: {
        element_dtype: DType;
    };
    TensorListPushBackBatch: {
        element_dtype: DType;
    };
    TensorListReserve: {
        element_dtype: DType;
        shape_type: DType;
    };
    TensorListResize: {};
    TensorListScatter: {
        element_dtype: DType;
        shape_type: DType;
    };
    TensorListScatterIntoExistingList: {
        element_dtype: DType;
    };
    TensorListScatterV2: {
        element_dtype: DType;
        shape_type: DType;
    };
    TensorListSetItem: {
        element_dtype: DType;
        resize_if_index_out_of_bounds: boolean;
    };
    TensorListSplit: {
        element_dtype: DType;
        shape_type: DType;
    };
    TensorListStack: {
        element_dtype: DType;
        num_elements: number;
    };
    TensorMapErase: {
        key_dtype: DType;
        value_dtype: DType;
    };
    TensorMapHasKey: {
        key_dtype: DType;
    };
    TensorMapInsert: {
        key_dtype: DType;
        value_dtype: DType;
    };
    TensorMapLookup: {
        key_dtype: DType;
        value_dtype: DType;
    };
    TensorMapSize: {};
    TensorMapStackKeys: {
        key_dtype: DType;
    };
    TensorScatterAdd: {
        T: DType;
        Tindices: DType;
        bad_indices_policy: string;
    };
    TensorScatterMax: {
        T: DType;
        Tindices: DType;
        bad_indices_policy: string;
    };
    TensorScatterMin: {
        T: DType;
        Tindices: DType;
        bad_indices_policy: string;
    };
    TensorScatterSub: {
        T: DType;
        Tindices: DType;
        bad_indices_policy: string;
    };
    TensorScatterUpdate: {
        T: DType;
        Tindices: DType;
        bad_indices_policy: string;
    };
    TensorSliceDataset: {
        Toutput_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        is_files: boolean;
        metadata: string;
        replicate_on_split: boolean;
    };
    TensorStridedSliceUpdate: {
        T: DType;
        Index: DType;
        begin_mask: number;
        end_mask: number;
        ellipsis_mask: number;
        new_axis_mask: number;
        shrink_axis_mask: number;
    };
    TensorSummary: {
        T: DType;
        description: string;
        labels: readonly string[];
        display_name: string;
    };
    TensorSummaryV2: {
        T: DType;
    };
    TextLineDataset: {
        metadata: string;
    };
    TextLineReader: {
        skip_header_lines: number;
        container: string;
        shared_name: string;
    };
    TextLineReaderV2: {
        skip_header_lines: number;
        container: string;
        shared_name: string;
    };
    ThreadPoolDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    ThreadPoolHandle: {
        num_threads: number;
        max_intra_op_parallelism: number;
        display_name: string;
        container: string;
        shared_name: string;
    };
    ThreadUnsafeUnigramCandidateSampler: {
        num_true: number;
        num_sampled: number;
        unique: boolean;
        range_max: number;
        seed: number | bigint;
        seed2: number | bigint;
    };
    Tile: {
        T: DType;
        Tmultiples: DType;
    };
    TileGrad: {
        T: DType;
    };
    Timestamp: {};
    ToBool: {
        T: DType;
    };
    TopK: {
        k: number;
        sorted: boolean;
        T: DType;
    };
    TopKV2: {
        sorted: boolean;
        T: DType;
        Tk: DType;
        index_type: DType;
    };
    Transpose: {
        T: DType;
        Tperm: DType;
    };
    TridiagonalMatMul: {
        T: DType;
    };
    TridiagonalSolve: {
        partial_pivoting: boolean;
        perturb_singular: boolean;
        T: DType;
    };
    TruncateDiv: {
        T: DType;
    };
    TruncateMod: {
        T: DType;
    };
    TruncatedNormal: {
        seed: number | bigint;
        seed2: number | bigint;
        dtype: DType;
        T: DType;
    };
    Unbatch: {
        timeout_micros: number;
        container: string;
        shared_name: string;
        T: DType;
    };
    UnbatchDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    UnbatchGrad: {
        container: string;
        shared_name: string;
        T: DType;
    };
    UncompressElement: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
    };
    UnicodeDecode: {
        input_encoding: string;
        errors: "strict" | "replace" | "ignore";
        replacement_char: number;
        replace_control_characters: boolean;
        Tsplits: DType;
    };
    UnicodeDecodeWithOffsets: {
        input_encoding: string;
        errors: "strict" | "replace" | "ignore";
        replacement_char: number;
        replace_control_characters: boolean;
        Tsplits: DType;
    };
    UnicodeEncode: {
        errors: "ignore" | "replace" | "strict";
        output_encoding: "UTF-8" | "UTF-16-BE" | "UTF-32-BE";
        replacement_char: number;
        Tsplits: DType;
    };
    UnicodeScript: {};
    UnicodeTranscode: {
        input_encoding: string;
        output_encoding: "UTF-8" | "UTF-16-BE" | "UTF-32-BE";
        errors: "strict" | "replace" | "ignore";
        replacement_char: number;
        replace_control_characters: boolean;
    };
    UniformCandidateSampler: {
        num_true: number;
        num_sampled: number;
        unique: boolean;
        range_max: number;
        seed: number | bigint;
        seed2: number | bigint;
    };
    UniformDequantize: {
        Tin: DType;
        Tout: DType;
        quantization_axis: number;
        quantization_min_val: number;
        quantization_max_val: number;
    };
    UniformQuantize: {
        Tin: DType;
        Tout: DType;
        quantization_axis: number;
        quantization_min_val: number;
        quantization_max_val: number;
    };
    UniformQuantizedAdd: {
        lhs_quantization_axis: number;
        lhs_quantization_min_val: number;
        lhs_quantization_max_val: number;
        rhs_quantization_axis: number;
        rhs_quantization_min_val: number;
        rhs_quantization_max_val: number;
        output_quantization_axis: number;
        output_quantization_min_val: number;
        output_quantization_max_val: number;
        T: DType;
    };
    UniformQuantizedClipByValue: {
        T: DType;
        quantization_axis: number;
        quantization_min_val: number;
        quantization_max_val: number;
    };
    UniformQuantizedConvolution: {
        Tin: DType;
        Tout: DType;
        window_strides: readonly number[];
        padding: string;
        explicit_padding: readonly number[];
        lhs_dilation: readonly number[];
        rhs_dilation: readonly number[];
        batch_group_count: number;
        feature_group_count: number;
        dimension_numbers: string;
        lhs_quantization_axis: number;
        lhs_quantization_min_val: number;
        lhs_quantization_max_val: number;
        rhs_quantization_axis: number;
        rhs_quantization_min_val: number;
        rhs_quantization_max_val: number;
        output_quantization_axis: number;
        output_quantization_min_val: number;
        output_quantization_max_val: number;
    };
    UniformQuantizedConvolutionHybrid: {
        Tlhs: DType;
        Trhs: DType;
        Tout: DType;
        window_strides: readonly number[];
        padding: string;
        explicit_padding: readonly number[];
        lhs_dilation: readonly number[];
        rhs_dilation: readonly number[];
        batch_group_count: number;
        feature_group_count: number;
        dimension_numbers: string;
        rhs_quantization_axis: number;
        rhs_quantization_min_val: number;
        rhs_quantization_max_val: number;
    };
    UniformQuantizedDot: {
        Tin: DType;
        Tout: DType;
        lhs_quantization_axis: number;
        lhs_quantization_min_val: number;
        lhs_quantization_max_val: number;
        rhs_quantization_axis: number;
        rhs_quantization_min_val: number;
        rhs_quantization_max_val: number;
        output_quantization_axis: number;
        output_quantization_min_val: number;
        output_quantization_max_val: number;
    };
    UniformQuantizedDotHybrid: {
        Tlhs: DType;
        Trhs: DType;
        Tout: DType;
        rhs_quantization_axis: number;
        rhs_quantization_min_val: number;
        rhs_quantization_max_val: number;
    };
    UniformRequantize: {
        Tin: DType;
        Tout: DType;
        input_quantization_axis: number;
        input_quantization_min_val: number;
        input_quantization_max_val: number;
        output_quantization_axis: number;
        output_quantization_min_val: number;
        output_quantization_max_val: number;
    };
    Unique: {
        T: DType;
        out_idx: DType;
    };
    UniqueDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    UniqueV2: {
        T: DType;
        Taxis: DType;
        out_idx: DType;
    };
    UniqueWithCounts: {
        T: DType;
        out_idx: DType;
    };
    UniqueWithCountsV2: {
        T: DType;
        Taxis: DType;
        out_idx: DType;
    };
    Unpack: {
        num: number;
        T: DType;
        axis: number;
    };
    UnravelIndex: {
        Tidx: DType;
    };
    UnsortedSegmentJoin: {
        separator: string;
        Tindices: DType;
        Tnumsegments: DType;
    };
    UnsortedSegmentMax: {
        T: DType;
        Tindices: DType;
        Tnumsegments: DType;
    };
    UnsortedSegmentMin: {
        T: DType;
        Tindices: DType;
        Tnumsegments: DType;
    };
    UnsortedSegmentProd: {
        T: DType;
        Tindices: DType;
        Tnumsegments: DType;
    };
    UnsortedSegmentSum: {
        T: DType;
        Tindices: DType;
        Tnumsegments: DType;
    };
    Unstage: {
        capacity: number;
        memory_limit: number;
        dtypes: readonly DType[];
        container: string;
        shared_name: string;
    };
    UnwrapDatasetVariant: {};
    UpperBound: {
        T: DType;
        out_type: DType;
    };
    VarHandleOp: {
        container: string;
        shared_name: string;
        debug_name: string;
        dtype: DType;
        shape: TensorShape;
        allowed_devices: readonly string[];
    };
    VarIsInitializedOp: {};
    Variable: {
        shape: TensorShape;
        dtype: DType;
        container: string;
        shared_name: string;
    };
    VariableShape: {
        out_type: DType;
    };
    VariableV2: {
        shape: TensorShape;
        dtype: DType;
        container: string;
        shared_name: string;
    };
    WeightedFlatMapDataset: {
        N: number;
        M: number;
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    Where: {
        T: DType;
    };
    While: {
        T: readonly DType[];
        cond: FunctionRef;
        body: FunctionRef;
        output_shapes: readonly TensorShape[];
        parallel_iterations: number;
    };
    WholeFileReader: {
        container: string;
        shared_name: string;
    };
    WholeFileReaderV2: {
        container: string;
        shared_name: string;
    };
    WindowDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        metadata: string;
    };
    WindowOp: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        Tinputs: readonly DType[];
    };
    WorkerHeartbeat: {};
    WrapDatasetVariant: {};
    WriteAudioSummary: {
        max_outputs: number;
    };
    WriteFile: {};
    WriteGraphSummary: {};
    WriteHistogramSummary: {
        T: DType;
    };
    WriteImageSummary: {
        max_images: number;
        T: DType;
    };
    WriteRawProtoSummary: {};
    WriteScalarSummary: {
        T: DType;
    };
    WriteSummary: {
        T: DType;
    };
    Xdivy: {
        T: DType;
    };
    Xlog1py: {
        T: DType;
    };
    Xlogy: {
        T: DType;
    };
    ZerosLike: {
        T: DType;
    };
    Zeta: {
        T: DType;
    };
    ZipDataset: {
        output_types: readonly DType[];
        output_shapes: readonly TensorShape[];
        N: number;
        metadata: string;
    };
    _FusedConv2D: {
        T: DType;
        TArgs: readonly DType[];
        num_args: number;
        num_host_args: number;
        strides: readonly number[];
        padding: "SAME" | "VALID" | "EXPLICIT";
        explicit_paddings: readonly number[];
        data_format: "NHWC" | "NCHW" | "NCHW_VECT_C";
        filter_format: "HWIO" | "OIHW" | "OIHW_VECT_I";
        dilations: readonly number[];
        use_cudnn_on_gpu: boolean;
        fused_ops: readonly string[];
        epsilon: number;
        leakyrelu_alpha: number;
    };
    _FusedDepthwiseConv2dNative: {
        T: DType;
        num_args: number;
        strides: readonly number[];
        padding: "SAME" | "VALID";
        data_format: "NHWC" | "NCHW";
        dilations: readonly number[];
        fused_ops: readonly string[];
        epsilon: number;
        leakyrelu_alpha: number;
    };
    _FusedMatMul: {
        transpose_a: boolean;
        transpose_b: boolean;
        T: DType;
        num_args: number;
        fused_ops: readonly string[];
        epsilon: number;
        leakyrelu_alpha: number;
    };
}
type OpName = keyof OpAttrs;
declare function insertedDims<D extends Dim>(dims: readonly D[], axis: number, size: D): D[];
declare function replacedDims<D extends Dim>(dims: readonly D[], axis: number, size: D): D[];
declare function squeezedDims<D extends Dim>(dims: readonly D[], axes: readonly number[]): D[];
declare function concatenatedDims<D extends Dim>(parts: readonly (readonly D[])[], axis: number): D[];
declare function slicedDims<D extends Dim>(dims: readonly D[], begin: readonly D[], size: readonly D[]): D[];
declare function splitSizes<D extends Dim>(dim: D, sizes: readonly D[], count: number): D[];
declare function paddedDims<D extends Dim>(dims: readonly D[], paddings: readonly number[], sign?: 1 | -1): D[];
declare function distinctAxes(axes: readonly number[], rank: number, name?: string): number[];
declare function stretchedDims<D extends Dim>(dims: readonly D[], target: readonly D[]): D[];
declare function normalizeAxis(axis: number, rank: number, name?: string): number;
declare function stridesOf(dims: readonly number[]): number[];
declare function mergeDims<D extends Dim>(a: D, b: D, what?: string): D;
declare function broadcastDims<D extends Dim>(a: readonly D[], b: readonly D[]): D[];
declare function canBroadcast(a: readonly Dim[], b: readonly Dim[]): boolean;
declare function broadcastStrides(dims: readonly number[], rank: number): number[];
declare function reducedDims<D extends Dim>(dims: readonly D[], axes: readonly number[], keepDims: boolean): D[];
declare function bitcastDims<D extends Dim>(dims: readonly D[], from: DType, to: DType): readonly D[];
declare function spaceToBatchDims<D extends Dim>(dims: readonly D[], block: readonly D[], paddings: readonly number[] | undefined): D[];
declare function batchToSpaceDims<D extends Dim>(dims: readonly D[], block: readonly D[], crops: readonly number[] | undefined): D[];
declare function spaceToDepthDims<D extends Dim>([batch, height, width, depth]: readonly D[], size: number): D[];
declare function depthToSpaceDims<D extends Dim>([batch, height, width, depth]: readonly D[], size: number): D[];
interface WindowAttrs {
    readonly strides: readonly number[];
    readonly padding: string;
    readonly dilations?: readonly number[];
    readonly explicit_paddings?: readonly number[];
    readonly data_format?: string;
}
interface WindowAxis<D extends Dim = number> {
    readonly input: D;
    readonly taps: D;
    readonly stride: number;
    readonly dilation: number;
    readonly padBefore: D;
    readonly padAfter: D;
    readonly output: D;
}
interface SlidingWindow<D extends Dim = number> {
    readonly channelsFirst: boolean;
    readonly batch: D;
    readonly channels: D;
    readonly axes: readonly WindowAxis<D>[];
}
declare function isChannelsFirst({ data_format }: {
    readonly data_format?: string;
}): boolean;
declare function slidingWindow<D extends Dim>(input: readonly D[], taps: readonly D[], attrs: WindowAttrs): SlidingWindow<D>;
declare function poolingWindow<D extends Dim>(input: readonly D[], attrs: WindowAttrs & {
    readonly ksize: readonly number[];
}): SlidingWindow<D>;
declare function windowOutputDims<D extends Dim>(window: SlidingWindow<D>, channels?: D): D[];
declare function poolsChannels(attrs: WindowAttrs & {
    readonly ksize: readonly number[];
}): boolean;
type RatedAttrs = Pick<WindowAttrs, "strides" | "padding"> & {
    readonly rates: readonly number[];
};
declare function patchWindow<D extends Dim>(input: readonly D[], { ksizes, strides, rates, padding }: RatedAttrs & {
    readonly ksizes: readonly number[];
}): SlidingWindow<D>;
declare function dilationWindow<D extends Dim>(input: readonly D[], [height, width, channels]: readonly D[], { strides, rates, padding }: RatedAttrs): SlidingWindow<D>;
interface Convolution<D extends Dim = number> extends SlidingWindow<D> {
    readonly groups: D;
    readonly outputChannels: D;
}
type ConvolutionRule = <D extends Dim>(input: readonly D[], filter: readonly D[], attrs: WindowAttrs) => Convolution<D>;
declare function convolution<D extends Dim>(input: readonly D[], filter: readonly D[], attrs: WindowAttrs): Convolution<D>;
declare function depthwiseConvolution<D extends Dim>(input: readonly D[], filter: readonly D[], attrs: WindowAttrs): Convolution<D>;
declare function backpropInputDims<D extends Dim>(sizes: readonly D[], filter: readonly D[], gradient: readonly D[], channelsFirst: boolean): readonly D[];
interface Band {
    readonly lower: number;
    readonly upper: number;
}
declare const MAIN_DIAGONAL: Band;
declare function bandOf(k: readonly number[]): Band;
declare function packedBandDims<D extends Dim>(matrices: readonly D[], { lower, upper }: Band): D[];
declare function bandMatrixDims<D extends Dim>(packed: readonly D[], band: Band, rows: number, columns: number): D[];
declare function diagPartDims<D extends Dim>(dims: readonly D[]): D[];
interface Einsum<D extends Dim = number> {
    readonly inputs: readonly (readonly string[])[];
    readonly output: readonly string[];
    readonly sizes: ReadonlyMap<string, D>;
    readonly dims: D[];
}
declare function parseEinsum(equation: string, operandCount: number): {
    inputs: string[];
    output: string;
};
declare function resolveEinsum<D extends Dim>(equation: string, operands: readonly (readonly D[])[]): Einsum<D>;
interface Gather<D extends Dim = number> {
    readonly axis: number;
    readonly batchDims: number;
    readonly dims: D[];
}
declare function resolveGather<D extends Dim>(params: readonly D[], indices: readonly D[], givenAxis: number, givenBatchDims: number): Gather<D>;
declare function gatherNdDims<D extends Dim>(params: readonly D[], outer: readonly D[], depth: number): D[];
declare const ALGORITHMS: readonly [
    "AdaMax",
    "Adadelta",
    "Adagrad",
    "AdagradDA",
    "AdagradV2",
    "Adam",
    "AdamWithAmsgrad",
    "AddSign",
    "CenteredRMSProp",
    "Ftrl",
    "FtrlV2",
    "GradientDescent",
    "KerasMomentum",
    "Momentum",
    "PowerSign",
    "ProximalAdagrad",
    "ProximalGradientDescent",
    "RMSProp"
];
type OptimizerAlgorithm = (typeof ALGORITHMS)[number];
interface OptimizerInputs {
    readonly variableCount: number;
    readonly takesRefs: boolean;
    readonly gradient: number;
    readonly indices: number | undefined;
    readonly scalars: readonly (readonly [
        name: string,
        index: number
    ])[];
}
declare function optimizerTable<Entry>(entry: (algorithm: OptimizerAlgorithm, inputs: () => OptimizerInputs) => Entry): Record<string, Entry>;
declare function rangeDims<D extends Dim>(dims: readonly D[] | null, axis: number): D[];
declare function raggedRankOf(types: readonly string[], count: number): number;
declare function denseDims(requested: TensorShape, raggedRank: number, values: readonly Dim[], defaultValue: readonly Dim[] | null): readonly Dim[];
declare function roundingOf(dtype: DType): (value: number) => number;
declare function rangeLength<V extends number | bigint>(dtype: DType, start: V, limit: V, delta: V): number;
interface ResizeAttrs {
    readonly align_corners: boolean;
    readonly half_pixel_centers?: boolean;
}
interface ResizeAxis extends ResizeAttrs {
    readonly input: number;
    readonly output: number;
    readonly scale: number;
}
declare function resizeAxis(input: number, output: number, attrs: ResizeAttrs): ResizeAxis;
declare function resizeSource({ scale, half_pixel_centers }: ResizeAxis, output: number): number;
declare function nearestPixel(axis: ResizeAxis, output: number): number;
declare function nextPowerOfTwo(n: number): number;
declare function spectrumLength<D extends Dim>(samples: D): D;
declare function realTransformDims<D extends Dim>(dims: readonly D[], lengths: readonly D[], direction: "forward" | "inverse"): D[];
declare function spectrogramDims<D extends Dim>([samples, channels]: readonly D[], window: number, stride: number): D[];
declare function wavDim(desired: number, name: string): Dim;
interface SliceMasks {
    readonly begin_mask: number;
    readonly end_mask: number;
    readonly ellipsis_mask: number;
    readonly new_axis_mask: number;
    readonly shrink_axis_mask: number;
}
interface SliceRange<D extends Dim = number> {
    readonly start: D;
    readonly step: D;
    readonly count: D;
}
interface StridedSlice<D extends Dim = number> {
    readonly ranges: readonly SliceRange<D>[];
    readonly dims: D[];
}
declare function resolveStridedSlice<D extends Dim>(input: readonly D[], begin: readonly D[], end: readonly D[], strides: readonly D[], masks: SliceMasks): StridedSlice<D>;
declare function formatLiterals(template: string, placeholder: string, count: number): string[];
interface RegisterOptions {
    replace?: boolean;
}
declare abstract class Registry<Entry> {
    private readonly entryName;
    protected readonly parent?: Registry<Entry> | undefined;
    private readonly entries;
    protected edits: number;
    protected constructor(entryName: string, entries: Readonly<Record<string, Entry>>, parent?: Registry<Entry> | undefined);
    get version(): number;
    get(op: string): Entry | undefined;
    has(op: string): boolean;
    list(): string[];
    protected add(op: string, entry: Entry, { replace }?: RegisterOptions): this;
}
declare class OpRegistry extends Registry<OpDef> {
    constructor(parent?: OpRegistry);
    register(signature: string | OpDef, options?: RegisterOptions): this;
    extend(): OpRegistry;
}
declare const standardOps: OpRegistry;
declare function resolveAttrs(def: OpDef, inputDTypes: readonly GraphDType[], given?: AttrsLike): Attrs;
declare function parseSignature(signature: string): OpDef;
export { MAIN_DIAGONAL, OpRegistry, Registry, argDTypes, argLength, backpropInputDims, bandMatrixDims, bandOf, batchToSpaceDims, bitcastDims, broadcastDims, broadcastStrides, canBroadcast, checkAttr, concatenatedDims, convolution, denseDims, depthToSpaceDims, depthwiseConvolution, diagPartDims, dilationWindow, distinctAxes, formatLiterals, gatherNdDims, insertedDims, isChannelsFirst, mergeDims, nearestPixel, nextPowerOfTwo, normalizeAxis, optimizerTable, packedBandDims, paddedDims, parseEinsum, parseSignature, patchWindow, poolingWindow, poolsChannels, raggedRankOf, rangeDims, rangeLength, realTransformDims, reducedDims, replacedDims, resizeAxis, resizeSource, resolveAttrs, resolveEinsum, resolveGather, resolveStridedSlice, roundingOf, slicedDims, slidingWindow, spaceToBatchDims, spaceToDepthDims, spectrogramDims, spectrumLength, splitSizes, squeezedDims, standardOps, stretchedDims, stridesOf, wavDim, windowOutputDims };
export type { ArgDef, AttrDef, AttrKind, AttrScalar, AttrValue, Attrs, AttrsLike, Band, Convolution, ConvolutionRule, Einsum, FunctionRef, Gather, OpAttrs, OpDef, OpName, OptimizerAlgorithm, OptimizerInputs, RegisterOptions, ResizeAttrs, ResizeAxis, SliceMasks, SliceRange, SlidingWindow, StridedSlice, WindowAttrs, WindowAxis };
