/** The semantics of a field of type `list` in Node: an array whose length and elements are cells of state. */
import { RangeFault } from "./range-fault.ts";

interface ListRecord {
  length: number;
  readonly items: unknown[];
}

const records = new WeakMap<object, ListRecord>();

/** Returns the record that stores `value`, if that is a list. */
export const getListRecord = (value: unknown): object | undefined => records.get(value as object);

const isIndex = (key: string | symbol): boolean =>
  typeof key === "string" && (!Number.isNaN(Number(key)) || key === "NaN" || key === "undefined");

export function createList(state: object, name: string): unknown[] {
  const record = state as ListRecord;
  const checkIndex = (key: unknown, endIndex = record.length): number => {
    const index = Number(key);
    if (Number.isInteger(index) && index >= 0 && index < endIndex) return index;
    throw new RangeFault(`index ${String(key)} is outside ${name}, which has ${record.length} entries`);
  };
  // The native methods would store beyond the length, so those that resize the list run on a copy.
  const bindResizingMethod =
    (method: (...args: unknown[]) => unknown) =>
    (...args: unknown[]): unknown => {
      const elements = [...list];
      const result = method.apply(elements, args);
      record.length = elements.length;
      for (const [index, element] of elements.entries()) record.items[index] = element;
      return result;
    };
  const list: unknown[] = new Proxy([], {
    get(target, key): unknown {
      if (key === "length") return record.length;
      if (isIndex(key)) return record.items[checkIndex(key)];
      const member = Reflect.get(target, key);
      return /^(push|pop|shift|unshift|splice)$/.test(String(key)) ? bindResizingMethod(member) : member;
    },
    set(_target, key, value): boolean {
      if (key === "length") record.length = checkIndex(value, record.length + 1);
      else record.items[checkIndex(key)] = value;
      return true;
    },
    has: (target, key) => (isIndex(key) ? Number(key) >= 0 && Number(key) < record.length : key in target),
    ownKeys: () => [...Array.from({ length: record.length }, (_, index) => `${index}`), "length"],
    getOwnPropertyDescriptor(_target, key): PropertyDescriptor | undefined {
      if (key === "length") return { value: record.length, writable: true };
      if (!isIndex(key) || !(key in list)) return undefined;
      return { value: Reflect.get(list, key), writable: true, enumerable: true, configurable: true };
    },
  });
  records.set(list, record);
  return list;
}
