
export default {
  id: "familiar",
  name: "familiar",
  register(api) {
    // A tool call does not say which folder its paths are relative to; a prompt does.
    const folders = new Map();
    const session = ({ sessionId, sessionKey }) => ({ sessionId, sessionKey });
    api.on("before_prompt_build", async (_, ctx) => {
      if (ctx.workspaceDir) folders.set(ctx.agentId, ctx.workspaceDir);
      const answer = await ask({ hook_event_name: "SessionStart", ctx: session(ctx) });
      return { appendSystemContext: answer.text };
    });
    api.on("before_tool_call", async (event, ctx) => {
      const answer = await ask({ directory: folders.get(ctx.agentId), event, ctx: session(ctx) });
      if (!answer.ok) return { block: true, blockReason: answer.text };
    }, { timeoutMs: 10000 });
  },
};
