/** Converts sprites to the frames that the kernel draws, and to the animation tables that index those frames. */

import { createNameResolver } from "../../assets/intern-table.ts";
import type { NameResolver } from "../../assets/name-resolver.ts";
import { createFlashFrame, HERO_HEIGHT, type SpriteFrame } from "../display/index.ts";
import { createAssetLimitError, createHeroSizeError, type ErrorLocation } from "../schema/diagnostics.ts";
import type { AnimationSet, FrameRange, FrameTiming, HeroAnimation } from "../schema/table-types/animations.ts";
import { type Pose, type Sprite, TABLE_LIMITS, type World } from "../world/index.ts";

type ByDirection<Value> = Readonly<Record<"down" | "up" | "side", Value>>;

const DIRECTION_POSES = ["down", "up", "right"];

/** Indexed by the frame count minus 1. Three frames play as a ping-pong sequence. */
const FRAME_SEQUENCES = [[0], [0, 1], [0, 1, 2, 1], [0, 1, 2, 3]];

/**
 * Appends `poses` to `spriteFrames`, each with the same frame count, and returns the index of each pose's first frame.
 */
function appendPoseFrames(
  sprite: Sprite,
  poses: ByDirection<Pose>,
  spriteFrames: SpriteFrame[],
): FrameTiming & ByDirection<number> {
  const distinctPoses = new Set([poses.down, poses.up, poses.side]);
  const frameCount = Math.max(...distinctPoses.values().map(({ frames }) => FRAME_SEQUENCES[frames.length - 1].length));
  const starts = new Map<Pose, number>();
  for (const pose of distinctPoses) {
    const sequence = FRAME_SEQUENCES[pose.frames.length - 1];
    starts.set(pose, spriteFrames.length);
    for (let index = 0; index < frameCount; index++)
      spriteFrames.push({ ...pose.frames[sequence[index % sequence.length]], wide: sprite.wide });
  }
  return {
    down: starts.get(poses.down) ?? 0,
    up: starts.get(poses.up) ?? 0,
    side: starts.get(poses.side) ?? 0,
    lowBitMask: frameCount > 1 ? sprite.rate : 0,
    highBitMask: frameCount > 2 ? (2 * sprite.rate) & 0xff : 0,
  };
}

function getWalkingPoses({ poses }: Sprite): ByDirection<Pose> {
  const defaultPose = poses.find(({ name }) => name === "down") ?? poses[0];
  const findPose = (poseName: string): Pose => poses.find(({ name }) => name === poseName) ?? defaultPose;
  return { down: defaultPose, up: findPose("up"), side: findPose("right") };
}

const repeatPose = (pose: Pose): ByDirection<Pose> => ({ down: pose, up: pose, side: pose });

export function createHeroAnimation(sprite: Sprite): { animation: HeroAnimation; spriteFrames: SpriteFrame[] } {
  if (sprite.wide || sprite.height > HERO_HEIGHT) throw createHeroSizeError(sprite, HERO_HEIGHT);
  const spriteFrames: SpriteFrame[] = [];
  const { down, up, side, lowBitMask, highBitMask } = appendPoseFrames(sprite, getWalkingPoses(sprite), spriteFrames);
  return { animation: { firstFrames: [side, side, down, up], lowBitMask, highBitMask }, spriteFrames };
}

/** Collects the animations that a game references, so that an unused sprite uses no ROM. */
export class AnimationRegistry {
  readonly spriteFrames: SpriteFrame[] = [];
  readonly animations: AnimationSet[] = [];
  frameRanges: FrameRange[] = [];
  private readonly usedSprites = new Set<Sprite>();
  readonly getSprite: NameResolver<Sprite>;
  private readonly indexByKey = new Map<string, number>();
  private readonly poseResolvers = new Map<string, NameResolver<number>>();

  /** The prefix of `animations` whose frames depend on the enemy's facing. */
  readonly directionalAnimations: readonly AnimationSet[];
  constructor(world: World, enemySprites: readonly string[]) {
    this.getSprite = createNameResolver(
      "sprite in sprites/",
      world.sprites.map((sprite) => [sprite.name, sprite]),
    );
    for (const sprite of world.sprites.filter(({ name }) => enemySprites.includes(name))) {
      if (new Set(Object.values(getWalkingPoses(sprite))).size > 1)
        this.addAnimation(sprite, "walking", getWalkingPoses(sprite), true);
    }
    this.directionalAnimations = [...this.animations];
  }

  /** Returns the index of an animation of the sprite `name` that has no directions and no hit flash. */
  addStaticAnimation(name: string, location?: ErrorLocation): number {
    const sprite = this.getSprite(name, location);
    return this.addAnimation(sprite, "static", repeatPose(getWalkingPoses(sprite).down), false);
  }

  /** Returns the index of a static animation of the pose `poseName`, or of the default pose if `name` has none such. */
  addOptionalPose(name: string, poseName: string, location?: ErrorLocation): number {
    const sprite = this.getSprite(name, location);
    const pose = sprite.poses.find((candidate) => candidate.name === poseName);
    return pose
      ? this.addAnimation(sprite, `static ${poseName}`, repeatPose(pose), false)
      : this.addStaticAnimation(name, location);
  }

  /**
   * Returns the index of the walking animation of the sprite `name`. Also adds its other poses, which `wear` can
   * select.
   */
  addEnemyAnimations(name: string, location?: ErrorLocation): number {
    const sprite = this.getSprite(name, location);
    const animation = this.addAnimation(sprite, "walking", getWalkingPoses(sprite), true);
    const poses = sprite.poses.map((pose) => {
      const poseAnimation = DIRECTION_POSES.includes(pose.name)
        ? animation
        : this.addAnimation(sprite, `pose ${pose.name}`, repeatPose(pose), true);
      return [pose.name, poseAnimation] as const;
    });
    const resolvePose = createNameResolver(`pose of ${sprite.name}`, poses);
    this.poseResolvers.set(sprite.name, (pose) => (pose ? resolvePose(pose) : animation));
    return animation;
  }

  /** Must be called after `addEnemyAnimations` has been called for every enemy. */
  createPoseResolver(): (sprite: string, pose?: string) => number {
    const getPoseResolver = createNameResolver("enemy sprite", [...this.poseResolvers]);
    return (sprite, pose = "") => getPoseResolver(sprite)(pose);
  }

  /** Puts the static animations so far in the group that every sprite bank holds. */
  markProps(): void {
    const firstStatic = this.directionalAnimations.length;
    this.frameRanges = this.frameRanges.map((range, index) =>
      index < firstStatic ? range : { ...range, groupName: "" },
    );
  }

  checkFrameLimit(): void {
    const items = [...new Set([this.getSprite("hero"), ...this.usedSprites])].map(({ name, source, poses }) => ({
      name: `sprite ${name}`,
      source,
      count: poses.flatMap(({ frames }) => frames).length,
    }));
    if (items.reduce((sum, { count }) => sum + count, 0) > TABLE_LIMITS.spriteFrames)
      throw createAssetLimitError("sprite frames in use", TABLE_LIMITS.spriteFrames, items);
  }

  private addAnimation(sprite: Sprite, role: string, poses: ByDirection<Pose>, hasHitFlash: boolean): number {
    const key = `${sprite.name} ${role}`;
    const existingIndex = this.indexByKey.get(key);
    if (existingIndex !== undefined) return existingIndex;
    const { down, up, side, lowBitMask, highBitMask } = appendPoseFrames(sprite, poses, this.spriteFrames);
    const flash = hasHitFlash ? this.spriteFrames.push(createFlashFrame(this.spriteFrames[down])) - 1 : down;
    this.usedSprites.add(sprite);
    const groupName = `${hasHitFlash ? "enemy " : ""}sprite ${sprite.name}`;
    this.frameRanges.push({ groupName, first: down, end: this.spriteFrames.length });
    this.indexByKey.set(key, this.animations.length);
    return this.animations.push({ down, up, side, flash, lowBitMask, highBitMask }) - 1;
  }
}
