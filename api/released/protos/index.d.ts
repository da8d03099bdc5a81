/// <reference lib="esnext.disposable" />
import Long from "long";
import * as $protobuf from "protobufjs/minimal.js";
import { Reader, Writer } from "protobufjs/minimal.js";
type MessageInit<T> = T extends Uint8Array | Long | string | number | boolean | null | undefined ? T : T extends readonly (infer Item)[] ? readonly MessageInit<Item>[] : string extends keyof T ? {
    readonly [key: string]: MessageInit<T[string & keyof T]>;
} : {
    readonly [Field in keyof T]?: MessageInit<T[Field]> | null;
};
interface MessageType<T> {
    new (): T;
    decode(reader: Reader): NoInfer<T>;
    encode(message: never): Writer;
}
declare function decodeMessage<T>(type: MessageType<T>, bytes: Uint8Array): T;
declare function encodeMessage<T>(type: MessageType<T>, message: NoInfer<MessageInit<T>>): Uint8Array;
declare function withNestingLimit<Result>(limit: number, read: () => Result): Result;
declare class BundleHeaderProto {
    constructor(properties?: BundleHeaderProto.$Properties);
    $unknowns?: Uint8Array[];
    numShards: number;
    endianness: BundleHeaderProto.Endianness;
    version?: (VersionDef | null);
    static encode(message: BundleHeaderProto, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): BundleHeaderProto & BundleHeaderProto.$Shape;
}
declare namespace BundleHeaderProto {
    interface $Properties {
        numShards?: (number | null);
        endianness?: (BundleHeaderProto.Endianness | null);
        version?: (VersionDef | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = BundleHeaderProto.$Properties;
    enum Endianness {
        LITTLE = 0,
        BIG = 1
    }
}
declare class BundleEntryProto {
    constructor(properties?: BundleEntryProto.$Properties);
    $unknowns?: Uint8Array[];
    dtype: DataType;
    shape?: (TensorShapeProto | null);
    shardId: number;
    offset: (number | Long);
    size: (number | Long);
    crc32c: number;
    slices: TensorSliceProto[];
    static encode(message: BundleEntryProto, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): BundleEntryProto & BundleEntryProto.$Shape;
}
declare namespace BundleEntryProto {
    interface $Properties {
        dtype?: (DataType | null);
        shape?: (TensorShapeProto | null);
        shardId?: (number | null);
        offset?: (number | Long | null);
        size?: (number | Long | null);
        crc32c?: (number | null);
        slices?: (TensorSliceProto[] | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        dtype?: DataType | null;
        shape?: TensorShapeProto.$Shape | null;
        shardId?: number | null;
        offset?: number | Long | null;
        size?: number | Long | null;
        crc32c?: number | null;
        slices?: TensorSliceProto.$Shape[] | null;
        $unknowns?: Uint8Array[];
    };
}
declare class TensorSliceProto {
    constructor(properties?: TensorSliceProto.$Properties);
    $unknowns?: Uint8Array[];
    extent: TensorSliceProto.Extent[];
    static encode(message: TensorSliceProto, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): TensorSliceProto & TensorSliceProto.$Shape;
}
declare namespace TensorSliceProto {
    interface $Properties {
        extent?: (TensorSliceProto.Extent[] | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        extent?: TensorSliceProto.Extent.$Shape[] | null;
        $unknowns?: Uint8Array[];
    };
    class Extent {
        constructor(properties?: TensorSliceProto.Extent.$Properties);
        $unknowns?: Uint8Array[];
        start: (number | Long);
        length?: (number | Long | null);
        hasLength?: "length";
        static encode(message: TensorSliceProto.Extent, writer?: $protobuf.Writer): $protobuf.Writer;
        static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): TensorSliceProto.Extent & TensorSliceProto.Extent.$Shape;
    }
    namespace Extent {
        interface $Properties {
            start?: (number | Long | null);
            length?: (number | Long | null);
            hasLength?: "length";
            $unknowns?: Uint8Array[];
        }
        type $Shape = {
            start?: number | Long | null;
            length?: number | Long | null;
            $unknowns?: Uint8Array[];
        } & (({
            hasLength?: undefined;
            length?: null;
        } | {
            hasLength?: "length";
            length: number | Long;
        }));
    }
}
declare class SavedSliceMeta {
    constructor(properties?: SavedSliceMeta.$Properties);
    $unknowns?: Uint8Array[];
    name: string;
    shape?: (TensorShapeProto | null);
    type: DataType;
    slice: TensorSliceProto[];
    static encode(message: SavedSliceMeta, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): SavedSliceMeta & SavedSliceMeta.$Shape;
}
declare namespace SavedSliceMeta {
    interface $Properties {
        name?: (string | null);
        shape?: (TensorShapeProto | null);
        type?: (DataType | null);
        slice?: (TensorSliceProto[] | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        name?: string | null;
        shape?: TensorShapeProto.$Shape | null;
        type?: DataType | null;
        slice?: TensorSliceProto.$Shape[] | null;
        $unknowns?: Uint8Array[];
    };
}
declare class SavedTensorSliceMeta {
    constructor(properties?: SavedTensorSliceMeta.$Properties);
    $unknowns?: Uint8Array[];
    tensor: SavedSliceMeta[];
    versions?: (VersionDef | null);
    static encode(message: SavedTensorSliceMeta, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): SavedTensorSliceMeta & SavedTensorSliceMeta.$Shape;
}
declare namespace SavedTensorSliceMeta {
    interface $Properties {
        tensor?: (SavedSliceMeta[] | null);
        versions?: (VersionDef | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        tensor?: SavedSliceMeta.$Shape[] | null;
        versions?: VersionDef.$Shape | null;
        $unknowns?: Uint8Array[];
    };
}
declare class SavedSlice {
    constructor(properties?: SavedSlice.$Properties);
    $unknowns?: Uint8Array[];
    name: string;
    slice?: (TensorSliceProto | null);
    data?: (TensorProto | null);
    static encode(message: SavedSlice, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): SavedSlice & SavedSlice.$Shape;
}
declare namespace SavedSlice {
    interface $Properties {
        name?: (string | null);
        slice?: (TensorSliceProto | null);
        data?: (TensorProto | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        name?: string | null;
        slice?: TensorSliceProto.$Shape | null;
        data?: TensorProto.$Shape | null;
        $unknowns?: Uint8Array[];
    };
}
declare class SavedTensorSlices {
    constructor(properties?: SavedTensorSlices.$Properties);
    $unknowns?: Uint8Array[];
    meta?: (SavedTensorSliceMeta | null);
    data?: (SavedSlice | null);
    static encode(message: SavedTensorSlices, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): SavedTensorSlices & SavedTensorSlices.$Shape;
}
declare namespace SavedTensorSlices {
    interface $Properties {
        meta?: (SavedTensorSliceMeta | null);
        data?: (SavedSlice | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        meta?: SavedTensorSliceMeta.$Shape | null;
        data?: SavedSlice.$Shape | null;
        $unknowns?: Uint8Array[];
    };
}
declare class TensorProto {
    constructor(properties?: TensorProto.$Properties);
    $unknowns?: Uint8Array[];
    dtype: DataType;
    tensorShape?: (TensorShapeProto | null);
    versionNumber: number;
    tensorContent: Uint8Array;
    floatVal: number[];
    doubleVal: number[];
    intVal: number[];
    stringVal: Uint8Array[];
    scomplexVal: number[];
    int64Val: (number | Long)[];
    boolVal: boolean[];
    dcomplexVal: number[];
    halfVal: number[];
    resourceHandleVal: ResourceHandleProto[];
    variantVal: VariantTensorDataProto[];
    uint32Val: number[];
    uint64Val: (number | Long)[];
    float8Val: Uint8Array;
    static encode(message: TensorProto, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): TensorProto & TensorProto.$Shape;
}
declare namespace TensorProto {
    interface $Properties {
        dtype?: (DataType | null);
        tensorShape?: (TensorShapeProto | null);
        versionNumber?: (number | null);
        tensorContent?: (Uint8Array | null);
        floatVal?: (number[] | null);
        doubleVal?: (number[] | null);
        intVal?: (number[] | null);
        stringVal?: (Uint8Array[] | null);
        scomplexVal?: (number[] | null);
        int64Val?: ((number | Long)[] | null);
        boolVal?: (boolean[] | null);
        dcomplexVal?: (number[] | null);
        halfVal?: (number[] | null);
        resourceHandleVal?: (ResourceHandleProto[] | null);
        variantVal?: (VariantTensorDataProto[] | null);
        uint32Val?: (number[] | null);
        uint64Val?: ((number | Long)[] | null);
        float8Val?: (Uint8Array | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = TensorProto.$Properties;
}
declare class VariantTensorDataProto {
    constructor(properties?: VariantTensorDataProto.$Properties);
    $unknowns?: Uint8Array[];
    typeName: string;
    metadata: Uint8Array;
    tensors: TensorProto[];
    static encode(message: VariantTensorDataProto, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): VariantTensorDataProto & VariantTensorDataProto.$Shape;
}
declare namespace VariantTensorDataProto {
    interface $Properties {
        typeName?: (string | null);
        metadata?: (Uint8Array | null);
        tensors?: (TensorProto[] | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = VariantTensorDataProto.$Properties;
}
declare class ResourceHandleProto {
    constructor(properties?: ResourceHandleProto.$Properties);
    $unknowns?: Uint8Array[];
    device: string;
    container: string;
    name: string;
    hashCode: (number | Long);
    maybeTypeName: string;
    dtypesAndShapes: ResourceHandleProto.DtypeAndShape[];
    static encode(message: ResourceHandleProto, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): ResourceHandleProto & ResourceHandleProto.$Shape;
}
declare namespace ResourceHandleProto {
    interface $Properties {
        device?: (string | null);
        container?: (string | null);
        name?: (string | null);
        hashCode?: (number | Long | null);
        maybeTypeName?: (string | null);
        dtypesAndShapes?: (ResourceHandleProto.DtypeAndShape[] | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = ResourceHandleProto.$Properties;
    class DtypeAndShape {
        constructor(properties?: ResourceHandleProto.DtypeAndShape.$Properties);
        $unknowns?: Uint8Array[];
        dtype: DataType;
        shape?: (TensorShapeProto | null);
        static encode(message: ResourceHandleProto.DtypeAndShape, writer?: $protobuf.Writer): $protobuf.Writer;
        static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): ResourceHandleProto.DtypeAndShape & ResourceHandleProto.DtypeAndShape.$Shape;
    }
    namespace DtypeAndShape {
        interface $Properties {
            dtype?: (DataType | null);
            shape?: (TensorShapeProto | null);
            $unknowns?: Uint8Array[];
        }
        type $Shape = ResourceHandleProto.DtypeAndShape.$Properties;
    }
}
declare enum DataType {
    DT_INVALID = 0,
    DT_FLOAT = 1,
    DT_DOUBLE = 2,
    DT_INT32 = 3,
    DT_UINT8 = 4,
    DT_INT16 = 5,
    DT_INT8 = 6,
    DT_STRING = 7,
    DT_COMPLEX64 = 8,
    DT_INT64 = 9,
    DT_BOOL = 10,
    DT_QINT8 = 11,
    DT_QUINT8 = 12,
    DT_QINT32 = 13,
    DT_BFLOAT16 = 14,
    DT_QINT16 = 15,
    DT_QUINT16 = 16,
    DT_UINT16 = 17,
    DT_COMPLEX128 = 18,
    DT_HALF = 19,
    DT_RESOURCE = 20,
    DT_VARIANT = 21,
    DT_UINT32 = 22,
    DT_UINT64 = 23,
    DT_FLOAT8_E5M2 = 24,
    DT_FLOAT8_E4M3FN = 25,
    DT_FLOAT8_E4M3FNUZ = 26,
    DT_FLOAT8_E4M3B11FNUZ = 27,
    DT_FLOAT8_E5M2FNUZ = 28,
    DT_INT4 = 29,
    DT_UINT4 = 30,
    DT_FLOAT_REF = 101,
    DT_DOUBLE_REF = 102,
    DT_INT32_REF = 103,
    DT_UINT8_REF = 104,
    DT_INT16_REF = 105,
    DT_INT8_REF = 106,
    DT_STRING_REF = 107,
    DT_COMPLEX64_REF = 108,
    DT_INT64_REF = 109,
    DT_BOOL_REF = 110,
    DT_QINT8_REF = 111,
    DT_QUINT8_REF = 112,
    DT_QINT32_REF = 113,
    DT_BFLOAT16_REF = 114,
    DT_QINT16_REF = 115,
    DT_QUINT16_REF = 116,
    DT_UINT16_REF = 117,
    DT_COMPLEX128_REF = 118,
    DT_HALF_REF = 119,
    DT_RESOURCE_REF = 120,
    DT_VARIANT_REF = 121,
    DT_UINT32_REF = 122,
    DT_UINT64_REF = 123,
    DT_FLOAT8_E5M2_REF = 124,
    DT_FLOAT8_E4M3FN_REF = 125,
    DT_FLOAT8_E4M3FNUZ_REF = 126,
    DT_FLOAT8_E4M3B11FNUZ_REF = 127,
    DT_FLOAT8_E5M2FNUZ_REF = 128,
    DT_INT4_REF = 129,
    DT_UINT4_REF = 130
}
declare class TensorShapeProto {
    constructor(properties?: TensorShapeProto.$Properties);
    $unknowns?: Uint8Array[];
    dim: TensorShapeProto.Dim[];
    unknownRank: boolean;
    static encode(message: TensorShapeProto, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): TensorShapeProto & TensorShapeProto.$Shape;
}
declare namespace TensorShapeProto {
    interface $Properties {
        dim?: (TensorShapeProto.Dim[] | null);
        unknownRank?: (boolean | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = TensorShapeProto.$Properties;
    class Dim {
        constructor(properties?: TensorShapeProto.Dim.$Properties);
        $unknowns?: Uint8Array[];
        size: (number | Long);
        name: string;
        static encode(message: TensorShapeProto.Dim, writer?: $protobuf.Writer): $protobuf.Writer;
        static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): TensorShapeProto.Dim & TensorShapeProto.Dim.$Shape;
    }
    namespace Dim {
        interface $Properties {
            size?: (number | Long | null);
            name?: (string | null);
            $unknowns?: Uint8Array[];
        }
        type $Shape = TensorShapeProto.Dim.$Properties;
    }
}
declare enum FullTypeId {
    TFT_UNSET = 0,
    TFT_VAR = 1,
    TFT_ANY = 2,
    TFT_PRODUCT = 3,
    TFT_NAMED = 4,
    TFT_FOR_EACH = 20,
    TFT_CALLABLE = 100,
    TFT_BOOL = 200,
    TFT_UINT8 = 201,
    TFT_UINT16 = 202,
    TFT_UINT32 = 203,
    TFT_UINT64 = 204,
    TFT_INT8 = 205,
    TFT_INT16 = 206,
    TFT_INT32 = 207,
    TFT_INT64 = 208,
    TFT_HALF = 209,
    TFT_FLOAT = 210,
    TFT_DOUBLE = 211,
    TFT_COMPLEX64 = 212,
    TFT_COMPLEX128 = 213,
    TFT_STRING = 214,
    TFT_BFLOAT16 = 215,
    TFT_TENSOR = 1000,
    TFT_ARRAY = 1001,
    TFT_OPTIONAL = 1002,
    TFT_LITERAL = 1003,
    TFT_ENCODED = 1004,
    TFT_SHAPE_TENSOR = 1005,
    TFT_DATASET = 10102,
    TFT_RAGGED = 10103,
    TFT_ITERATOR = 10104,
    TFT_MUTEX_LOCK = 10202,
    TFT_LEGACY_VARIANT = 10203
}
declare class FullTypeDef {
    constructor(properties?: FullTypeDef.$Properties);
    $unknowns?: Uint8Array[];
    typeId: FullTypeId;
    args: FullTypeDef[];
    s?: (string | null);
    i?: (number | Long | null);
    attr?: ("s" | "i");
    static encode(message: FullTypeDef, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): FullTypeDef & FullTypeDef.$Shape;
}
declare namespace FullTypeDef {
    interface $Properties {
        typeId?: (FullTypeId | null);
        args?: (FullTypeDef[] | null);
        s?: (string | null);
        i?: (number | Long | null);
        attr?: ("s" | "i");
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        typeId?: FullTypeId | null;
        args?: FullTypeDef.$Shape[] | null;
        s?: string | null;
        i?: number | Long | null;
        $unknowns?: Uint8Array[];
    } & (({
        attr?: undefined;
        s?: null;
        i?: null;
    } | {
        attr?: "s";
        s: string;
        i?: null;
    } | {
        attr?: "i";
        s?: null;
        i: number | Long;
    }));
}
declare class VersionDef {
    constructor(properties?: VersionDef.$Properties);
    $unknowns?: Uint8Array[];
    producer: number;
    minConsumer: number;
    badConsumers: number[];
    static encode(message: VersionDef, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): VersionDef & VersionDef.$Shape;
}
declare namespace VersionDef {
    interface $Properties {
        producer?: (number | null);
        minConsumer?: (number | null);
        badConsumers?: (number[] | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = VersionDef.$Properties;
}
declare class Any {
    constructor(properties?: Any.$Properties);
    $unknowns?: Uint8Array[];
    typeUrl: string;
    value: Uint8Array;
    static encode(message: Any, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): Any & Any.$Shape;
}
declare namespace Any {
    interface $Properties {
        typeUrl?: (string | null);
        value?: (Uint8Array | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = Any.$Properties;
}
declare class GraphDef {
    constructor(properties?: GraphDef.$Properties);
    $unknowns?: Uint8Array[];
    node: NodeDef[];
    library?: (FunctionDefLibrary | null);
    version: number;
    versions?: (VersionDef | null);
    static encode(message: GraphDef, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): GraphDef & GraphDef.$Shape;
}
declare namespace GraphDef {
    interface $Properties {
        node?: (NodeDef[] | null);
        library?: (FunctionDefLibrary | null);
        version?: (number | null);
        versions?: (VersionDef | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        node?: NodeDef.$Shape[] | null;
        library?: FunctionDefLibrary.$Shape | null;
        version?: number | null;
        versions?: VersionDef.$Shape | null;
        $unknowns?: Uint8Array[];
    };
}
declare class NodeDef {
    constructor(properties?: NodeDef.$Properties);
    $unknowns?: Uint8Array[];
    name: string;
    op: string;
    input: string[];
    device: string;
    attr: {
        [k: string]: AttrValue;
    };
    experimentalDebugInfo?: (NodeDef.ExperimentalDebugInfo | null);
    experimentalType?: (FullTypeDef | null);
    static encode(message: NodeDef, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): NodeDef & NodeDef.$Shape;
}
declare namespace NodeDef {
    interface $Properties {
        name?: (string | null);
        op?: (string | null);
        input?: (string[] | null);
        device?: (string | null);
        attr?: ({
            [k: string]: AttrValue;
        } | null);
        experimentalDebugInfo?: (NodeDef.ExperimentalDebugInfo | null);
        experimentalType?: (FullTypeDef | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        name?: string | null;
        op?: string | null;
        input?: string[] | null;
        device?: string | null;
        attr?: {
            [k: string]: AttrValue.$Shape;
        } | null;
        experimentalDebugInfo?: NodeDef.ExperimentalDebugInfo.$Shape | null;
        experimentalType?: FullTypeDef.$Shape | null;
        $unknowns?: Uint8Array[];
    };
    class ExperimentalDebugInfo {
        constructor(properties?: NodeDef.ExperimentalDebugInfo.$Properties);
        $unknowns?: Uint8Array[];
        originalNodeNames: string[];
        originalFuncNames: string[];
        static encode(message: NodeDef.ExperimentalDebugInfo, writer?: $protobuf.Writer): $protobuf.Writer;
        static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): NodeDef.ExperimentalDebugInfo & NodeDef.ExperimentalDebugInfo.$Shape;
    }
    namespace ExperimentalDebugInfo {
        interface $Properties {
            originalNodeNames?: (string[] | null);
            originalFuncNames?: (string[] | null);
            $unknowns?: Uint8Array[];
        }
        type $Shape = NodeDef.ExperimentalDebugInfo.$Properties;
    }
}
declare class AttrValue {
    constructor(properties?: AttrValue.$Properties);
    $unknowns?: Uint8Array[];
    list?: (AttrValue.ListValue | null);
    s?: (Uint8Array | null);
    i?: (number | Long | null);
    f?: (number | null);
    b?: (boolean | null);
    type?: (DataType | null);
    shape?: (TensorShapeProto | null);
    tensor?: (TensorProto | null);
    placeholder?: (string | null);
    func?: (NameAttrList | null);
    value?: ("list" | "s" | "i" | "f" | "b" | "type" | "shape" | "tensor" | "placeholder" | "func");
    static encode(message: AttrValue, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): AttrValue & AttrValue.$Shape;
}
declare namespace AttrValue {
    interface $Properties {
        list?: (AttrValue.ListValue | null);
        s?: (Uint8Array | null);
        i?: (number | Long | null);
        f?: (number | null);
        b?: (boolean | null);
        type?: (DataType | null);
        shape?: (TensorShapeProto | null);
        tensor?: (TensorProto | null);
        placeholder?: (string | null);
        func?: (NameAttrList | null);
        value?: ("list" | "s" | "i" | "f" | "b" | "type" | "shape" | "tensor" | "placeholder" | "func");
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        list?: AttrValue.ListValue.$Shape | null;
        s?: Uint8Array | null;
        i?: number | Long | null;
        f?: number | null;
        b?: boolean | null;
        type?: DataType | null;
        shape?: TensorShapeProto.$Shape | null;
        tensor?: TensorProto.$Shape | null;
        placeholder?: string | null;
        func?: NameAttrList.$Shape | null;
        $unknowns?: Uint8Array[];
    } & (({
        value?: undefined;
        list?: null;
        s?: null;
        i?: null;
        f?: null;
        b?: null;
        type?: null;
        shape?: null;
        tensor?: null;
        placeholder?: null;
        func?: null;
    } | {
        value?: "list";
        list: AttrValue.ListValue.$Shape;
        s?: null;
        i?: null;
        f?: null;
        b?: null;
        type?: null;
        shape?: null;
        tensor?: null;
        placeholder?: null;
        func?: null;
    } | {
        value?: "s";
        list?: null;
        s: Uint8Array;
        i?: null;
        f?: null;
        b?: null;
        type?: null;
        shape?: null;
        tensor?: null;
        placeholder?: null;
        func?: null;
    } | {
        value?: "i";
        list?: null;
        s?: null;
        i: number | Long;
        f?: null;
        b?: null;
        type?: null;
        shape?: null;
        tensor?: null;
        placeholder?: null;
        func?: null;
    } | {
        value?: "f";
        list?: null;
        s?: null;
        i?: null;
        f: number;
        b?: null;
        type?: null;
        shape?: null;
        tensor?: null;
        placeholder?: null;
        func?: null;
    } | {
        value?: "b";
        list?: null;
        s?: null;
        i?: null;
        f?: null;
        b: boolean;
        type?: null;
        shape?: null;
        tensor?: null;
        placeholder?: null;
        func?: null;
    } | {
        value?: "type";
        list?: null;
        s?: null;
        i?: null;
        f?: null;
        b?: null;
        type: DataType;
        shape?: null;
        tensor?: null;
        placeholder?: null;
        func?: null;
    } | {
        value?: "shape";
        list?: null;
        s?: null;
        i?: null;
        f?: null;
        b?: null;
        type?: null;
        shape: TensorShapeProto.$Shape;
        tensor?: null;
        placeholder?: null;
        func?: null;
    } | {
        value?: "tensor";
        list?: null;
        s?: null;
        i?: null;
        f?: null;
        b?: null;
        type?: null;
        shape?: null;
        tensor: TensorProto.$Shape;
        placeholder?: null;
        func?: null;
    } | {
        value?: "placeholder";
        list?: null;
        s?: null;
        i?: null;
        f?: null;
        b?: null;
        type?: null;
        shape?: null;
        tensor?: null;
        placeholder: string;
        func?: null;
    } | {
        value?: "func";
        list?: null;
        s?: null;
        i?: null;
        f?: null;
        b?: null;
        type?: null;
        shape?: null;
        tensor?: null;
        placeholder?: null;
        func: NameAttrList.$Shape;
    }));
    class ListValue {
        constructor(properties?: AttrValue.ListValue.$Properties);
        $unknowns?: Uint8Array[];
        s: Uint8Array[];
        i: (number | Long)[];
        f: number[];
        b: boolean[];
        type: DataType[];
        shape: TensorShapeProto[];
        tensor: TensorProto[];
        func: NameAttrList[];
        static encode(message: AttrValue.ListValue, writer?: $protobuf.Writer): $protobuf.Writer;
        static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): AttrValue.ListValue & AttrValue.ListValue.$Shape;
    }
    namespace ListValue {
        interface $Properties {
            s?: (Uint8Array[] | null);
            i?: ((number | Long)[] | null);
            f?: (number[] | null);
            b?: (boolean[] | null);
            type?: (DataType[] | null);
            shape?: (TensorShapeProto[] | null);
            tensor?: (TensorProto[] | null);
            func?: (NameAttrList[] | null);
            $unknowns?: Uint8Array[];
        }
        type $Shape = {
            s?: Uint8Array[] | null;
            i?: (number | Long)[] | null;
            f?: number[] | null;
            b?: boolean[] | null;
            type?: DataType[] | null;
            shape?: TensorShapeProto.$Shape[] | null;
            tensor?: TensorProto.$Shape[] | null;
            func?: NameAttrList.$Shape[] | null;
            $unknowns?: Uint8Array[];
        };
    }
}
declare class NameAttrList {
    constructor(properties?: NameAttrList.$Properties);
    $unknowns?: Uint8Array[];
    name: string;
    attr: {
        [k: string]: AttrValue;
    };
    static encode(message: NameAttrList, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): NameAttrList & NameAttrList.$Shape;
}
declare namespace NameAttrList {
    interface $Properties {
        name?: (string | null);
        attr?: ({
            [k: string]: AttrValue;
        } | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        name?: string | null;
        attr?: {
            [k: string]: AttrValue.$Shape;
        } | null;
        $unknowns?: Uint8Array[];
    };
}
declare class OpDef {
    constructor(properties?: OpDef.$Properties);
    $unknowns?: Uint8Array[];
    name: string;
    inputArg: OpDef.ArgDef[];
    outputArg: OpDef.ArgDef[];
    attr: OpDef.AttrDef[];
    summary: string;
    description: string;
    deprecation?: (OpDeprecation | null);
    isAggregate: boolean;
    isStateful: boolean;
    isCommutative: boolean;
    allowsUninitializedInput: boolean;
    controlOutput: string[];
    isDistributedCommunication: boolean;
    static encode(message: OpDef, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): OpDef & OpDef.$Shape;
}
declare namespace OpDef {
    interface $Properties {
        name?: (string | null);
        inputArg?: (OpDef.ArgDef[] | null);
        outputArg?: (OpDef.ArgDef[] | null);
        attr?: (OpDef.AttrDef[] | null);
        summary?: (string | null);
        description?: (string | null);
        deprecation?: (OpDeprecation | null);
        isAggregate?: (boolean | null);
        isStateful?: (boolean | null);
        isCommutative?: (boolean | null);
        allowsUninitializedInput?: (boolean | null);
        controlOutput?: (string[] | null);
        isDistributedCommunication?: (boolean | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        name?: string | null;
        inputArg?: OpDef.ArgDef.$Shape[] | null;
        outputArg?: OpDef.ArgDef.$Shape[] | null;
        attr?: OpDef.AttrDef.$Shape[] | null;
        summary?: string | null;
        description?: string | null;
        deprecation?: OpDeprecation.$Shape | null;
        isAggregate?: boolean | null;
        isStateful?: boolean | null;
        isCommutative?: boolean | null;
        allowsUninitializedInput?: boolean | null;
        controlOutput?: string[] | null;
        isDistributedCommunication?: boolean | null;
        $unknowns?: Uint8Array[];
    };
    class ArgDef {
        constructor(properties?: OpDef.ArgDef.$Properties);
        $unknowns?: Uint8Array[];
        name: string;
        description: string;
        type: DataType;
        typeAttr: string;
        numberAttr: string;
        typeListAttr: string;
        handleData: ResourceHandleProto.DtypeAndShape[];
        isRef: boolean;
        experimentalFullType?: (FullTypeDef | null);
        static encode(message: OpDef.ArgDef, writer?: $protobuf.Writer): $protobuf.Writer;
        static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): OpDef.ArgDef & OpDef.ArgDef.$Shape;
    }
    namespace ArgDef {
        interface $Properties {
            name?: (string | null);
            description?: (string | null);
            type?: (DataType | null);
            typeAttr?: (string | null);
            numberAttr?: (string | null);
            typeListAttr?: (string | null);
            handleData?: (ResourceHandleProto.DtypeAndShape[] | null);
            isRef?: (boolean | null);
            experimentalFullType?: (FullTypeDef | null);
            $unknowns?: Uint8Array[];
        }
        type $Shape = {
            name?: string | null;
            description?: string | null;
            type?: DataType | null;
            typeAttr?: string | null;
            numberAttr?: string | null;
            typeListAttr?: string | null;
            handleData?: ResourceHandleProto.DtypeAndShape.$Shape[] | null;
            isRef?: boolean | null;
            experimentalFullType?: FullTypeDef.$Shape | null;
            $unknowns?: Uint8Array[];
        };
    }
    class AttrDef {
        constructor(properties?: OpDef.AttrDef.$Properties);
        $unknowns?: Uint8Array[];
        name: string;
        type: string;
        defaultValue?: (AttrValue | null);
        description: string;
        hasMinimum: boolean;
        minimum: (number | Long);
        allowedValues?: (AttrValue | null);
        static encode(message: OpDef.AttrDef, writer?: $protobuf.Writer): $protobuf.Writer;
        static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): OpDef.AttrDef & OpDef.AttrDef.$Shape;
    }
    namespace AttrDef {
        interface $Properties {
            name?: (string | null);
            type?: (string | null);
            defaultValue?: (AttrValue | null);
            description?: (string | null);
            hasMinimum?: (boolean | null);
            minimum?: (number | Long | null);
            allowedValues?: (AttrValue | null);
            $unknowns?: Uint8Array[];
        }
        type $Shape = {
            name?: string | null;
            type?: string | null;
            defaultValue?: AttrValue.$Shape | null;
            description?: string | null;
            hasMinimum?: boolean | null;
            minimum?: number | Long | null;
            allowedValues?: AttrValue.$Shape | null;
            $unknowns?: Uint8Array[];
        };
    }
}
declare class OpDeprecation {
    constructor(properties?: OpDeprecation.$Properties);
    $unknowns?: Uint8Array[];
    version: number;
    explanation: string;
    static encode(message: OpDeprecation, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): OpDeprecation & OpDeprecation.$Shape;
}
declare namespace OpDeprecation {
    interface $Properties {
        version?: (number | null);
        explanation?: (string | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = OpDeprecation.$Properties;
}
declare class OpList {
    constructor(properties?: OpList.$Properties);
    $unknowns?: Uint8Array[];
    op: OpDef[];
    static encode(message: OpList, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): OpList & OpList.$Shape;
}
declare namespace OpList {
    interface $Properties {
        op?: (OpDef[] | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        op?: OpDef.$Shape[] | null;
        $unknowns?: Uint8Array[];
    };
}
declare class FunctionDefLibrary {
    constructor(properties?: FunctionDefLibrary.$Properties);
    $unknowns?: Uint8Array[];
    function: FunctionDef[];
    gradient: GradientDef[];
    registeredGradients: RegisteredGradient[];
    static encode(message: FunctionDefLibrary, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): FunctionDefLibrary & FunctionDefLibrary.$Shape;
}
declare namespace FunctionDefLibrary {
    interface $Properties {
        "function"?: (FunctionDef[] | null);
        gradient?: (GradientDef[] | null);
        registeredGradients?: (RegisteredGradient[] | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        "Function"?: FunctionDef.$Shape[] | null;
        gradient?: GradientDef.$Shape[] | null;
        registeredGradients?: RegisteredGradient.$Shape[] | null;
        $unknowns?: Uint8Array[];
    };
}
declare class FunctionDef {
    constructor(properties?: FunctionDef.$Properties);
    $unknowns?: Uint8Array[];
    signature?: (OpDef | null);
    nodeDef: NodeDef[];
    ret: {
        [k: string]: string;
    };
    attr: {
        [k: string]: AttrValue;
    };
    controlRet: {
        [k: string]: string;
    };
    argAttr: {
        [k: string]: FunctionDef.ArgAttrs;
    };
    resourceArgUniqueId: {
        [k: string]: number;
    };
    static encode(message: FunctionDef, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): FunctionDef & FunctionDef.$Shape;
}
declare namespace FunctionDef {
    interface $Properties {
        signature?: (OpDef | null);
        nodeDef?: (NodeDef[] | null);
        ret?: ({
            [k: string]: string;
        } | null);
        attr?: ({
            [k: string]: AttrValue;
        } | null);
        controlRet?: ({
            [k: string]: string;
        } | null);
        argAttr?: ({
            [k: string]: FunctionDef.ArgAttrs;
        } | null);
        resourceArgUniqueId?: ({
            [k: string]: number;
        } | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        signature?: OpDef.$Shape | null;
        nodeDef?: NodeDef.$Shape[] | null;
        ret?: {
            [k: string]: string;
        } | null;
        attr?: {
            [k: string]: AttrValue.$Shape;
        } | null;
        controlRet?: {
            [k: string]: string;
        } | null;
        argAttr?: {
            [k: string]: FunctionDef.ArgAttrs.$Shape;
        } | null;
        resourceArgUniqueId?: {
            [k: string]: number;
        } | null;
        $unknowns?: Uint8Array[];
    };
    class ArgAttrs {
        constructor(properties?: FunctionDef.ArgAttrs.$Properties);
        $unknowns?: Uint8Array[];
        attr: {
            [k: string]: AttrValue;
        };
        static encode(message: FunctionDef.ArgAttrs, writer?: $protobuf.Writer): $protobuf.Writer;
        static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): FunctionDef.ArgAttrs & FunctionDef.ArgAttrs.$Shape;
    }
    namespace ArgAttrs {
        interface $Properties {
            attr?: ({
                [k: string]: AttrValue;
            } | null);
            $unknowns?: Uint8Array[];
        }
        type $Shape = {
            attr?: {
                [k: string]: AttrValue.$Shape;
            } | null;
            $unknowns?: Uint8Array[];
        };
    }
}
declare class GradientDef {
    constructor(properties?: GradientDef.$Properties);
    $unknowns?: Uint8Array[];
    functionName: string;
    gradientFunc: string;
    static encode(message: GradientDef, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): GradientDef & GradientDef.$Shape;
}
declare namespace GradientDef {
    interface $Properties {
        functionName?: (string | null);
        gradientFunc?: (string | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = GradientDef.$Properties;
}
declare class RegisteredGradient {
    constructor(properties?: RegisteredGradient.$Properties);
    $unknowns?: Uint8Array[];
    gradientFunc: string;
    registeredOpType: string;
    static encode(message: RegisteredGradient, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): RegisteredGradient & RegisteredGradient.$Shape;
}
declare namespace RegisteredGradient {
    interface $Properties {
        gradientFunc?: (string | null);
        registeredOpType?: (string | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = RegisteredGradient.$Properties;
}
declare class CreateSessionRequest {
    constructor(properties?: CreateSessionRequest.$Properties);
    $unknowns?: Uint8Array[];
    graphDef?: (GraphDef | null);
    config?: (CreateSessionRequest.Config | null);
    static encode(message: CreateSessionRequest, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): CreateSessionRequest & CreateSessionRequest.$Shape;
}
declare namespace CreateSessionRequest {
    interface $Properties {
        graphDef?: (GraphDef | null);
        config?: (CreateSessionRequest.Config | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        graphDef?: GraphDef.$Shape | null;
        config?: CreateSessionRequest.Config.$Shape | null;
        $unknowns?: Uint8Array[];
    };
    class Config {
        constructor(properties?: CreateSessionRequest.Config.$Properties);
        $unknowns?: Uint8Array[];
        allowSoftPlacement: boolean;
        graphOptions?: (CreateSessionRequest.Config.GraphOptions | null);
        isolateSessionState: boolean;
        static encode(message: CreateSessionRequest.Config, writer?: $protobuf.Writer): $protobuf.Writer;
        static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): CreateSessionRequest.Config & CreateSessionRequest.Config.$Shape;
    }
    namespace Config {
        interface $Properties {
            allowSoftPlacement?: (boolean | null);
            graphOptions?: (CreateSessionRequest.Config.GraphOptions | null);
            isolateSessionState?: (boolean | null);
            $unknowns?: Uint8Array[];
        }
        type $Shape = CreateSessionRequest.Config.$Properties;
        class OptimizerOptions {
            constructor(properties?: CreateSessionRequest.Config.OptimizerOptions.$Properties);
            $unknowns?: Uint8Array[];
            doFunctionInlining: boolean;
            static encode(message: CreateSessionRequest.Config.OptimizerOptions, writer?: $protobuf.Writer): $protobuf.Writer;
            static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): CreateSessionRequest.Config.OptimizerOptions & CreateSessionRequest.Config.OptimizerOptions.$Shape;
        }
        namespace OptimizerOptions {
            interface $Properties {
                doFunctionInlining?: (boolean | null);
                $unknowns?: Uint8Array[];
            }
            type $Shape = CreateSessionRequest.Config.OptimizerOptions.$Properties;
        }
        class GraphOptions {
            constructor(properties?: CreateSessionRequest.Config.GraphOptions.$Properties);
            $unknowns?: Uint8Array[];
            optimizerOptions?: (CreateSessionRequest.Config.OptimizerOptions | null);
            static encode(message: CreateSessionRequest.Config.GraphOptions, writer?: $protobuf.Writer): $protobuf.Writer;
            static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): CreateSessionRequest.Config.GraphOptions & CreateSessionRequest.Config.GraphOptions.$Shape;
        }
        namespace GraphOptions {
            interface $Properties {
                optimizerOptions?: (CreateSessionRequest.Config.OptimizerOptions | null);
                $unknowns?: Uint8Array[];
            }
            type $Shape = CreateSessionRequest.Config.GraphOptions.$Properties;
        }
    }
}
declare class CreateSessionResponse {
    constructor(properties?: CreateSessionResponse.$Properties);
    $unknowns?: Uint8Array[];
    sessionHandle: string;
    graphVersion: (number | Long);
    static encode(message: CreateSessionResponse, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): CreateSessionResponse & CreateSessionResponse.$Shape;
}
declare namespace CreateSessionResponse {
    interface $Properties {
        sessionHandle?: (string | null);
        graphVersion?: (number | Long | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = CreateSessionResponse.$Properties;
}
declare class ExtendSessionRequest {
    constructor(properties?: ExtendSessionRequest.$Properties);
    $unknowns?: Uint8Array[];
    sessionHandle: string;
    graphDef?: (GraphDef | null);
    currentGraphVersion: (number | Long);
    static encode(message: ExtendSessionRequest, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): ExtendSessionRequest & ExtendSessionRequest.$Shape;
}
declare namespace ExtendSessionRequest {
    interface $Properties {
        sessionHandle?: (string | null);
        graphDef?: (GraphDef | null);
        currentGraphVersion?: (number | Long | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        sessionHandle?: string | null;
        graphDef?: GraphDef.$Shape | null;
        currentGraphVersion?: number | Long | null;
        $unknowns?: Uint8Array[];
    };
}
declare class ExtendSessionResponse {
    constructor(properties?: ExtendSessionResponse.$Properties);
    $unknowns?: Uint8Array[];
    newGraphVersion: (number | Long);
    static encode(message: ExtendSessionResponse, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): ExtendSessionResponse & ExtendSessionResponse.$Shape;
}
declare namespace ExtendSessionResponse {
    interface $Properties {
        newGraphVersion?: (number | Long | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = ExtendSessionResponse.$Properties;
}
declare class NamedTensorProto {
    constructor(properties?: NamedTensorProto.$Properties);
    $unknowns?: Uint8Array[];
    name: string;
    tensor?: (TensorProto | null);
    static encode(message: NamedTensorProto, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): NamedTensorProto & NamedTensorProto.$Shape;
}
declare namespace NamedTensorProto {
    interface $Properties {
        name?: (string | null);
        tensor?: (TensorProto | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = NamedTensorProto.$Properties;
}
declare class RunStepRequest {
    constructor(properties?: RunStepRequest.$Properties);
    $unknowns?: Uint8Array[];
    sessionHandle: string;
    feed: NamedTensorProto[];
    fetch: string[];
    target: string[];
    options?: (RunStepRequest.Options | null);
    storeErrorsInResponseBody: boolean;
    requestId: (number | Long);
    static encode(message: RunStepRequest, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): RunStepRequest & RunStepRequest.$Shape;
}
declare namespace RunStepRequest {
    interface $Properties {
        sessionHandle?: (string | null);
        feed?: (NamedTensorProto[] | null);
        fetch?: (string[] | null);
        target?: (string[] | null);
        options?: (RunStepRequest.Options | null);
        storeErrorsInResponseBody?: (boolean | null);
        requestId?: (number | Long | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = RunStepRequest.$Properties;
    class Options {
        constructor(properties?: RunStepRequest.Options.$Properties);
        $unknowns?: Uint8Array[];
        timeoutInMs: (number | Long);
        static encode(message: RunStepRequest.Options, writer?: $protobuf.Writer): $protobuf.Writer;
        static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): RunStepRequest.Options & RunStepRequest.Options.$Shape;
    }
    namespace Options {
        interface $Properties {
            timeoutInMs?: (number | Long | null);
            $unknowns?: Uint8Array[];
        }
        type $Shape = RunStepRequest.Options.$Properties;
    }
}
declare class RunStepResponse {
    constructor(properties?: RunStepResponse.$Properties);
    $unknowns?: Uint8Array[];
    tensor: NamedTensorProto[];
    statusCode: number;
    statusErrorMessage: string;
    static encode(message: RunStepResponse, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): RunStepResponse & RunStepResponse.$Shape;
}
declare namespace RunStepResponse {
    interface $Properties {
        tensor?: (NamedTensorProto[] | null);
        statusCode?: (number | null);
        statusErrorMessage?: (string | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = RunStepResponse.$Properties;
}
declare class CloseSessionRequest {
    constructor(properties?: CloseSessionRequest.$Properties);
    $unknowns?: Uint8Array[];
    sessionHandle: string;
    static encode(message: CloseSessionRequest, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): CloseSessionRequest & CloseSessionRequest.$Shape;
}
declare namespace CloseSessionRequest {
    interface $Properties {
        sessionHandle?: (string | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = CloseSessionRequest.$Properties;
}
declare class CloseSessionResponse {
    constructor(properties?: CloseSessionResponse.$Properties);
    $unknowns?: Uint8Array[];
    static encode(message: CloseSessionResponse, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): CloseSessionResponse & CloseSessionResponse.$Shape;
}
declare namespace CloseSessionResponse {
    interface $Properties {
        $unknowns?: Uint8Array[];
    }
    type $Shape = CloseSessionResponse.$Properties;
}
declare class ListDevicesRequest {
    constructor(properties?: ListDevicesRequest.$Properties);
    $unknowns?: Uint8Array[];
    sessionHandle: string;
    static encode(message: ListDevicesRequest, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): ListDevicesRequest & ListDevicesRequest.$Shape;
}
declare namespace ListDevicesRequest {
    interface $Properties {
        sessionHandle?: (string | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = ListDevicesRequest.$Properties;
}
declare class ListDevicesResponse {
    constructor(properties?: ListDevicesResponse.$Properties);
    $unknowns?: Uint8Array[];
    localDevice: ListDevicesResponse.DeviceAttributes[];
    remoteDevice: ListDevicesResponse.DeviceAttributes[];
    static encode(message: ListDevicesResponse, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): ListDevicesResponse & ListDevicesResponse.$Shape;
}
declare namespace ListDevicesResponse {
    interface $Properties {
        localDevice?: (ListDevicesResponse.DeviceAttributes[] | null);
        remoteDevice?: (ListDevicesResponse.DeviceAttributes[] | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = ListDevicesResponse.$Properties;
    class DeviceAttributes {
        constructor(properties?: ListDevicesResponse.DeviceAttributes.$Properties);
        $unknowns?: Uint8Array[];
        name: string;
        deviceType: string;
        memoryLimit: (number | Long);
        physicalDeviceDesc: string;
        static encode(message: ListDevicesResponse.DeviceAttributes, writer?: $protobuf.Writer): $protobuf.Writer;
        static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): ListDevicesResponse.DeviceAttributes & ListDevicesResponse.DeviceAttributes.$Shape;
    }
    namespace DeviceAttributes {
        interface $Properties {
            name?: (string | null);
            deviceType?: (string | null);
            memoryLimit?: (number | Long | null);
            physicalDeviceDesc?: (string | null);
            $unknowns?: Uint8Array[];
        }
        type $Shape = ListDevicesResponse.DeviceAttributes.$Properties;
    }
}
declare class SavedObjectGraph {
    constructor(properties?: SavedObjectGraph.$Properties);
    $unknowns?: Uint8Array[];
    nodes: SavedObject[];
    concreteFunctions: {
        [k: string]: SavedConcreteFunction;
    };
    static encode(message: SavedObjectGraph, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): SavedObjectGraph & SavedObjectGraph.$Shape;
}
declare namespace SavedObjectGraph {
    interface $Properties {
        nodes?: (SavedObject[] | null);
        concreteFunctions?: ({
            [k: string]: SavedConcreteFunction;
        } | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        nodes?: SavedObject.$Shape[] | null;
        concreteFunctions?: {
            [k: string]: SavedConcreteFunction.$Shape;
        } | null;
        $unknowns?: Uint8Array[];
    };
}
declare class SavedObject {
    constructor(properties?: SavedObject.$Properties);
    $unknowns?: Uint8Array[];
    children: TrackableObjectGraph.TrackableObject.ObjectReference[];
    slotVariables: TrackableObjectGraph.TrackableObject.SlotVariableReference[];
    userObject?: (SavedUserObject | null);
    asset?: (SavedAsset | null);
    function?: (SavedFunction | null);
    variable?: (SavedVariable | null);
    bareConcreteFunction?: (SavedBareConcreteFunction | null);
    constant?: (SavedConstant | null);
    resource?: (SavedResource | null);
    capturedTensor?: (CapturedTensor | null);
    saveableObjects: {
        [k: string]: SaveableObject;
    };
    registeredName: string;
    serializedUserProto?: (Any | null);
    dependencies: TrackableObjectGraph.TrackableObject.ObjectReference[];
    registeredSaver: string;
    kind?: ("userObject" | "asset" | "Function" | "variable" | "bareConcreteFunction" | "constant" | "resource" | "capturedTensor");
    static encode(message: SavedObject, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): SavedObject & SavedObject.$Shape;
}
declare namespace SavedObject {
    interface $Properties {
        children?: (TrackableObjectGraph.TrackableObject.ObjectReference[] | null);
        slotVariables?: (TrackableObjectGraph.TrackableObject.SlotVariableReference[] | null);
        userObject?: (SavedUserObject | null);
        asset?: (SavedAsset | null);
        "function"?: (SavedFunction | null);
        variable?: (SavedVariable | null);
        bareConcreteFunction?: (SavedBareConcreteFunction | null);
        constant?: (SavedConstant | null);
        resource?: (SavedResource | null);
        capturedTensor?: (CapturedTensor | null);
        saveableObjects?: ({
            [k: string]: SaveableObject;
        } | null);
        registeredName?: (string | null);
        serializedUserProto?: (Any | null);
        dependencies?: (TrackableObjectGraph.TrackableObject.ObjectReference[] | null);
        registeredSaver?: (string | null);
        kind?: ("userObject" | "asset" | "Function" | "variable" | "bareConcreteFunction" | "constant" | "resource" | "capturedTensor");
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        children?: TrackableObjectGraph.TrackableObject.ObjectReference.$Shape[] | null;
        slotVariables?: TrackableObjectGraph.TrackableObject.SlotVariableReference.$Shape[] | null;
        userObject?: SavedUserObject.$Shape | null;
        asset?: SavedAsset.$Shape | null;
        "Function"?: SavedFunction.$Shape | null;
        variable?: SavedVariable.$Shape | null;
        bareConcreteFunction?: SavedBareConcreteFunction.$Shape | null;
        constant?: SavedConstant.$Shape | null;
        resource?: SavedResource.$Shape | null;
        capturedTensor?: CapturedTensor.$Shape | null;
        saveableObjects?: {
            [k: string]: SaveableObject.$Shape;
        } | null;
        registeredName?: string | null;
        serializedUserProto?: Any.$Shape | null;
        dependencies?: TrackableObjectGraph.TrackableObject.ObjectReference.$Shape[] | null;
        registeredSaver?: string | null;
        $unknowns?: Uint8Array[];
    } & (({
        kind?: undefined;
        userObject?: null;
        asset?: null;
        "Function"?: null;
        variable?: null;
        bareConcreteFunction?: null;
        constant?: null;
        resource?: null;
        capturedTensor?: null;
    } | {
        kind?: "userObject";
        userObject: SavedUserObject.$Shape;
        asset?: null;
        "Function"?: null;
        variable?: null;
        bareConcreteFunction?: null;
        constant?: null;
        resource?: null;
        capturedTensor?: null;
    } | {
        kind?: "asset";
        userObject?: null;
        asset: SavedAsset.$Shape;
        "Function"?: null;
        variable?: null;
        bareConcreteFunction?: null;
        constant?: null;
        resource?: null;
        capturedTensor?: null;
    } | {
        kind?: "Function";
        userObject?: null;
        asset?: null;
        "Function": SavedFunction.$Shape;
        variable?: null;
        bareConcreteFunction?: null;
        constant?: null;
        resource?: null;
        capturedTensor?: null;
    } | {
        kind?: "variable";
        userObject?: null;
        asset?: null;
        "Function"?: null;
        variable: SavedVariable.$Shape;
        bareConcreteFunction?: null;
        constant?: null;
        resource?: null;
        capturedTensor?: null;
    } | {
        kind?: "bareConcreteFunction";
        userObject?: null;
        asset?: null;
        "Function"?: null;
        variable?: null;
        bareConcreteFunction: SavedBareConcreteFunction.$Shape;
        constant?: null;
        resource?: null;
        capturedTensor?: null;
    } | {
        kind?: "constant";
        userObject?: null;
        asset?: null;
        "Function"?: null;
        variable?: null;
        bareConcreteFunction?: null;
        constant: SavedConstant.$Shape;
        resource?: null;
        capturedTensor?: null;
    } | {
        kind?: "resource";
        userObject?: null;
        asset?: null;
        "Function"?: null;
        variable?: null;
        bareConcreteFunction?: null;
        constant?: null;
        resource: SavedResource.$Shape;
        capturedTensor?: null;
    } | {
        kind?: "capturedTensor";
        userObject?: null;
        asset?: null;
        "Function"?: null;
        variable?: null;
        bareConcreteFunction?: null;
        constant?: null;
        resource?: null;
        capturedTensor: CapturedTensor.$Shape;
    }));
}
declare class SavedUserObject {
    constructor(properties?: SavedUserObject.$Properties);
    $unknowns?: Uint8Array[];
    identifier: string;
    version?: (VersionDef | null);
    metadata: string;
    static encode(message: SavedUserObject, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): SavedUserObject & SavedUserObject.$Shape;
}
declare namespace SavedUserObject {
    interface $Properties {
        identifier?: (string | null);
        version?: (VersionDef | null);
        metadata?: (string | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = SavedUserObject.$Properties;
}
declare class SavedAsset {
    constructor(properties?: SavedAsset.$Properties);
    $unknowns?: Uint8Array[];
    assetFileDefIndex: number;
    static encode(message: SavedAsset, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): SavedAsset & SavedAsset.$Shape;
}
declare namespace SavedAsset {
    interface $Properties {
        assetFileDefIndex?: (number | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = SavedAsset.$Properties;
}
declare class SavedFunction {
    constructor(properties?: SavedFunction.$Properties);
    $unknowns?: Uint8Array[];
    concreteFunctions: string[];
    functionSpec?: (FunctionSpec | null);
    static encode(message: SavedFunction, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): SavedFunction & SavedFunction.$Shape;
}
declare namespace SavedFunction {
    interface $Properties {
        concreteFunctions?: (string[] | null);
        functionSpec?: (FunctionSpec | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        concreteFunctions?: string[] | null;
        functionSpec?: FunctionSpec.$Shape | null;
        $unknowns?: Uint8Array[];
    };
}
declare class CapturedTensor {
    constructor(properties?: CapturedTensor.$Properties);
    $unknowns?: Uint8Array[];
    name: string;
    concreteFunction: string;
    static encode(message: CapturedTensor, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): CapturedTensor & CapturedTensor.$Shape;
}
declare namespace CapturedTensor {
    interface $Properties {
        name?: (string | null);
        concreteFunction?: (string | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = CapturedTensor.$Properties;
}
declare class SavedConcreteFunction {
    constructor(properties?: SavedConcreteFunction.$Properties);
    $unknowns?: Uint8Array[];
    boundInputs: number[];
    canonicalizedInputSignature?: (StructuredValue | null);
    outputSignature?: (StructuredValue | null);
    static encode(message: SavedConcreteFunction, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): SavedConcreteFunction & SavedConcreteFunction.$Shape;
}
declare namespace SavedConcreteFunction {
    interface $Properties {
        boundInputs?: (number[] | null);
        canonicalizedInputSignature?: (StructuredValue | null);
        outputSignature?: (StructuredValue | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        boundInputs?: number[] | null;
        canonicalizedInputSignature?: StructuredValue.$Shape | null;
        outputSignature?: StructuredValue.$Shape | null;
        $unknowns?: Uint8Array[];
    };
}
declare class SavedBareConcreteFunction {
    constructor(properties?: SavedBareConcreteFunction.$Properties);
    $unknowns?: Uint8Array[];
    concreteFunctionName: string;
    argumentKeywords: string[];
    allowedPositionalArguments: (number | Long);
    functionSpec?: (FunctionSpec | null);
    static encode(message: SavedBareConcreteFunction, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): SavedBareConcreteFunction & SavedBareConcreteFunction.$Shape;
}
declare namespace SavedBareConcreteFunction {
    interface $Properties {
        concreteFunctionName?: (string | null);
        argumentKeywords?: (string[] | null);
        allowedPositionalArguments?: (number | Long | null);
        functionSpec?: (FunctionSpec | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        concreteFunctionName?: string | null;
        argumentKeywords?: string[] | null;
        allowedPositionalArguments?: number | Long | null;
        functionSpec?: FunctionSpec.$Shape | null;
        $unknowns?: Uint8Array[];
    };
}
declare class SavedConstant {
    constructor(properties?: SavedConstant.$Properties);
    $unknowns?: Uint8Array[];
    operation: string;
    static encode(message: SavedConstant, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): SavedConstant & SavedConstant.$Shape;
}
declare namespace SavedConstant {
    interface $Properties {
        operation?: (string | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = SavedConstant.$Properties;
}
declare class SavedVariable {
    constructor(properties?: SavedVariable.$Properties);
    $unknowns?: Uint8Array[];
    dtype: DataType;
    shape?: (TensorShapeProto | null);
    trainable: boolean;
    synchronization: VariableSynchronization;
    aggregation: VariableAggregation;
    name: string;
    device: string;
    experimentalDistributedVariableComponents: SavedVariable[];
    static encode(message: SavedVariable, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): SavedVariable & SavedVariable.$Shape;
}
declare namespace SavedVariable {
    interface $Properties {
        dtype?: (DataType | null);
        shape?: (TensorShapeProto | null);
        trainable?: (boolean | null);
        synchronization?: (VariableSynchronization | null);
        aggregation?: (VariableAggregation | null);
        name?: (string | null);
        device?: (string | null);
        experimentalDistributedVariableComponents?: (SavedVariable[] | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = SavedVariable.$Properties;
}
declare class FunctionSpec {
    constructor(properties?: FunctionSpec.$Properties);
    $unknowns?: Uint8Array[];
    fullargspec?: (StructuredValue | null);
    isMethod: boolean;
    inputSignature?: (StructuredValue | null);
    jitCompile: FunctionSpec.JitCompile;
    static encode(message: FunctionSpec, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): FunctionSpec & FunctionSpec.$Shape;
}
declare namespace FunctionSpec {
    interface $Properties {
        fullargspec?: (StructuredValue | null);
        isMethod?: (boolean | null);
        inputSignature?: (StructuredValue | null);
        jitCompile?: (FunctionSpec.JitCompile | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        fullargspec?: StructuredValue.$Shape | null;
        isMethod?: boolean | null;
        inputSignature?: StructuredValue.$Shape | null;
        jitCompile?: FunctionSpec.JitCompile | null;
        $unknowns?: Uint8Array[];
    };
    enum JitCompile {
        DEFAULT = 0,
        ON = 1,
        OFF = 2
    }
}
declare class SavedResource {
    constructor(properties?: SavedResource.$Properties);
    $unknowns?: Uint8Array[];
    device: string;
    static encode(message: SavedResource, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): SavedResource & SavedResource.$Shape;
}
declare namespace SavedResource {
    interface $Properties {
        device?: (string | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = SavedResource.$Properties;
}
declare class SaveableObject {
    constructor(properties?: SaveableObject.$Properties);
    $unknowns?: Uint8Array[];
    saveFunction: number;
    restoreFunction: number;
    static encode(message: SaveableObject, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): SaveableObject & SaveableObject.$Shape;
}
declare namespace SaveableObject {
    interface $Properties {
        saveFunction?: (number | null);
        restoreFunction?: (number | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = SaveableObject.$Properties;
}
declare class TrackableObjectGraph {
    constructor(properties?: TrackableObjectGraph.$Properties);
    $unknowns?: Uint8Array[];
    nodes: TrackableObjectGraph.TrackableObject[];
    static encode(message: TrackableObjectGraph, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): TrackableObjectGraph & TrackableObjectGraph.$Shape;
}
declare namespace TrackableObjectGraph {
    interface $Properties {
        nodes?: (TrackableObjectGraph.TrackableObject[] | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = TrackableObjectGraph.$Properties;
    class TrackableObject {
        constructor(properties?: TrackableObjectGraph.TrackableObject.$Properties);
        $unknowns?: Uint8Array[];
        children: TrackableObjectGraph.TrackableObject.ObjectReference[];
        attributes: TrackableObjectGraph.TrackableObject.SerializedTensor[];
        slotVariables: TrackableObjectGraph.TrackableObject.SlotVariableReference[];
        registeredSaver?: (RegisteredSaver | null);
        hasCheckpointValues?: (BoolValue | null);
        static encode(message: TrackableObjectGraph.TrackableObject, writer?: $protobuf.Writer): $protobuf.Writer;
        static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): TrackableObjectGraph.TrackableObject & TrackableObjectGraph.TrackableObject.$Shape;
    }
    namespace TrackableObject {
        interface $Properties {
            children?: (TrackableObjectGraph.TrackableObject.ObjectReference[] | null);
            attributes?: (TrackableObjectGraph.TrackableObject.SerializedTensor[] | null);
            slotVariables?: (TrackableObjectGraph.TrackableObject.SlotVariableReference[] | null);
            registeredSaver?: (RegisteredSaver | null);
            hasCheckpointValues?: (BoolValue | null);
            $unknowns?: Uint8Array[];
        }
        type $Shape = TrackableObjectGraph.TrackableObject.$Properties;
        class ObjectReference {
            constructor(properties?: TrackableObjectGraph.TrackableObject.ObjectReference.$Properties);
            $unknowns?: Uint8Array[];
            nodeId: number;
            localName: string;
            static encode(message: TrackableObjectGraph.TrackableObject.ObjectReference, writer?: $protobuf.Writer): $protobuf.Writer;
            static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): TrackableObjectGraph.TrackableObject.ObjectReference & TrackableObjectGraph.TrackableObject.ObjectReference.$Shape;
        }
        namespace ObjectReference {
            interface $Properties {
                nodeId?: (number | null);
                localName?: (string | null);
                $unknowns?: Uint8Array[];
            }
            type $Shape = TrackableObjectGraph.TrackableObject.ObjectReference.$Properties;
        }
        class SerializedTensor {
            constructor(properties?: TrackableObjectGraph.TrackableObject.SerializedTensor.$Properties);
            $unknowns?: Uint8Array[];
            name: string;
            fullName: string;
            checkpointKey: string;
            static encode(message: TrackableObjectGraph.TrackableObject.SerializedTensor, writer?: $protobuf.Writer): $protobuf.Writer;
            static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): TrackableObjectGraph.TrackableObject.SerializedTensor & TrackableObjectGraph.TrackableObject.SerializedTensor.$Shape;
        }
        namespace SerializedTensor {
            interface $Properties {
                name?: (string | null);
                fullName?: (string | null);
                checkpointKey?: (string | null);
                $unknowns?: Uint8Array[];
            }
            type $Shape = TrackableObjectGraph.TrackableObject.SerializedTensor.$Properties;
        }
        class SlotVariableReference {
            constructor(properties?: TrackableObjectGraph.TrackableObject.SlotVariableReference.$Properties);
            $unknowns?: Uint8Array[];
            originalVariableNodeId: number;
            slotName: string;
            slotVariableNodeId: number;
            static encode(message: TrackableObjectGraph.TrackableObject.SlotVariableReference, writer?: $protobuf.Writer): $protobuf.Writer;
            static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): TrackableObjectGraph.TrackableObject.SlotVariableReference & TrackableObjectGraph.TrackableObject.SlotVariableReference.$Shape;
        }
        namespace SlotVariableReference {
            interface $Properties {
                originalVariableNodeId?: (number | null);
                slotName?: (string | null);
                slotVariableNodeId?: (number | null);
                $unknowns?: Uint8Array[];
            }
            type $Shape = TrackableObjectGraph.TrackableObject.SlotVariableReference.$Properties;
        }
    }
}
declare class RegisteredSaver {
    constructor(properties?: RegisteredSaver.$Properties);
    $unknowns?: Uint8Array[];
    name: string;
    objectName: string;
    static encode(message: RegisteredSaver, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): RegisteredSaver & RegisteredSaver.$Shape;
}
declare namespace RegisteredSaver {
    interface $Properties {
        name?: (string | null);
        objectName?: (string | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = RegisteredSaver.$Properties;
}
declare class BoolValue {
    constructor(properties?: BoolValue.$Properties);
    $unknowns?: Uint8Array[];
    value: boolean;
    static encode(message: BoolValue, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): BoolValue & BoolValue.$Shape;
}
declare namespace BoolValue {
    interface $Properties {
        value?: (boolean | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = BoolValue.$Properties;
}
declare class StructuredValue {
    constructor(properties?: StructuredValue.$Properties);
    $unknowns?: Uint8Array[];
    noneValue?: (NoneValue | null);
    float64Value?: (number | null);
    int64Value?: (number | Long | null);
    stringValue?: (string | null);
    boolValue?: (boolean | null);
    tensorShapeValue?: (TensorShapeProto | null);
    tensorDtypeValue?: (DataType | null);
    tensorSpecValue?: (TensorSpecProto | null);
    typeSpecValue?: (TypeSpecProto | null);
    boundedTensorSpecValue?: (BoundedTensorSpecProto | null);
    listValue?: (ListValue | null);
    tupleValue?: (TupleValue | null);
    dictValue?: (DictValue | null);
    namedTupleValue?: (NamedTupleValue | null);
    tensorValue?: (TensorProto | null);
    numpyValue?: (TensorProto | null);
    kind?: ("noneValue" | "float64Value" | "int64Value" | "stringValue" | "boolValue" | "tensorShapeValue" | "tensorDtypeValue" | "tensorSpecValue" | "typeSpecValue" | "boundedTensorSpecValue" | "listValue" | "tupleValue" | "dictValue" | "namedTupleValue" | "tensorValue" | "numpyValue");
    static encode(message: StructuredValue, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): StructuredValue & StructuredValue.$Shape;
}
declare namespace StructuredValue {
    interface $Properties {
        noneValue?: (NoneValue | null);
        float64Value?: (number | null);
        int64Value?: (number | Long | null);
        stringValue?: (string | null);
        boolValue?: (boolean | null);
        tensorShapeValue?: (TensorShapeProto | null);
        tensorDtypeValue?: (DataType | null);
        tensorSpecValue?: (TensorSpecProto | null);
        typeSpecValue?: (TypeSpecProto | null);
        boundedTensorSpecValue?: (BoundedTensorSpecProto | null);
        listValue?: (ListValue | null);
        tupleValue?: (TupleValue | null);
        dictValue?: (DictValue | null);
        namedTupleValue?: (NamedTupleValue | null);
        tensorValue?: (TensorProto | null);
        numpyValue?: (TensorProto | null);
        kind?: ("noneValue" | "float64Value" | "int64Value" | "stringValue" | "boolValue" | "tensorShapeValue" | "tensorDtypeValue" | "tensorSpecValue" | "typeSpecValue" | "boundedTensorSpecValue" | "listValue" | "tupleValue" | "dictValue" | "namedTupleValue" | "tensorValue" | "numpyValue");
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        noneValue?: NoneValue.$Shape | null;
        float64Value?: number | null;
        int64Value?: number | Long | null;
        stringValue?: string | null;
        boolValue?: boolean | null;
        tensorShapeValue?: TensorShapeProto.$Shape | null;
        tensorDtypeValue?: DataType | null;
        tensorSpecValue?: TensorSpecProto.$Shape | null;
        typeSpecValue?: TypeSpecProto.$Shape | null;
        boundedTensorSpecValue?: BoundedTensorSpecProto.$Shape | null;
        listValue?: ListValue.$Shape | null;
        tupleValue?: TupleValue.$Shape | null;
        dictValue?: DictValue.$Shape | null;
        namedTupleValue?: NamedTupleValue.$Shape | null;
        tensorValue?: TensorProto.$Shape | null;
        numpyValue?: TensorProto.$Shape | null;
        $unknowns?: Uint8Array[];
    } & (({
        kind?: undefined;
        noneValue?: null;
        float64Value?: null;
        int64Value?: null;
        stringValue?: null;
        boolValue?: null;
        tensorShapeValue?: null;
        tensorDtypeValue?: null;
        tensorSpecValue?: null;
        typeSpecValue?: null;
        boundedTensorSpecValue?: null;
        listValue?: null;
        tupleValue?: null;
        dictValue?: null;
        namedTupleValue?: null;
        tensorValue?: null;
        numpyValue?: null;
    } | {
        kind?: "noneValue";
        noneValue: NoneValue.$Shape;
        float64Value?: null;
        int64Value?: null;
        stringValue?: null;
        boolValue?: null;
        tensorShapeValue?: null;
        tensorDtypeValue?: null;
        tensorSpecValue?: null;
        typeSpecValue?: null;
        boundedTensorSpecValue?: null;
        listValue?: null;
        tupleValue?: null;
        dictValue?: null;
        namedTupleValue?: null;
        tensorValue?: null;
        numpyValue?: null;
    } | {
        kind?: "float64Value";
        noneValue?: null;
        float64Value: number;
        int64Value?: null;
        stringValue?: null;
        boolValue?: null;
        tensorShapeValue?: null;
        tensorDtypeValue?: null;
        tensorSpecValue?: null;
        typeSpecValue?: null;
        boundedTensorSpecValue?: null;
        listValue?: null;
        tupleValue?: null;
        dictValue?: null;
        namedTupleValue?: null;
        tensorValue?: null;
        numpyValue?: null;
    } | {
        kind?: "int64Value";
        noneValue?: null;
        float64Value?: null;
        int64Value: number | Long;
        stringValue?: null;
        boolValue?: null;
        tensorShapeValue?: null;
        tensorDtypeValue?: null;
        tensorSpecValue?: null;
        typeSpecValue?: null;
        boundedTensorSpecValue?: null;
        listValue?: null;
        tupleValue?: null;
        dictValue?: null;
        namedTupleValue?: null;
        tensorValue?: null;
        numpyValue?: null;
    } | {
        kind?: "stringValue";
        noneValue?: null;
        float64Value?: null;
        int64Value?: null;
        stringValue: string;
        boolValue?: null;
        tensorShapeValue?: null;
        tensorDtypeValue?: null;
        tensorSpecValue?: null;
        typeSpecValue?: null;
        boundedTensorSpecValue?: null;
        listValue?: null;
        tupleValue?: null;
        dictValue?: null;
        namedTupleValue?: null;
        tensorValue?: null;
        numpyValue?: null;
    } | {
        kind?: "boolValue";
        noneValue?: null;
        float64Value?: null;
        int64Value?: null;
        stringValue?: null;
        boolValue: boolean;
        tensorShapeValue?: null;
        tensorDtypeValue?: null;
        tensorSpecValue?: null;
        typeSpecValue?: null;
        boundedTensorSpecValue?: null;
        listValue?: null;
        tupleValue?: null;
        dictValue?: null;
        namedTupleValue?: null;
        tensorValue?: null;
        numpyValue?: null;
    } | {
        kind?: "tensorShapeValue";
        noneValue?: null;
        float64Value?: null;
        int64Value?: null;
        stringValue?: null;
        boolValue?: null;
        tensorShapeValue: TensorShapeProto.$Shape;
        tensorDtypeValue?: null;
        tensorSpecValue?: null;
        typeSpecValue?: null;
        boundedTensorSpecValue?: null;
        listValue?: null;
        tupleValue?: null;
        dictValue?: null;
        namedTupleValue?: null;
        tensorValue?: null;
        numpyValue?: null;
    } | {
        kind?: "tensorDtypeValue";
        noneValue?: null;
        float64Value?: null;
        int64Value?: null;
        stringValue?: null;
        boolValue?: null;
        tensorShapeValue?: null;
        tensorDtypeValue: DataType;
        tensorSpecValue?: null;
        typeSpecValue?: null;
        boundedTensorSpecValue?: null;
        listValue?: null;
        tupleValue?: null;
        dictValue?: null;
        namedTupleValue?: null;
        tensorValue?: null;
        numpyValue?: null;
    } | {
        kind?: "tensorSpecValue";
        noneValue?: null;
        float64Value?: null;
        int64Value?: null;
        stringValue?: null;
        boolValue?: null;
        tensorShapeValue?: null;
        tensorDtypeValue?: null;
        tensorSpecValue: TensorSpecProto.$Shape;
        typeSpecValue?: null;
        boundedTensorSpecValue?: null;
        listValue?: null;
        tupleValue?: null;
        dictValue?: null;
        namedTupleValue?: null;
        tensorValue?: null;
        numpyValue?: null;
    } | {
        kind?: "typeSpecValue";
        noneValue?: null;
        float64Value?: null;
        int64Value?: null;
        stringValue?: null;
        boolValue?: null;
        tensorShapeValue?: null;
        tensorDtypeValue?: null;
        tensorSpecValue?: null;
        typeSpecValue: TypeSpecProto.$Shape;
        boundedTensorSpecValue?: null;
        listValue?: null;
        tupleValue?: null;
        dictValue?: null;
        namedTupleValue?: null;
        tensorValue?: null;
        numpyValue?: null;
    } | {
        kind?: "boundedTensorSpecValue";
        noneValue?: null;
        float64Value?: null;
        int64Value?: null;
        stringValue?: null;
        boolValue?: null;
        tensorShapeValue?: null;
        tensorDtypeValue?: null;
        tensorSpecValue?: null;
        typeSpecValue?: null;
        boundedTensorSpecValue: BoundedTensorSpecProto.$Shape;
        listValue?: null;
        tupleValue?: null;
        dictValue?: null;
        namedTupleValue?: null;
        tensorValue?: null;
        numpyValue?: null;
    } | {
        kind?: "listValue";
        noneValue?: null;
        float64Value?: null;
        int64Value?: null;
        stringValue?: null;
        boolValue?: null;
        tensorShapeValue?: null;
        tensorDtypeValue?: null;
        tensorSpecValue?: null;
        typeSpecValue?: null;
        boundedTensorSpecValue?: null;
        listValue: ListValue.$Shape;
        tupleValue?: null;
        dictValue?: null;
        namedTupleValue?: null;
        tensorValue?: null;
        numpyValue?: null;
    } | {
        kind?: "tupleValue";
        noneValue?: null;
        float64Value?: null;
        int64Value?: null;
        stringValue?: null;
        boolValue?: null;
        tensorShapeValue?: null;
        tensorDtypeValue?: null;
        tensorSpecValue?: null;
        typeSpecValue?: null;
        boundedTensorSpecValue?: null;
        listValue?: null;
        tupleValue: TupleValue.$Shape;
        dictValue?: null;
        namedTupleValue?: null;
        tensorValue?: null;
        numpyValue?: null;
    } | {
        kind?: "dictValue";
        noneValue?: null;
        float64Value?: null;
        int64Value?: null;
        stringValue?: null;
        boolValue?: null;
        tensorShapeValue?: null;
        tensorDtypeValue?: null;
        tensorSpecValue?: null;
        typeSpecValue?: null;
        boundedTensorSpecValue?: null;
        listValue?: null;
        tupleValue?: null;
        dictValue: DictValue.$Shape;
        namedTupleValue?: null;
        tensorValue?: null;
        numpyValue?: null;
    } | {
        kind?: "namedTupleValue";
        noneValue?: null;
        float64Value?: null;
        int64Value?: null;
        stringValue?: null;
        boolValue?: null;
        tensorShapeValue?: null;
        tensorDtypeValue?: null;
        tensorSpecValue?: null;
        typeSpecValue?: null;
        boundedTensorSpecValue?: null;
        listValue?: null;
        tupleValue?: null;
        dictValue?: null;
        namedTupleValue: NamedTupleValue.$Shape;
        tensorValue?: null;
        numpyValue?: null;
    } | {
        kind?: "tensorValue";
        noneValue?: null;
        float64Value?: null;
        int64Value?: null;
        stringValue?: null;
        boolValue?: null;
        tensorShapeValue?: null;
        tensorDtypeValue?: null;
        tensorSpecValue?: null;
        typeSpecValue?: null;
        boundedTensorSpecValue?: null;
        listValue?: null;
        tupleValue?: null;
        dictValue?: null;
        namedTupleValue?: null;
        tensorValue: TensorProto.$Shape;
        numpyValue?: null;
    } | {
        kind?: "numpyValue";
        noneValue?: null;
        float64Value?: null;
        int64Value?: null;
        stringValue?: null;
        boolValue?: null;
        tensorShapeValue?: null;
        tensorDtypeValue?: null;
        tensorSpecValue?: null;
        typeSpecValue?: null;
        boundedTensorSpecValue?: null;
        listValue?: null;
        tupleValue?: null;
        dictValue?: null;
        namedTupleValue?: null;
        tensorValue?: null;
        numpyValue: TensorProto.$Shape;
    }));
}
declare class NoneValue {
    constructor(properties?: NoneValue.$Properties);
    $unknowns?: Uint8Array[];
    static encode(message: NoneValue, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): NoneValue & NoneValue.$Shape;
}
declare namespace NoneValue {
    interface $Properties {
        $unknowns?: Uint8Array[];
    }
    type $Shape = NoneValue.$Properties;
}
declare class ListValue {
    constructor(properties?: ListValue.$Properties);
    $unknowns?: Uint8Array[];
    values: StructuredValue[];
    static encode(message: ListValue, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): ListValue & ListValue.$Shape;
}
declare namespace ListValue {
    interface $Properties {
        values?: (StructuredValue[] | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        values?: StructuredValue.$Shape[] | null;
        $unknowns?: Uint8Array[];
    };
}
declare class TupleValue {
    constructor(properties?: TupleValue.$Properties);
    $unknowns?: Uint8Array[];
    values: StructuredValue[];
    static encode(message: TupleValue, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): TupleValue & TupleValue.$Shape;
}
declare namespace TupleValue {
    interface $Properties {
        values?: (StructuredValue[] | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        values?: StructuredValue.$Shape[] | null;
        $unknowns?: Uint8Array[];
    };
}
declare class DictValue {
    constructor(properties?: DictValue.$Properties);
    $unknowns?: Uint8Array[];
    fields: {
        [k: string]: StructuredValue;
    };
    static encode(message: DictValue, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): DictValue & DictValue.$Shape;
}
declare namespace DictValue {
    interface $Properties {
        fields?: ({
            [k: string]: StructuredValue;
        } | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        fields?: {
            [k: string]: StructuredValue.$Shape;
        } | null;
        $unknowns?: Uint8Array[];
    };
}
declare class PairValue {
    constructor(properties?: PairValue.$Properties);
    $unknowns?: Uint8Array[];
    key: string;
    value?: (StructuredValue | null);
    static encode(message: PairValue, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): PairValue & PairValue.$Shape;
}
declare namespace PairValue {
    interface $Properties {
        key?: (string | null);
        value?: (StructuredValue | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        key?: string | null;
        value?: StructuredValue.$Shape | null;
        $unknowns?: Uint8Array[];
    };
}
declare class NamedTupleValue {
    constructor(properties?: NamedTupleValue.$Properties);
    $unknowns?: Uint8Array[];
    name: string;
    values: PairValue[];
    static encode(message: NamedTupleValue, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): NamedTupleValue & NamedTupleValue.$Shape;
}
declare namespace NamedTupleValue {
    interface $Properties {
        name?: (string | null);
        values?: (PairValue[] | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        name?: string | null;
        values?: PairValue.$Shape[] | null;
        $unknowns?: Uint8Array[];
    };
}
declare class TensorSpecProto {
    constructor(properties?: TensorSpecProto.$Properties);
    $unknowns?: Uint8Array[];
    name: string;
    shape?: (TensorShapeProto | null);
    dtype: DataType;
    static encode(message: TensorSpecProto, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): TensorSpecProto & TensorSpecProto.$Shape;
}
declare namespace TensorSpecProto {
    interface $Properties {
        name?: (string | null);
        shape?: (TensorShapeProto | null);
        dtype?: (DataType | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = TensorSpecProto.$Properties;
}
declare class BoundedTensorSpecProto {
    constructor(properties?: BoundedTensorSpecProto.$Properties);
    $unknowns?: Uint8Array[];
    name: string;
    shape?: (TensorShapeProto | null);
    dtype: DataType;
    minimum?: (TensorProto | null);
    maximum?: (TensorProto | null);
    static encode(message: BoundedTensorSpecProto, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): BoundedTensorSpecProto & BoundedTensorSpecProto.$Shape;
}
declare namespace BoundedTensorSpecProto {
    interface $Properties {
        name?: (string | null);
        shape?: (TensorShapeProto | null);
        dtype?: (DataType | null);
        minimum?: (TensorProto | null);
        maximum?: (TensorProto | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = BoundedTensorSpecProto.$Properties;
}
declare class TypeSpecProto {
    constructor(properties?: TypeSpecProto.$Properties);
    $unknowns?: Uint8Array[];
    typeSpecClass: TypeSpecProto.TypeSpecClass;
    typeState?: (StructuredValue | null);
    typeSpecClassName: string;
    numFlatComponents: number;
    static encode(message: TypeSpecProto, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): TypeSpecProto & TypeSpecProto.$Shape;
}
declare namespace TypeSpecProto {
    interface $Properties {
        typeSpecClass?: (TypeSpecProto.TypeSpecClass | null);
        typeState?: (StructuredValue | null);
        typeSpecClassName?: (string | null);
        numFlatComponents?: (number | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        typeSpecClass?: TypeSpecProto.TypeSpecClass | null;
        typeState?: StructuredValue.$Shape | null;
        typeSpecClassName?: string | null;
        numFlatComponents?: number | null;
        $unknowns?: Uint8Array[];
    };
    enum TypeSpecClass {
        UNKNOWN = 0,
        SPARSE_TENSOR_SPEC = 1,
        INDEXED_SLICES_SPEC = 2,
        RAGGED_TENSOR_SPEC = 3,
        TENSOR_ARRAY_SPEC = 4,
        DATA_DATASET_SPEC = 5,
        DATA_ITERATOR_SPEC = 6,
        OPTIONAL_SPEC = 7,
        PER_REPLICA_SPEC = 8,
        VARIABLE_SPEC = 9,
        ROW_PARTITION_SPEC = 10,
        REGISTERED_TYPE_SPEC = 12,
        EXTENSION_TYPE_SPEC = 13
    }
}
declare enum VariableSynchronization {
    VARIABLE_SYNCHRONIZATION_AUTO = 0,
    VARIABLE_SYNCHRONIZATION_NONE = 1,
    VARIABLE_SYNCHRONIZATION_ON_WRITE = 2,
    VARIABLE_SYNCHRONIZATION_ON_READ = 3
}
declare enum VariableAggregation {
    VARIABLE_AGGREGATION_NONE = 0,
    VARIABLE_AGGREGATION_SUM = 1,
    VARIABLE_AGGREGATION_MEAN = 2,
    VARIABLE_AGGREGATION_ONLY_FIRST_REPLICA = 3
}
declare class VariableDef {
    constructor(properties?: VariableDef.$Properties);
    $unknowns?: Uint8Array[];
    variableName: string;
    initializerName: string;
    snapshotName: string;
    saveSliceInfoDef?: (SaveSliceInfoDef | null);
    isResource: boolean;
    initialValueName: string;
    trainable: boolean;
    synchronization: VariableSynchronization;
    aggregation: VariableAggregation;
    static encode(message: VariableDef, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): VariableDef & VariableDef.$Shape;
}
declare namespace VariableDef {
    interface $Properties {
        variableName?: (string | null);
        initializerName?: (string | null);
        snapshotName?: (string | null);
        saveSliceInfoDef?: (SaveSliceInfoDef | null);
        isResource?: (boolean | null);
        initialValueName?: (string | null);
        trainable?: (boolean | null);
        synchronization?: (VariableSynchronization | null);
        aggregation?: (VariableAggregation | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = VariableDef.$Properties;
}
declare class SaveSliceInfoDef {
    constructor(properties?: SaveSliceInfoDef.$Properties);
    $unknowns?: Uint8Array[];
    fullName: string;
    fullShape: (number | Long)[];
    varOffset: (number | Long)[];
    varShape: (number | Long)[];
    static encode(message: SaveSliceInfoDef, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): SaveSliceInfoDef & SaveSliceInfoDef.$Shape;
}
declare namespace SaveSliceInfoDef {
    interface $Properties {
        fullName?: (string | null);
        fullShape?: ((number | Long)[] | null);
        varOffset?: ((number | Long)[] | null);
        varShape?: ((number | Long)[] | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = SaveSliceInfoDef.$Properties;
}
declare class SavedModel {
    constructor(properties?: SavedModel.$Properties);
    $unknowns?: Uint8Array[];
    savedModelSchemaVersion: (number | Long);
    metaGraphs: MetaGraphDef[];
    static encode(message: SavedModel, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): SavedModel & SavedModel.$Shape;
}
declare namespace SavedModel {
    interface $Properties {
        savedModelSchemaVersion?: (number | Long | null);
        metaGraphs?: (MetaGraphDef[] | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        savedModelSchemaVersion?: number | Long | null;
        metaGraphs?: MetaGraphDef.$Shape[] | null;
        $unknowns?: Uint8Array[];
    };
}
declare class MetaGraphDef {
    constructor(properties?: MetaGraphDef.$Properties);
    $unknowns?: Uint8Array[];
    metaInfoDef?: (MetaGraphDef.MetaInfoDef | null);
    graphDef?: (GraphDef | null);
    saverDef?: (SaverDef | null);
    collectionDef: {
        [k: string]: CollectionDef;
    };
    signatureDef: {
        [k: string]: SignatureDef;
    };
    assetFileDef: AssetFileDef[];
    objectGraphDef?: (SavedObjectGraph | null);
    static encode(message: MetaGraphDef, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): MetaGraphDef & MetaGraphDef.$Shape;
}
declare namespace MetaGraphDef {
    interface $Properties {
        metaInfoDef?: (MetaGraphDef.MetaInfoDef | null);
        graphDef?: (GraphDef | null);
        saverDef?: (SaverDef | null);
        collectionDef?: ({
            [k: string]: CollectionDef;
        } | null);
        signatureDef?: ({
            [k: string]: SignatureDef;
        } | null);
        assetFileDef?: (AssetFileDef[] | null);
        objectGraphDef?: (SavedObjectGraph | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        metaInfoDef?: MetaGraphDef.MetaInfoDef.$Shape | null;
        graphDef?: GraphDef.$Shape | null;
        saverDef?: SaverDef.$Shape | null;
        collectionDef?: {
            [k: string]: CollectionDef.$Shape;
        } | null;
        signatureDef?: {
            [k: string]: SignatureDef.$Shape;
        } | null;
        assetFileDef?: AssetFileDef.$Shape[] | null;
        objectGraphDef?: SavedObjectGraph.$Shape | null;
        $unknowns?: Uint8Array[];
    };
    class MetaInfoDef {
        constructor(properties?: MetaGraphDef.MetaInfoDef.$Properties);
        $unknowns?: Uint8Array[];
        metaGraphVersion: string;
        strippedOpList?: (OpList | null);
        anyInfo?: (Any | null);
        tags: string[];
        tensorflowVersion: string;
        tensorflowGitVersion: string;
        strippedDefaultAttrs: boolean;
        functionAliases: {
            [k: string]: string;
        };
        static encode(message: MetaGraphDef.MetaInfoDef, writer?: $protobuf.Writer): $protobuf.Writer;
        static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): MetaGraphDef.MetaInfoDef & MetaGraphDef.MetaInfoDef.$Shape;
    }
    namespace MetaInfoDef {
        interface $Properties {
            metaGraphVersion?: (string | null);
            strippedOpList?: (OpList | null);
            anyInfo?: (Any | null);
            tags?: (string[] | null);
            tensorflowVersion?: (string | null);
            tensorflowGitVersion?: (string | null);
            strippedDefaultAttrs?: (boolean | null);
            functionAliases?: ({
                [k: string]: string;
            } | null);
            $unknowns?: Uint8Array[];
        }
        type $Shape = {
            metaGraphVersion?: string | null;
            strippedOpList?: OpList.$Shape | null;
            anyInfo?: Any.$Shape | null;
            tags?: string[] | null;
            tensorflowVersion?: string | null;
            tensorflowGitVersion?: string | null;
            strippedDefaultAttrs?: boolean | null;
            functionAliases?: {
                [k: string]: string;
            } | null;
            $unknowns?: Uint8Array[];
        };
    }
}
declare class CollectionDef {
    constructor(properties?: CollectionDef.$Properties);
    $unknowns?: Uint8Array[];
    nodeList?: (CollectionDef.NodeList | null);
    bytesList?: (CollectionDef.BytesList | null);
    int64List?: (CollectionDef.Int64List | null);
    floatList?: (CollectionDef.FloatList | null);
    anyList?: (CollectionDef.AnyList | null);
    kind?: ("nodeList" | "bytesList" | "int64List" | "floatList" | "anyList");
    static encode(message: CollectionDef, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): CollectionDef & CollectionDef.$Shape;
}
declare namespace CollectionDef {
    interface $Properties {
        nodeList?: (CollectionDef.NodeList | null);
        bytesList?: (CollectionDef.BytesList | null);
        int64List?: (CollectionDef.Int64List | null);
        floatList?: (CollectionDef.FloatList | null);
        anyList?: (CollectionDef.AnyList | null);
        kind?: ("nodeList" | "bytesList" | "int64List" | "floatList" | "anyList");
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        nodeList?: CollectionDef.NodeList.$Shape | null;
        bytesList?: CollectionDef.BytesList.$Shape | null;
        int64List?: CollectionDef.Int64List.$Shape | null;
        floatList?: CollectionDef.FloatList.$Shape | null;
        anyList?: CollectionDef.AnyList.$Shape | null;
        $unknowns?: Uint8Array[];
    } & (({
        kind?: undefined;
        nodeList?: null;
        bytesList?: null;
        int64List?: null;
        floatList?: null;
        anyList?: null;
    } | {
        kind?: "nodeList";
        nodeList: CollectionDef.NodeList.$Shape;
        bytesList?: null;
        int64List?: null;
        floatList?: null;
        anyList?: null;
    } | {
        kind?: "bytesList";
        nodeList?: null;
        bytesList: CollectionDef.BytesList.$Shape;
        int64List?: null;
        floatList?: null;
        anyList?: null;
    } | {
        kind?: "int64List";
        nodeList?: null;
        bytesList?: null;
        int64List: CollectionDef.Int64List.$Shape;
        floatList?: null;
        anyList?: null;
    } | {
        kind?: "floatList";
        nodeList?: null;
        bytesList?: null;
        int64List?: null;
        floatList: CollectionDef.FloatList.$Shape;
        anyList?: null;
    } | {
        kind?: "anyList";
        nodeList?: null;
        bytesList?: null;
        int64List?: null;
        floatList?: null;
        anyList: CollectionDef.AnyList.$Shape;
    }));
    class NodeList {
        constructor(properties?: CollectionDef.NodeList.$Properties);
        $unknowns?: Uint8Array[];
        value: string[];
        static encode(message: CollectionDef.NodeList, writer?: $protobuf.Writer): $protobuf.Writer;
        static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): CollectionDef.NodeList & CollectionDef.NodeList.$Shape;
    }
    namespace NodeList {
        interface $Properties {
            value?: (string[] | null);
            $unknowns?: Uint8Array[];
        }
        type $Shape = CollectionDef.NodeList.$Properties;
    }
    class BytesList {
        constructor(properties?: CollectionDef.BytesList.$Properties);
        $unknowns?: Uint8Array[];
        value: Uint8Array[];
        static encode(message: CollectionDef.BytesList, writer?: $protobuf.Writer): $protobuf.Writer;
        static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): CollectionDef.BytesList & CollectionDef.BytesList.$Shape;
    }
    namespace BytesList {
        interface $Properties {
            value?: (Uint8Array[] | null);
            $unknowns?: Uint8Array[];
        }
        type $Shape = CollectionDef.BytesList.$Properties;
    }
    class Int64List {
        constructor(properties?: CollectionDef.Int64List.$Properties);
        $unknowns?: Uint8Array[];
        value: (number | Long)[];
        static encode(message: CollectionDef.Int64List, writer?: $protobuf.Writer): $protobuf.Writer;
        static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): CollectionDef.Int64List & CollectionDef.Int64List.$Shape;
    }
    namespace Int64List {
        interface $Properties {
            value?: ((number | Long)[] | null);
            $unknowns?: Uint8Array[];
        }
        type $Shape = CollectionDef.Int64List.$Properties;
    }
    class FloatList {
        constructor(properties?: CollectionDef.FloatList.$Properties);
        $unknowns?: Uint8Array[];
        value: number[];
        static encode(message: CollectionDef.FloatList, writer?: $protobuf.Writer): $protobuf.Writer;
        static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): CollectionDef.FloatList & CollectionDef.FloatList.$Shape;
    }
    namespace FloatList {
        interface $Properties {
            value?: (number[] | null);
            $unknowns?: Uint8Array[];
        }
        type $Shape = CollectionDef.FloatList.$Properties;
    }
    class AnyList {
        constructor(properties?: CollectionDef.AnyList.$Properties);
        $unknowns?: Uint8Array[];
        value: Any[];
        static encode(message: CollectionDef.AnyList, writer?: $protobuf.Writer): $protobuf.Writer;
        static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): CollectionDef.AnyList & CollectionDef.AnyList.$Shape;
    }
    namespace AnyList {
        interface $Properties {
            value?: (Any[] | null);
            $unknowns?: Uint8Array[];
        }
        type $Shape = CollectionDef.AnyList.$Properties;
    }
}
declare class TensorInfo {
    constructor(properties?: TensorInfo.$Properties);
    $unknowns?: Uint8Array[];
    name?: (string | null);
    cooSparse?: (TensorInfo.CooSparse | null);
    compositeTensor?: (TensorInfo.CompositeTensor | null);
    dtype: DataType;
    tensorShape?: (TensorShapeProto | null);
    encoding?: ("name" | "cooSparse" | "compositeTensor");
    static encode(message: TensorInfo, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): TensorInfo & TensorInfo.$Shape;
}
declare namespace TensorInfo {
    interface $Properties {
        name?: (string | null);
        cooSparse?: (TensorInfo.CooSparse | null);
        compositeTensor?: (TensorInfo.CompositeTensor | null);
        dtype?: (DataType | null);
        tensorShape?: (TensorShapeProto | null);
        encoding?: ("name" | "cooSparse" | "compositeTensor");
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        name?: string | null;
        cooSparse?: TensorInfo.CooSparse.$Shape | null;
        compositeTensor?: TensorInfo.CompositeTensor.$Shape | null;
        dtype?: DataType | null;
        tensorShape?: TensorShapeProto.$Shape | null;
        $unknowns?: Uint8Array[];
    } & (({
        encoding?: undefined;
        name?: null;
        cooSparse?: null;
        compositeTensor?: null;
    } | {
        encoding?: "name";
        name: string;
        cooSparse?: null;
        compositeTensor?: null;
    } | {
        encoding?: "cooSparse";
        name?: null;
        cooSparse: TensorInfo.CooSparse.$Shape;
        compositeTensor?: null;
    } | {
        encoding?: "compositeTensor";
        name?: null;
        cooSparse?: null;
        compositeTensor: TensorInfo.CompositeTensor.$Shape;
    }));
    class CooSparse {
        constructor(properties?: TensorInfo.CooSparse.$Properties);
        $unknowns?: Uint8Array[];
        valuesTensorName: string;
        indicesTensorName: string;
        denseShapeTensorName: string;
        static encode(message: TensorInfo.CooSparse, writer?: $protobuf.Writer): $protobuf.Writer;
        static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): TensorInfo.CooSparse & TensorInfo.CooSparse.$Shape;
    }
    namespace CooSparse {
        interface $Properties {
            valuesTensorName?: (string | null);
            indicesTensorName?: (string | null);
            denseShapeTensorName?: (string | null);
            $unknowns?: Uint8Array[];
        }
        type $Shape = TensorInfo.CooSparse.$Properties;
    }
    class CompositeTensor {
        constructor(properties?: TensorInfo.CompositeTensor.$Properties);
        $unknowns?: Uint8Array[];
        typeSpec?: (TypeSpecProto | null);
        components: TensorInfo[];
        static encode(message: TensorInfo.CompositeTensor, writer?: $protobuf.Writer): $protobuf.Writer;
        static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): TensorInfo.CompositeTensor & TensorInfo.CompositeTensor.$Shape;
    }
    namespace CompositeTensor {
        interface $Properties {
            typeSpec?: (TypeSpecProto | null);
            components?: (TensorInfo[] | null);
            $unknowns?: Uint8Array[];
        }
        type $Shape = {
            typeSpec?: TypeSpecProto.$Shape | null;
            components?: TensorInfo.$Shape[] | null;
            $unknowns?: Uint8Array[];
        };
    }
}
declare class SignatureDef {
    constructor(properties?: SignatureDef.$Properties);
    $unknowns?: Uint8Array[];
    inputs: {
        [k: string]: TensorInfo;
    };
    outputs: {
        [k: string]: TensorInfo;
    };
    methodName: string;
    defaults: {
        [k: string]: TensorProto;
    };
    static encode(message: SignatureDef, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): SignatureDef & SignatureDef.$Shape;
}
declare namespace SignatureDef {
    interface $Properties {
        inputs?: ({
            [k: string]: TensorInfo;
        } | null);
        outputs?: ({
            [k: string]: TensorInfo;
        } | null);
        methodName?: (string | null);
        defaults?: ({
            [k: string]: TensorProto;
        } | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        inputs?: {
            [k: string]: TensorInfo.$Shape;
        } | null;
        outputs?: {
            [k: string]: TensorInfo.$Shape;
        } | null;
        methodName?: string | null;
        defaults?: {
            [k: string]: TensorProto.$Shape;
        } | null;
        $unknowns?: Uint8Array[];
    };
}
declare class AssetFileDef {
    constructor(properties?: AssetFileDef.$Properties);
    $unknowns?: Uint8Array[];
    tensorInfo?: (TensorInfo | null);
    filename: string;
    static encode(message: AssetFileDef, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): AssetFileDef & AssetFileDef.$Shape;
}
declare namespace AssetFileDef {
    interface $Properties {
        tensorInfo?: (TensorInfo | null);
        filename?: (string | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        tensorInfo?: TensorInfo.$Shape | null;
        filename?: string | null;
        $unknowns?: Uint8Array[];
    };
}
declare class SaverDef {
    constructor(properties?: SaverDef.$Properties);
    $unknowns?: Uint8Array[];
    filenameTensorName: string;
    saveTensorName: string;
    restoreOpName: string;
    maxToKeep: number;
    sharded: boolean;
    keepCheckpointEveryNHours: number;
    version: SaverDef.CheckpointFormatVersion;
    static encode(message: SaverDef, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): SaverDef & SaverDef.$Shape;
}
declare namespace SaverDef {
    interface $Properties {
        filenameTensorName?: (string | null);
        saveTensorName?: (string | null);
        restoreOpName?: (string | null);
        maxToKeep?: (number | null);
        sharded?: (boolean | null);
        keepCheckpointEveryNHours?: (number | null);
        version?: (SaverDef.CheckpointFormatVersion | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = SaverDef.$Properties;
    enum CheckpointFormatVersion {
        LEGACY = 0,
        V1 = 1,
        V2 = 2
    }
}
declare class MetaGraphOutline {
    constructor(properties?: MetaGraphOutline.$Properties);
    $unknowns?: Uint8Array[];
    graphDef?: (GraphDef | null);
    collectionDef: {
        [k: string]: CollectionDef;
    };
    static encode(message: MetaGraphOutline, writer?: $protobuf.Writer): $protobuf.Writer;
    static decode(reader: ($protobuf.Reader | Uint8Array), length?: number): MetaGraphOutline & MetaGraphOutline.$Shape;
}
declare namespace MetaGraphOutline {
    interface $Properties {
        graphDef?: (GraphDef | null);
        collectionDef?: ({
            [k: string]: CollectionDef;
        } | null);
        $unknowns?: Uint8Array[];
    }
    type $Shape = {
        graphDef?: GraphDef.$Shape | null;
        collectionDef?: {
            [k: string]: CollectionDef.$Shape;
        } | null;
        $unknowns?: Uint8Array[];
    };
}
type MessageName = "BundleHeaderProto" | "BundleEntryProto" | "TensorSliceProto" | "SavedSliceMeta" | "SavedTensorSliceMeta" | "SavedSlice" | "SavedTensorSlices" | "TensorProto" | "VariantTensorDataProto" | "ResourceHandleProto" | "TensorShapeProto" | "FullTypeDef" | "VersionDef" | "Any" | "GraphDef" | "NodeDef" | "AttrValue" | "NameAttrList" | "OpDef" | "OpDeprecation" | "OpList" | "FunctionDefLibrary" | "FunctionDef" | "GradientDef" | "RegisteredGradient" | "SavedObjectGraph" | "SavedObject" | "SavedUserObject" | "SavedAsset" | "SavedFunction" | "CapturedTensor" | "SavedConcreteFunction" | "SavedBareConcreteFunction" | "SavedConstant" | "SavedVariable" | "FunctionSpec" | "SavedResource" | "SaveableObject" | "TrackableObjectGraph" | "RegisteredSaver" | "BoolValue" | "StructuredValue" | "NoneValue" | "ListValue" | "TupleValue" | "DictValue" | "PairValue" | "NamedTupleValue" | "TensorSpecProto" | "BoundedTensorSpecProto" | "TypeSpecProto" | "VariableDef" | "SaveSliceInfoDef" | "SavedModel" | "MetaGraphDef" | "CollectionDef" | "TensorInfo" | "SignatureDef" | "AssetFileDef" | "SaverDef" | "MetaGraphOutline";
type Int64 = number | Long;
declare function toInt64(value: number | bigint): Int64;
declare function int64ToBigInt(value: Int64): bigint;
declare function int64ToNumber(value: Int64): number;
declare function jsonToBinary(message: MessageName, json: unknown): Uint8Array;
declare function textToBinary(message: MessageName, text: string): Uint8Array;
declare function binaryToText(message: MessageName, bytes: Uint8Array): string;
export { Any, AssetFileDef, AttrValue, BoolValue, BoundedTensorSpecProto, BundleEntryProto, BundleHeaderProto, CapturedTensor, CloseSessionRequest, CloseSessionResponse, CollectionDef, CreateSessionRequest, CreateSessionResponse, DataType, DictValue, ExtendSessionRequest, ExtendSessionResponse, FullTypeDef, FullTypeId, FunctionDef, FunctionDefLibrary, FunctionSpec, GradientDef, GraphDef, ListDevicesRequest, ListDevicesResponse, ListValue, MetaGraphDef, MetaGraphOutline, NameAttrList, NamedTensorProto, NamedTupleValue, NodeDef, NoneValue, OpDef, OpDeprecation, OpList, PairValue, RegisteredGradient, RegisteredSaver, ResourceHandleProto, RunStepRequest, RunStepResponse, SaveSliceInfoDef, SaveableObject, SavedAsset, SavedBareConcreteFunction, SavedConcreteFunction, SavedConstant, SavedFunction, SavedModel, SavedObject, SavedObjectGraph, SavedResource, SavedSlice, SavedSliceMeta, SavedTensorSliceMeta, SavedTensorSlices, SavedUserObject, SavedVariable, SaverDef, SignatureDef, StructuredValue, TensorInfo, TensorProto, TensorShapeProto, TensorSliceProto, TensorSpecProto, TrackableObjectGraph, TupleValue, TypeSpecProto, VariableAggregation, VariableDef, VariableSynchronization, VariantTensorDataProto, VersionDef, binaryToText, decodeMessage, encodeMessage, int64ToBigInt, int64ToNumber, jsonToBinary, textToBinary, toInt64, withNestingLimit };
export type { Int64, MessageInit, MessageName, MessageType };
