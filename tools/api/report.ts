// A package's public API as a page made for diffs: its published types sorted by name, a member a line, no comments.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { hasFacades, subpathsOf } from '../build/subpaths.js';
import { type Package, root } from '../build/workspace.js';

export const reportPath = ({ id }: Package): string => join(root, 'api', `${id}.api.md`);

const printer = ts.createPrinter({ removeComments: true });
const oneLine = (node: ts.Node): string =>
  printer
    .printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())
    .replace(/^declare /, '')
    .replace(/\s*\n\s*/g, ' ');

function isPrivate(member: ts.Node): boolean {
  return !ts.isConstructorDeclaration(member) && /^(private |#)/.test(member.getText());
}

function linesOf(node: ts.Node): string[] {
  const members = ts.isClassDeclaration(node) || ts.isInterfaceDeclaration(node) ? node.members : undefined;
  const block =
    ts.isModuleDeclaration(node) && node.body && ts.isModuleBlock(node.body) ? node.body : undefined;
  const children = members ?? block?.statements;
  if (!children) return [oneLine(node)];
  const head = node.getSourceFile().text.slice(node.getStart(), children.pos);
  const body = [...children].filter((child) => !isPrivate(child)).flatMap(linesOf);
  return [head.replace(/^declare /, '').replace(/\s+/g, ' '), ...body.map((line) => `  ${line}`), '}'];
}

function nameOf(statement: ts.Statement): string {
  const declaration = ts.isVariableStatement(statement)
    ? statement.declarationList.declarations[0]
    : statement;
  return ts.getNameOfDeclaration(declaration as ts.Declaration)?.getText() ?? '';
}

/** The text of a report for one file of declarations. */
export function summarize(types: string): string {
  const { statements } = ts.createSourceFile('index.d.ts', types, ts.ScriptTarget.Latest, true);
  const declarations = statements.filter(
    (node) => !ts.isImportDeclaration(node) && !ts.isExportDeclaration(node),
  );
  const declared = new Set(declarations.map(nameOf));
  const exported = new Set<string>();
  const reExports: string[] = [];
  for (const statement of statements.filter(ts.isExportDeclaration)) {
    const { exportClause, moduleSpecifier } = statement;
    if (!exportClause || !ts.isNamedExports(exportClause)) reExports.push(oneLine(statement));
    else {
      const from = moduleSpecifier ? ` from ${moduleSpecifier.getText()}` : '';
      for (const element of exportClause.elements) {
        const { name, propertyName } = element;
        const type = statement.isTypeOnly ? 'type ' : '';
        if (!from && !propertyName && declared.has(name.text)) exported.add(name.text);
        else reExports.push(`export ${type}{ ${element.getText()} }${from};`);
      }
    }
  }
  // The sort is stable, so overloads keep their order.
  const sorted = declarations.toSorted((a, b) => nameOf(a).localeCompare(nameOf(b), 'en'));
  const blocks = sorted.map(
    (node) => (exported.has(nameOf(node)) ? 'export ' : '') + linesOf(node).join('\n'),
  );
  return [...reExports.sort(), ...blocks].join('\n');
}

/** The package must have been built. A facade is a line of names, which the main entry declares. */
export function reportOf({ folder, manifest }: Package): string {
  const typesOf = (entry: string): string => readFileSync(join(folder, `dist/${entry}.d.ts`), 'utf8');
  const block = (text: string): string => `\`\`\`ts\n${text}\n\`\`\``;
  const namesOf = (entry: string): string => `${entry}: ${/\{ (.*) \}/.exec(typesOf(entry))?.[1]}`;
  const subpaths = subpathsOf(folder);
  const sections = hasFacades(folder)
    ? subpaths.length > 0
      ? ['## Subpaths', block(subpaths.map(namesOf).join('\n'))]
      : []
    : subpaths.flatMap((entry) => [`## ${manifest.name}/${entry}`, block(summarize(typesOf(entry)))]);
  const page = [
    `# The public API of ${manifest.name}`,
    'Written by `npm run api:update`. A declaration without `export` is reached only through others.',
    block(summarize(typesOf('index'))),
    ...sections,
  ];
  return `${page.join('\n\n')}\n`;
}
