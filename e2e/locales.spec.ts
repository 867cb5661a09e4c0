import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../scripts/setup/terminal.mjs";
import { environmentFor, insist } from "./support/app";
import { expectTitles, expectToRun, readGraph } from "./support/documents";
import { examplePath, expect, test } from "./support/test";

test.skip(process.platform !== "linux", "The locales are built with glibc's localedef.");

/** Both write a half as 0,5. Turkish also has a dotless small I. */
const LOCALES = ["de_DE", "tr_TR"];
const FOLDER_NAME = "Grüße İçin ı";

const SCRIBBLE = `\uFEFF// Größe\r\n__poem INIT(__global float *LIST, float I){\r
  LIST[0] = 1234.5f * I + 1e-1f;\r
  printf("%.2f %g\\n", LIST[0], 0.25f);\r\n}\r\n`;

/** The variables that select it. It is built here, so that the system needs none installed. */
function localeIn(folder: string, name: string) {
  const LOCPATH = join(folder, "locales");
  mkdirSync(LOCPATH, { recursive: true });
  const LC_ALL = `${name}.UTF-8`;
  execFileSync("localedef", ["-i", name, "-f", "UTF-8", join(LOCPATH, LC_ALL)]);
  const variables = { LOCPATH, LC_ALL, LANG: LC_ALL, LANGUAGE: name };
  expect(String(execFileSync("locale", ["decimal_point"], { env: { ...process.env, ...variables } }))).toBe(
    ",\n",
  );
  // A cache of its own makes the driver read the kernels' numbers under this locale.
  return { ...variables, XDG_CACHE_HOME: join(folder, `cache-${name}`) };
}

function commandLineResults(home: string, env: NodeJS.ProcessEnv) {
  mkdirSync(join(home, "out"), { recursive: true });
  writeFileSync(join(home, "İlk ü.qbl"), SCRIBBLE);
  const graph = readFileSync(examplePath("gradient"), "utf8");
  writeFileSync(join(home, "İlk ü.qgraph"), `\uFEFF${graph.replaceAll("\n", "\r\n")}`);
  const quibble = (...words: string[]) =>
    execFileSync(
      "sh",
      ["-c", '"$@" 2>&1', "sh", process.execPath, join(root, "out", "main", "cli.js"), ...words],
      { cwd: home, env, encoding: "utf8" },
    );
  const printed = quibble(
    "run",
    "İlk ü.qbl",
    "--poem",
    "INIT",
    "--global",
    "1",
    "--arg",
    "LIST=[0]",
    "--arg",
    "I=0.5",
    "--json",
  );
  expect(printed).toContain("617.35 0.25");
  expect(printed).toMatch(/"LIST":\s*\[\s*617\.3[45]/);
  quibble("run", "İlk ü.qgraph", "--set", "GREEN=0,5", "--size", "16x9", "-o", "out/ÇIKTI.PNG");
  quibble("export", "İlk ü.qgraph", "-o", "out");
  quibble("import", "İlk ü.qbl", "-o", "out/imported.qgraph");
  return readdirSync(join(home, "out")).map((name) => [
    name,
    readFileSync(join(home, "out", name), "latin1"),
  ]);
}

test("the command line writes the same bytes in English, German and Turkish", async ({ folder }) => {
  const plain = commandLineResults(join(folder, "plain"), environmentFor(folder, { LC_ALL: "C" }));
  expect(plain).toHaveLength(5);
  for (const name of LOCALES) {
    const env = environmentFor(folder, localeIn(folder, name));
    expect(commandLineResults(join(folder, name, FOLDER_NAME), env), name).toEqual(plain);
  }
});

for (const name of LOCALES) {
  test(`under ${name} the app reads 0,5, finds nodes, prints, saves and exports as anywhere`, async ({
    launch,
    folder,
  }) => {
    const home = join(folder, FOLDER_NAME);
    mkdirSync(home);
    const path = join(home, "İlk ü.qgraph");
    copyFileSync(examplePath("gradient"), path);
    const language = name.slice(0, 2);
    const app = await launch({
      files: [path],
      env: localeIn(folder, name),
      switches: [`--lang=${language}`],
    });
    const { page } = app;
    expect(await insist(() => app.electron.evaluate(({ app }) => app.getSystemLocale()))).toMatch(language);
    await expectToRun(app);

    await page.getByRole("spinbutton", { name: "Green" }).last().click();
    await page.keyboard.type("0,5\n");
    await expectTitles(app, "• İlk ü");
    await app.clickMenu("file.save");
    await expectTitles(app, "İlk ü");
    const document = readGraph(path);
    expect(Object.values(document.nodes).find(({ label }) => label === "Green")?.values?.value).toBe(0.5);

    await page.getByPlaceholder("Search nodes").fill("INVERT");
    await expect(page.getByText("Invert", { exact: true }).first()).toBeVisible();

    await Promise.all([
      page.evaluate((each) => window.quibble.exportCode(each, "all"), document),
      app.answerDialog(home),
    ]);
    const cli = [join(root, "out", "main", "cli.js"), "export", path, "-o", folder];
    execFileSync(process.execPath, cli, { env: environmentFor(folder, { LC_ALL: "C" }) });
    for (const file of ["İlk ü.qbl", "İlk ü.cl", "İlk ü.run.json"])
      expect(readFileSync(join(home, file), "utf8")).toBe(readFileSync(join(folder, file), "utf8"));

    writeFileSync(join(home, "print.qbl"), SCRIBBLE);
    await Promise.all([app.clickMenu("file.open"), app.answerDialog(join(home, "print.qbl"))]);
    await expectTitles(app, "print");
    await page.getByRole("button", { name: "Review the code" }).click();
    await page.getByRole("button", { name: "Run this code" }).click();
    await page.getByText("Kernel output").click();
    await expect(page.getByText(/\d\.\d\d 0\.25/).first()).toBeVisible();
  });
}
