/** A release line: 18.0 is [18, 0] and saas~18.4 is [18, 4]. */
export type Series = readonly [major: number, minor: number];

export function isAtLeast(series: Series, [major, minor]: Series): boolean {
  return series[0] > major || (series[0] === major && series[1] >= minor);
}
