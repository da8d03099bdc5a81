// One GPU device, which runs one call at a time. Regions are only queued, and give remote tensors; `download` waits.
// A call is a transaction: if the device fails or the call is abandoned, its variables get their old values back.
import { ELEMENT_BYTES } from '@tensorweave/compiler';
import type { VariableResource } from '@tensorweave/kernels';
import type { Recorder } from '@tensorweave/runtime';
import { isTensorweaveError, Tensor, TensorweaveError } from '@tensorweave/tensor';
import type { GeneratedRegion, Limits } from '../wgsl/generate.js';
import type { Location } from '../wgsl/shader.js';
import type { Connection } from './adapter.js';
import { Commands, deviceError } from './commands.js';
import { fromElements } from './elements.js';
import { Regions } from './regions.js';
import { runTimed } from './timing.js';
import { isRemote, type Owner, Values } from './values.js';

/** A long call stops to let the GPU catch up, and to reuse its buffers, after this much. */
const MAX_BACKLOG = { bytes: 2 ** 26, regions: 256 };

export interface DeviceRegion {
  readonly generated: GeneratedRegion;
  readonly owner: Owner;
  /** Runs it on the plain kernels, which have the error for a bad index. */
  readonly explain: (inputs: readonly Tensor[]) => unknown;
}

/** A run of a region whose check of its indices has not been read yet. */
interface Check {
  readonly region: DeviceRegion;
  /** The flag, and then the region's inputs. */
  readonly held: readonly Tensor[];
}

export class Device {
  readonly limits: Limits;
  readonly values: Values;
  readonly #commands: Commands;
  readonly #regions: Regions;
  /** The variables that this call has written, and what each held before. */
  readonly #written = new Set<VariableResource>();
  readonly #before: (Tensor | undefined)[] = [];
  #checks: Check[] = [];
  #queuedRegions = 0;
  /** Set once results of this call cannot be trusted. */
  #failure: { readonly error: unknown; readonly isOfDevice: boolean } | undefined;

  constructor(private readonly connection: Connection) {
    const { device, limits } = connection;
    this.limits = limits;
    this.#commands = new Commands(device, limits.bufferBytes);
    this.values = new Values(this.#commands, limits.bufferBytes);
    this.values.roots.add(this.#before);
    this.#regions = new Regions(device, limits.bufferBytes);
  }

  /** Whether results so far may still turn out to come from a bad index. */
  get hasUnreadChecks(): boolean {
    return this.#checks.length > 0;
  }

  /**
   * Gives the results of `work` as host tensors. An op's own error leaves the writes before it in place, as it does on
   * the host. `checkDeadline` has the last word, so a call that its caller has given up on changes nothing.
   */
  async transact(
    work: () => readonly Tensor[] | Promise<readonly Tensor[]>,
    checkDeadline: () => void,
  ): Promise<readonly Tensor[]> {
    if (this.#commands.lost) throw this.#commands.lost;
    checkDeadline();
    let results: readonly Tensor[] = [];
    let opFailure: { readonly error: unknown } | undefined;
    try {
      results = await work();
    } catch (error) {
      opFailure = { error };
    }
    try {
      if (this.#failure) throw this.#failure.error;
      await this.download(results, this.#commands.isOpen);
      checkDeadline();
    } catch (error) {
      for (const [i, variable] of [...this.#written].entries()) variable.value = this.#before[i];
      throw error;
    } finally {
      this.#endCall();
    }
    if (opFailure) throw opFailure.error;
    return results;
  }

  willWrite(variable: VariableResource): void {
    if (this.#written.has(variable)) return;
    this.#written.add(variable);
    this.#before.push(variable.value);
  }

  /** The inputs must be in a root. */
  enqueue(
    region: DeviceRegion,
    inputs: readonly Tensor[],
    recorder: Recorder | undefined,
  ): Promise<Tensor[]> {
    return this.#guarded(async () => {
      const { values } = this;
      if (values.freshBytes > MAX_BACKLOG.bytes || this.#queuedRegions >= MAX_BACKLOG.regions) {
        await this.download([], this.#commands.isOpen);
        values.sweep();
        this.#queuedRegions = 0;
      }
      this.#queuedRegions++;
      const { generated } = region;
      let encoder = this.#commands.open();
      const loaded = await this.#regions.load(generated, region.owner);
      for (const [i, location] of generated.inputs.entries()) {
        if (!location) continue;
        const { buffer, bytes } = values.spanOf(inputs[i]);
        encoder.copyBufferToBuffer(
          buffer,
          0,
          loaded.bufferOf('arena'),
          location.offset * ELEMENT_BYTES,
          bytes,
        );
      }
      if (recorder) await runTimed(this.#commands, generated, loaded, recorder);
      else loaded.encode(encoder.beginComputePass());

      encoder = this.#commands.open();
      const copyOut = ({ memory, offset }: Location, tensor: Tensor): Tensor => {
        const { buffer, bytes } = values.spanOf(tensor);
        encoder.copyBufferToBuffer(loaded.bufferOf(memory), offset * ELEMENT_BYTES, buffer, 0, bytes);
        return tensor;
      };
      if (generated.fault) {
        const held = [copyOut(generated.fault, values.create({ dtype: 'int32', dims: [] })), ...inputs];
        this.#checks.push({ region, held });
        values.roots.add(held);
      }
      return generated.region.outputs.map((output, i) => {
        const location = generated.outputs[i];
        if (location) return copyOut(location, values.create(output));
        return new Tensor(output.dtype, output.dims, fromElements(output.dtype, new ArrayBuffer(0)));
      });
    });
  }

  /** Brings tensors to the host, and with that confirms all work so far. If none is remote, only if `isForced`. */
  async download(tensors: readonly Tensor[], isForced = false): Promise<void> {
    const remote = [...new Set(tensors.filter(isRemote))];
    if (remote.length === 0 && !isForced) return;
    const checks = this.#checks;
    await this.#guarded(() => this.values.download([...remote, ...checks.map(({ held }) => held[0])]));
    this.#dropChecks();
    const failed = checks.find(({ held }) => held[0].values[0] !== 0);
    if (!failed) return;
    const inputs = failed.held.slice(1);
    await this.download(inputs);
    try {
      failed.region.explain(inputs);
      throw new TensorweaveError(
        'INTERNAL',
        'the GPU refused an index or a divisor that the plain kernels take',
      );
    } catch (error) {
      this.#failure ??= { error, isOfDevice: false };
      throw error;
    }
  }

  /** Frees what nothing needs any more. No call may be running. */
  trim(): void {
    this.values.sweep();
    this.#regions.endCall();
    this.values.pool.endCall();
    this.#commands.staging.endCall();
  }

  /** No call may be running. */
  close(): void {
    this.values.clear();
    this.#clearCaches();
    this.connection.device.destroy();
  }

  async #guarded<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (cause) {
      // What the device reports says more than the exception that followed from it.
      const reported = await this.#commands.discard();
      const error = isTensorweaveError(cause)
        ? cause
        : (this.#commands.lost ?? reported ?? deviceError(cause));
      this.#failure ??= { error, isOfDevice: true };
      throw error;
    }
  }

  #dropChecks(): void {
    for (const { held } of this.#checks) this.values.roots.delete(held);
    this.#checks = [];
  }

  #endCall(): void {
    this.#dropChecks();
    this.#written.clear();
    this.#before.length = 0;
    this.#queuedRegions = 0;
    this.trim();
    // Any buffer that the call made may be invalid. Dropping the caches also makes room for the next call.
    if (this.#failure?.isOfDevice) {
      this.values.forgetUploads();
      this.#clearCaches();
    }
    this.#failure = undefined;
  }

  #clearCaches(): void {
    this.values.pool.clear();
    this.#commands.staging.clear();
    this.#regions.clear();
  }
}
