// Written by `familiar connect`, which replaces it. `familiar disconnect` removes it.
import { spawn } from "node:child_process";

const [program, ...args] = HOOK_COMMAND;

// Never rejects: whatever goes wrong is a refusal with a reason.
function ask(payload) {
  return new Promise((resolve) => {
    const input = JSON.stringify(payload);
    const hook = spawn(program, args, { timeout: HOOK_TIMEOUT, killSignal: "SIGKILL" });
    let out = "";
    let err = "";
    hook.on("error", (error) => resolve(refusal(error)));
    hook.on("close", (code) => resolve(code === 0 ? { ok: true, text: out } : { ok: false, text: err.trim() || refusal("it gave no answer").text }));
    hook.stdout.setEncoding("utf8").on("data", (text) => (out += text));
    hook.stderr.setEncoding("utf8").on("data", (text) => (err += text));
    hook.stdin.on("error", () => {}).end(input);
  }).catch(refusal);
}

function refusal(why) {
  return { ok: false, text: `familiar: the hook did not run (${why}). Ask your person to run \`familiar doctor\`.` };
}
