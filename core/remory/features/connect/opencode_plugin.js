// Remory for OpenCode. `remory connect opencode` writes this file, and replaces it.
// It adds the MCP server and runs the commands in remory.json, beside it.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";

const START_MS = 60_000; // the bridge may have to start Remory
const LOGGED_TOOLS = ["bash", "edit", "write", "apply_patch", "todowrite"];
const TOOL_FIELDS = { filePath: "file_path", patchText: "patch" };

/** A tool's arguments, under the names that the other clients use. */
const inputOf = (args) =>
  Object.fromEntries(Object.entries(args ?? {}).map(([name, value]) => [TOOL_FIELDS[name] ?? name, value]));

/** A part of a message that the model sees, and that neither the screen nor capture takes for the person's. */
const hiddenPart = (message, id, text) => ({
  id,
  sessionID: message.sessionID,
  messageID: message.id,
  type: "text",
  synthetic: true,
  text,
});

export const Remory = async ({ client, directory }) => {
  const connection = JSON.parse(readFileSync(new URL("remory.json", import.meta.url), "utf8"));
  const sessions = new Map();
  const warnings = new Map();

  /** Tells the person what the hook says, and returns what it has for the model. */
  async function hook(name, conversation, fields = {}) {
    const command = connection.hooks?.[name]?.[0]?.command;
    if (!command) return "";
    const answer = await runHook(command, { hook_event_name: name, session_id: conversation, cwd: directory, ...fields });
    if (answer.systemMessage) {
      const variant = name === "tool.execute.before" ? "warning" : "info";
      client.tui.showToast({ body: { message: answer.systemMessage, variant } }).catch(() => {});
    }
    return answer.hookSpecificOutput?.additionalContext ?? "";
  }

  async function start(id) {
    await client.mcp.status().catch(() => {}); // first, since the server's bridge starts Remory and a hook does not
    const parent = (await client.session.get({ path: { id } }).catch(() => ({}))).data?.parentID;
    const conversation = parent ? (await sessionOf(parent)).conversation : id;
    const opening = await hook(parent ? "subagent.start" : "session.start", conversation, { source: "startup" });
    return { conversation, opening, isSubagent: Boolean(parent) };
  }

  /** OpenCode has no event for resuming, so a session starts when it is first used. */
  function sessionOf(id) {
    if (!sessions.has(id)) sessions.set(id, start(id));
    return sessions.get(id);
  }

  return {
    async config(config) {
      const { command, args, env, url, headers } = connection.mcpServers.remory;
      const server = url
        ? { type: "remote", url, headers, oauth: false }
        : { type: "local", command: [command, ...args], environment: env, timeout: START_MS };
      config.mcp = { ...config.mcp, remory: { ...server, ...config.mcp?.remory } };
      // The last rule that matches counts, so these outrank a wildcard.
      for (const tool of connection.allowedTools ?? []) (config.permission ??= {})[tool] ??= "allow";
    },

    // OpenCode stores a command's text as if it had been typed. This mark lets capture tell.
    async "command.execute.before"({ command, arguments: words }, { parts }) {
      const typed = words.trim() ? `/${command} ${words.trim()}` : "";
      for (const part of parts) if (part.type === "text") part.metadata = { ...part.metadata, remory: { typed } };
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      if ((await sessionOf(sessionID)).isSubagent) return;
      const own = parts.filter((part) => part.type === "text" && !part.synthetic && !part.ignored);
      const prompt = own.map((part) => part.metadata?.remory?.typed ?? part.text).join("\n");
      const related = await hook("chat.message", sessionID, { prompt });
      if (related && own.length) parts.push(hiddenPart(message, `${own.at(-1).id}r`, related));
    },

    // The opening joins each request and is never stored, so it outlasts an undo, and resuming renews it.
    async "experimental.chat.messages.transform"(_input, { messages }) {
      const first = messages.find(({ info }) => info.role === "user");
      const { opening } = first ? await sessionOf(first.info.sessionID) : {};
      if (opening) first.parts = [hiddenPart(first.info, "prt_remory", opening), ...first.parts];
    },

    // Before a call OpenCode can only be told to block it, so the model gets a warning with the result.
    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      if (tool.startsWith("remory_")) return;
      const { conversation } = await sessionOf(sessionID);
      const warning = await hook("tool.execute.before", conversation, { tool_name: tool, tool_input: inputOf(args) });
      if (warning) warnings.set(callID, warning);
    },

    async "tool.execute.after"({ tool, sessionID, callID, args }, result) {
      if (LOGGED_TOOLS.includes(tool)) {
        const { conversation } = await sessionOf(sessionID);
        const tool_response = { stdout: result.output, exit_code: result.metadata?.exit };
        await hook("tool.execute.after", conversation, { tool_name: tool, tool_input: inputOf(args), tool_response });
      }
      const text = warnings.get(callID);
      warnings.delete(callID);
      if (!text || !result) return;
      if (result.content) result.content.push({ type: "text", text }); // an MCP server's tool
      else result.output += `\n\n${text}`;
    },

    async event({ event }) {
      const session = event.type === "session.compacted" && (await sessions.get(event.properties.sessionID));
      if (session && !session.isSubagent) {
        session.opening = await hook("session.start", session.conversation, { source: "compact" });
      }
    },

    async dispose() {
      const own = (await Promise.all(sessions.values())).filter((session) => !session.isSubagent);
      await Promise.all(own.map((session) => hook("dispose", session.conversation)));
    },
  };
};
