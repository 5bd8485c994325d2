import { app, emit } from "./app.js";

export const CONFLICT = 409;
const GONE = 410;

/** A request that the server did not carry out. */
export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Thrown in the place of an answer about a build that is no longer the one on the page. */
export class Outdated extends Error {}

/** Sends a request. Its address is relative, and so has the token of the page's own. */
export async function post(name, request = {}) {
  const reply = await fetch(name, { method: "POST", body: JSON.stringify(request) }).catch(() => {
    throw new Refusal(0, "The studio does not answer. Copy any text that is not saved, and start it again.");
  });
  if (!reply.ok) throw new Refusal(reply.status, await reply.text());
  return reply.json();
}

/** Sends a request about the current build. */
export async function ask(name, request = {}) {
  const { build } = app;
  try {
    const answer = await post(name, { ...request, build: build.build });
    if (build === app.build) return answer;
  } catch (error) {
    if (error.status !== GONE) throw error;
    if (build === app.build) emit("replaced");
  }
  throw new Outdated();
}
