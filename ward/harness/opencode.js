
export const Familiar = async ({ client, directory }) => {
  const contexts = new Map();
  // For a subagent's session, the session that it works for.
  const roots = new Map();
  // For each session, the last reply, if it ended the turn of the model's own accord.
  const endings = new Map();
  // The sessions whose present turn the hook asked for.
  const continuing = new Set();
  // The calls that the person has approved, and the hooks that are still running, by call.
  const approved = new Map();
  const running = new Map();
  // The sessions that have made a call since they last asked the model.
  const haveCalled = new Set();

  const about = (sessionID) => ({ directory, input: { sessionID }, root: roots.get(sessionID) });

  async function endTurn(sessionID) {
    for (const [callID, owner] of approved) if (owner === sessionID) approved.delete(callID);
    for (const [stop, owner] of running) if (owner === sessionID) stop.abort();
    const ending = endings.get(sessionID);
    if (!endings.delete(sessionID) || continuing.delete(sessionID) || roots.has(sessionID)) return;
    const request = await ask({ hook_event_name: "Stop", ...about(sessionID) });
    if (!request.ok || !request.text) return;
    continuing.add(sessionID);
    const { agent, providerID, modelID, variant } = ending;
    const parts = [{ type: "text", text: request.text }];
    await client.session.promptAsync({
      path: { id: sessionID },
      body: { agent, model: { providerID, modelID }, variant, parts },
    });
  }

  async function observe({ type, properties }) {
    const { info, sessionID, tool, id, permission } = properties;
    if (type === "session.idle") {
      await endTurn(sessionID);
    } else if ((type === "session.created" || type === "session.updated") && info.parentID) {
      roots.set(info.id, roots.get(info.parentID) ?? info.parentID);
    } else if (type === "message.updated" && info.role === "assistant") {
      if (info.finish === "stop" && !info.error && !info.summary) endings.set(info.sessionID, info);
      else endings.delete(info.sessionID);
    } else if (type === "permission.asked" && permission !== "doom_loop") {
      if (approved.get(tool?.callID) !== sessionID) return;
      await client.postSessionIdPermissionsPermissionId({
        path: { id: sessionID, permissionID: id },
        body: { response: "once" },
      });
    }
  }

  return {
    "tool.execute.before": async (input, output) => {
      const stop = new AbortController();
      running.set(stop, input.sessionID);
      approved.delete(input.callID);
      haveCalled.add(input.sessionID);
      const answer = await ask({ ...about(input.sessionID), input, output }, stop.signal);
      running.delete(stop);
      if (!answer.ok) throw new Error(answer.text);
      if (answer.text === APPROVED) approved.set(input.callID, input.sessionID);
    },
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (haveCalled.delete(sessionID)) await ask({ hook_event_name: "PostToolBatch", ...about(sessionID) });
      const event = roots.has(sessionID) ? "SubagentStart" : "SessionStart";
      const answer = contexts.get(sessionID) ?? (await ask({ hook_event_name: event, ...about(sessionID) }));
      if (answer.ok && answer.text) contexts.set(sessionID, answer);
      if (answer.text) output.system.push(answer.text);
    },
    // A failure here costs only a request for a note, or leaves a prompt for the person to answer.
    event: ({ event }) => observe(event).catch(() => {}),
  };
};
