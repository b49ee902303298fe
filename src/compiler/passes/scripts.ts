/**
 * Converts generators to plain functions. A slot holds one resume byte and the values that are live across a `yield`,
 * in bytes that all scripts of the field share.
 */

import { estimateCodeBytes } from "../analysis/cost.ts";
import { BYTE_RANGE } from "../analysis/interval.ts";
import {
  appendBinary,
  appendValue,
  createBlock,
  createConstant,
  createFunc,
  setTerminator,
  terminateWithBranch,
  terminateWithJump,
} from "../ir/build.ts";
import { copyBlocks } from "../ir/copy.ts";
import { listValues, normaliseGraph, splitBlock } from "../ir/graph.ts";
import { promoteToSsa } from "../ir/ssa.ts";
import type { Block, Func, Program, Region, ScriptField, Value } from "../ir/types.ts";
import { MAX_RESUME_POINTS } from "../limits.ts";
import type { ResumePoint } from "../machine-code.ts";
import { spillAcrossYields } from "./script-locals.ts";

/** Scripts are grouped into functions of about this many bytes, each with one jump table. */
const GROUP_BYTES = 450;

export function splitScripts(program: Program, reachableFuncs: ReadonlySet<Func>): ResumePoint[] {
  return program.scripts.flatMap((field) => splitField(field, program, reachableFuncs));
}

interface ScriptGroup {
  readonly func: Func;
  /** The number of the group's first resume point; the others follow consecutively. */
  readonly firstResumePoint: number;
  readonly resumeBlocks: Block[];
}

const countYields = (func: Func): number => listValues(func).filter(({ op }) => op === "yield").length;

function splitField(script: ScriptField, program: Program, reachableFuncs: ReadonlySet<Func>): ResumePoint[] {
  const { region, resume } = script;
  const planes: Region[] = [];
  const getPlane = (index: number): Region => {
    while (planes.length <= index) {
      const name = program.createUniqueName(`${region.name}_local${planes.length}`);
      planes.push({ name, space: "ram", range: BYTE_RANGE, values: region.values.map(() => 0), source: region.source });
    }
    return planes[index];
  };
  const resumePoints: ResumePoint[] = [];
  const groups: ScriptGroup[] = [];

  const bodies = script.bodies.filter((body) => reachableFuncs.has(body.func));
  // In a wide field, the high byte is the group's index plus 1, and the low byte counts from 1 within the group.
  const isWide = bodies.reduce((sum, { func }) => sum + countYields(func), 0) > MAX_RESUME_POINTS;

  for (const { func, origin } of bodies) {
    const [slot] = func.params;
    const emitSuspension = (block: Block, resumePoint: number, source = block.terminator.source): void => {
      appendValue(block, { op: "store", region }, [slot, createConstant(resumePoint)], source);
      setTerminator(block, { kind: "return", args: [], source });
    };
    let group = groups.at(-1);
    if (
      !group ||
      group.resumeBlocks.length + countYields(func) > MAX_RESUME_POINTS ||
      estimateCodeBytes(group.func.blocks) + estimateCodeBytes(func.blocks) > GROUP_BYTES
    ) {
      group = {
        func: createFunc(program.createUniqueName(`${func.name}_resume`), 1, func.source),
        firstResumePoint: (isWide ? (groups.length + 1) << 8 : resumePoints.length) + 1,
        resumeBlocks: [],
      };
      groups.push(group);
    }
    func.returnsValue = false;
    for (const block of func.blocks) if (block.terminator.kind === "return") emitSuspension(block, 0);
    const firstValue = group.firstResumePoint + group.resumeBlocks.length;
    const continuations = spillAcrossYields(func, getPlane).map((yieldValue, index) => {
      const block = yieldValue.block as Block;
      const continuation = splitBlock(func, block, block.code.indexOf(yieldValue) + 1);
      block.code.pop();
      resumePoints.push({
        field: region.field as ResumePoint["field"],
        origin,
        value: firstValue + index,
        source: yieldValue.source,
      });
      emitSuspension(block, firstValue + index, yieldValue.source);
      return continuation;
    });
    const copies = copyBlocks(group.func, func.blocks, new Map([[slot, group.func.params[0]]]));
    group.resumeBlocks.push(...continuations.map((continuation) => copies.get(continuation) as Block));
    promoteToSsa(func);
  }

  if (isWide) Object.assign(region, { range: { lo: 0, hi: (groups.length << 8) | 0xff } });
  const loadResumePoint = (block: Block, func: Func, lo: number, hi: number): Value =>
    appendValue(block, { op: "load", region }, [func.params[0]], func.source, { lo, hi });
  const createReturnBlock = (func: Func): Block => {
    const block = createBlock(func);
    setTerminator(block, { kind: "return", args: [] });
    return block;
  };
  for (const { func, firstResumePoint, resumeBlocks: targets } of groups) {
    const [entry] = func.blocks;
    const minResumePoint = firstResumePoint === 1 ? 0 : firstResumePoint;
    const resumePoint = isWide
      ? appendBinary(entry, "and", loadResumePoint(entry, func, 0, region.range.hi), createConstant(0xff))
      : loadResumePoint(entry, func, minResumePoint, firstResumePoint + targets.length - 1);
    const cases = targets.map((_, i) => [(firstResumePoint + i) & 0xff]);
    setTerminator(func.blocks[0], { kind: "switch", args: [resumePoint], cases, source: func.source }, [
      ...targets,
      createReturnBlock(func),
    ]);
    promoteToSsa(func);
  }

  resume.blocks = [];
  const emitDispatch = (block: Block, candidates: readonly ScriptGroup[]): void => {
    if (candidates.length > 1) {
      const middleIndex = candidates.length >> 1;
      const [low, high] = [createBlock(resume), createBlock(resume)];
      terminateWithBranch(
        block,
        appendBinary(
          block,
          "lt",
          loadResumePoint(block, resume, 0, resumePoints.length),
          createConstant(candidates[middleIndex].firstResumePoint),
        ),
        low,
        high,
      );
      emitDispatch(low, candidates.slice(0, middleIndex));
      emitDispatch(high, candidates.slice(middleIndex));
      return;
    }
    for (const { func } of candidates)
      appendValue(block, { op: "call", callee: func }, [resume.params[0]], resume.source);
    terminateWithJump(block, createReturnBlock(resume));
  };
  const entry = createBlock(resume);
  if (isWide) {
    const groupNumber = appendBinary(
      entry,
      "shr",
      loadResumePoint(entry, resume, 0, region.range.hi),
      createConstant(8),
    );
    const targets = groups.map(() => createBlock(resume));
    const cases = groups.map((_, index) => [index + 1]);
    setTerminator(entry, { kind: "switch", args: [groupNumber], cases, source: resume.source }, [
      ...targets,
      createReturnBlock(resume),
    ]);
    for (const [index, target] of targets.entries()) emitDispatch(target, [groups[index]]);
  } else emitDispatch(entry, groups);
  normaliseGraph(resume);
  program.state.push(...planes);
  return resumePoints;
}
