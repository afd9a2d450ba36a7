// node run.mjs RUNTIME SCRIPT [ARCHIVE...]
// Run a Python script under Pyodide, in the working folder, with these archives installed.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [runtime, script, ...archives] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
const pyodide = await loadPyodide();
const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
for (const archive of archives) {
  const bytes = new Uint8Array(readFileSync(archive));
  pyodide.unpackArchive(bytes, "zip", { extractDir });
}
pyodide.mountNodeFS("/folder", process.cwd());
pyodide.FS.chdir("/folder");

// Pyodide's processor time is the wall's, so a busy machine would change the checker's verdicts.
pyodide.pyimport("time").process_time = () => process.cpuUsage().user / 1e6;
try {
  pyodide.runPython(readFileSync(script, "utf8"));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
