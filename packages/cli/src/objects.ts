// A model's objects as the commands need them: the tree to print, and the function to call.
import {
  type MemberOutline,
  type ModelDescription,
  outlineOf,
  type TraceOutline,
} from '@tensorweave/model-io';
import { invalidArgument, isTensor, isTensorweaveError } from '@tensorweave/tensor';
import { Call } from './call.js';
import { messageOf, notFound } from './errors.js';
import { formatCount, heading, listNames } from './format.js';
import { describeSlots } from './inputs/feeds.js';
import type { InputFile } from './inputs/files.js';
import { attempt } from './models.js';
import { type Line, styled } from './terminal.js';

export const pathOf = ({ names }: Pick<MemberOutline, 'names'>): string => names.join('/');

export const isSignatureMember = ({ names }: MemberOutline): boolean => names[0] === 'signatures';

export interface MemberSummary extends Omit<MemberOutline, 'traces'> {
  readonly path: string;
  readonly traces?: readonly string[] | undefined;
}

/** Without the root, and without the signatures, which have their own place. */
export function summarizeObject(model: ModelDescription): MemberSummary[] {
  return outlineOf(model)
    .filter((member) => member.names.length > 0 && !isSignatureMember(member))
    .map((member) => ({
      path: pathOf(member),
      ...member,
      traces: member.traces && [...new Set(member.traces.map(({ text }) => text))],
    }));
}

const MAX_MEMBERS_SHOWN = 60;

/** A large tree is cut to the levels that fit, but never less than the first. */
export function describeObject(members: readonly MemberSummary[], showsAll: boolean): Line[] {
  if (members.length === 0) return [];
  const depths = members.map(({ names }) => names.length).sort((a, b) => a - b);
  const cut = showsAll ? Infinity : Math.max(2, depths[MAX_MEMBERS_SHOWN] ?? Infinity);
  const shown = members.filter(({ names }) => names.length < cut);
  const lines = shown.flatMap(({ names, kind, detail, sameAs, traces }): Line[] => {
    const indent = '  '.repeat(names.length);
    const note =
      sameAs !== undefined
        ? `, the same as ${sameAs || 'the root'}`
        : traces?.length === 0
          ? ', with no trace'
          : '';
    return [
      [
        `${indent}${names.at(-1)}  `,
        styled('dim', kind),
        styled('cyan', detail ? ` ${detail}` : ''),
        styled('dim', note),
      ],
      ...(traces ?? []).map((trace): Line => [`${indent}  `, styled('cyan', trace)]),
    ];
  });
  const hidden = members.length - shown.length;
  const rest =
    hidden > 0 ? [styled('dim', `  and ${formatCount(hidden)} deeper members, which --all lists`)] : [];
  return ['', heading('Object'), ...lines, ...rest];
}

/** The function at a path, whose names may be joined by dots too. A module stands for its `__call__`. */
export function findFunction(members: readonly MemberOutline[], given: string): MemberOutline {
  const byPath = new Map(members.map((member) => [pathOf(member), member]));
  const child = (holder: MemberOutline | undefined, name: string): MemberOutline | undefined => {
    const member = holder && byPath.get([...holder.names, name].join('/'));
    return member?.sameAs === undefined ? member : byPath.get(member.sameAs);
  };
  const found = child(members[0], given) ?? given.split(/[./]/).reduce(child, members[0]);
  const fn = found?.traces ? found : child(found, '__call__');
  if (fn?.traces) return fn;
  const paths = members.filter(({ traces }) => traces?.length).map(pathOf);
  throw notFound(`the model has no function "${given}"; it has ${listNames(paths)}`);
}

/** Whether a trace is for these arguments, each given as JSON or as a bare string, and for the defaults of the others. */
function takes({ literals }: TraceOutline, args: ReadonlyMap<string, string>): boolean {
  const spells = (text: string, value: unknown): boolean =>
    text === String(value) ||
    (typeof value === 'string' ? text === JSON.stringify(value) : Number(text) === value);
  return (
    [...args.keys()].every((name) => literals.has(name)) &&
    [...literals].every(([name, { value, isDefault }]) =>
      args.has(name) ? spells(args.get(name) as string, value) : isDefault,
    )
  );
}

async function callOf(trace: TraceOutline, files: readonly InputFile[]): Promise<Call> {
  const call = new Call(trace.fn.graph, trace.spec);
  for (const file of files) await call.feeds.add(file);
  const { missing } = call.feeds;
  if (missing.length > 0) throw invalidArgument(`missing input: ${describeSlots(missing)}`);
  return call;
}

/** JSON counts as float32, as plain data does in a program. */
async function dtypesIn(files: readonly InputFile[]): Promise<Set<string>> {
  const contents = await Promise.all(files.map((file) => attempt(() => file.content())));
  const values = contents.flatMap((content) =>
    isTensorweaveError(content) ? [] : 'only' in content ? [content.only] : [...content.named.values()],
  );
  return new Set(values.map((value) => (isTensor(value) ? value.dtype : 'float32')));
}

/** The trace that converts the fewest of the files, and among those the one that knows most of their shapes. */
export async function prepareFunctionCall(
  fn: MemberOutline,
  files: readonly InputFile[],
  args: ReadonlyMap<string, string>,
): Promise<{ trace: TraceOutline; call: Call }> {
  const dtypes = await dtypesIn(files);
  const fitting: { trace: TraceOutline; call: Call; converted: number; known: number }[] = [];
  const refusals = new Set<string>();
  for (const trace of fn.traces ?? []) {
    const call = takes(trace, args) ? await attempt(() => callOf(trace, files)) : undefined;
    if (call instanceof Call) {
      const { slots } = call.feeds;
      const known = slots
        .flatMap(({ shape: { dims } }) => (dims ? [0, ...dims] : []))
        .filter((dim) => dim !== null);
      fitting.push({
        trace,
        call,
        converted: slots.filter(({ dtype }) => !dtypes.has(dtype)).length,
        known: known.length,
      });
    } else {
      refusals.add(`\n  ${trace.text}\n    ${call ? messageOf(call) : 'it is for other values of --arg'}`);
    }
  }
  const [best] = fitting.sort((a, b) => a.converted - b.converted || b.known - a.known);
  if (best) return best;
  const traces = refusals.size > 0 ? `that fits:${[...refusals].join('')}` : 'at all';
  throw invalidArgument(`function "${pathOf(fn)}" has no trace ${traces}`);
}
