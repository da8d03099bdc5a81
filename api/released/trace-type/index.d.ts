/// <reference lib="esnext.disposable" />
declare class DeletionObserver {
    #private;
    constructor(key: CacheKey);
    addListener(listener: () => void): () => void;
}
declare const TRACE_TYPE: unique symbol;
declare const TRACE_FIELDS: unique symbol;
declare const TRACE_WRAPPED: unique symbol;
interface TraceType {
    equals(other: TraceType): boolean;
    isSubtypeOf(other: TraceType): boolean;
    mostSpecificCommonSupertype(others: readonly TraceType[]): TraceType | undefined;
    placeholderValue(context?: PlaceholderContext): unknown;
    toString(): string;
    hashCode?(): number;
    readonly isConcrete?: boolean;
}
declare abstract class StructureType implements TraceType {
    readonly components: readonly TraceType[];
    constructor(components: readonly TraceType[]);
    protected abstract hasSkeletonOf(other: this): boolean;
    protected abstract skeletonHash(): number;
    protected abstract withComponents(components: readonly TraceType[]): TraceType;
    protected abstract assemble(parts: unknown[], context: PlaceholderContext): unknown;
    abstract pathTo(index: number): string | undefined;
    abstract toString(): string;
    align(other: TraceType): readonly TraceType[] | undefined;
    equals(other: TraceType): boolean;
    isSubtypeOf(other: TraceType): boolean;
    mostSpecificCommonSupertype(others: readonly TraceType[]): TraceType | undefined;
    placeholderValue(context?: PlaceholderContext): unknown;
    hashCode(): number;
    familyHash(): number;
    get isConcrete(): boolean;
}
declare class ResourceType extends StructureType {
    readonly kind: string;
    readonly aliasId: number;
    constructor(kind: string, spec: TraceType, aliasId: number);
    get spec(): TraceType;
    protected hasSkeletonOf(other: this): boolean;
    protected skeletonHash(): number;
    protected withComponents([spec]: readonly TraceType[]): TraceType;
    protected assemble(_parts: unknown[], context: PlaceholderContext): unknown;
    placeholderValue(context?: PlaceholderContext): unknown;
    pathTo(): undefined;
    toString(): string;
}
interface CompositeKind {
    readonly name: string;
    assemble(parts: unknown[], context: PlaceholderContext): unknown;
}
declare class CompositeType extends StructureType {
    readonly kind: CompositeKind;
    constructor(kind: CompositeKind, components: readonly TraceType[]);
    protected hasSkeletonOf(other: this): boolean;
    protected skeletonHash(): number;
    protected withComponents(components: readonly TraceType[]): TraceType;
    protected assemble(parts: unknown[], context: PlaceholderContext): unknown;
    pathTo(): undefined;
    toString(): string;
}
declare class PlaceholderContext {
    #private;
    constructor(create?: (type: TraceType) => unknown);
    placeholder(type: TraceType): unknown;
    resource(type: ResourceType): unknown;
}
declare abstract class ExactType implements TraceType {
    abstract equals(other: TraceType): boolean;
    abstract hashCode(): number;
    abstract placeholderValue(): unknown;
    abstract toString(): string;
    get isConcrete(): boolean;
    isSubtypeOf(other: TraceType): boolean;
    mostSpecificCommonSupertype(others: readonly TraceType[]): TraceType | undefined;
}
declare class ReferenceType extends ExactType {
    #private;
    constructor(object: object);
    deref(): object | undefined;
    equals(other: TraceType): boolean;
    hashCode(): number;
    placeholderValue(): object;
    toString(): string;
}
declare class CacheKey extends StructureType {
    #private;
    readonly callContext: TraceType;
    constructor(components: readonly TraceType[], callContext: TraceType, references: readonly ReferenceType[] | undefined);
    get args(): TraceType;
    get captures(): TraceType;
    equals(other: TraceType): boolean;
    hashCode(): number;
    protected hasSkeletonOf(other: CacheKey): boolean;
    protected skeletonHash(): number;
    protected withComponents(components: readonly TraceType[]): TraceType;
    protected assemble([args]: unknown[]): unknown;
    placeholderValue(context?: PlaceholderContext): unknown;
    pathTo(index: number): string;
    toString(): string;
}
interface KeyedCall {
    readonly key: CacheKey;
    readonly deletionObserver: DeletionObserver;
    readonly leaves: readonly unknown[];
}
declare function makeCacheKey(args: unknown, captures?: unknown, callContext?: unknown): KeyedCall;
interface FunctionCacheOptions {
    readonly maxSize?: number;
    readonly name?: string;
    readonly onRetracing?: (message: string) => void;
}
declare class FunctionCache<V = unknown> {
    #private;
    readonly maxSize: number;
    constructor(options?: FunctionCacheOptions);
    get size(): number;
    lookup(key: CacheKey): V | undefined;
    add(key: CacheKey, value: V): void;
    delete(key: CacheKey): boolean;
    clear(): void;
    values(): V[];
    generalize(key: CacheKey): CacheKey;
    explainMiss(key: CacheKey): string | undefined;
}
interface Specialized<Args extends unknown[], Result> {
    (...args: Args): Result;
    readonly cache: FunctionCache<(...args: Args) => Result>;
}
declare function specialize<Args extends unknown[] = unknown[], Result = unknown>(build: (...placeholders: Args) => (...args: NoInfer<Args>) => Result, options?: FunctionCacheOptions): Specialized<Args, Result>;
declare function specialize<Args extends unknown[], Result>(build: (...placeholders: never[]) => (...args: Args) => Result, options?: FunctionCacheOptions): Specialized<Args, Result>;
declare class TracingContext {
    #private;
    readonly leaves: unknown[];
    typeOf(value: unknown, key?: PropertyKey): TraceType;
    addLeaf(value: unknown): void;
    resource(value: object, kind: string, spec: TraceType, identity?: object): ResourceType;
}
declare function fromObject(value: unknown, context?: TracingContext): TraceType;
type Primitive = string | number | bigint | boolean | symbol | null | undefined;
declare class LiteralType extends ExactType {
    readonly value: Primitive;
    constructor(value: Primitive);
    equals(other: TraceType): boolean;
    hashCode(): number;
    placeholderValue(): Primitive;
    toString(): string;
}
type Key = string | symbol;
type Fields = Readonly<Record<Key, TraceType>>;
type Class = abstract new (...args: never[]) => unknown;
interface Layout {
    readonly prototype: object | null;
    readonly keys: readonly Key[];
    readonly sortedKeys: readonly Key[];
}
declare abstract class FieldsType extends StructureType {
    #private;
    protected readonly layout: Layout;
    constructor(fields: Fields | readonly TraceType[], layout: Layout);
    protected hasSkeletonOf(other: this): boolean;
    protected skeletonHash(): number;
    protected assemble(parts: unknown[]): unknown;
    pathTo(index: number): string;
    toString(): string;
}
declare class ObjectType extends FieldsType {
    constructor(fields: Fields);
    protected withComponents(components: readonly TraceType[]): TraceType;
}
declare class RecordType extends FieldsType {
    readonly recordClass: Class;
    constructor(recordClass: Class, fields: Fields);
    protected hasSkeletonOf(other: this): boolean;
    protected withComponents(components: readonly TraceType[]): TraceType;
    toString(): string;
}
declare abstract class SequenceType extends StructureType {
    protected hasSkeletonOf(): boolean;
    pathTo(index: number): string | undefined;
}
declare class ListType extends SequenceType {
    protected skeletonHash(): number;
    protected withComponents(components: readonly TraceType[]): TraceType;
    protected assemble(parts: unknown[]): unknown;
    toString(): string;
}
declare class TupleType extends SequenceType {
    protected skeletonHash(): number;
    protected withComponents(components: readonly TraceType[]): TraceType;
    protected assemble(parts: unknown[]): unknown;
    toString(): string;
}
declare abstract class UnorderedType extends StructureType {
    #private;
    protected readonly positions: readonly number[];
    constructor(members: readonly TraceType[], positions: readonly number[] | undefined);
    hashCode(): number;
    familyHash(): number;
    protected hasSkeletonOf(): boolean;
    protected skeletonHash(): number;
    align(other: TraceType): readonly TraceType[] | undefined;
    protected inInsertionOrder<T>(parts: readonly T[]): T[];
}
declare class SetType extends UnorderedType {
    constructor(members: Iterable<TraceType>);
    protected withComponents(components: readonly TraceType[]): TraceType;
    protected assemble(parts: unknown[]): unknown;
    pathTo(): undefined;
    toString(): string;
}
declare class MapType extends UnorderedType {
    constructor(entries: Iterable<readonly [
        TraceType,
        TraceType
    ]>);
    protected withComponents(components: readonly TraceType[]): TraceType;
    protected assemble(parts: unknown[]): unknown;
    pathTo(): string;
    toString(): string;
}
export { CacheKey, CompositeType, DeletionObserver, FunctionCache, ListType, LiteralType, MapType, ObjectType, PlaceholderContext, RecordType, ReferenceType, ResourceType, SetType, TRACE_FIELDS, TRACE_TYPE, TRACE_WRAPPED, TracingContext, TupleType, fromObject, makeCacheKey, specialize };
export type { CompositeKind, FunctionCacheOptions, KeyedCall, Specialized, TraceType };
