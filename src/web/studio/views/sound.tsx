/** Displays each tune and sound effect as a piano roll, and plays it. */
import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Note, Sound } from "../../../adventure/world/index.ts";
import { synthesiseNotes } from "../../../emulator/sound.ts";
import { AudioOutput } from "../../player/audio-output.ts";
import { FramePacer } from "../../player/frame-pacer.ts";
import { latestBuild } from "../store.ts";
import { createPianoRollPaths, ROLL_HEIGHT } from "./piano-roll.ts";

const audioOutput = new AudioOutput();

const countFrames = (notes: readonly Note[]): number => notes.reduce((sum, { frames }) => sum + frames, 0);

interface TrackProps {
  readonly sound: Sound;
  readonly isPlaying: boolean;
  readonly onPlayingChange: (isPlaying: boolean) => void;
}

function Track({ sound, isPlaying, onPlayingChange }: TrackProps): JSX.Element {
  const position = useSignal(0);
  const frameCount = Math.max(1, ...sound.channels.map(countFrames));
  useEffect(() => {
    if (!isPlaying) return undefined;
    const [sampleFrames, pacer] = [synthesiseNotes(sound.channels), new FramePacer()];
    position.value = 0;
    let requestId = requestAnimationFrame(function handleAnimationFrame(now): void {
      requestId = requestAnimationFrame(handleAnimationFrame);
      for (let dueFrames = pacer.takeDueFrameCount(now); dueFrames > 0; dueFrames--, position.value++) {
        const { value } = sampleFrames.next();
        if (value) audioOutput.queueSamples(value);
        else onPlayingChange(false);
      }
    });
    return (): void => cancelAnimationFrame(requestId);
  }, [isPlaying, sound]);
  return (
    <button
      type="button"
      class="track"
      aria-label={`Play ${sound.name}`}
      aria-current={isPlaying}
      onClick={() => onPlayingChange(!isPlaying)}
    >
      <span>
        <b>
          {isPlaying ? "■" : "▶"} {sound.name}
        </b>
        <small>{`${(frameCount / 60).toFixed(1)} s · ${sound.source.file}:${sound.source.line}`}</small>
      </span>
      <svg aria-hidden="true" viewBox={`0 -2 ${frameCount} ${ROLL_HEIGHT + 4}`} preserveAspectRatio="none">
        {createPianoRollPaths(sound.channels).map((bars, index) => (
          <path key={index} class={`channel-${index}`} d={bars} />
        ))}
        {isPlaying && <path class="playhead" d={`M${position.value} -2v${ROLL_HEIGHT + 4}`} />}
      </svg>
    </button>
  );
}

export function SoundView(): JSX.Element {
  const playingTrack = useSignal("");
  const renderTrackList = (heading: string, sounds: readonly Sound[] = []): JSX.Element => (
    <>
      <h2>{heading}</h2>
      <div class={heading.toLowerCase()}>
        {sounds.map((sound) => (
          <Track
            key={sound.name}
            sound={sound}
            isPlaying={playingTrack.value === heading + sound.name}
            onPlayingChange={(isPlaying) => {
              playingTrack.value = isPlaying ? heading + sound.name : "";
            }}
          />
        ))}
      </div>
    </>
  );
  return (
    <section class="view" aria-label="Sound">
      <div class="sounds">
        {renderTrackList("Tunes", (latestBuild.value.world ?? latestBuild.value.assets)?.tunes)}
        {renderTrackList("Effects", (latestBuild.value.world ?? latestBuild.value.assets)?.effects)}
      </div>
      <p class="hint">
        These play on the emulated TIA. Edit the files in music/ in a text editor; this view updates when they are
        saved.
      </p>
    </section>
  );
}
