// The `minizinc` command, from the WebAssembly build in the npm package, which has Chuffed.
//
//     node benchmarks/minizinc_wasm.js node_modules/minizinc ARGUMENT ...
//
// The package runs that build only as a browser's worker, so this stands in for the browser.

const fs = require("node:fs");
const path = require("node:path");

const [folder, ...given] = process.argv.slice(2);
const part = (name) => path.resolve(folder, "dist", name);
const files = {};
const args = given.map((argument) => {
  if (!/\.(mzn|dzn|json)$/.test(argument)) return argument;
  files[path.basename(argument)] = fs.readFileSync(argument, "utf8");
  return path.basename(argument);
});

const jobs = [{ args, files }];
let send;
globalThis.addEventListener = (_, listener) => (send = (data) => listener({ data }));
globalThis.postMessage = (message) => {
  if (message.type === "ready") return jobs.length && send(jobs.pop()); // it follows every job
  process.stderr.write(message.stderr ?? message.message ?? "");
  process.stdout.write(message.stdout ?? "", () => process.exit(message.code));
};
new Function("require", "__dirname", fs.readFileSync(part("minizinc-worker.js"), "utf8"))(
  require,
  part(""),
);
send({ wasmURL: part("minizinc.wasm"), dataURL: part("minizinc.data") });
