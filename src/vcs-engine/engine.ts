/** The engine of `defineCartridge`, as the toolchain sees it. Its compiled half is in runtime/, which the loader runs. */
import * as colourModule from "../assets/colours.ts";
import { listIgnoredFileWarnings } from "../assets/files.ts";
import type { Assets } from "../assets/model.ts";
import { type AssetResult, readAssets } from "../assets/read-assets.ts";
import type { ModuleLoader } from "../compiler/load/index.ts";
import { CompileError } from "../diagnostics/diagnostic.ts";
import { getLibraryFileName, isLibraryFile } from "../diagnostics/source-location.ts";
import {
  type CellReference,
  createFieldGroup,
  type Field,
  getCellReference,
  getFields,
  type IntegerType,
  isInSuperChip,
  setStateLength,
} from "../lang/index.ts";
import type { Scenario } from "../lang/scenario.ts";
import { createMusicTables } from "../sound/tables.ts";
import type { BuildContext, CartridgeProgram, Engine } from "../toolchain/engine.ts";
import type { BuildOutputs, LinkedProject } from "../toolchain/index.ts";
import { GAME_SOURCE } from "../toolchain/load-project.ts";
import type { ProjectFiles } from "../toolchain/project.ts";
import { findSchemeOption } from "../toolchain/scheme-selection.ts";
import { CARTRIDGE_SCHEMES, parseSchemeOption } from "../vcs/cartridge-schemes.ts";
import { PALETTES } from "../vcs/colours.ts";
import { REGISTERS } from "../vcs/hardware.ts";
import { AUDIO_REGISTERS } from "../vcs/ports.ts";
import { TV_STANDARDS } from "../vcs/tv.ts";
import { createCustomKernel } from "./assembly/custom-kernel.ts";
import { renderLine, resolvePicture } from "./bitmaps.ts";
import { createArcadeKernel } from "./kernels/arcade.ts";
import type { KernelAssembly, KernelContext } from "./kernels/context.ts";
import { BITMAP_SCRATCH, createFooterSections } from "./kernels/footer.ts";
import { createMultiSpriteKernel } from "./kernels/multi-sprite.ts";
import { createRowSections, listPaddles } from "./kernels/objects.ts";
import { createTextKernel } from "./kernels/text.ts";
import type { CustomKernel } from "./runtime/custom-kernel.ts";
import type { Cartridge } from "./runtime/definition.ts";
import type { Kernel } from "./runtime/screen.ts";
import type { Settings } from "./runtime/settings.ts";
import { createSpriteSections, createSpriteTables } from "./sprite-tables.ts";
import { type Controller, createKernelTarget } from "./target.ts";
import { analyseUsage, type GameUsage, type Runtime } from "./usage.ts";

/** The engine's keys of report.json. */
export interface VcsReport {
  /** The device that the game reads in the left port and in the right port. */
  readonly controllers: readonly Controller[];
}

export interface VcsProgram extends CartridgeProgram<VcsReport> {
  readonly cartridge: Cartridge;
  readonly assets: Assets;
  readonly settings: Settings;
  /** The loader's instance of the engine's state. */
  readonly blocks: Runtime["state"];
}

export type VcsBuild = LinkedProject<VcsProgram> & BuildOutputs<VcsReport>;

const readProjectAssets = (files: ProjectFiles): AssetResult =>
  readAssets(files.paths, (path) => files.readProjectFile(path));
const getField = (block: object, key: string | number): Field => (getCellReference(block, key) as CellReference).field;
const listOptions = (block: object, key: string | number): readonly unknown[] =>
  (getField(block, key).type as IntegerType).options ?? [];

function detectControllers(
  context: KernelContext,
  { registers }: GameUsage,
  customKernels: readonly CustomKernel[],
): VcsReport["controllers"] {
  const paddlePorts = [
    ...listPaddles(context).map((index) => index >> 1),
    ...customKernels.flatMap(({ readsPaddles }) => (readsPaddles ? 0 : [])),
  ];
  return [0, 1].map((port) => {
    if (port === 1 && context.isUsed("saveKey")) return "savekey";
    if (paddlePorts.includes(port)) return "paddles";
    if (registers.has(`INPT${2 * port + 1}`)) return "genesis";
    return "joystick";
  });
}

/** Returns one scenario for each timing window, located at the author's callback. */
function listScenarios(cartridge: Cartridge, loader: ModuleLoader): Scenario[] {
  const createScenario = (name: string, entry: string, callbacks: readonly unknown[]): Scenario => ({
    name,
    entry,
    assume: [],
    source: callbacks
      .map((callback) => loader.findSourceLocation(callback))
      .find((source) => source && !isLibraryFile(source.file)),
  });
  return [
    createScenario("before the picture", "onVerticalBlank", [cartridge.onVerticalBlank, cartridge.kernel.prepare]),
    createScenario("after the picture", "onOverscan", [cartridge.main, cartridge.onOverscan]),
  ];
}

function createProgram(cartridge: Cartridge, { files, loader, options: { tv = "ntsc" } }: BuildContext): VcsProgram {
  const { assets, diagnostics, warnings } = readProjectAssets(files);
  if (diagnostics.length > 0) throw new CompileError(diagnostics);
  const runtime = loader.importModule(getLibraryFileName("vcs-engine/runtime/frame.ts")) as Runtime;
  const { state } = runtime;
  const palette = PALETTES[tv];
  const initialSettings = { ...runtime.createInitialSettings(cartridge.rowHeights), palette };
  for (const half of [state.playfield.left, state.playfield.right]) {
    const bytes = half.slice(0, 2 * initialSettings.rowHeights.length);
    setStateLength(half, bytes.length);
    Object.assign(half, bytes);
  }
  runtime.bindDefinition(cartridge);
  runtime.bindSettings(initialSettings);
  runtime.bindMusicTables(createMusicTables(assets));
  runtime.bindTvStandard(TV_STANDARDS[tv]);

  const usage = analyseUsage(loader, runtime);
  const kernels = listOptions(state.screen, "kernel").map(runtime.checkKernel);
  const customKernels = kernels.filter((kernel): kernel is CustomKernel => kernel.kind === "custom");
  const hasKernel = (kind: Kernel["kind"]): boolean => kernels.some((kernel) => kernel.kind === kind);
  const sprites = createSpriteTables(assets.sprites, listOptions(state.player0, "sprite"));
  const hasMultiplexer = hasKernel("multiSprite");
  const settings = {
    ...initialSettings,
    usage,
    sprites,
    hasMultiplexer,
    isMirrored: hasMultiplexer && !hasKernel("arcade"),
  };
  runtime.bindSettings(settings);

  const context: KernelContext = {
    ...settings,
    rowColours: cartridge.rowColours?.map((name) => colourModule.findColour(name.toLowerCase()) ?? 0),
    isUsed: (block, key) => usage.isUsed(state[block], key),
    findConstant: (block, key) =>
      usage.isStored(state[block], key) ? undefined : Number(getField(state[block], key).cells[0]),
  };
  const blocksByPrefix = new Map<string, object>(Object.entries(state));
  const createAssembly = (kernel: Kernel, index: number): KernelAssembly => {
    if (kernel.kind === "arcade") return createArcadeKernel(context);
    if (kernel.kind === "multiSprite") return createMultiSpriteKernel(context);
    if (kernel.kind === "custom")
      return createCustomKernel(kernel as CustomKernel, { index, files, loader, assets, palette, blocksByPrefix });
    const lines = listOptions(state.text.lines, 0).map(renderLine);
    const pictures = listOptions(state.text, "picture").map((name) => resolvePicture(assets.pictures, name));
    return createTextKernel(context, [...lines, ...pictures], lines.length);
  };
  const controllers = detectControllers(context, usage, customKernels);
  const hasFooter = kernels.length > customKernels.length || customKernels.some(({ showsScore }) => showsScore);
  const { symbols, createTarget } = createKernelTarget(
    {
      ...{ tv, controllers },
      kernels: kernels.map(createAssembly),
      createSharedSections: (isReferenced) => [
        ...(hasFooter ? createFooterSections(context) : []),
        ...(isReferenced("toady_rowIndexes") ? createRowSections(context) : []),
        ...createSpriteSections(sprites.frames, palette, isReferenced),
      ],
    },
    hasFooter && context.isUsed("score") ? BITMAP_SCRATCH : {},
  );

  const isExported = (prefix: string, { name }: Field): boolean =>
    symbols.has(`${prefix}_${name}`) || prefix === "audio" || (prefix === "saveKey" && context.isUsed(prefix));
  const exportedFields = [...blocksByPrefix].map(
    ([prefix, block]) => [prefix, (getFields(block) ?? []).filter((field) => isExported(prefix, field))] as const,
  );
  const superChipFields = loader.registry.listFields().filter(isInSuperChip);
  return {
    ...{ cartridge, assets, settings, warnings, createTarget },
    blocks: state,
    entries: { onVerticalBlank: runtime.onVerticalBlank, onOverscan: runtime.onOverscan },
    allowsExternalCode: true,
    state: [],
    exportedState: Object.fromEntries(exportedFields.map(([prefix, fields]) => [prefix, createFieldGroup(fields)])),
    zeroPageState: [createFieldGroup(exportedFields.flatMap(([, fields]) => fields))],
    cartridgeRamState: [createFieldGroup(superChipFields)],
    externalState: new Map(
      Object.entries(AUDIO_REGISTERS).map(([name, register]) => [
        getField(state.audio[0], name),
        { kind: "registers", address: REGISTERS.get(register) as number },
      ]),
    ),
    scheme: parseSchemeOption(cartridge.scheme),
    schemeSource: findSchemeOption(loader),
    defaultSchemes: CARTRIDGE_SCHEMES.filter(({ ram }) => ram || superChipFields.length === 0),
    listScenarios: () => listScenarios(cartridge, loader),
    overrunFix:
      "Move work between onVerticalBlank and onOverscan or main, which have separate budgets, or add `yield` to distribute it over more frames.",
    metadata: { controllers },
  };
}

export const vcsEngine: Engine<Cartridge, VcsProgram> = {
  definitionFunction: "defineCartridge",
  buildTimeModules: { [getLibraryFileName("assets/colours.ts")]: colourModule },
  isGame: (value): value is Cartridge => Object(value).engine === "vcs",
  checkAssets: (files) => readProjectAssets(files).diagnostics,
  listIgnoredFiles: listIgnoredFileWarnings,
  createProgram: (cartridge, context) =>
    context.loader.runWithDiagnostics(() => createProgram(cartridge, context), GAME_SOURCE),
};
