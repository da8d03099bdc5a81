// The parts of a TensorFlow.js `model.json` that we read. Their content is checked as it is used.

export interface TfjsSignature {
  /** An input or output with a `resourceId` is a table that the initializer makes. */
  readonly inputs?: Readonly<Record<string, { name?: string; resourceId?: number }>>;
  readonly outputs?: Readonly<Record<string, { name?: string; resourceId?: number }>>;
}

export interface TfjsModel {
  /** A GraphDef in the JSON form of protocol buffers. */
  readonly modelTopology: object;
  readonly weightsManifest?: unknown;
  readonly signature?: TfjsSignature;
  readonly userDefinedMetadata?: {
    /** Where converters before 2.8 put it. */
    readonly signature?: TfjsSignature;
    /** The sorted keys of the dict that the SavedModel's signature returned. */
    readonly structuredOutputKeys?: unknown;
  };
  /** A second GraphDef, which fills the tables. */
  readonly modelInitializer?: object;
  readonly initializerSignature?: TfjsSignature;
}

export function isTfjsModel(json: unknown): json is TfjsModel {
  return Array.isArray((json as { modelTopology?: { node?: unknown } } | undefined)?.modelTopology?.node);
}

/** As in TensorFlow.js, the metadata's wins. */
export function signatureOf(json: TfjsModel): TfjsSignature | undefined {
  return json.userDefinedMetadata?.signature ?? json.signature;
}
