/** What lowering needs to know about a class and JavaScript does not expose: its syntax and its private fields. */
import type * as t from "@babel/types";
import type { ModuleSyntax } from "./module.ts";

/** Returns the value of a variable. If the variable is assigned anywhere, a call with an argument assigns that. */
export type VariableAccessor = (...value: unknown[]) => unknown;

/** Returns an accessor for a private field of `object`, or undefined if `object` does not have the field. */
export type PrivateFieldReader = (object: object) => VariableAccessor | undefined;

export interface ClassDefinition {
  readonly module: ModuleSyntax;
  readonly node: t.Class;
}

/** Returns the property key that stands for the private `name` of the class at `node`. */
export const getPrivateKey = (file: string, node: t.Class, name: string): string => `#${name} ${file}:${node.start}`;

/** Returns `key` as the source spells it, for symbols and messages. */
export const getMemberName = (key: string): string => (key.startsWith("#") ? key.split(" ")[0] : key);

export const listPrivateFields = (node: t.Class): string[] =>
  node.body.body.flatMap((element) => (element.type === "ClassPrivateProperty" ? element.key.id.name : []));

export class ClassRegistry {
  private readonly definitions = new Map<unknown, ClassDefinition>();
  private readonly homeObjects = new Map<unknown, object>();
  /** A key has several readers if its class expression is evaluated several times. */
  private readonly readers = new Map<PropertyKey, PrivateFieldReader[]>();

  /** `readers` has one entry for each result of `listPrivateFields`. */
  registerClass(
    value: { prototype: object },
    definition: ClassDefinition,
    readers: readonly PrivateFieldReader[],
  ): void {
    this.definitions.set(value, definition);
    for (const homeObject of [value, value.prototype]) {
      for (const key of Reflect.ownKeys(homeObject)) {
        const descriptor = Object.getOwnPropertyDescriptor(homeObject, key);
        for (const method of [descriptor?.value, descriptor?.get, descriptor?.set])
          if (typeof method === "function") this.homeObjects.set(method, homeObject);
      }
    }
    for (const [index, name] of listPrivateFields(definition.node).entries()) {
      const key = getPrivateKey(definition.module.file, definition.node, name);
      this.readers.getOrInsertComputed(key, () => []).push(readers[index]);
    }
  }

  findClass(value: unknown): ClassDefinition | undefined {
    return this.definitions.get(value);
  }

  /** Returns the prototype, or for a static method the class, that defines `method`. */
  findHomeObject(method: unknown): object | undefined {
    return this.homeObjects.get(method);
  }

  findPrivateField(object: unknown, key: PropertyKey): VariableAccessor | undefined {
    return this.readers
      .get(key)
      ?.map((findField) => findField(Object(object)))
      .find(Boolean);
  }

  listPrivateFields(object: object): VariableAccessor[] {
    return [...this.readers.keys()].flatMap((key) => this.findPrivateField(object, key) ?? []);
  }
}
