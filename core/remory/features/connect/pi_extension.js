// Remory for pi. `remory connect pi` writes this file, and replaces it.
// It runs the commands in connection.json, beside it.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const CALL_MS = 120_000;
const LOGGED_TOOLS = ["bash", "edit", "write"];

const textOf = (content) => (content ?? []).map((part) => part.text ?? "").join("\n");

/** `remory mcp`, started on first use and again after it has ended. */
class Bridge {
  #child;
  #waiting = new Map();
  #lastId = 0;

  constructor(server, cwd) {
    this.server = server;
    this.cwd = cwd;
  }

  ask(method, params) {
    this.#child ??= this.#start();
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => settle({ error: { message: "Remory did not answer in time." } }), CALL_MS);
      const settle = ({ result, error }) => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        error ? reject(new Error(error.message)) : resolve(result);
      };
      this.#waiting.set(id, settle);
      this.#child.stdin.write(JSON.stringify({ jsonrpc: "2.0", id, method, params }) + "\n");
    });
  }

  close() {
    this.#child?.stdin.end();
  }

  #start() {
    const { command, args, env } = this.server;
    const options = { cwd: this.cwd, env: { ...process.env, ...env }, stdio: ["pipe", "pipe", "ignore"] };
    const child = spawn(command, args, { ...options, windowsHide: true });
    const ended = () => {
      if (this.#child !== child) return;
      this.#child = undefined;
      const error = { message: "Remory's bridge has stopped. Run `remory doctor`." };
      for (const settle of [...this.#waiting.values()]) settle({ error });
    };
    child.on("error", ended).on("close", ended);
    child.stdin.on("error", () => {});
    createInterface({ input: child.stdout }).on("line", (line) => {
      const reply = parsed(line);
      if (!reply.method) this.#waiting.get(reply.id)?.(reply);
    });
    // An idle bridge must not keep pi from ending.
    for (const part of [child, child.stdin, child.stdout]) part.unref?.();
    return child;
  }
}

export default function (pi) {
  const connection = JSON.parse(readFileSync(new URL("connection.json", import.meta.url), "utf8"));
  const warnings = new Map();
  let bridge;
  let opening = "";

  /** Tells the person what the hook says, and returns what it has for the model. */
  async function hook(name, ctx, fields = {}) {
    const command = connection.hooks?.[name]?.[0]?.command;
    if (!command) return "";
    const event = { hook_event_name: name, session_id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd, ...fields };
    const answer = await runHook(command, event);
    if (answer.systemMessage) ctx.ui.notify(answer.systemMessage, name === "tool_call" ? "warning" : "info");
    return answer.hookSpecificOutput?.additionalContext ?? "";
  }

  function register({ name, description, inputSchema }) {
    pi.registerTool({
      name: `remory_${name}`,
      label: `Remory ${name}`,
      description,
      parameters: inputSchema,
      async execute(_id, parameters) {
        const result = await bridge.ask("tools/call", { name, arguments: parameters });
        if (result.isError) throw new Error(textOf(result.content));
        return { content: result.content, details: {} };
      },
    });
  }

  pi.on("session_start", async (event, ctx) => {
    bridge?.close();
    bridge = new Bridge(connection.mcpServers.remory, ctx.cwd);
    try {
      // First, since this starts Remory and a hook does not.
      (await bridge.ask("tools/list", {})).tools.forEach(register);
    } catch (error) {
      ctx.ui.notify(error.message, "warning");
    }
    opening = await hook("session_start", ctx, { source: event.reason });
  });

  pi.on("before_agent_start", async (event, ctx) => {
    const related = await hook("before_agent_start", ctx, { prompt: event.prompt });
    const content = [opening, related].filter(Boolean).join("\n");
    opening = "";
    if (content) return { message: { customType: "remory", content, display: false } };
  });

  // Before a call pi can only be told to block it, so the model gets a warning with the result.
  pi.on("tool_call", async (event, ctx) => {
    if (event.toolName.startsWith("remory_")) return;
    const warning = await hook("tool_call", ctx, { tool_name: event.toolName, tool_input: event.input });
    if (warning) warnings.set(event.toolCallId, warning);
  });

  pi.on("tool_result", async (event, ctx) => {
    if (LOGGED_TOOLS.includes(event.toolName)) {
      const output = textOf(event.content);
      const outcome = event.isError ? { error: output || "failed" } : { tool_response: { stdout: output } };
      await hook("tool_result", ctx, { tool_name: event.toolName, tool_input: event.input, ...outcome });
    }
    const text = warnings.get(event.toolCallId);
    warnings.delete(event.toolCallId);
    if (text) return { content: [...event.content, { type: "text", text }] };
  });

  pi.on("session_compact", async (_event, ctx) => {
    await hook("session_compact", ctx);
  });

  pi.on("session_shutdown", async (event, ctx) => {
    bridge?.close();
    if (event.reason !== "reload") await hook("session_shutdown", ctx);
  });
}
