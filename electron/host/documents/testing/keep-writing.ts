// Replaces a file over and over, with a megabyte of one letter and then of another, until it is killed.
import { writeFileAtomically } from "../atomic-file";

for (let count = 0; count < 2000; count++) {
  await writeFileAtomically(process.argv[2]!, (count % 2 ? "a" : "b").repeat(1_000_000));
  if (count === 0) console.log("writing");
}
