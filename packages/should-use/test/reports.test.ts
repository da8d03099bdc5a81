// What a report says and when it comes.
import {
  checkUsage,
  markUsed,
  mustUseResultOrFatal,
  setReporter,
  setShouldUseEnabled,
  shouldUseResult,
  type UnusedReport,
  addShouldUseWarning as watch,
} from '@tensorweave/should-use';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { collect, complaintAbout, countReports } from './support.js';

let reports: UnusedReport[];
let previous: Parameters<typeof setReporter>[0];
beforeEach(() => {
  reports = [];
  // Other test files share this process, and their garbage with it.
  previous = setReporter((report) => report.message.includes('reports.test.ts') && reports.push(report));
});
afterEach(() => void setReporter(previous));

const tick = () => new Promise((resolve) => setTimeout(resolve));
const firstFrame = (message: string) => message.split('\n').find((line) => /^\s+at /.test(line));

describe('the report', () => {
  test("gives the type, a description, the remedy and a stack that starts at the user's code", () => {
    class GraphTensor {
      get name() {
        return 'dense/bias:0';
      }
    }
    const message = complaintAbout(function buildLayer() {
      watch(new GraphTensor());
    });
    expect(message).toMatch(/^Object was never used \(type GraphTensor\): dense\/bias:0.*\n.*markUsed/);
    expect(firstFrame(message)).toMatch(/buildLayer .*reports\.test\.ts/);
  });

  test('names a wrapped function', () => {
    const select = shouldUseResult(function select() {
      return {};
    });
    const message = complaintAbout(() => select());
    expect(message).toContain('created by select()');
    expect(firstFrame(message)).toContain('reports.test.ts');
  });

  test("createdBy starts the stack above a library's own frames", () => {
    const helper = () => watch({}, { createdBy: entryPoint });
    const entryPoint = () => helper();
    const message = complaintAbout(function user() {
      entryPoint();
    });
    expect(firstFrame(message)).toContain('at user ');
  });

  test.each([
    [{ id: 1, sql: 'select', run() {} }, "(type Object): { id: 1, sql: 'select', run }"],
    [new Float32Array(1000), '(type Float32Array): 4000 bytes'],
    [new URL('https://example.com/'), '(type URL): https://example.com/'],
    [Object.create(null), '(type Object): {}'],
    [{ toString: () => 'x'.repeat(1e6) }, `: ${'x'.repeat(160)}…\n`],
    [{ toString: () => JSON.parse('') }, '(no description)'],
  ])('describes a value briefly (%#)', (value, text) => {
    expect(complaintAbout(() => watch(value))).toContain(text);
  });

  test('leaves the stack trace limit as it was', () => {
    const limit = Error.stackTraceLimit;
    markUsed(watch({}));
    expect(Error.stackTraceLimit).toBe(limit);
  });
});

describe.each([
  [shouldUseResult, false],
  [mustUseResultOrFatal, true],
])('%o', (wrap, fatal) => {
  test('keeps this, name and length', () => {
    const sum = wrap(function sum(this: { base: number }, a: number, b: number) {
      return this.base + a + b;
    });
    expect([sum.name, sum.length, sum.call({ base: 1 }, 2, 3)]).toEqual(['sum', 2, 6]);
  });

  test('works as an experimentalDecorators decorator', () => {
    const { value, writable } = wrap({}, 'make', { value: () => ({}), writable: true });
    expect([writable, countReports(complaintAbout(value))]).toEqual([true, 1]);
  });

  test("watches an async function's resolved value, which awaiting the call does not use", async () => {
    const load = wrap(async () => ({ rows: 3 }));
    await expect(checkUsage(async () => void (await load()))).rejects.toThrow('rows: 3');
    expect(await checkUsage(async () => (await load()).rows)).toBe(3);
    await expect(wrap(() => Promise.reject(new Error('failed')))()).rejects.toThrow('failed');
  });

  test('watches a thenable itself, and awaiting it is use', async () => {
    // biome-ignore lint/suspicious/noThenProperty: a query that runs when awaited
    const query = wrap(() => ({ then: (resolve) => resolve(3) }));
    expect(countReports(complaintAbout(query))).toBe(1);
    expect(await checkUsage(async () => await query())).toBe(3);
  });

  test(`reports with fatal: ${fatal}`, async () => {
    wrap(() => ({}))();
    await collect();
    expect(reports).toEqual([{ message: expect.stringContaining('never used'), fatal }]);
  });

  test('refuses what is not a function', () => {
    expect(() => wrap(undefined)).toThrow(`${wrap.name} takes a function`);
  });
});

describe('checkUsage', () => {
  test('throws one error for all that was left unused, and reports none of it again', async () => {
    const message = complaintAbout(() => [watch({ a: 1 }), watch({ b: 2 }).b, watch({ c: 3 })]);
    expect(message.match(/\{ .* \}/g)).toEqual(['{ a: 1 }', '{ c: 3 }']);
    await collect();
    expect(reports).toEqual([]);
  });

  test('lists at most a hundred values', () => {
    expect(complaintAbout(() => Array.from({ length: 103 }, () => watch({})))).toMatch(/and 3 more\.$/);
  });

  test('nests', () => {
    const outer = complaintAbout(() => {
      const mine = watch({ outer: 1 });
      expect(complaintAbout(() => watch({ inner: 1 }))).not.toContain('outer: 1');
      return mine;
    });
    expect(outer.match(/\{ .* \}/g)).toEqual(['{ outer: 1 }']);
  });

  test('returns the result, which stays watched', async () => {
    expect(checkUsage(() => 3)).toBe(3);
    expect(countReports(complaintAbout(() => checkUsage(() => watch({}))))).toBe(1);
    expect(countReports(complaintAbout(() => checkUsage(() => watch(Promise.resolve()))))).toBe(1);
    checkUsage(() => watch({}));
    await checkUsage(async () => watch({}));
    await collect();
    expect(reports).toHaveLength(2);
  });

  test('waits for an async function, even if its values are collected meanwhile', async () => {
    const checked = checkUsage(async () => {
      const early = watch({ early: 1 });
      await checkUsage(tick);
      markUsed(early);
      watch({ late: 1 });
      await collect();
    });
    await expect(checked).rejects.toThrow(/^[^{]*\{ late: 1 \}[^{]*$/);
    expect(reports).toEqual([]);
  });

  test('never reports the values of a function that throws', async () => {
    const load = shouldUseResult(async () => ({}));
    const fail = () => {
      watch({});
      load();
      throw new Error('failed');
    };
    expect(complaintAbout(() => expect(() => checkUsage(fail)).toThrow('failed'))).toBe('');
    await expect(checkUsage(() => tick().then(fail))).rejects.toThrow('failed');
    await collect();
    expect(reports).toEqual([]);
  });

  test('a value passed up through two watching functions is reported once, as the stricter asks', async () => {
    const outer = shouldUseResult(mustUseResultOrFatal(() => ({ a: 1 })));
    expect(complaintAbout(() => outer().a)).toBe('');
    outer();
    await collect();
    expect(reports.map(({ fatal }) => fatal)).toEqual([true]);
  });
});

test('reports when the wrapper is collected, even if the original lives on', async () => {
  const original = { kept: true };
  watch(original);
  markUsed(watch(original));
  await collect();
  expect(reports).toEqual([{ message: expect.stringContaining('kept: true'), fatal: false }]);
  expect(original.kept).toBe(true);
});

test('switched off, it returns the value itself', () => {
  const value = Promise.resolve({});
  const wasEnabled = setShouldUseEnabled(false);
  try {
    expect([watch(value) === value, shouldUseResult(() => value)() === value]).toEqual([true, true]);
  } finally {
    setShouldUseEnabled(wasEnabled);
  }
});

describe('no leaks', () => {
  test('a pending record keeps alive neither the value, nor the receiver, arguments or closure', async () => {
    const refs: WeakRef<object>[] = [];
    const tracked = () => refs[refs.push(new WeakRef({})) - 1].deref();
    function call() {
      const closedOver = tracked();
      const make = shouldUseResult((_argument) => closedOver && tracked());
      Reflect.apply(
        function caller(this: object) {
          make.call(this, tracked());
        },
        tracked(),
        [],
      );
    }
    const checked = checkUsage(async () => {
      call();
      await collect();
      expect(refs.map((ref) => ref.deref())).toEqual([undefined, undefined, undefined, undefined]);
    });
    await expect(checked).rejects.toThrow('Object was never used');
  });

  test('a dropped value is freed before the event loop turns', () => {
    const allocated = () => {
      globalThis.gc?.();
      return process.memoryUsage().heapUsed;
    };
    const drop = () => void watch({ large: new Array(4e6).fill(0.5) });
    const before = allocated();
    complaintAbout(() => {
      drop();
      expect(allocated() - before).toBeLessThan(8e6);
    });
  });
});
