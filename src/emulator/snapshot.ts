/**
 * Copies every object reachable from `root` except `excludedObjects`, and returns a function that restores them in
 * place. 6502.ts has no save states. State in closures is not captured.
 */
export function takeSnapshot(root: object, excludedObjects: readonly object[] = []): () => void {
  const skipped = new Set(excludedObjects);
  const buffers = new Map<Uint8Array, Uint8Array>();
  const objects = new Map<object, object>();
  const visitValue = (value: unknown): void => {
    if (typeof value !== "object" || value === null || objects.has(value) || skipped.has(value)) return;
    if (ArrayBuffer.isView(value)) {
      const bytes = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
      buffers.set(bytes, bytes.slice());
      skipped.add(value);
      return;
    }
    const copy = Array.isArray(value) ? value.slice() : { ...value };
    objects.set(value, copy);
    Object.values(copy).forEach(visitValue);
  };
  visitValue(root);

  return (): void => {
    for (const [bytes, copy] of buffers) bytes.set(copy);
    for (const [object, copy] of objects) {
      if (Array.isArray(copy)) Reflect.set(object, "length", copy.length);
      for (const [key, value] of Object.entries(copy)) Reflect.set(object, key, value);
    }
  };
}
