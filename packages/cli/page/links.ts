// Cuts each edge of the graph into links, one for each group that it passes through.
import type { PageTensor } from '../src/view/page-data.js';
import type { Frame, Item, Tree } from './tree.js';

/** A tensor, or a control dependency if it has no `tensor`. */
export interface Flow {
  readonly id: number;
  readonly tensor: PageTensor | undefined;
  /** The back edge of a TensorFlow 1 loop. It is linked the other way round, so that the loop reads from the top. */
  readonly isBack: boolean;
}

/** Part of an edge, within one group. An end that is undefined lies on the group's border. */
export interface Link {
  readonly from: Item | undefined;
  readonly to: Item | undefined;
  readonly flow: Flow;
}

const CONTROL = -1;

/** The node that computes an output of a call, within however many functions. */
function producer(item: Item, output: number): Item {
  const result = item.callee?.body.results[output];
  const inner = result && item.callee?.items[result[0]];
  return inner && !inner.host ? producer(inner, result[1]) : item;
}

function parameter(item: Item, input: number): Item {
  const inner = item.callee?.items[item.callee.body.parameters[input] ?? -1];
  return inner && !inner.host ? inner : item;
}

export function linksByGroup({ frames }: Tree): Map<Item, Link[]> {
  const links = new Map<Item, Link[]>();
  let flowCount = 0;

  function add(group: Item, link: Link): void {
    if (!links.get(group)?.push(link)) links.set(group, [link]);
  }

  function connect(from: Item, to: Item, flow: Flow): void {
    const [up, down] = flow.isBack ? [to.path, from.path] : [from.path, to.path];
    const fork = up.findIndex((item, depth) => item !== down[depth]);
    if (fork < 1 || fork >= down.length) return;
    add(up[fork - 1], { from: up[fork], to: down[fork], flow });
    for (let depth = fork + 1; depth < up.length; depth++)
      add(up[depth - 1], { from: up[depth], to: undefined, flow });
    for (let depth = fork + 1; depth < down.length; depth++)
      add(down[depth - 1], { from: undefined, to: down[depth], flow });
  }

  function connectAll({ body: { nodes }, items }: Frame): void {
    const flows = new Map<string, Flow>();
    const flowOf = (source: number, output: number): Flow => {
      const key = `${source}:${output}`;
      if (!flows.has(key))
        flows.set(key, {
          id: flowCount++,
          tensor: nodes[source].outputs[output],
          isBack: output !== CONTROL && nodes[source].op.endsWith('NextIteration'),
        });
      return flows.get(key) as Flow;
    };
    for (const [index, { inputs, controlInputs }] of nodes.entries()) {
      const item = items[index];
      if (item.host) continue;
      for (const [i, [source, output]] of inputs.entries()) {
        if (!items[source].host)
          connect(producer(items[source], output), parameter(item, i), flowOf(source, output));
      }
      for (const source of controlInputs)
        if (!items[source].host) connect(items[source], item, flowOf(source, CONTROL));
    }
  }

  frames.forEach(connectAll);
  return links;
}
