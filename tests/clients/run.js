// Runs a whole homein session with clients that share no code with the Python SDK, over stdio and HTTP.
// Usage: node run.js PATH_TO_HOMEIN
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";

import { CLIENTS } from "./clients.js";

const TOKEN = "client-checks";

async function wholeSession(client) {
  const call = async (name, args) => {
    const result = await client.callTool(name, args);
    assert.ok(!result.isError, JSON.stringify(result));
    return result.content[0].text;
  };
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map((tool) => tool.name), ["iterative_retrieve", "score_files", "get_trace"]);

  const first = await call("iterative_retrieve", { task: "apply_discount ignores a coupon on its last day" });
  assert.match(first, /def apply_discount/);
  const [, session_id] = first.match(/^session (\w+)/);
  const second = await call("iterative_retrieve", { session_id, query: "parcel rate", read: ["apply_discount"] });
  assert.match(second, /round 2\/3/);
  assert.doesNotMatch(second, /def apply_discount/);
  assert.match(await call("score_files", { session_id, paths: ["shop/*.py"] }), /shop\/coupons\.py/);
  assert.match(await call("get_trace", { session_id }), /shop\/pricing\.py/);

  const report = await client.readResource(`homein://sessions/${session_id}/report`);
  assert.match(report.contents[0].text, /shop\/pricing\.py/);
}

async function listeningAt(server) {
  for await (const line of createInterface({ input: server.stderr })) {
    const url = line.match(/http:\S+/);
    if (url) {
      server.stderr.pipe(process.stderr);
      return url[0];
    }
    console.error(line);
  }
  throw new Error("the HTTP server did not start");
}

const command = path.resolve(process.argv[2]);
const scratch = mkdtempSync(path.join(tmpdir(), "homein-clients-"));
const project = path.join(scratch, "project");
cpSync(new URL("../server/shop", import.meta.url), project, { recursive: true });
const args = ["serve", "--root", project, "--home", path.join(scratch, "data")];
const server = spawn(command, [...args, "--http", "--port", "0"], {
  env: { ...process.env, HOMEIN_TOKEN: TOKEN },
  stdio: ["ignore", "inherit", "pipe"],
});
const exited = once(server, "exit");
try {
  const targets = {
    stdio: { command, args },
    HTTP: { url: await listeningAt(server), headers: { Authorization: `Bearer ${TOKEN}` } },
  };
  for (const [name, connect] of Object.entries(CLIENTS)) {
    for (const [transport, target] of Object.entries(targets)) {
      const client = await connect(target, scratch);
      try {
        await wholeSession(client);
      } finally {
        await client.close();
      }
      console.log(`ok  ${name} over ${transport}, protocol ${client.protocol}`);
    }
  }
} finally {
  server.kill();
  await exited;
  rmSync(scratch, { recursive: true, force: true });
}
