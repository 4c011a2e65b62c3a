// The line that says what is going on, or what went wrong.

import { button, byId, counted, element, percent, table } from "truemap/dom.js";
import { call, isActive, jobPath, json } from "truemap/home/api.js";
import { remedies } from "truemap/home/form.js";

const RETRY_MILLISECONDS = 1000;
const message = byId("message");

export function say(...content) {
  message.className = "";
  message.replaceChildren(...content);
}

export function sayError(error) {
  if (error.name === "AbortError") return;
  say(element("p", {}, error.message), remedies(error.message));
  message.className = "failed";
  message.scrollIntoView({ block: "nearest" });
}

export function sayFailures({ set, n, failed }, next) {
  const causes = table(
    ["File", "Why it failed"],
    failed.map(({ id, detail }) => [id, detail]),
  );
  const outcome = `The set ${set} has ${counted(n, "row")}${failed.length ? `, and ${counted(failed.length, "file")} failed` : ""}. `;
  say(
    element("p", {}, outcome, next),
    failed.length ? element("div", { className: "failures" }, causes) : "",
  );
}

/** Shows a job's progress until it ends, through any loss of the connection. */
export async function ended(id, signal) {
  const words = element("span");
  const bar = element("progress");
  const cancel = () => call(`${jobPath(id)}/cancel`, { method: "POST" }).catch(sayError);
  const line = element("p", { className: "actions" }, bar, words, button("Cancel", cancel));
  for (;;) {
    try {
      const job = await json(jobPath(id), { signal });
      if (!isActive(job)) return job;
      bar.value = job.progress.fraction;
      words.textContent = `${job.name ?? job.kind}: ${job.progress.stage}, ${percent(job.progress.fraction)}`;
    } catch (error) {
      if (!error.mayPass) throw error;
      words.textContent = `${error.message} Trying again…`;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
    }
    signal.throwIfAborted();
    if (!line.isConnected) say(line);
  }
}
