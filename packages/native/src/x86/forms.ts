// The vector instructions that we use, with their encodings from the Intel manual, volume 2.

export interface Form {
  /** The implied prefix: none, 66, F3 or F2. */
  readonly prefix: 0 | 1 | 2 | 3;
  /** The opcode map: 0F, 0F38 or 0F3A. */
  readonly map: 1 | 2 | 3;
  readonly opcode: number;
  /** Works on 64-bit elements, which sets EVEX.W. */
  readonly isDouble?: true;
  /** What its memory operand takes, where that is not a whole vector. EVEX counts short displacements in these. */
  readonly memoryBytes?: 4 | 16 | 'half';
  /** Its first operand is in ModRM.rm, and its last in ModRM.reg. */
  readonly isStore?: true;
  /** ModRM.reg continues the opcode with this, and the result goes to vvvv. */
  readonly extension?: number;
  /** The one encoding that it has, if it does not have both. */
  readonly only?: 'vex' | 'evex';
}

type Traits = Omit<Form, 'prefix' | 'map' | 'opcode'>;

const form =
  (prefix: Form['prefix'], map: Form['map']) =>
  (opcode: number, traits?: Traits): Form => ({ prefix, map, opcode, ...traits });

const single = form(0, 1);
const integer = form(1, 1);
const double = (opcode: number): Form => integer(opcode, { isDouble: true });
const prefixF3 = form(2, 1);
const map38 = form(1, 2);
const map3A = form(1, 3);
const maskMove = form(2, 2);

/** By mnemonic. EVEX calls `vround` `vrndscale`, and `vextractf128` `vextractf32x4`. */
export const FORMS = {
  vmovups: single(0x10),
  'vmovups store': single(0x11, { isStore: true }),
  'vmovss store': prefixF3(0x11, { isStore: true, memoryBytes: 4 }),
  'vmaskmovps store': map38(0x2e, { isStore: true, only: 'vex' }),
  vbroadcastss: map38(0x18, { memoryBytes: 4 }),
  vextractps: map3A(0x17, { isStore: true, memoryBytes: 4 }),
  vextractf128: map3A(0x19, { isStore: true, memoryBytes: 16 }),

  vunpcklps: single(0x14),
  vunpckhps: single(0x15),
  vshufps: single(0xc6),
  vpermps: map38(0x16),
  vblendps: map3A(0x0c, { only: 'vex' }),

  vandps: single(0x54),
  vandnps: single(0x55),
  vorps: single(0x56),
  vxorps: single(0x57),
  vpternlogd: map3A(0x25, { only: 'evex' }),

  vsqrtps: single(0x51),
  vaddps: single(0x58),
  vmulps: single(0x59),
  vsubps: single(0x5c),
  vminps: single(0x5d),
  vdivps: single(0x5e),
  vmaxps: single(0x5f),
  vroundps: map3A(0x08),
  vfmadd132ps: map38(0x98),
  vfmadd213ps: map38(0xa8),
  vfmadd231ps: map38(0xb8),

  vaddpd: double(0x58),
  vmulpd: double(0x59),
  vsubpd: double(0x5c),
  vminpd: double(0x5d),
  vdivpd: double(0x5e),
  vmaxpd: double(0x5f),
  vroundpd: map3A(0x09, { isDouble: true }),

  vpaddd: integer(0xfe),
  vpsubd: integer(0xfa),
  vpmulld: map38(0x40),
  vpslld: integer(0x72, { extension: 6 }),
  vpsrad: integer(0x72, { extension: 4 }),
  vpsllq: integer(0x73, { extension: 6, isDouble: true }),

  vcvtdq2ps: single(0x5b),
  vcvttps2dq: prefixF3(0x5b),
  vcvtps2pd: single(0x5a, { memoryBytes: 'half' }),
  vcvtpd2ps: double(0x5a),

  // Under EVEX, a comparison's result is a mask register.
  vcmpps: single(0xc2),
  vpcmpeqd: integer(0x76),
  vpcmpgtd: integer(0x66),
  vpmovm2d: maskMove(0x38, { only: 'evex' }),
  vpmovd2m: maskMove(0x39, { only: 'evex' }),
  kmovw: single(0x92, { only: 'vex' }),
} satisfies Record<string, Form>;

export type Mnemonic = keyof typeof FORMS;

/** Instructions on general registers that take `register, register or memory`. */
export const INTEGER_OPCODES = {
  add: [0x03],
  sub: [0x2b],
  cmp: [0x3b],
  mov: [0x8b],
  lea: [0x8d],
  imul: [0x0f, 0xaf],
} as const;

/** Those that take `register or memory, immediate`: an opcode, and its continuation in ModRM.reg. */
export const IMMEDIATE_OPCODES = {
  add: [0x81, 0],
  and: [0x81, 4],
  sub: [0x81, 5],
  cmp: [0x81, 7],
  mov: [0xc7, 0],
  shl: [0xc1, 4],
  shr: [0xc1, 5],
} as const;

/** Condition codes. Flipping the lowest bit negates one. */
export const CONDITIONS = { e: 0x4, ne: 0x5, a: 0x7, l: 0xc, ge: 0xd, le: 0xe, g: 0xf } as const;
