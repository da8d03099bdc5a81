// The packages that only some flags need. They are optional peers, so that installing the command brings no gRPC and no addon.
import { TensorweaveError } from '@tensorweave/tensor';

async function importPeer<Module>(name: string, flag: string, load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (cause) {
    const { code = '', message } = cause as NodeJS.ErrnoException;
    if (!(code.endsWith('MODULE_NOT_FOUND') && message.includes(`'${name}'`))) throw cause;
    throw new TensorweaveError(
      'FAILED_PRECONDITION',
      `${flag} needs the package ${name}, which is not installed; install it beside tensorweave`,
      { cause },
    );
  }
}

export const importRemote = (): Promise<typeof import('@tensorweave/remote')> =>
  importPeer('@tensorweave/remote', '--target', () => import('@tensorweave/remote'));

export const importNative = (): Promise<typeof import('@tensorweave/native')> =>
  importPeer('@tensorweave/native', '--backend native', () => import('@tensorweave/native'));

export const importWebGpu = (): Promise<typeof import('@tensorweave/webgpu')> =>
  importPeer('@tensorweave/webgpu', '--backend webgpu', () => import('@tensorweave/webgpu'));
