// Finds what a released module's declarations offer and today's do not.
// Assignability alone cannot tell: a function that dropped an argument, or an interface that dropped an option, is still
// assignable, and a class with private members never is. So this walks both types, and asks for every part by name.
import ts from 'typescript';

const { ModifierFlags, ObjectFlags, SignatureKind, SymbolFlags, TypeFlags } = ts;

/** Whether a program gives such a value, as it does an argument, or receives it. */
type Flow = 'given' | 'received';

type Results = Map<ts.Type, Map<ts.Type, string[]>>;

/** A generic type can make new types without end. */
const MAX_DEPTH = 10;

const objectFlagsOf = (type: ts.Type): number => (type as ts.ObjectType).objectFlags ?? 0;
const isObject = (type: ts.Type): boolean => !!(type.flags & (TypeFlags.Object | TypeFlags.Intersection));
const isOptional = (member: ts.Symbol): boolean => !!(member.flags & SymbolFlags.Optional);
const alternativesOf = (type: ts.Type): ts.Type[] => (type.isUnion() ? type.types : [type]);
const hasModifier = (declaration: ts.Declaration | undefined, flag: ts.ModifierFlags): boolean =>
  !!declaration && !!(ts.getCombinedModifierFlags(declaration) & flag);
const shortest = (lists: string[][]): string[] => lists.toSorted((a, b) => a.length - b.length)[0];

/** By name. The compiler ends the name of a member that a symbol keys with a number of its own. */
function membersOf(type: ts.Type): Map<string, ts.Symbol> {
  const members = type
    .getProperties()
    .filter(
      ({ name, valueDeclaration }) =>
        name[0] !== '#' && !hasModifier(valueDeclaration, ModifierFlags.Private),
    );
  return new Map(members.map((member) => [member.name.replace(/^__@(.*)@\d+$/, '[$1]'), member]));
}

function arityOf({ parameters }: ts.Signature): { least: number; most: number } {
  const declared = parameters.map(
    ({ valueDeclaration }) => valueDeclaration as ts.ParameterDeclaration | undefined,
  );
  return {
    least: declared.filter((one) => !one?.questionToken && !one?.dotDotDotToken).length,
    most: declared.at(-1)?.dotDotDotToken ? Number.POSITIVE_INFINITY : declared.length,
  };
}

class Comparison {
  /** Today's export for each released one. */
  readonly #successors = new Map<ts.Symbol, ts.Symbol>();
  /** Each pair of types is compared once. A recursive type that comes back to its own pair finds no loss there. */
  readonly #compared = { given: new Map() as Results, received: new Map() as Results };
  #depth = 0;

  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly isReleased: (file: ts.SourceFile) => boolean,
  ) {}

  pairExports(old: ts.Symbol, now: ts.Symbol): void {
    const exports = this.#exportsOf(now);
    for (const [name, symbol] of this.#exportsOf(old)) {
      const successor = exports.get(name);
      if (!successor) continue;
      this.#successors.set(symbol, successor);
      if (symbol.flags & successor.flags & SymbolFlags.Module) this.pairExports(symbol, successor);
    }
  }

  module(old: ts.Symbol, now: ts.Symbol, where: string): string[] {
    const { checker } = this;
    const exports = this.#exportsOf(now);
    const [oldValues, values] = [old, now].map((module) => membersOf(checker.getTypeOfSymbol(module)));
    return [...this.#exportsOf(old)].flatMap(([name, was]) => {
      const [is, at] = [exports.get(name), `${where}.${name}`];
      if (!is) return `${at} is gone`;
      const losses: string[] = [];
      if (was.flags & SymbolFlags.Type) {
        if (!(is.flags & SymbolFlags.Type)) return `${at} is no longer a type`;
        const [oldType, type] = [was, is].map((symbol) => checker.getDeclaredTypeOfSymbol(symbol));
        const compare = oldType.isClassOrInterface() ? this.#members : this.#type;
        losses.push(...compare.call(this, oldType, type, at, 'received'));
      }
      if (oldValues.has(name)) {
        if (!values.has(name)) return `${at} is no longer a value`;
        losses.push(...this.#type(checker.getTypeOfSymbol(was), checker.getTypeOfSymbol(is), at, 'received'));
      }
      return was.flags & SymbolFlags.Module ? [...losses, ...this.module(was, is, at)] : losses;
    });
  }

  #exportsOf(module: ts.Symbol): Map<string, ts.Symbol> {
    const { checker } = this;
    const exports = checker
      .getExportsOfModule(module)
      .filter(({ flags }) => !(flags & SymbolFlags.ClassMember));
    return new Map(
      exports.map((one) => [one.name, one.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(one) : one]),
    );
  }

  #type(old: ts.Type, now: ts.Type, where: string, flow: Flow): string[] {
    if (old === now || this.#depth === MAX_DEPTH) return [];
    const results = this.#compared[flow].get(old) ?? new Map<ts.Type, string[]>();
    const known = results.get(now);
    if (known) return known;
    this.#compared[flow].set(old, results.set(now, []));
    this.#depth++;
    const candidates = alternativesOf(this.#boundOf(now));
    const losses = alternativesOf(this.#boundOf(old)).flatMap((alternative) => {
      if (candidates.includes(alternative)) return [];
      if (!isObject(alternative) && this.checker.isTypeAssignableTo(alternative, now)) return [];
      const alike = [
        candidates.filter((one) => isObject(one) && one.symbol?.name === alternative.symbol?.name),
        candidates.filter((one) => isObject(one) === isObject(alternative)),
      ].find(({ length }) => length > 0);
      return shortest((alike ?? candidates).map((one) => this.#alternative(alternative, one, where, flow)));
    });
    this.#depth--;
    const distinct = [...new Set(losses)];
    results.set(now, distinct);
    return distinct;
  }

  /** A type parameter stands for its constraint. */
  #boundOf(type: ts.Type): ts.Type {
    if (!type.isTypeParameter()) return type;
    return this.checker.getBaseConstraintOfType(type) ?? this.checker.getUnknownType();
  }

  #alternative(old: ts.Type, now: ts.Type, where: string, flow: Flow): string[] {
    const { checker } = this;
    const changed = (): string[] => [`${where} no longer allows ${checker.typeToString(old)}`];
    // A conditional or indexed type has no parts until it is applied.
    if ((old.flags | now.flags) & TypeFlags.InstantiableNonPrimitive || old.flags & TypeFlags.Void) return [];
    if (old.flags & now.flags & TypeFlags.UniqueESSymbol) return [];
    if (!isObject(old) || !isObject(now)) return checker.isTypeAssignableTo(old, now) ? [] : changed();

    const isNamed = objectFlagsOf(old) & (ObjectFlags.ClassOrInterface | ObjectFlags.Reference);
    if (isNamed && !old.symbol?.declarations?.some((one) => this.isReleased(one.getSourceFile()))) {
      // The language's own types may widen, as from Map to ReadonlyMap.
      const members = membersOf(old);
      const fits = [...membersOf(now)].every(([name, member]) => members.has(name) || isOptional(member));
      return fits ? this.#typeArguments(old, now, where, flow) : changed();
    }
    const successor = isNamed && this.#successors.get(old.symbol);
    if (successor && successor.flags & SymbolFlags.Class && flow === 'given') {
      // Taking a base class takes no less.
      if (checker.isTypeAssignableTo(checker.getDeclaredTypeOfSymbol(successor), now)) return [];
    }
    const isClass = old.symbol?.flags & SymbolFlags.Class;
    const demands = flow === 'given' && !isClass ? this.#newDemands(old, now, where) : [];
    // An export's members are compared once, under its own name.
    const compare = successor === now.symbol ? this.#typeArguments : this.#members;
    return [...demands, ...compare.call(this, old, now, where, flow)];
  }

  #typeArguments(old: ts.Type, now: ts.Type, where: string, flow: Flow): string[] {
    const [were, are] = [old, now].map((type) => {
      if (!(objectFlagsOf(type) & ObjectFlags.Reference)) return [];
      const reference = type as ts.TypeReference;
      return this.checker.getTypeArguments(reference).slice(0, reference.target.typeParameters?.length ?? 0);
    });
    const isElementwise = this.checker.isTupleType(old) && !this.checker.isTupleType(now);
    return were.flatMap((was, i) => {
      const is = are[isElementwise ? 0 : i];
      return is ? this.#type(was, is, where, flow) : [];
    });
  }

  #newDemands(old: ts.Type, now: ts.Type, where: string): string[] {
    const were = membersOf(old);
    return [...membersOf(now)].flatMap(([name, is]) => {
      const was = were.get(name);
      return isOptional(is) || (was && !isOptional(was)) ? [] : `${where}.${name} is now required`;
    });
  }

  #members(old: ts.Type, now: ts.Type, where: string, flow: Flow): string[] {
    const { checker } = this;
    const members = membersOf(now);
    const named = [...membersOf(old)].flatMap(([name, was]) => {
      const [is, at] = [members.get(name), `${where}.${name}`];
      if (!is) return `${at} is gone`;
      const [wasHidden, isHidden] = [was, is].map((one) =>
        hasModifier(one.valueDeclaration, ModifierFlags.Protected),
      );
      if (isHidden && !wasHidden) return `${at} is no longer public`;
      if (was.declarations?.every((one) => !this.isReleased(one.getSourceFile()))) return [];
      const [oldType, type] = [was, is].map((one) => checker.getTypeOfSymbol(one));
      const isCallback = isOptional(was) && oldType.getNonNullableType().getCallSignatures().length > 0;
      return this.#type(oldType, type, at, isCallback ? 'given' : flow);
    });
    const indexed = checker.getIndexInfosOfType(old).flatMap(({ keyType, type }) => {
      const info = checker.getIndexInfosOfType(now).find((one) => one.keyType === keyType);
      const at = `${where}[${checker.typeToString(keyType)}]`;
      return info ? this.#type(type, info.type, at, flow) : `${at} is gone`;
    });
    const called = [SignatureKind.Call, SignatureKind.Construct].flatMap((kind) => {
      const [were, are] = [old, now].map((type) =>
        checker
          .getSignaturesOfType(type, kind)
          .filter(({ declaration }) => !hasModifier(declaration, ModifierFlags.Private)),
      );
      if (were.length > 0 && are.length === 0) return `${where} can no longer be called`;
      return were.flatMap((was) => shortest(are.map((is) => this.#signature(was, is, where, flow))));
    });
    return [...named, ...indexed, ...called];
  }

  #signature(old: ts.Signature, now: ts.Signature, where: string, flow: Flow): string[] {
    const [was, is] = [arityOf(old), arityOf(now)];
    const losses = old.parameters.flatMap(({ name }, i) => {
      const at = `${where}(${name.startsWith('__') ? `argument ${i + 1}` : name})`;
      if (i >= is.most || (i === old.parameters.length - 1 && is.most < was.most)) return `${at} is gone`;
      const [oldType, type] = [old, now].map((signature) => signature.getTypeParameterAtPosition(i));
      return this.#type(oldType, type, at, flow === 'given' ? 'received' : 'given');
    });
    // A program's own callback may ignore what more it is passed.
    if (is.least > was.least && flow === 'received') losses.push(`${where} needs more arguments`);
    return [...losses, ...this.#type(old.getReturnType(), now.getReturnType(), `${where}()`, flow)];
  }
}

export interface ModulePair {
  readonly name: string;
  /** The paths of the two files of declarations, which are both in the program. */
  readonly released: string;
  readonly today: string;
}

/** A sentence for each export, member, option, overload or argument that is gone, or that takes less than it did. */
export function findLosses(
  program: ts.Program,
  modules: readonly ModulePair[],
  isReleased: (file: ts.SourceFile) => boolean,
): string[] {
  const checker = program.getTypeChecker();
  const moduleAt = (path: string) =>
    checker.getSymbolAtLocation(program.getSourceFile(path) as ts.Node) as ts.Symbol;
  const comparison = new Comparison(checker, isReleased);
  for (const { released, today } of modules) comparison.pairExports(moduleAt(released), moduleAt(today));
  const losses = modules.flatMap(({ name, released, today }) =>
    comparison.module(moduleAt(released), moduleAt(today), name),
  );
  return [...new Set(losses)];
}
