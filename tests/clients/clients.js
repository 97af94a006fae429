// The clients under test, behind one shape: listTools, callTool, readResource, close.
// A target is {command, args} or {url, headers}.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

import * as v2 from "@modelcontextprotocol/client";
import { StdioClientTransport as StdioV2 } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as HttpV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const IDENTITY = { name: "homein-client-checks", version: "1" };
const LAUNCHER = "node_modules/@modelcontextprotocol/inspector/clients/launcher/build/index.js";
const INSPECTOR = fileURLToPath(new URL(LAUNCHER, import.meta.url));

async function connected(client, Stdio, Http, target, protocol) {
  const options = { requestInit: { headers: target.headers } };
  await client.connect(target.url ? new Http(new URL(target.url), options) : new Stdio(target));
  assert.match(client.getInstructions(), /iterative_retrieve/);
  const prompt = await client.getPrompt({ name: "retrieve", arguments: { task: "fix the tax" } });
  assert.match(prompt.messages[0].content.text, /fix the tax/);
  return {
    protocol,
    listTools: () => client.listTools(),
    callTool: (name, args) => client.callTool({ name, arguments: args }),
    readResource: (uri) => client.readResource({ uri }),
    close: () => client.close(),
  };
}

function sdkV1(target) {
  return connected(new ClientV1(IDENTITY), StdioV1, HttpV1, target, "2025-11-25");
}

async function sdkV2(target) {
  const client = new v2.Client(IDENTITY, { versionNegotiation: { mode: "auto" } });
  const session = await connected(client, StdioV2, v2.StreamableHTTPClientTransport, target, "2026-07-28");
  assert.equal(client.getNegotiatedProtocolVersion(), session.protocol);
  return session;
}

// Every request is a process of its own, so over stdio the session also lives through restarts of the server.
function inspector(target, scratch) {
  const config = path.join(scratch, "inspector.json");
  const entry = { type: target.url ? "http" : "stdio", ...target };
  writeFileSync(config, JSON.stringify({ mcpServers: { homein: entry } }));
  const env = { ...process.env, HOME: scratch, USERPROFILE: scratch, MCP_INSPECTOR_SECRET_STORE: "memory" };
  const fixed = ["--cli", "--config", config, "--server", "homein", "--format", "json", "--stored-auth-only"];
  const run = async (...words) => {
    const era = ["--protocol-era", target.url ? "modern" : "legacy"];
    const { stdout } = await promisify(execFile)(process.execPath, [INSPECTOR, ...fixed, ...era, ...words], { env });
    return JSON.parse(stdout).result;
  };
  return {
    protocol: target.url ? "2026-07-28" : "2025-11-25",
    listTools: () => run("--method", "tools/list", "--strict"),
    callTool: (name, args) =>
      run("--method", "tools/call", "--tool-name", name, "--tool-args-json", JSON.stringify(args)),
    readResource: (uri) => run("--method", "resources/read", "--uri", uri),
    close: () => {},
  };
}

export const CLIENTS = { "TypeScript SDK 1": sdkV1, "TypeScript SDK 2": sdkV2, "Inspector CLI": inspector };
