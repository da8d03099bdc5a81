// LiteRT.js, which is XNNPACK in WebAssembly. It only runs finished models, and has no threads in Node.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runInThisContext } from 'node:vm';
import { type Engine, peerFolder, peerVersion, readBuffer } from '../engine.js';

const NAME = '@litertjs/core';

/** It is made for browsers, and fetches Emscripten's glue as a web worker would. That glue then finds itself in Node. */
function poseAsWorker(wasmFolder: string): void {
  const importScripts = (script: string): void => {
    runInThisContext(readFileSync(script, 'utf8'), script);
    const wasmBinary = readFileSync(`${script.slice(0, -'.js'.length)}.wasm`);
    Object.assign(globalThis, { Module: { wasmBinary, printErr: () => {} } });
  };
  const nodeScope = { require: createRequire(import.meta.url), __dirname: wasmFolder };
  Object.assign(
    globalThis,
    { self: globalThis, importScripts },
    nodeScope,
    !('navigator' in globalThis) && { navigator: {} },
  );
}

export async function open(): Promise<Engine> {
  const wasmFolder = join(peerFolder(NAME), 'wasm');
  const litert = await import(pathToFileURL(join(peerFolder(NAME), 'dist/index.js')).href);
  poseAsWorker(wasmFolder);
  await litert.loadLiteRt(wasmFolder);
  return {
    version: peerVersion(NAME),

    async model(folder, { inputShape }) {
      const bytes = new Uint8Array(readBuffer(folder, 'model.tflite'));
      const model = await litert.loadAndCompile(bytes, { accelerator: 'wasm' });
      return async (x) => {
        const inputs = [new litert.Tensor(x, inputShape)];
        const outputs = await model.run(inputs);
        const result = outputs[0].toTypedArray();
        for (const tensor of [...inputs, ...outputs]) tensor.delete();
        return result;
      };
    },
  };
}
