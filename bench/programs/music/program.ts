// One tick of a two-channel sequencer. Each channel walks its own loop of 4 entries in SONG,
// and each entry is where a pattern starts in NOTES. A note byte is iiifffff: instrument and
// frequency. The instrument defines the note's waveform, starting volume and length.
// A held note fades by 1 every other tick. audc, audf and audv stand for the sound registers.
// On entry `wait` is at least 1.
import { array, int, ram, u8 } from "toady2600";

const END = 0xff;
const NOTES = [
  0x3d,
  0x37,
  0x33,
  0x00,
  0x53,
  END,
  0x3a,
  0x35,
  0x31,
  0x35,
  0x6e,
  END,
  0x8f,
  0x00,
  0xa8,
  0x8f,
  0xc4,
  END,
  0x94,
  0xa8,
  0xe2,
  END,
];
const SONG = [0, 6, 0, 6, 12, 12, 18, 12];
const NEXT_ENTRY = [1, 2, 3, 0, 5, 6, 7, 4];
const WAVEFORM = [0, 4, 4, 12, 6, 8, 15, 8];
const VOLUME = [0, 10, 12, 9, 14, 6, 15, 3];
const LENGTH = [8, 8, 16, 32, 8, 4, 12, 20];

export const m = ram({
  songPos: array(2, int(0, 7)),
  notePos: array(2, int(0, NOTES.length - 1)),
  wait: array(2, u8),
  audc: array(2, int(0, 15)),
  audf: array(2, int(0, 31)),
  audv: array(2, int(0, 15)),
});

export function run(): void {
  for (let channel = 0; channel < 2; channel++) {
    m.wait[channel]--;
    if (m.wait[channel] !== 0) {
      if ((m.wait[channel] & 1) === 0 && m.audv[channel] !== 0) m.audv[channel]--;
      continue;
    }
    let position = m.notePos[channel];
    if (NOTES[position] === END) {
      m.songPos[channel] = NEXT_ENTRY[m.songPos[channel]];
      position = SONG[m.songPos[channel]];
    }
    const note = NOTES[position];
    const instrument = note >> 5;
    m.notePos[channel] = position + 1;
    m.audf[channel] = note & 31;
    m.audc[channel] = WAVEFORM[instrument];
    m.audv[channel] = VOLUME[instrument];
    m.wait[channel] = LENGTH[instrument];
  }
}
