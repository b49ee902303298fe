/**
 * The tokens that keep a machine's other users out of the local servers. Each run has its own, signed with a random key
 * that only this user can read. A page that is still open from a recent run of the same game can therefore reconnect.
 */
import { createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import getUserDirectories from "env-paths";

const KEY_BYTES = 32;
const EARLIER_TOKEN_LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;

export interface AccessControl {
  /** The token of this run. */
  readonly token: string;
  isValidToken(token: string): boolean;
}

/** Returns the user's signing key. If it cannot be stored, the result is valid for this run only. */
function loadSigningKey(directory: string): Buffer {
  const [path, newKey] = [join(directory, "token-key"), randomBytes(KEY_BYTES)];
  try {
    const storedKey = existsSync(path) ? readFileSync(path) : undefined;
    if (storedKey?.length === KEY_BYTES) return storedKey;
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    writeFileSync(path, newKey, { mode: 0o600 });
  } catch {
    // A full disk or a read-only home directory must not prevent playing.
  }
  return newKey;
}

/** Returns the access control of `command` for the game in `root`. */
export function createAccessControl(
  command: string,
  root: string,
  keyDirectory = getUserDirectories("toady2600", { suffix: "" }).data,
  startTime = Date.now(),
): AccessControl {
  const [key, scope] = [loadSigningKey(keyDirectory), `${command} ${realpathSync(root)}`];
  const createToken = (time: number): string =>
    `${time.toString(36)}-${createHmac("sha256", key).update(`${time} ${scope}`).digest("hex").slice(0, 32)}`;
  return {
    token: createToken(startTime),
    isValidToken(token): boolean {
      const time = Number.parseInt(token, 36);
      const [actual, expected] = [Buffer.from(token), Buffer.from(createToken(time))];
      return (
        time >= startTime - EARLIER_TOKEN_LIFETIME_MS &&
        actual.length === expected.length &&
        timingSafeEqual(actual, expected)
      );
    },
  };
}
