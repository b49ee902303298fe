import { listValues } from "../ir/graph.ts";
import type { ExternalCode, Func, Region } from "../ir/types.ts";
import { type BytePlane, LOCALS_PLANE, type Register, type Signature } from "./byte-ir.ts";

const getRegister = (name: string): Register => "axy".indexOf(name) as Register;

export function createExternalSignature(
  func: Func,
  { instructions, parameters, resultBytes, clobbers }: ExternalCode,
  getPlanes: (region: Region) => readonly BytePlane[],
): Signature {
  const slots = instructions.flatMap(({ operand }) => (operand?.symbol === LOCALS_PLANE.symbol ? operand.offset : []));
  const writtenPlanes = listValues(func).flatMap((value) => (value.op === "store" ? getPlanes(value.region) : []));
  return {
    name: func.name,
    inlineInstructions: instructions,
    params: parameters.map((bytes) =>
      bytes.map((location) =>
        typeof location === "number" ? { slot: location } : { register: getRegister(location) },
      ),
    ),
    result: resultBytes > 0 ? { lo: 0, hi: 256 ** resultBytes - 1 } : undefined,
    clobberMask: [...clobbers].reduce((mask, name) => mask | (1 << getRegister(name)), 0),
    slots: new Set(slots),
    writtenPlanes: new Set(slots.length > 0 ? [...writtenPlanes, LOCALS_PLANE] : writtenPlanes),
  };
}
