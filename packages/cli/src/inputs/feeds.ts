// Matches the input files to a signature's inputs, and makes them the tensors to feed.
import { findTensor, type Graph, type GraphTensor, knownShape } from '@tensorweave/graph-core';
import type { SignatureSpec, ValueSpec } from '@tensorweave/model-io';
import { partNames } from '@tensorweave/model-io';
import {
  baseDType,
  type DType,
  errorAt,
  invalidArgument,
  isComplex,
  isTensor,
  Tensor,
  type TensorShape,
  type TensorValue,
  tensor,
} from '@tensorweave/tensor';
import { partsOf } from '../analysis/pins.js';
import { notFound } from '../errors.js';
import { formatType, listNames } from '../format.js';
import type { InputFile } from './files.js';
import { isImage, tensorFromImage } from './image.js';
import { tensorFromJson } from './json.js';

/** One tensor that can be fed. A sparse or ragged input has several, named like `x.values`. */
export interface Slot {
  readonly name: string;
  readonly tensor: GraphTensor;
  readonly dtype: DType;
  readonly shape: TensorShape;
  readonly input: ValueSpec | undefined;
}

function slot(name: string, tensor: GraphTensor, shape: TensorShape, input?: ValueSpec): Slot {
  const dtype = baseDType(tensor.dtype);
  return { name, tensor, dtype: dtype === 'unknown' ? 'float32' : dtype, shape, input };
}

function slotsOf(graph: Graph, spec: SignatureSpec): Slot[] {
  return Object.entries(spec.inputs).flatMap(([key, input]) =>
    partsOf(graph, input).map(([tensor, shape], i) => slot(partNames(key, input)[i], tensor, shape, input)),
  );
}

export function describeSlots(slots: readonly Slot[]): string {
  return (
    slots.map(({ name, dtype, shape }) => `${name} (${formatType(dtype, shape.dims)})`).join(', ') ||
    'no input'
  );
}

/** NumPy's numbers are 64-bit by default, so an array is converted if the input's dtype can hold its values. */
function converted(value: Tensor, dtype: DType): Tensor {
  if (value.dtype === dtype || value.dtype === 'string' || dtype === 'string') return value;
  const elements = isComplex(value.dtype) ? value.array() : value.values;
  return tensor(elements as TensorValue, { dtype, shape: value.dims });
}

function tensorFor({ dtype, shape }: Slot, given: unknown): Tensor {
  let value = isTensor(given) ? converted(given, dtype) : tensorFromJson(given, dtype);
  // JSON cannot show the inner sizes of an empty array.
  if (!isTensor(given) && value.size === 0 && shape.dims && shape.dims.length > value.rank)
    value = new Tensor(
      dtype,
      shape.dims.map((dim, axis) => value.dims[axis] ?? dim ?? 0),
      value.values,
    );
  if (value.dtype === dtype && shape.isCompatibleWith(value.dims)) return value;
  const hint = shape.isCompatibleWith([1, ...value.dims]) ? '; it lacks the outer dimension of a batch' : '';
  throw invalidArgument(
    `expected ${formatType(dtype, shape.dims)}, got ${formatType(value.dtype, value.dims)}${hint}`,
  );
}

/** The file as one string, in as many dimensions as the input has. */
function rawString({ shape }: Slot, { bytes }: InputFile): Tensor {
  return new Tensor('string', shape.dims?.map(() => 1) ?? [], [new Uint8Array(bytes)]);
}

export class Feeds {
  readonly slots: readonly Slot[];
  /** By the name of the graph's tensor. */
  readonly values = new Map<string, Tensor>();
  /** What was done to the images, for the user to check against what the model expects. */
  readonly notes: string[] = [];
  /** By the name of the input, as two may share a tensor. */
  readonly #given = new Set<string>();

  constructor(
    private readonly graph: Graph,
    private readonly spec: SignatureSpec,
  ) {
    this.slots = slotsOf(graph, spec);
  }

  /** The inputs that have no value yet and need one. */
  get missing(): Slot[] {
    return this.slots.filter(({ tensor, input }) => !this.values.has(tensor.name) && !input?.isOptional);
  }

  async add(file: InputFile): Promise<void> {
    const target = file.name === undefined ? this.#onlySlot() : this.#slotNamed(file.name);
    for (const [slot, given] of await this.#assignments(file, target)) {
      try {
        if (this.#given.has(slot.name)) throw invalidArgument('it is given twice');
        this.#given.add(slot.name);
        this.values.set(slot.tensor.name, tensorFor(slot, given));
      } catch (cause) {
        throw errorAt(`input "${slot.name}" from ${file.label}`, cause);
      }
    }
  }

  /** Fills in the signature's defaults. */
  addDefaults(): void {
    for (const { tensor, input } of this.slots) {
      if (input?.defaultValue && !this.values.has(tensor.name))
        this.values.set(tensor.name, input.defaultValue);
    }
  }

  async #assignments(file: InputFile, target: Slot | undefined): Promise<[Slot, unknown][]> {
    if (target?.dtype === 'string' && file.mayBeRaw) return [[target, rawString(target, file)]];
    const alone = (value: unknown): [Slot, unknown][] => {
      if (target) return [[target, value]];
      throw invalidArgument(`say which input ${file.label} is for, as --input NAME=FILE; ${this.#takes}`);
    };
    if (isImage(file.bytes)) return alone(target && (await this.#image(file, target)));
    const content = await file.content();
    if ('only' in content) return alone(content.only);

    const { named } = content;
    const keys = [...named.keys()];
    const key = file.key ?? file.name;
    if (key !== undefined && named.has(key)) return alone(named.get(key));
    // NumPy makes up a name for an array that was saved without one.
    const isSole = file.isArchive && keys.length === 1 && file.key === undefined;
    if (isSole && target && (file.name !== undefined || !this.slots.some(({ name }) => name === keys[0])))
      return alone(named.get(keys[0]));
    if (key === undefined)
      return keys.map((name) => [this.#slotNamed(name, ` which ${file.label} names`), named.get(name)]);
    throw notFound(
      `${file.label} has no "${key}"; it has ${listNames(keys)}. Choose one as '${file.label}[NAME]'`,
    );
  }

  async #image({ bytes, scale, label }: InputFile, slot: Slot): Promise<Tensor> {
    try {
      const { value, steps } = await tensorFromImage(bytes, slot, scale);
      this.notes.push(`Input "${slot.name}" is ${label}: ${steps}`);
      return value;
    } catch (cause) {
      throw errorAt(`input "${slot.name}" from ${label}`, cause);
    }
  }

  #onlySlot(): Slot | undefined {
    const required = this.slots.filter(({ input }) => !input?.isOptional);
    const candidates = required.length > 0 ? required : this.slots;
    return candidates.length === 1 ? candidates[0] : undefined;
  }

  /** An input of the signature, or failing that any tensor of the graph. */
  #slotNamed(name: string, origin = ''): Slot {
    const own = this.slots.find((slot) => slot.name === name);
    if (own) return own;
    const tensor = findTensor(this.graph, name);
    const isFeedable =
      tensor &&
      (name.includes(':') || this.spec.name === '' || this.slots.some((slot) => slot.tensor === tensor));
    if (isFeedable)
      return this.slots.find((slot) => slot.tensor === tensor) ?? slot(name, tensor, knownShape(tensor));
    throw notFound(`there is no input "${name}"${origin && `,${origin}`}; ${this.#takes}`);
  }

  get #takes(): string {
    return `${this.spec.name ? `signature "${this.spec.name}"` : 'the call'} takes ${describeSlots(this.slots)}`;
  }
}
