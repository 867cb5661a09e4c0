import { expect, test } from "vitest";
import { withBodyApart } from "#shared/plan/body-apart";
import { suiteEngine } from "../testing/suite-engine";
import { render, sketch } from "./testing/graphs";

const engine = suiteEngine();

test("the body keeps its lines, its strings and its local memory", () => {
  const code = [
    "__kernel void poem(",
    "    __global int *restrict out,",
    "    int count",
    ") {",
    "    __local int shared[4];",
    '    printf("get_global_id(0)"); // it\'s get_global_id(1)',
    "    out[get_global_id(0)] = shared[count];",
    "}",
  ];
  const lines = withBodyApart(code.join("\n")).split("\n");
  expect(lines.slice(4, 7)).toEqual(["", code[5], "    out[qb_get_global_id_0] = shared[count];"]);
  expect(lines.slice(8, -1)).toEqual([
    ...code.slice(0, 5),
    "    qb_body_of_poem(shared, get_global_id(0), out, count);",
    "}",
  ]);
});

test("a verse may still ask for its work item in any way, and wait at a barrier", async () => {
  const own = `int asked(int axis){ return get_global_id(axis); }
/** @out result */
__verse place(float *result){
    barrier(CLK_LOCAL_MEM_FENCE);
    *result = 1 + asked(0) - get_global_id(0) + get_group_id(0) * get_local_size(0) + get_local_id(0) - get_global_id(0);
}`;
  const document = sketch(
    {
      poem: ["@poem", "", { domain: 2, count: 1024 }],
      place: ["place", "poem"],
      output: ["@output", "", { value: "<place.result" }, { label: "one" }],
    },
    { scribbles: { "own.qbl": own } },
  );
  expect((await render(engine(), document)).values.one).toEqual(Array(1024).fill(1));
});
