import { Tensor, tensor } from '@tensorweave/tensor';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { isWasmAvailable, supports, WasmEngine, worthCompiling } from '../src/index.js';
import { cachedKernelCount, MAX_CACHED_KERNELS } from '../src/kernels/kernel.js';
import { Heap, newBlock } from '../src/memory/heap.js';
import { constant, counting, dense, ints, run, sampleInputs, sketch, weights } from './sketch.js';

const MIB = 2 ** 20;
const nodeOf = (build) => sketch(build).nodes[0];
const negate = (size) => sketch((s) => s.op('Neg', [s.input([size])]));

afterEach(() => vi.restoreAllMocks());

describe('supports', () => {
  test('takes float32 arithmetic', () => {
    expect([isWasmAvailable(), supports(negate(3).nodes[0])]).toEqual([true, true]);
  });

  test.each([
    ['an op without a lowering', (s) => s.op('Lgamma', [s.input([3])])],
    ['another dtype', (s) => s.op('Neg', [s.input([3], 'float64')], [3], {}, 'float64')],
    ['an empty tensor', (s) => s.op('Neg', [s.input([0, 3])])],
    ['axes that are not constant', (s) => s.op('Sum', [s.input([3]), s.input([], 'int32')], [])],
    ['an axis out of range', (s) => s.op('Sum', [s.input([3]), ints([1])], [])],
    ['shapes that do not fit', (s) => s.op('MatMul', [s.input([2, 3]), s.input([4, 2])], [2, 2])],
    ['a slice past the end', (s) => s.op('Slice', [s.input([3]), ints([2]), ints([2])], [2])],
    ['wrong output dims', (s) => s.op('Neg', [s.input([3])], [4])],
    ['a tensor too large for WebAssembly', (s) => s.op('Neg', [s.input([2 ** 30])])],
  ])('leaves %s to the plain kernels', (_, build) => {
    expect(supports(nodeOf(build))).toBe(false);
  });
});

test('tiny work and bare copies are not worth compiling', () => {
  const reshape = sketch((s) => s.op('Reshape', [s.input([1000, 100]), ints([-1])], [100_000]));
  expect([negate(4), reshape, negate(100_000)].map(({ nodes }) => worthCompiling(nodes))).toEqual([
    false,
    false,
    true,
  ]);
});

describe('a compiled region', () => {
  test('multiplies matrices', () => {
    const [y] = run(
      dense(
        2,
        constant(
          tensor([
            [1, 2, 3],
            [4, 5, 6],
          ]),
        ),
      ),
      [
        tensor([
          [1, 0],
          [2, 1],
        ]),
      ],
    );
    expect(y.array()).toEqual([
      [1, 2, 3],
      [6, 9, 12],
    ]);
  });

  test('takes and gives bool and integer tensors', () => {
    const region = sketch((s) => [
      s.op('Less', [s.input([3], 'int32'), ints(2 ** 24 + 1)], [3], {}, 'bool'),
      s.op('SelectV2', [s.input([2], 'bool'), ints(7), ints([-1, -2])], [2], {}, 'int32'),
      s.op('Cast', [s.input([2], 'uint8')], [2], { DstT: 'float32' }),
    ]);
    const inputs = [
      tensor([2 ** 24, 2 ** 24 + 1, -5], { dtype: 'int32' }),
      tensor([true, false]),
      tensor([0, 255], { dtype: 'uint8' }),
    ];
    expect(run(region, inputs).map((y) => y.array())).toEqual([
      [true, false, true],
      [7, -2],
      [0, 255],
    ]);
  });

  test('gives results that later runs do not change', () => {
    const compiled = new WasmEngine().compile(negate(2));
    const [first] = compiled.run([tensor([1, 2])]);
    compiled.run([tensor([3, 4])]);
    expect(first.array()).toEqual([-1, -2]);
  });

  test('refuses inputs of another shape', () => {
    expect(() => run(negate(2), [tensor([1, 2, 3])])).toThrow(
      'input 0 of the region must be float32[2], got float32[3]',
    );
  });

  test('reports every node to a listener, with fused ones together', () => {
    const region = sketch((s) =>
      s.op('Relu', [s.op('MatMul', [s.op('Identity', [s.input([4, 4])]), weights(4, 4)])]),
    );
    const steps = [];
    new WasmEngine()
      .compile(region)
      .run(sampleInputs(region), (nodes) => steps.push(nodes.map(({ op }) => op)));
    expect(steps).toEqual([['MatMul', 'Relu'], ['Identity']]);
  });

  test('stops copying an input that keeps coming back, and notices when it changes', () => {
    const compiled = new WasmEngine().compile(negate(5000));
    const [a, b] = [counting([5000], 3), counting([5000], 4)];
    const fourth = (x) => compiled.run([x])[0].values[3];
    expect([a, a, a, a, b, a, b, b, b, a, a, a].map(fourth)).toEqual([
      2, 2, 2, 2, -1, 2, -1, -1, -1, 2, 2, 2,
    ]);
    const copy = vi.spyOn(Float32Array.prototype, 'set');
    expect(fourth(a)).toBe(2);
    expect(copy).not.toHaveBeenCalled();
  });
});

describe('kernels', () => {
  test('a new batch size compiles nothing', () => {
    const matrix = weights(24, 40);
    for (const region of [dense(120, matrix), negate(100)]) run(region);
    const compile = vi.spyOn(WebAssembly, 'Module');
    for (const region of [dense(123, matrix), dense(1000, matrix), negate(101)]) run(region);
    expect(compile).not.toHaveBeenCalled();
  });

  test('their cache is bounded', () => {
    const engine = new WasmEngine();
    for (let alpha = 0; alpha <= MAX_CACHED_KERNELS; alpha++)
      engine.compile(sketch((s) => s.op('LeakyRelu', [s.input([4])], [4], { alpha })));
    expect(cachedKernelCount()).toBe(MAX_CACHED_KERNELS);
  });
});

describe('memory', () => {
  test('small engines share one memory, and each still has its own weights', () => {
    run(negate(1));
    const create = vi.spyOn(WebAssembly, 'Memory');
    const regions = Array.from({ length: 4500 }, (_, i) =>
      new WasmEngine().compile(dense(1, constant(tensor([[i]])))),
    );
    const one = [tensor([[1]])];
    for (let round = 0; round < 2; round++)
      expect(regions.filter((region, i) => region.run(one)[0].values[0] !== i)).toEqual([]);
    expect(create).not.toHaveBeenCalled();
  });

  test('large weights get a memory of their own, and are packed once for all shapes', () => {
    const engine = new WasmEngine({ threads: 1 });
    const matrix = weights(1024, 1024);
    const admit = vi.spyOn(Heap.prototype, 'admit');
    for (const rows of [1, 2, 3, 9]) engine.compile(dense(rows, matrix)).run([counting([rows, 1024])]);
    expect(new Set(admit.mock.contexts).size).toBe(1);
    expect(admit.mock.contexts[0].memory.buffer.byteLength).toBeLessThan(5 * MIB);
  });

  test('a region still runs after its engine is disposed', () => {
    const engine = new WasmEngine();
    const region = dense(1, weights(1024, 1024));
    const compiled = engine.compile(region);
    const before = compiled.run(sampleInputs(region));
    engine.dispose();
    expect(compiled.run(sampleInputs(region))).toEqual(before);
  });

  /** An engine with 2 MiB of weights, a way to run it, and the size of each memory that it has asked for. */
  function withLargeBatch() {
    const engine = new WasmEngine({ threads: 1 });
    const small = engine.compile(dense(1, weights(512, 1024)));
    const large = engine.compile(negate(10 * MIB));
    const [x, batch] = [counting([1, 512]), new Tensor('float32', [10 * MIB], new Float32Array(10 * MIB))];
    const admit = vi.spyOn(Heap.prototype, 'admit');
    const expected = small.run([x])[0].values[7];
    return {
      runLarge: () => large.run([batch]),
      runSmall: (count) => {
        for (let i = 0; i < count; i++) expect(small.run([x])[0].values[7]).toBe(expected);
      },
      heapsAreLarge: () => [...new Set(admit.mock.contexts)].map(({ floats }) => floats.byteLength > 4 * MIB),
    };
  }

  test('the memory of a large batch is dropped when runs are small again, and kept when large ones recur', () => {
    const { runLarge, runSmall, heapsAreLarge } = withLargeBatch();
    runLarge();
    runSmall(40);
    expect(heapsAreLarge()).toEqual([true, false]);
    for (let round = 0; round < 2; round++) {
      runLarge();
      runSmall(40);
    }
    expect(heapsAreLarge()).toEqual([true, true]);
  });

  test('it is dropped too when runs cease', async () => {
    await new Promise((resolve) => setTimeout(resolve));
    vi.useFakeTimers();
    const { runLarge, runSmall, heapsAreLarge } = withLargeBatch();
    runLarge();
    vi.runAllTimers();
    vi.useRealTimers();
    runSmall(1);
    expect(heapsAreLarge()).toEqual([true, false]);
  });

  test('a heap levels off under blocks that are used once', () => {
    const heap = new Heap(false);
    for (let i = 0; i < 1000; i++) heap.admit(new Set([newBlock(MIB / 4)]), 0);
    expect(heap.memory.buffer.byteLength).toBeLessThan(40 * MIB);
  });

  test('a heap comes to keep all the blocks that are used again and again', () => {
    const heap = new Heap(false);
    const blocks = Array.from({ length: 200 }, () => newBlock(MIB / 4));
    const refills = () => blocks.flatMap((block) => heap.admit(new Set([block]), 0).unfilled).length;
    refills();
    refills();
    expect(refills()).toBe(0);
  });

  test('a region that cannot fit gives RESOURCE_EXHAUSTED', () => {
    const region = sketch((s) => [0, 1, 2, 3].map(() => s.op('Neg', [s.input([2 ** 28])])));
    expect(() => new WasmEngine().compile(region)).toThrow(
      expect.objectContaining({ code: 'RESOURCE_EXHAUSTED' }),
    );
  });

  test('weights that a failed run did not get to copy are copied by the next', () => {
    const region = dense(1, constant(tensor(new Float32Array(2 ** 20).fill(2), { shape: [1024, 1024] })));
    const compiled = new WasmEngine().compile(region);
    const x = tensor(new Float32Array(1024).fill(1), { shape: [1, 1024] });
    vi.spyOn(WebAssembly, 'Instance').mockImplementationOnce(class {});
    expect(() => compiled.run([x])).toThrow();
    vi.restoreAllMocks();
    expect(compiled.run([x])[0].values[1023]).toBe(2048);
  });

  test('a memory that cannot grow gives RESOURCE_EXHAUSTED, and the region runs once it can', () => {
    const engine = new WasmEngine({ threads: 1 });
    const x = new Tensor('float32', [1, 1024], new Float32Array(1024));
    engine.compile(dense(1, weights(1024, 1024))).run([x]);
    const compiled = engine.compile(dense(1, weights(1024, 1024)));
    vi.spyOn(WebAssembly.Memory.prototype, 'grow').mockImplementationOnce(() => {
      throw new RangeError('out of memory');
    });
    expect(() => compiled.run([x])).toThrow(expect.objectContaining({ code: 'RESOURCE_EXHAUSTED' }));
    expect(compiled.run([x])[0].values).toEqual(x.values);
  });
});
