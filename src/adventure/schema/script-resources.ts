/**
 * Table entries that only a script's code names, such as the text of a message. A `buildTime` function requests each
 * while the script is lowered or run, and the tables are then generated again.
 */

export interface ResourceList<Resource> {
  /** Returns the index of `resource`, which must be JSON data, and appends it if it is new. */
  request(resource: Resource): number;
  /** In the order of their first requests. */
  readonly resources: readonly Resource[];
}

/** The contents of every list, by its name. */
export type ScriptResources = Readonly<Record<string, readonly unknown[]>>;

const lists = new Map<string, { readonly resources: unknown[]; readonly indexes: Map<string, number> }>();
let onNewResource: (() => void) | undefined;

export function createResourceList<Resource>(name: string): ResourceList<Resource> {
  const resources: Resource[] = [];
  const indexes = new Map<string, number>();
  lists.set(name, { resources, indexes });
  return {
    resources,
    request(resource: Resource): number {
      const index = indexes.getOrInsert(JSON.stringify(resource), resources.length);
      if (index === resources.length) {
        resources.push(resource);
        onNewResource?.();
      }
      return index;
    },
  };
}

export const copyScriptResources = (): ScriptResources =>
  Object.fromEntries(lists.entries().map(([name, { resources }]) => [name, [...resources]]));

/** Replaces every list, before the tables of a game are generated. `listener` runs after each later addition. */
export function resetScriptResources(listener: () => void, contents: ScriptResources = {}): void {
  for (const [name, { resources, indexes }] of lists) {
    resources.splice(0, resources.length, ...(contents[name] ?? []));
    indexes.clear();
    for (const [index, resource] of resources.entries()) indexes.set(JSON.stringify(resource), index);
  }
  onNewResource = listener;
}
