// Walks a value and gives its type, noting its leaves and how its resources alias on the way.
import { identityOf } from './identity.js';
import { TRACE_FIELDS, TRACE_TYPE, TRACE_WRAPPED, type TraceType } from './protocol.js';
import { className, shorten } from './text.js';
import { descend, pathOf, type Trail } from './trail.js';
import { ResourceType } from './types/framework.js';
import { LiteralType, type Primitive } from './types/literal.js';
import { enumerableKeys, type Layout, layoutOf, ObjectType, RecordType } from './types/objects.js';
import { isValueObject, ReferenceType } from './types/reference.js';
import { ListType, TupleType } from './types/sequences.js';
import { EntryType, MapType, SetType, sortedOrder } from './types/unordered.js';

/** An object, as far as the walk looks at it. */
interface Inspected {
  readonly [key: PropertyKey]: unknown;
}

/** One aliasing scope: values typed through the same context share their numbering of resources. */
export class TracingContext {
  /**
   * The tensors, resources and other leaves met so far. The order is canonical: it is the one in which
   * `placeholderValue` asks for placeholders, on this type or any supertype, whatever the order of keys.
   */
  readonly leaves: unknown[] = [];
  /** @internal The weakly held objects met so far. */
  references: ReferenceType[] | undefined;
  /** @internal What paths call the outermost value. */
  rootName = 'value';

  #trail: Trail | undefined;
  #aliases: { readonly ids: Map<object, number>; readonly resources: object[] } | undefined;
  /** Rises with each leaf or resource, which shows whether a part of the walk depended on its order. */
  #sightings = 0;
  #isRehearsing = false;

  /** The type of a value, or of a part of one. `key` is the part's name in error messages. */
  typeOf(value: unknown, key?: PropertyKey): TraceType {
    const outer = this.#trail;
    try {
      this.#enter(undefined).step = key;
      return this.#visit(value);
    } finally {
      this.#trail = outer;
    }
  }

  /** Notes a value that is fed in when a specialization runs. Its type must ask for exactly one placeholder. */
  addLeaf(value: unknown): void {
    this.leaves.push(value);
    this.#sightings++;
  }

  /**
   * The type of a resource, which becomes a leaf the first time it is met. `spec` describes what it holds.
   * Pass `identity` when several objects can stand for one resource.
   */
  resource(value: object, kind: string, spec: TraceType, identity: object = value): ResourceType {
    this.#aliases ??= { ids: new Map(), resources: [] };
    const { ids, resources } = this.#aliases;
    let id = ids.get(identity);
    if (id === undefined) {
      id = resources.push(identity) - 1;
      ids.set(identity, id);
      this.leaves.push(value);
    }
    this.#sightings++;
    return new ResourceType(kind, spec, id);
  }

  #enter(container: object | undefined): Trail {
    this.#trail = descend(this.rootName, this.#trail, container);
    return this.#trail;
  }

  #visit(value: unknown): TraceType {
    if (typeof value === 'object' ? value === null : typeof value !== 'function') {
      return new LiteralType(value as Primitive);
    }
    const object = value as Inspected;
    const ownType = object[TRACE_TYPE];
    if (typeof ownType === 'function') return this.#checked(ownType.call(object, this), object);
    const trail = this.#enter(object);
    const type = this.#visitObject(object, trail);
    this.#trail = trail.parent;
    return type;
  }

  #visitObject(object: Inspected, trail: Trail): TraceType {
    if (TRACE_WRAPPED in object) return this.#visit(object[TRACE_WRAPPED]);
    const prototype = Object.getPrototypeOf(object);
    // These tests leave out subclasses, which have behaviour of their own, and let in other realms' built-ins.
    if (Array.isArray(object) && Array.isArray(prototype)) return this.#visitArray(object, trail);
    if (typeof object === 'object' && isPlainPrototype(prototype) && !isValueObject(object)) {
      const layout = layoutOf(prototype, enumerableKeys(object));
      return new ObjectType(this.#visitFields(object, layout, trail), layout);
    }
    const fields: unknown = prototype?.constructor?.[TRACE_FIELDS];
    if (fields !== undefined) {
      if (!Array.isArray(fields)) throw this.#error(object, 'must declare its fields as an array of names');
      const layout = layoutOf(prototype, fields);
      return new RecordType(prototype.constructor, this.#visitFields(object, layout, trail), layout);
    }
    const tag = builtInTag(prototype);
    if (tag === 'Map') return this.#visitMap(object as Inspected & Map<unknown, unknown>, trail);
    if (tag === 'Set') return this.#visitSet(object as Inspected & Set<unknown>, trail);
    return this.#visitOpaque(object);
  }

  #visitArray(array: readonly unknown[], trail: Trail): TraceType {
    const components = new Array<TraceType>(array.length);
    for (let i = 0; i < components.length; i++) {
      trail.step = i;
      components[i] = this.#visit(array[i]);
    }
    return Object.isFrozen(array) ? new TupleType(components) : new ListType(components);
  }

  #visitFields(object: Inspected, { sortedKeys }: Layout, trail: Trail): TraceType[] {
    return sortedKeys.map((key) => {
      trail.step = key;
      return this.#visit(object[key]);
    });
  }

  #visitSet(set: Set<unknown>, trail: Trail): TraceType {
    const { components, positions } = this.#visitUnordered([...set], (member, position) => {
      trail.step = () => `.values()[${position}]`;
      return this.#visit(member);
    });
    return new SetType(components, positions);
  }

  #visitMap(map: Map<unknown, unknown>, trail: Trail): TraceType {
    const { components, positions } = this.#visitUnordered([...map], ([key, value], position) => {
      trail.step = () => `.keys()[${position}]`;
      const keyType = this.#visit(key);
      trail.step = () => `.get(${shorten(String(keyType))})`;
      return new EntryType([keyType, this.#visit(value)]);
    });
    return new MapType(components, positions);
  }

  /**
   * Leaves and aliases must be noted in sorted order, but sorting needs the members' types. So each member is
   * first rehearsed, with its notes undone, and those that made any are visited again once the order is known.
   */
  #visitUnordered<T>(
    members: readonly T[],
    visit: (member: T, position: number) => TraceType,
  ): { components: TraceType[]; positions: number[] } {
    const rehearsals = members.map((member, position) => this.#rehearse(() => visit(member, position)));
    const positions = sortedOrder(
      rehearsals.map(({ type }) => type),
      rehearsals.map(({ rank }) => rank),
    );
    const components = positions.map((position) => {
      const { type, madeNotes } = rehearsals[position];
      // Within a rehearsal the first types will do; visiting twice at every level would take exponential time.
      return madeNotes && !this.#isRehearsing ? visit(members[position], position) : type;
    });
    return { components, positions };
  }

  /** `rank` orders resources that look alike the same way in every call. */
  #rehearse(visit: () => TraceType): { type: TraceType; madeNotes: boolean; rank: number } {
    const wasRehearsing = this.#isRehearsing;
    const sightings = this.#sightings;
    const leafCount = this.leaves.length;
    const resourceCount = this.#aliases?.resources.length ?? 0;
    let type: TraceType;
    this.#isRehearsing = true;
    try {
      type = visit();
    } finally {
      this.#isRehearsing = wasRehearsing;
    }
    this.leaves.length = leafCount;
    const newResources = this.#aliases?.resources.splice(resourceCount) ?? [];
    for (const resource of newResources) this.#aliases?.ids.delete(resource);
    const rank = newResources.length > 0 ? identityOf(newResources[0]).serial : 0;
    return { type, madeNotes: this.#sightings > sightings, rank };
  }

  #visitOpaque(object: Inspected): TraceType {
    // A Buffer has `equals` too, but is a typed array like any other.
    if (typeof object.equals === 'function' && !isValueObject(object) && !ArrayBuffer.isView(object)) {
      throw this.#error(
        object,
        'could not be represented through the generic tracing type: it has equals() but no hashCode(). ' +
          "Add a hashCode() method, give it a type with a [Symbol.for('tensorweave.traceType')] method, " +
          'or pass its contents as plain data',
      );
    }
    const type = new ReferenceType(object);
    this.references ??= [];
    this.references.push(type);
    return type;
  }

  #checked(type: Partial<TraceType> | undefined, owner: object): TraceType {
    if (typeof type?.isSubtypeOf === 'function') return type as TraceType;
    throw this.#error(
      owner,
      "has a [Symbol.for('tensorweave.traceType')] method that returned no trace type",
    );
  }

  #error(object: object, problem: string): TypeError {
    return new TypeError(`The ${className(object)} at ${pathOf(this.rootName, this.#trail)} ${problem}.`);
  }
}

function isPlainPrototype(prototype: object | null): boolean {
  if (prototype === Object.prototype || prototype === null) return true;
  return Object.getPrototypeOf(prototype) === null && prototype.constructor?.name === 'Object';
}

/** `'Map'` for the prototype of Maps, and so on. A subclass's prototype has no tag of its own. */
function builtInTag(prototype: object | null): unknown {
  return prototype && Object.getOwnPropertyDescriptor(prototype, Symbol.toStringTag)?.value;
}

/** The trace type of a value. Pass one `context` to several calls to type their values in one aliasing scope. */
export function fromObject(value: unknown, context?: TracingContext): TraceType {
  if (context instanceof TracingContext) return context.typeOf(value);
  // Anything but an object is let through, so that `values.map(fromObject)` works.
  if (typeof context === 'object' && context !== null) {
    throw new TypeError(
      `fromObject takes a TracingContext as its second argument; got ${className(context)}`,
    );
  }
  return new TracingContext().typeOf(value);
}
