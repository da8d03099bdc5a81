// Reads HDF5 files with jsfive.
import { type DType, type Tensor, tensor } from '@tensorweave/tensor';

interface Node {
  readonly keys?: string[];
  readonly attrs: Record<string, unknown>;
  readonly shape: number[];
  readonly dtype: string;
  readonly value: number[];
  get(name: string): Node;
}

const DTYPES: Record<string, DType> = {
  f4: 'float32',
  f8: 'float64',
  f2: 'float16',
  i8: 'int64',
  i4: 'int32',
  i1: 'int8',
  u1: 'uint8',
};

export class Group {
  constructor(private readonly node: Node) {}

  get names(): string[] {
    return this.node.keys ?? [];
  }

  has(name: string): boolean {
    return this.names.includes(name);
  }

  child(name: string): Group | undefined {
    const node = this.has(name) ? this.node.get(name) : undefined;
    return node && !Array.isArray(node) ? new Group(node) : undefined;
  }

  group(path: string): Group | undefined {
    return path
      .split('/')
      .reduce<Group | undefined>((group, name) => (name ? group?.child(name) : group), this);
  }

  strings(attribute: string): string[] | undefined {
    const value = this.node.attrs[attribute];
    return value === undefined ? undefined : [value].flat().map((item) => String(item).replace(/\0+$/, ''));
  }

  tensor(path: string): Tensor | undefined {
    const { shape, dtype, value } = this.node.get(path);
    return tensor(value, { shape, dtype: DTYPES[String(dtype).slice(-2)] ?? 'string' });
  }
}

export async function openHdf5(bytes: Uint8Array): Promise<Group> {
  const { File } = await import('jsfive');
  return new Group(new File(new Uint8Array(bytes).buffer));
}
