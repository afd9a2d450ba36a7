// Python, off the page's thread, so that the page can end it. It gets one request at a time, and
// answers with any number of {loading}, then {running}, and then {done} or {failed}.

const SYMPY = ["mpmath.zip", "sympy.zip"];
const plainFetch = fetch;
let pyodide, respond, hasSympy;

// Count every byte, also those that Pyodide fetches for itself.
function countBytes(total) {
  let loaded = 0;
  globalThis.fetch = async (...request) => {
    const response = await plainFetch(...request);
    if (!response.ok) throw new Error(`${response.url} gave ${response.status}`);
    const write = chunk => postMessage({ loading: [Math.min((loaded += chunk.length), total), total] });
    response.clone().body.pipeTo(new WritableStream({ write })).catch(fail);
    return response;
  };
  postMessage({ loading: [0, total] });
}

const fail = error => postMessage({ failed: String(error.message ?? error) });
const download = async address => (await fetch(address)).arrayBuffer();

async function load({ runtime, course, sizes }, needsSympy) {
  const first = pyodide ? [] : ["pyodide.asm.wasm", "python_stdlib.zip"];
  const names = [...(pyodide ? [] : ["numpy.zip", "course.zip"]), ...(needsSympy ? SYMPY : [])];
  countBytes([...first, ...names].reduce((sum, name) => sum + sizes[name], 0));
  const start = async () =>
    (await import(`./${runtime}/pyodide.mjs`)).loadPyodide({ stderr: console.error });
  const archives = names.map(name => download(name === "course.zip" ? course : `${runtime}/${name}`));
  const [started, ...fetched] = await Promise.all([pyodide ?? start(), ...archives]);
  pyodide = started;
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const bytes of fetched) pyodide.unpackArchive(bytes, "zip", { extractDir });
  pyodide.setStdin({ error: true });
  pyodide.runPython("import importlib; importlib.invalidate_caches()");
  respond = pyodide.pyimport("course_tools.publish.answering.inside.kernel").respond;
  hasSympy ||= needsSympy;
}

// When Pyodide cannot fetch or start its own files, it only warns, and would then wait for ever.
console.warn = fail;
onunhandledrejection = event => (event.preventDefault(), fail(event.reason));

onmessage = async ({ data: { site, request, sympy } }) => {
  try {
    const needsSympy = sympy && !hasSympy;
    if (!pyodide || needsSympy) await load(site, needsSympy);
    postMessage({ running: true });
    postMessage({ done: JSON.parse(respond(JSON.stringify(request))) });
  } catch (error) {
    fail(error);
  }
};
