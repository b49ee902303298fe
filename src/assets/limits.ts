/** The maximum counts and sizes of the text files, sprites and music. docs/formats.md lists them. */
export const ASSET_LIMITS = {
  files: 2048,
  fileCharacters: 1_048_576,
  totalCharacters: 2_097_152,
  sprites: 1024,
  spriteRows: 32,
  framesInPose: 4,
  pictureRows: 64,
  sounds: 128,
  notesInChannel: 255,
} as const;
