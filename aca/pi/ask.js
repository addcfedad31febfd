// Pi asks nothing by itself. This extension asks before a command, and adds a tool for questions.
export default function (pi) {
  pi.on("tool_call", async (event, ctx) => {
    if (event.toolName !== "bash" || event.input.command.startsWith("preapproved ")) return;
    if (!(await ctx.ui.confirm("Run this command?", event.input.command))) {
      return { block: true, reason: "The user refused." };
    }
  });

  pi.registerTool({
    name: "ask",
    label: "Ask",
    description: "Ask the user. A question with no options takes free text.",
    parameters: { type: "object", properties: { questions: { type: "array", items: { type: "object" } } } },
    async execute(_id, { questions }, _signal, _onUpdate, ctx) {
      const answers = [];
      for (const { question, options } of questions) {
        const labels = (options ?? []).map((option) => option.label);
        answers.push(await (labels.length ? ctx.ui.select(question, labels) : ctx.ui.input(question)));
      }
      return { content: [{ type: "text", text: answers.map((answer) => answer ?? "(dismissed)").join("\n") }], details: {} };
    },
  });
}
