// Matrix products and convolutions. A workgroup computes a tile of the result. It brings a slice of the depth of both
// operands into workgroup memory, as vectors of four, and each invocation keeps 4 x 4 sums in registers.
import {
  bodyOf,
  type Call,
  type Expr,
  isCall,
  type Loop,
  type PackedProduct,
  restride,
  selectAxes,
  type View,
} from '@tensorweave/compiler';
import { sizeOf } from '@tensorweave/tensor';
import { Block, operandsOf } from './formula.js';
import { reductionLaunches } from './reduction.js';
import { type Context, type Launch, Shader, times } from './shader.js';

/** Invocations down and across a tile, and the vectors in a slice of the depth. */
interface Tiling {
  readonly down: number;
  readonly across: number;
  readonly deep: number;
}

/** 32 x 32 x 32, the tiling that TensorFlow.js and ONNX Runtime Web publish. */
const SQUARE: Tiling = { down: 8, across: 8, deep: 8 };
/** 64 x 64 x 16 reads each operand half as often, where there are enough such tiles to fill a GPU. */
const LARGE: Tiling = { down: 16, across: 16, deep: 4 };
const MIN_LARGE_TILES = 128;
/** 64 x 16 x 16, for few columns. */
const NARROW: Tiling = { down: 16, across: 4, deep: 4 };
/** With this few rows, most of a tile would be idle. */
const MAX_REDUCED_ROWS = 4;

function tilingFor(batch: number, rows: number, columns: number, { workgroupSize }: Context): Tiling {
  if (columns <= 16) return NARROW;
  const largeTiles = batch * Math.floor(rows / 64) * Math.floor(columns / 64);
  return largeTiles >= MIN_LARGE_TILES && workgroupSize >= 256 ? LARGE : SQUARE;
}

/** The target has one panel, as wide as the matrix, so this is `[...batch, depth, columns]`. */
function rightMatrices({ right }: PackedProduct): View {
  const axes = right.dims.map((_, axis) => axis);
  return selectAxes(right, axes.toSpliced(-3, 1));
}

/** The product of `[...batch, rows, depth]` as a loop over `[...batch, rows, columns, depth]`. */
function asReduction(step: PackedProduct): Loop {
  const { left } = step;
  const right = rightMatrices(step);
  const dims = [...step.dims, left.dims[left.dims.length - 1]];
  const [depthStride, columnStride] = right.strides.slice(-2);
  const sum: Call = [
    'reduceSum',
    [
      'mul',
      restride(left, dims, left.strides.toSpliced(-1, 0, 0)),
      restride(right, dims, [...right.strides.slice(0, -2), 0, columnStride, depthStride]),
    ],
  ];
  const widen = (view: View): View => restride(view, dims, [...view.strides, 0]);
  const rewritten = new Map<Expr, Expr>();
  const rewrite = (expr: Expr): Expr => {
    if (typeof expr === 'number') return expr;
    if (!isCall(expr)) return widen(expr);
    const [name, ...operands] = expr;
    if (!rewritten.has(expr)) rewritten.set(expr, name === 'result' ? sum : [name, ...operands.map(rewrite)]);
    return rewritten.get(expr) as Expr;
  };
  const stores = step.stores.map(({ view, value }) => ({ view: widen(view), value: rewrite(value) }));
  return { kind: 'loop', dims, sweep: step.dims.length, nodes: step.nodes, ...bodyOf(stores) };
}

function tiledLaunch(step: PackedProduct, context: Context): Launch {
  const shader = new Shader(context);
  const batchDims = step.dims.slice(0, -2);
  const [rows, columns] = step.dims.slice(-2);
  const depthAxis = batchDims.length + step.rowRank;
  const [rowDims, depthDims] = [
    step.left.dims.slice(batchDims.length, depthAxis),
    step.left.dims.slice(depthAxis),
  ];
  const { down, across, deep } = tilingFor(sizeOf(batchDims), rows, columns, context);
  const threads = down * across;
  const [rowTiles, columnTiles] = [Math.ceil(rows / (4 * down)), Math.ceil(columns / (4 * across))];

  const [left, right] = [shader.operand(step.left), shader.operand(rightMatrices(step))];
  const [rowCount, columnCount, depth] = [rows, columns, sizeOf(depthDims)].map((n) => shader.parameter(n));
  const [unravelTile, tile] = shader.unravel('group', [...batchDims, rowTiles, columnTiles]);
  const batch = tile.slice(0, -2);

  const distance = (name: string, dims: readonly number[], firstAxis: number): void => {
    const [unravel, indices] = shader.unravel('index', dims);
    shader.declare(
      `fn ${name}(index: u32) -> u32 { ${unravel} return ${left.distance(indices, firstAxis)}; }`,
    );
  };
  distance('toRow', rowDims, batchDims.length);
  distance('toDepth', depthDims, depthAxis);

  // Past the depth both operands are 0, since 0 times what happens to be there might be NaN. Rows and columns past the
  // end repeat the last one, and are not stored.
  const vectorOf = (element: (i: number) => string): string =>
    `bitcast<vec4f>(vec4u(${[0, 1, 2, 3].map(element).join(', ')}))`;
  const leftVector =
    depthDims[depthDims.length - 1] % 4 === 0
      ? `let at = start + toDepth(k);
        return ${vectorOf((i) => `${left.memory}[at + ${left.distance([`${i}u`], step.left.dims.length - 1)}]`)};`
      : `let ks = k + vec4u(0, 1, 2, 3);
        let at = min(ks, vec4u(${depth} - 1u));
        return select(vec4f(), ${vectorOf((i) => `${left.memory}[start + toDepth(at[${i}])]`)}, ks < vec4u(${depth}));`;
  const epilogue = new Block(shader, operandsOf(shader), [...batch, 'row', 'column'], ([name]) =>
    name === 'result' ? { type: 'f32', code: 'sums[j]' } : undefined,
  );
  shader.declare(`
var<workgroup> lefts: array<vec4f, ${4 * down * deep}>;
var<workgroup> rights: array<vec4f, ${4 * deep * across}>;
fn leftVector(start: u32, k: u32) -> vec4f {
  if (k >= ${depth}) { return vec4f(); }
  ${leftVector}
}
fn rightVector(start: u32, k: u32, columns: vec4u) -> vec4f {
  if (k >= ${depth}) { return vec4f(); }
  return ${vectorOf((i) => `${right.memory}[start + ${right.distance(['k', `columns[${i}]`], batch.length)}]`)};
}
fn storeRow(${batch.map((index) => `${index}: u32, `).join('')}row: u32, firstColumn: u32, sums: vec4f) {
  if (row >= ${rowCount}) { return; }
  for (var j = 0u; j < 4u; j++) {
    let column = firstColumn + j;
    if (column < ${columnCount}) {
      ${epilogue.store(step.stores).code}
    }
  }
}`);

  // Neighbouring invocations load along whichever axis of the left operand is contiguous.
  const isTransposed = step.left.strides[depthAxis - 1] === 1 && step.left.strides.at(-1) !== 1;
  const leftLoads = (4 * down * deep) / threads;
  const leftSlot = (i: number): [row: string, vector: string] => {
    const slot = `(thread + ${i * threads}u)`;
    return isTransposed
      ? [`(${slot} % ${4 * down}u)`, `(${slot} / ${4 * down}u)`]
      : [`(${slot} / ${deep}u)`, `(${slot} % ${deep}u)`];
  };
  return shader.finish(
    threads,
    sizeOf(batchDims) * rowTiles * columnTiles,
    `${unravelTile}
    let x = thread % ${across}u;
    let y = thread / ${across}u;
    let firstRow = ${tile.at(-2)} * ${4 * down}u;
    let firstColumn = ${tile.at(-1)} * ${4 * across}u + 4u * x;
    let columns = min(firstColumn + vec4u(0, 1, 2, 3), vec4u(${columnCount} - 1u));
    let rightStart = ${right.address(batch)};
    ${times(leftLoads, (i) => `let leftStart${i} = ${left.address(batch)} + toRow(min(firstRow + ${leftSlot(i)[0]}, ${rowCount} - 1u));`)}
    ${times(4, (i) => `var sums${i} = vec4f();`)}
    for (var k = 0u; k < ${depth}; k += ${4 * deep}u) {
      ${times(leftLoads, (i) => {
        const [row, vector] = leftSlot(i);
        return `lefts[${vector} * ${4 * down}u + ${row}] = leftVector(leftStart${i}, k + 4u * ${vector});`;
      })}
      ${times((4 * deep) / down, (i) => `rights[thread + ${i * threads}u] = rightVector(rightStart, k + y + ${i * down}u, columns);`)}
      workgroupBarrier();
      for (var v = 0u; v < ${deep}u; v++) {
        let block = mat4x4f(${[0, 1, 2, 3].map((j) => `rights[(4u * v + ${j}u) * ${across}u + x]`).join(', ')});
        ${times(4, (i) => `sums${i} += block * lefts[v * ${4 * down}u + y + ${i * down}u];`)}
      }
      workgroupBarrier();
    }
    ${times(4, (i) => `storeRow(${[...batch, `firstRow + y + ${i * down}u`].join(', ')}, firstColumn, sums${i});`)}`,
  );
}

export function productLaunches(step: PackedProduct, context: Context): Launch[] {
  const isPlainMatrix = step.left.dims.length === step.dims.length;
  if (!isPlainMatrix || step.dims[step.dims.length - 2] > MAX_REDUCED_ROWS)
    return [tiledLaunch(step, context)];
  return reductionLaunches(asReduction(step), step.dims.length, context);
}
