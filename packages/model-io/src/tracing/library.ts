// A model's functions under new names. Two models often use the same names, and one trace may call both.
import type { AttrValue, FunctionDefLibrary, MessageInit, NameAttrList, NodeDef } from '@tensorweave/protos';

export type Node = MessageInit<NodeDef>;
type AttrMap = Readonly<Record<string, AttrValue>>;

export class RenamedLibrary {
  /** Differs between runs too, since a saved model keeps these names and may be loaded again. */
  readonly suffix = `_${Math.random().toString(36).slice(2, 10)}`;
  readonly library: MessageInit<FunctionDefLibrary>;
  readonly #names: ReadonlySet<string | undefined>;

  constructor(original: FunctionDefLibrary | null | undefined) {
    const functions = original?.function ?? [];
    this.#names = new Set(functions.map(({ signature }) => signature?.name));
    this.library = {
      function: functions.map((fn) => ({
        ...fn,
        signature: { ...fn.signature, name: this.#name(fn.signature?.name ?? '') },
        nodeDef: fn.nodeDef.map((node) => this.node(node)),
      })),
      gradient: original?.gradient.map(({ functionName, gradientFunc }) => ({
        functionName: this.#name(functionName),
        gradientFunc: this.#name(gradientFunc),
      })),
    };
  }

  /** The node, calling the renamed functions. Its device, such as `/job:localhost`, was one of the process that saved it. */
  node(node: NodeDef): Node {
    return { ...node, op: this.#name(node.op), device: '', attr: this.#attrs(node.attr) };
  }

  #name(name: string): string {
    return this.#names.has(name) ? name + this.suffix : name;
  }

  #attrs(attrs: AttrMap): Node['attr'] {
    const reference = ({ name, attr }: NameAttrList): MessageInit<NameAttrList> => ({
      name: this.#name(name),
      attr: this.#attrs(attr),
    });
    const rename = (value: AttrValue): MessageInit<AttrValue> => {
      if (value.func) return { func: reference(value.func) };
      return value.list?.func.length ? { list: { func: value.list.func.map(reference) } } : value;
    };
    return Object.fromEntries(Object.entries(attrs).map(([key, value]) => [key, rename(value)]));
  }
}
