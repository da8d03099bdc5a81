// The signatures of TensorFlow's ops, and of a user's own.
import type { OpDef } from './op-def.js';
import { type RegisterOptions, Registry } from './registry.js';
import { parseSignature } from './signature.js';
import { signatureTable } from './signature-table.js';

export class OpRegistry extends Registry<OpDef> {
  constructor(parent?: OpRegistry) {
    super('signature', {}, parent);
  }

  /** @example ops.register('Cube(x: T) -> (y: T); T: type in floating; scale: float = 1') */
  register(signature: string | OpDef, options?: RegisterOptions): this {
    const def = typeof signature === 'string' ? parseSignature(signature) : signature;
    return this.add(def.name, def, options);
  }

  extend(): OpRegistry {
    return new OpRegistry(this);
  }
}

/** Parses each built-in signature on first use, since a program meets few of them. */
class BuiltInOps extends OpRegistry {
  private readonly parsed = new Map<string, OpDef>();

  override get(op: string): OpDef | undefined {
    let def = this.parsed.get(op);
    const signature = def ? undefined : signatureTable.get(op);
    if (signature !== undefined) {
      def = parseSignature(signature.replace('(', `${op}(`));
      this.parsed.set(op, def);
    }
    return def;
  }

  override list(): string[] {
    return [...signatureTable.keys()];
  }
}

/** TensorFlow 2.19's ops, but for those of TPUs and XLA, and the fused ops of TensorFlow.js models. */
export const standardOps: OpRegistry = /* @__PURE__ */ new OpRegistry(/* @__PURE__ */ new BuiltInOps());
