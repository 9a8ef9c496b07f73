// The end of each of Remory's plugins, which import `spawn` for it.

const HOOK_MS = 35_000; // a hook gives up by itself before this

function parsed(text) {
  try {
    return JSON.parse(text) ?? {};
  } catch {
    return {};
  }
}

function runHook(command, event) {
  return new Promise((resolve) => {
    const child = spawn(command, { shell: true, stdio: ["pipe", "pipe", "ignore"], timeout: HOOK_MS, windowsHide: true });
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (chunk) => (output += chunk));
    child.on("error", () => resolve({})).on("close", () => resolve(parsed(output)));
    child.stdin.on("error", () => {}).end(JSON.stringify(event));
  });
}
