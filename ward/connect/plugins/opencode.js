
export const Familiar = async ({ directory }) => {
  const contexts = new Map();
  return {
    "tool.execute.before": async (input, output) => {
      const answer = await ask({ directory, input, output });
      if (!answer.ok) throw new Error(answer.text);
    },
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      const answer = contexts.get(sessionID) ?? (await ask({ hook_event_name: "SessionStart", input: { sessionID } }));
      if (answer.ok) contexts.set(sessionID, answer);
      output.system.push(answer.text);
    },
  };
};
