
import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";

const MOST_TURNS = 1000;
const FILING_MS = 2000;
const CARRIED = "tool_search_code:";
const OUR_TOOL = /^(mcp__)?(openclaw__)?familiar__/;

function realPath(folder) {
  try {
    return realpathSync(folder);
  } catch {
    return undefined;
  }
}

// An agent is left alone only if it is known to live elsewhere. If the workspace has been
// moved, that cannot be known, and the hook says what to do.
function livesElsewhere(homes) {
  const ours = realPath(WORKSPACE);
  return ours !== undefined && homes.length > 0 && homes.every((home) => realPath(home) !== ours);
}

// Where an agent lives, and the folder that its relative paths start from. A tool call names neither.
function locate(api, { agentId, sessionKey }, turn) {
  const config = api.runtime?.config?.current?.() ?? api.config ?? {};
  const runtime = agentId ? api.runtime?.agent : undefined;
  const homes = [turn?.workspaceDir, runtime?.resolveAgentWorkspaceDir(config, agentId)].filter(Boolean);
  if (livesElsewhere(homes)) return { elsewhere: true };

  const { entries = {}, list = [], defaults } = config.agents ?? {};
  const agents = [...Object.entries(entries).map(([id, entry]) => ({ ...entry, id })), ...list];
  const agent = agents.find(({ id }) => id?.toLowerCase() === agentId);
  const session = sessionKey ? runtime?.session?.getSessionEntry?.({ agentId, sessionKey }) : undefined;
  const folder = [session?.spawnedCwd, agent?.cwd, defaults?.cwd, ...homes].find((path) => path?.trim());
  const home = process.env.OPENCLAW_HOME || homedir();
  return { directory: folder && resolve(folder.trim().replace(/^~(?=\/|$)/, () => home)) };
}

// A cell gets only an internal error for a refused call of an MCP tool. So the reason is kept,
// and is the answer to the next cell, which is most often a second try.
function refuse(event, turn, blockReason) {
  if (event.toolCallId?.startsWith(CARRIED) && event.toolName.includes("__")) turn?.untold.add(blockReason);
  return { block: true, blockReason };
}

function tellUntold({ untold }) {
  const reasons = [...untold].join("\n");
  untold.clear();
  const blockReason = `familiar: this cell did not run. An MCP call in your last one was refused:\n${reasons}`;
  return { block: true, blockReason };
}

export default {
  id: "familiar",
  name: "familiar",
  register(api) {
    // What the latest prompt of each session said of its turn, oldest first.
    const turns = new Map();
    const keyOf = (ctx) => ctx.sessionId ?? `${ctx.agentId} ${ctx.sessionKey}`;
    const session = ({ sessionId, sessionKey }, { trigger, channel } = {}) =>
      ({ sessionId, sessionKey, trigger, channel });

    api.on("before_prompt_build", async (_, ctx) => {
      const { workspaceDir, trigger, channel } = ctx;
      const turn = { ...turns.get(keyOf(ctx)), workspaceDir, trigger, channel, untold: new Set() };
      turns.delete(keyOf(ctx));
      turns.set(keyOf(ctx), turn);
      if (turns.size > MOST_TURNS) turns.delete(turns.keys().next().value);

      const { elsewhere, directory } = locate(api, ctx, turn);
      if (elsewhere) return;
      const tell = (event) => ask({ hook_event_name: event, directory, ctx: session(ctx) });
      const context = await tell("SessionStart");
      // OpenClaw lets no plugin prolong a turn that has changed anything,
      // so what the last turn's end asks for comes with this prompt.
      const request = await tell("Stop");
      return { appendSystemContext: context.text, appendContext: request.ok ? request.text : undefined };
    });

    api.on("model_call_started", async (_, ctx) => {
      const turn = turns.get(keyOf(ctx));
      if (turn?.hasCalled) {
        turn.hasCalled = false;
        await ask({ hook_event_name: "PostToolBatch", ctx: session(ctx) });
      }
    });

    api.on("before_tool_call", async (event, ctx) => {
      const turn = turns.get(keyOf(ctx));
      if (event.toolKind === "code_mode_exec" && turn?.untold.size) return tellUntold(turn);
      const { elsewhere, directory } = locate(api, ctx, turn);
      if (elsewhere) {
        // OpenClaw offers an MCP server to all its agents.
        if (!OUR_TOOL.test(event.toolName)) return;
        return refuse(event, turn, "familiar: these tools are another agent's.");
      }
      if (turn) turn.hasCalled = true;
      const answer = await ask({ directory, event, ctx: session(ctx, turn) }, ctx.abortSignal);
      if (!answer.ok) return refuse(event, turn, answer.text);
      if (!answer.text) return;
      // A question that nobody answered in the chat goes back to the inbox. Without the turn, the
      // hook cannot hand it over again; and it is cut short, since no call waits on it any more.
      const onResolution = async (decision) => {
        if (decision !== "timeout" && decision !== "cancelled") return;
        await ask({ directory, event, ctx: session(ctx) }, AbortSignal.timeout(FILING_MS));
      };
      return { requireApproval: { ...JSON.parse(answer.text).requireApproval, onResolution } };
    }, { timeoutMs: TIMEOUT_MS });
  },
};
