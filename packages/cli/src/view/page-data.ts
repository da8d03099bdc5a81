// What the command tells the page's script about a model. Nodes and bodies are referred to by index.

export type Endpoint = readonly [node: number, output: number];

export interface PageTensor {
  readonly dtype: string;
  /** Such as `?×8×8`. */
  readonly shape: string;
  /** What a handle points at. */
  readonly target?: PageTensor;
}

export interface PageNode {
  readonly name: string;
  readonly op: string;
  /** Inputs and outputs are drawn outside all scopes. A weight is drawn on the ops that use it. */
  readonly role?: 'input' | 'output' | 'weight';
  readonly inputs: readonly Endpoint[];
  readonly controlInputs: readonly number[];
  readonly outputs: readonly PageTensor[];
  readonly attrs: readonly (readonly [name: string, value: string])[];
  readonly problem?: string;
  readonly callees?: readonly (readonly [role: string, body: number])[];
  /** Whether the inputs and outputs are those of its one callee. */
  readonly isCall?: boolean;
}

export interface PageBody {
  /** The function's name. The graph itself has none. */
  readonly name?: string;
  readonly nodes: readonly PageNode[];
  readonly parameters: readonly (number | null)[];
  readonly results: readonly (Endpoint | null)[];
}

export interface PageData {
  readonly title: string;
  /** What can be drawn: signatures, the whole graph, and functions that nothing calls. The first is shown. */
  readonly views: readonly { readonly title: string; readonly body: number }[];
  readonly bodies: readonly PageBody[];
}
