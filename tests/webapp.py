"""A small service with the links that the loop follows: calls, types, tests, flags, settings and look-alikes."""

WEBAPP = {
    "src/auth/auth.ts": """\
import { refreshSession } from "../session/session-manager";
import { Token } from "./token";

export class AuthService {
  /** Keeps a signed-in user signed in. */
  checkExpiry(token: Token) {
    if (token.expiresAt < Date.now()) {
      return refreshSession(token);
    }
    return token;
  }

  logOut(token: Token) {
    token.revoked = true;
  }
}
""",
    "src/auth/token.ts": """\
export interface Token {
  value: string;
  expiresAt: number;
  revoked: boolean;
}
""",
    "src/session/session-manager.ts": """\
import { Token } from "../auth/token";
import { persistRow } from "../storage/rows";

export function refreshSession(token: Token): Token {
  const lifetime = Number(process.env.SESSION_LIFETIME);
  const fresh = { ...token, expiresAt: Date.now() + lifetime };
  persistRow("sessions", fresh);
  return fresh;
}
""",
    "src/storage/rows.ts": """\
import { openPool } from "./pool";

export function persistRow(table: string, row: object) {
  return openPool().insert(table, row);
}
""",
    "src/storage/pool.ts": """\
export function openPool() {
  return { insert: (table: string, row: object) => [table, row] };
}
""",
    "src/middleware/throttle.ts": """\
/** Turns a client away once it has used up its window. */
export function throttle(maxPerWindow: number) {
  const seen = new Map<string, number>();
  return (request: { ip: string }, next: () => void) => {
    seen.set(request.ip, (seen.get(request.ip) ?? 0) + 1);
    if (seen.get(request.ip)! <= maxPerWindow) next();
  };
}
""",
    "src/orders/checkout.ts": """\
import { emit } from "../events";

export function placeOrder(basket: string[]) {
  const order = { lines: basket, placedAt: Date.now() };
  emit("order.placed", order);
  return order;
}
""",
    "src/events.ts": """\
const listeners: Record<string, Function> = {};

export function emit(name: string, payload: object) {
  listeners[name]?.(payload);
}

export function on(name: string, listener: Function) {
  listeners[name] = listener;
}
""",
    "src/mail/hooks.ts": """\
import { on } from "../events";

export function installHooks(mailer: { send: Function }) {
  on("order.placed", (payload: object) => mailer.send("thanks", payload));
}
""",
    "src/users/user.ts": """\
export function displayName(first: string, last: string) {
  return `${first} ${last}`.trim();
}
""",
    "test/session.test.ts": """\
import { refreshSession } from "../src/session/session-manager";

it("moves the expiry forward", () => {
  const old = { value: "a", expiresAt: 0, revoked: false };
  expect(refreshSession(old).expiresAt).toBeGreaterThan(0);
});
""",
    "deploy/app.yaml": "service: web\nenv:\n  SESSION_LIFETIME: 3600000\n  REGION: north\n",
    "db/schema.sql": "CREATE TABLE invoices (\n  id serial,\n  overdue_since date\n);\n",
    "docs/sessions.md": "# Sessions\n\nA session lasts an hour. `refreshSession` starts the hour again.\n",
    "CHANGELOG.md": "# Changes\n\n## 1.0\n\nThe first version.\n",
}


def sent(*replies):
    """Each chunk as path#symbol."""
    return [f"{chunk['path']}#{chunk['symbol']}" for reply in replies for chunk in reply["chunks"]]


def gaps(reply, kind):
    return [gap for gap in reply["gaps"] if gap["kind"] == kind]


def follow(served, **arguments):
    """The replies of a session whose host passes `next` back."""
    replies = [served.retrieve(**arguments)]
    while replies[-1]["status"] == "refine":
        replies.append(served.retrieve(**replies[-1]["next"]))
    return replies
