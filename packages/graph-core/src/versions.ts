// GraphDef versions: which files can be read, and what an export claims to be.
import type { GraphDef, MessageInit, VersionDef } from '@tensorweave/protos';
import { invalidArgument } from '@tensorweave/tensor';

/** The GraphDef version of TensorFlow 2.19. */
const GRAPH_DEF_VERSION = 2129;
/** Up to this version, a Placeholder with an empty shape is one of unknown shape, and not a scalar. */
export const LAST_VERSION_WITHOUT_SCALAR_PLACEHOLDERS = 21;

export type GraphVersions = MessageInit<VersionDef> & { readonly producer: number };

export const CURRENT_VERSIONS: GraphVersions = { producer: GRAPH_DEF_VERSION };
/** For a file that does not say, which TensorFlow takes to be of the oldest version. */
export const NO_VERSIONS: GraphVersions = { producer: 0 };

/** A file's versions, after checking that they allow us to read it. */
export function readVersions({ versions }: GraphDef): GraphVersions {
  if (!versions) return NO_VERSIONS;
  if (versions.minConsumer > GRAPH_DEF_VERSION || versions.badConsumers.includes(GRAPH_DEF_VERSION)) {
    throw invalidArgument(
      `the graph needs a reader of GraphDef version ${Math.max(versions.minConsumer, GRAPH_DEF_VERSION + 1)} or later, and this one is ${GRAPH_DEF_VERSION}`,
    );
  }
  return versions;
}

/** The oldest producer wins, because TensorFlow refuses a retired op in a graph that claims to be newer. */
export function combineVersions(a: GraphVersions, b: GraphVersions): GraphVersions {
  return {
    producer: Math.min(a.producer, b.producer),
    minConsumer: Math.max(a.minConsumer ?? 0, b.minConsumer ?? 0),
    badConsumers: [...new Set([...(a.badConsumers ?? []), ...(b.badConsumers ?? [])])].sort((x, y) => x - y),
  };
}
