// A session on a pool. Its graph goes to a worker as a GraphDef, and again after each change.
import { exportGraphDef, type Graph } from '@tensorweave/graph-core';
import type { AsyncSession } from '@tensorweave/model-io';
import { invalidArgument, serialOf } from '@tensorweave/tensor';
import { request, resultOf } from './protocol.js';
import { Resident } from './resident.js';
import { type Route, Runs } from './runs.js';
import type { Scheduler } from './scheduler.js';

function checkHasNoLocalState(graph: Graph): void {
  const local = graph.operations.find((op) => op.is('Const') && op.attrs.dtype === 'resource');
  if (!local) return;
  throw invalidArgument(
    `"${local.name}" stands for a variable or table of this thread, which a graph cannot take to a worker. ` +
      'Create the variable inside withGraph, or use pool.function, which sends those that it needs',
  );
}

/** To the graph as it is now. */
function routeTo(graph: Graph, resident: Resident): Route {
  checkHasNoLocalState(graph);
  const [{ version }, { id }, graphDef] = [graph, resident, exportGraphDef(graph)];
  const serials = graph.operations.map((op) => [serialOf(op), op.name] as const);
  return {
    version,
    choose: (idle) => resident.choose(idle),
    async install(thread) {
      if (thread.holds.get(id) === version) return;
      resultOf(await thread.send(request('setGraph', { id, graphDef, serials })));
      thread.holds.set(id, version);
    },
  };
}

export function createSession(scheduler: Scheduler, graph: Graph): AsyncSession {
  if (typeof graph?.getTensor !== 'function')
    throw invalidArgument(`a session needs a Graph, got ${String(graph)}`);
  scheduler.checkOpen();
  const resident = new Resident(scheduler, 'the session', 'Make a new one');
  const runs = new Runs(scheduler, resident, 'session');
  let route: Route | undefined;

  function routeNow(): Route {
    if (route?.version !== graph.version) route = routeTo(graph, resident);
    return route;
  }

  const dispose = (): void => runs.dispose();
  return {
    graph,
    run: (fetches, options = {}) => runs.run(fetches, options, routeNow, graph),
    dispose,
    [Symbol.dispose]: dispose,
  };
}
