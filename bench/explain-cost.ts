// Whether Explain cost finds one expensive node, planted at each place in a chain of cheap ones.
import { startTestEngine } from "../electron/host/engine/testing/engine";
import { analystOn, chainWithPlanted } from "../electron/host/profiling/testing/analyse";

const LENGTH = 5;

const percent = (share: number): string => `${Math.round(share * 100)}%`.padStart(4);

const engine = await startTestEngine();
const { analyse } = analystOn(engine);
const width = engine.device.type === "cpu" ? 640 : 7680;
console.log(
  `Estimated shares on ${engine.device.name}. The planted node, in brackets, takes 16 sines to the others' 1.`,
);
for (let planted = 0; planted < LENGTH; planted++) {
  const { nodes, rest } = await analyse("explain", chainWithPlanted(LENGTH, planted, width), {
    poem: "poem",
  });
  const shares = Array.from({ length: LENGTH }, (_, index) => {
    const share = percent(nodes.find(({ node }) => node === `n${index}`)?.share ?? 0);
    return index === planted ? `[${share}]` : ` ${share} `;
  });
  const isFound = nodes[0]?.node === `n${planted}`;
  console.log(
    `  ${shares.join(" ")}   rest ${percent(rest)}   noise ${percent(nodes[0]?.noise ?? 0)}   ${isFound ? "found" : "MISSED"}`,
  );
  if (!isFound) process.exitCode = 1;
}
await engine.dispose();
