// The tables of sets and jobs.

import { badge, button, byId, element, note, percent, table } from "truemap/dom.js";
import { call, isActive, jobPath, json, setPath } from "truemap/home/api.js";
import { listSets } from "truemap/home/form.js";

const PAGE_SIZE = 25;
const KINDS_WITH_A_VIEW = ["report", "projection", "check", "comparison", "meshes"];
const pagesShown = { sets: 1, jobs: 1 };
const drawn = {};

const time = (moment) => new Date(moment).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
const actions = (...buttons) => element("span", { className: "actions" }, ...buttons);

/** The first `count` entries of a list, and whether it has more. */
async function firstOf(list, count) {
  const entries = [];
  let cursor = "";
  do {
    const query = new URLSearchParams({
      limit: Math.min(1000, count - entries.length),
      ...(cursor && { cursor }),
    });
    const page = await json(`${list}?${query}`);
    entries.push(...page[list]);
    cursor = page.next_cursor;
  } while (cursor && entries.length < count);
  return { entries, hasMore: Boolean(cursor) };
}

function outcome(job) {
  if (isActive(job)) return element("span", {}, badge(job.status), ` ${percent(job.progress.fraction)}`);
  if (job.status === "failed") return element("span", {}, badge("error"), note(job.error.detail));
  return badge(job.verdict ?? (job.status === "succeeded" ? "done" : job.status));
}

export class Lists {
  /** `act` runs an action and shows its error. `report` starts one on a set. */
  constructor(act, report) {
    this.act = act;
    this.report = report;
  }

  /** Resolves to whether a job is under way. */
  async refresh() {
    const [sets, jobs] = await Promise.all([
      firstOf("sets", Infinity),
      firstOf("jobs", PAGE_SIZE * pagesShown.jobs),
    ]);
    listSets(sets.entries.map((set) => set.name));
    const nSets = PAGE_SIZE * pagesShown.sets;
    const firstSets = { entries: sets.entries.slice(0, nSets), hasMore: sets.entries.length > nSets };
    this.#fill("sets", firstSets, ["Name", "Size", "Metric", "Changed", ""], (set) => this.#setCells(set));
    this.#fill("jobs", jobs, ["Name", "Kind", "Outcome", "Started", ""], (job) => this.#jobCells(job));
    return jobs.entries.some(isActive);
  }

  #fill(list, { entries, hasMore }, titles, cellsOf) {
    const content = JSON.stringify([entries, hasMore]);
    if (drawn[list] === content) return; // redrawing would take the focus from a button
    drawn[list] = content;
    const more = this.#action(`Show more ${list}`, () => pagesShown[list]++, "more");
    byId(list).replaceChildren(
      entries.length ? table(titles, entries.map(cellsOf)) : note("None yet."),
      hasMore ? more : "",
    );
  }

  #action(text, change, className = "link") {
    const run = async () => {
      await change();
      await this.refresh();
    };
    return button(text, () => this.act(run), className);
  }

  #deletion(path, question) {
    return this.#action(
      "Delete",
      () => confirm(`${question} This cannot be undone.`) && call(path, { method: "DELETE" }),
    );
  }

  #setCells(set) {
    const report = set.dim > 0 && button("Make a report", () => this.report(set.name), "link");
    const deletion = this.#deletion(setPath(set.name), `Delete the set ${set.name}?`);
    const size = `${set.n.toLocaleString("en")} ${set.dim ? `× ${set.dim}` : "meshes"}`;
    return [set.name, size, set.metric, time(set.updated_at), actions(report, deletion)];
  }

  #jobCells(job) {
    const name = job.name ?? `Job ${job.id.slice(-8)}`;
    const hasView = isActive(job) || (job.status === "succeeded" && KINDS_WITH_A_VIEW.includes(job.kind));
    const title = hasView ? element("a", { href: `?job=${job.id}` }, name) : name;
    const ending = isActive(job)
      ? this.#action("Cancel", () => call(`${jobPath(job.id)}/cancel`, { method: "POST" }))
      : this.#deletion(jobPath(job.id), `Delete the ${job.kind} job ${name}?`);
    return [title, job.kind, outcome(job), time(job.created_at), ending];
  }
}
