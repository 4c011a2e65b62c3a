// Calls to the service. Every failure becomes an error whose message a user can act on.

import { byId } from "truemap/dom.js";

const PASSING_STATUSES = [429, 502, 503, 504];

class ServiceError extends Error {
  /** `mayPass` says whether the same call could succeed in a moment. */
  constructor(message, mayPass) {
    super(message);
    this.mayPass = mayPass;
  }
}

const cutOff = () =>
  new ServiceError("The service cannot be reached. Check that it is running, and your connection.", true);
const notOurs = (status) =>
  `The answer (HTTP ${status}) came from a proxy or another server, and not from truemap.`;

async function errorOf(response) {
  const { status } = response;
  const problem = await response.json().catch(() => null);
  const advice =
    status === 413 ? "It refuses an upload this large." : "The service may be down or restarting.";
  return new ServiceError(
    problem?.detail ?? `${notOurs(status)} ${advice}`,
    PASSING_STATUSES.includes(status),
  );
}

/** Resolves to the answer's body, as a blob. */
export async function call(path, options = {}) {
  const key = sessionStorage.getItem("key");
  const headers = { Prefer: "wait=1", ...(key && { Authorization: `Bearer ${key}` }) };
  let response;
  try {
    response = await fetch(`v1/${path}`, { ...options, headers });
    if (response.ok) return await response.blob();
  } catch (error) {
    throw error.name === "AbortError" ? error : cutOff();
  }
  if (response.status !== 401) throw await errorOf(response);
  byId("key").hidden = false;
  throw new ServiceError(key ? "That key is not one of this service's." : "Enter a key to go on.", false);
}

export async function json(path, options) {
  const text = await (await call(path, options)).text();
  try {
    return JSON.parse(text);
  } catch {
    throw new ServiceError(`${notOurs(200)} You may have to sign in again.`, true);
  }
}

export const isActive = (job) => ["queued", "running"].includes(job.status);
export const jobPath = (id) => `jobs/${encodeURIComponent(id)}`;
export const setPath = (name) => `sets/${encodeURIComponent(name)}`;
