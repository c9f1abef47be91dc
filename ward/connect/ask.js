// Written by `familiar connect`, which replaces it. `familiar disconnect` removes it.
import { spawn } from "node:child_process";

const [program, ...args] = HOOK_COMMAND;

// Never rejects: whatever goes wrong is a refusal with a reason.
// The signal ends the hook, which tells the enforcer that the agent no longer waits.
function ask(payload, signal) {
  return new Promise((resolve) => {
    const input = JSON.stringify(payload);
    const hook = spawn(program, args, { signal, timeout: HOOK_TIMEOUT, killSignal: "SIGKILL" });
    let out = "";
    let err = "";
    hook.on("error", (error) => resolve(refusal(error)));
    hook.on("close", (code) => {
      if (code === 0) resolve({ ok: true, text: out });
      else resolve(err.trim() ? { ok: false, text: err.trim() } : refusal("it gave no answer"));
    });
    hook.stdout.setEncoding("utf8").on("data", (text) => (out += text));
    hook.stderr.setEncoding("utf8").on("data", (text) => (err += text));
    hook.stdin.on("error", () => {}).end(input);
  }).catch(refusal);
}

function refusal(why) {
  const text = `familiar: the hook did not run (${why}). Ask your person to run \`familiar doctor\`.`;
  return { ok: false, text };
}
