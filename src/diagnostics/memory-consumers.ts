/** The part that the diagnostics for an overflow of ROM or RAM share: the list of what uses that memory. */
import { findUserLocation, type SourceLocation } from "./source-location.ts";

/** A routine, table, section, asset or variable, with its size in ROM or RAM. */
export interface MemoryConsumer {
  readonly name: string;
  readonly bytes: number;
  readonly source?: SourceLocation;
}

const MAX_LISTED_USER_CONSUMERS = 8;
const MAX_LISTED_OTHER_CONSUMERS = 4;

/** Returns the consumers in the author's files, with their locations there, and the rest. Both are largest first. */
function partitionConsumers(consumers: readonly MemoryConsumer[]): [MemoryConsumer[], MemoryConsumer[]] {
  const sortedConsumers = consumers
    .filter(({ bytes }) => bytes > 0)
    .map(({ name, bytes, source }) => ({ name, bytes, source: findUserLocation(source) }))
    .sort((a, b) => b.bytes - a.bytes);
  return [sortedConsumers.filter(({ source }) => source), sortedConsumers.filter(({ source }) => !source)];
}

export function formatLargestConsumers(consumers: readonly MemoryConsumer[]): string[] {
  const [userConsumers, otherConsumers] = partitionConsumers(consumers);
  const formatGroup = (heading: string, group: readonly MemoryConsumer[]): string[] => [
    ...(group.length > 0 ? [heading] : []),
    ...group.map(
      ({ name, bytes, source }) =>
        `${`${bytes}`.padStart(7)}  ${name}${source ? ` (${source.file}:${source.line})` : ""}`,
    ),
  ];
  return [
    ...formatGroup("Largest items in your files, in bytes:", userConsumers.slice(0, MAX_LISTED_USER_CONSUMERS)),
    ...formatGroup("Largest items of toady2600, in bytes:", otherConsumers.slice(0, MAX_LISTED_OTHER_CONSUMERS)),
  ];
}

/** Returns the location of the largest consumer that is in one of the author's files. */
export const findLargestUserSource = (consumers: readonly MemoryConsumer[]): SourceLocation | undefined =>
  partitionConsumers(consumers)[0][0]?.source;
