// Reads `--input x=1,224,224,3`, and finds the tensors that it pins.
import { findTensor, type Graph, type GraphTensor, knownShape } from '@tensorweave/graph-core';
import type { SignatureSpec, ValueSpec } from '@tensorweave/model-io';
import { invalidArgument, TensorShape } from '@tensorweave/tensor';
import { InvalidArgumentError, type Option } from 'commander';
import { notFound } from '../errors.js';
import { formatShape, listNames } from '../format.js';
import { repeatable } from '../options.js';
import type { Pins } from './survey.js';

export interface Pin {
  /** An input of a signature, or any tensor. It may be left out when there is one input. */
  readonly name: string | undefined;
  readonly shape: TensorShape;
  /** The name of each dim, or null. */
  readonly dimNames: readonly (string | null)[];
}

const OPEN_SIZE = /^(\?|-1|None|null)$/;
const SIZE = /^\d{1,15}$/;
const DIM_NAME = /^[\p{L}_][\p{L}\d_]*$/u;

function readPin(text: string, takesNames: boolean): Pin {
  const split = text.lastIndexOf('=');
  const list = text.slice(split + 1).replace(/^\s*[[(]|,?\s*[\])]\s*$/g, '');
  const isSize = (word: string): boolean => SIZE.test(word) || OPEN_SIZE.test(word);
  // An x parts sizes, as in 224x224, and is a letter in a name.
  const words = (list.trim() === '' ? [] : list.split(',')).flatMap((word) => {
    const parts = word.split('x').map((part) => part.trim());
    return parts.every(isSize) ? parts : word.trim();
  });
  if (!words.every((word) => isSize(word) || (takesNames && DIM_NAME.test(word)))) {
    throw new InvalidArgumentError(
      `Expected a name and a shape, such as x=1,224,224,3${takesNames ? ' or ids=batch,seq' : ''} (? for an unknown size).`,
    );
  }
  return {
    name: split < 0 ? undefined : text.slice(0, split),
    shape: new TensorShape(words.map((word) => (SIZE.test(word) ? Number(word) : null))),
    dimNames: words.map((word) => (isSize(word) ? null : word)),
  };
}

export const parsePin = (text: string): Pin => readPin(text, false);

export function namedPinOption(): Option {
  return repeatable(
    '-i, --input <name=shape>',
    'pin the shape of an input or name its dims, as in x=1,224,224,3 or ids=batch,seq',
    (text) => readPin(text, true),
  );
}

export function pinOption(flags = '-i, --input <name=shape>'): Option {
  return repeatable(flags, 'pin the shape of an input, as in x=1,224,224,3', parsePin);
}

/** The tensors that hold a value, with all that the signature and the graph say of their shapes. */
export function partsOf(graph: Graph, { kind, shape, tensorNames }: ValueSpec): [GraphTensor, TensorShape][] {
  return tensorNames.map((name) => {
    const tensor = graph.getTensor(name);
    const known = knownShape(tensor);
    return [tensor, kind === 'dense' && known.isCompatibleWith(shape) ? known.merge(shape) : known];
  });
}

/** The shapes that a signature gives its inputs. */
export function inputPins(graph: Graph, spec: SignatureSpec): Pins {
  return new Map(Object.values(spec.inputs).flatMap((value) => partsOf(graph, value)));
}

/** A name pins the input so named in each of the signatures that allows the shape. */
export function resolvePins(graph: Graph, specs: readonly SignatureSpec[], given: readonly Pin[] = []): Pins {
  const inputs = specs
    .flatMap((spec) => Object.entries(spec.inputs))
    .filter(([, { kind }]) => kind === 'dense');
  const names = [...new Set(inputs.map(([name]) => name))];

  function candidatesFor(name: string): [GraphTensor, TensorShape][] {
    if (names.includes(name))
      return inputs.flatMap(([key, value]) => (key === name ? partsOf(graph, value) : []));
    const tensor = findTensor(graph, name);
    if (tensor) return [[tensor, knownShape(tensor)]];
    throw notFound(`the model has no input or tensor "${name}"; its inputs are ${listNames(names)}`);
  }

  return new Map(
    given.flatMap(({ name = names.length === 1 ? names[0] : undefined, shape, dimNames }) => {
      if (name === undefined)
        throw invalidArgument(`say which input has the shape ${shape}, as NAME=SHAPE: ${listNames(names)}`);
      const candidates = candidatesFor(name);
      const fitting = candidates.filter(([, known]) => known.isCompatibleWith(shape));
      if (fitting.length > 0) return fitting.map(([tensor, known]) => [tensor, known.merge(shape)] as const);
      throw invalidArgument(
        `input "${name}" has shape ${formatShape(candidates[0][1].dims)}, so it cannot be ${formatShape(dimNames.map((dim, axis) => dim ?? shape.dim(axis)))}`,
      );
    }),
  );
}
