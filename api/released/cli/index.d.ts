/// <reference lib="esnext.disposable" />
interface OutputStream {
    write(text: string): unknown;
    readonly isTTY?: boolean;
}
interface Streams {
    readonly stdin: AsyncIterable<Uint8Array>;
    readonly stdout: OutputStream;
    readonly stderr: OutputStream;
    readonly env: Readonly<Record<string, string | undefined>>;
}
declare function main(args: readonly string[], streams?: Streams): Promise<number>;
export { main };
export type { OutputStream, Streams };
