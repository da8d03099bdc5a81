// Describes call arguments as types, and caches specializations by them.
export { type CacheKey, type KeyedCall, makeCacheKey } from './cache-key.js';
export type { DeletionObserver } from './deletion-observer.js';
export { FunctionCache, type FunctionCacheOptions } from './function-cache.js';
export { PlaceholderContext } from './placeholder-context.js';
export { TRACE_FIELDS, TRACE_TYPE, TRACE_WRAPPED, type TraceType } from './protocol.js';
export { type Specialized, specialize } from './specialize.js';
export { fromObject, TracingContext } from './tracing-context.js';
export { type CompositeKind, CompositeType, ResourceType } from './types/framework.js';
export { LiteralType } from './types/literal.js';
export { ObjectType, RecordType } from './types/objects.js';
export { ReferenceType } from './types/reference.js';
export { ListType, TupleType } from './types/sequences.js';
export { MapType, SetType } from './types/unordered.js';
