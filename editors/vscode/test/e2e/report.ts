/** Prints one row of a benchmark. */
export function report(what: string, times: number[]): void {
  const at = (share: number) => times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1]?.toFixed(0) ?? "";
  console.log(`${what}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, worst ${at(1)} ms (n = ${times.length})`);
}
