// Each edit is sent with the value that it replaces, so the server can refuse one that would
// overwrite a colleague's. Until the server has it, an edit is also kept in the browser.
"use strict";

const FIELDS = ["points", "comment"];
const RETRY_AFTER = 3000;
const status = document.querySelector("[role=status]");

class Entry {
  constructor(section) {
    this.section = section;
    this.key = `${location.pathname} ${section.id}`;
    this.state = JSON.parse(section.dataset.state);
    this.version = this.state.version; // of the answer that this page shows
    this.edit = JSON.parse(localStorage.getItem(this.key)) ?? {};
    this.trouble = null;
    section.addEventListener("input", ({ target }) => this.note(target));
    section.addEventListener("change", () => save([this]));
    this.show();
  }

  get isUnsaved() {
    return Object.keys(this.edit).some((name) => name !== "version");
  }

  field(name) {
    return this.section.querySelector(`[name=${name}]`);
  }

  note(field) {
    if (field.name === "looked") {
      this.edit.looked = field.checked;
    } else {
      const was = this.edit[field.name]?.was ?? this.state[field.name];
      this.edit[field.name] = { was, now: field.value };
    }
    this.edit.version = this.version;
    this.keep();
  }

  keep() {
    if (this.isUnsaved) localStorage.setItem(this.key, JSON.stringify(this.edit));
    else localStorage.removeItem(this.key);
    this.section.querySelector(".saved").textContent = this.isUnsaved ? "not saved yet" : "";
    report();
  }

  // `sent` is the edit as it went. The marker may have typed more since.
  receive(sent, reply) {
    this.trouble = reply.problem || reply.conflicts.length ? reply : null;
    if (!this.trouble) {
      this.state = reply.state;
      for (const name of FIELDS.filter((name) => sent[name] && this.edit[name])) {
        if (this.edit[name].now === sent[name].now) delete this.edit[name];
        else this.edit[name].was = reply.state[name];
      }
      delete this.edit.looked;
    }
    this.keep();
    this.show();
    if (!this.isUnsaved) this.section.querySelector(".saved").textContent = "saved";
  }

  // Both choices are made in sight of the other marker's values.
  settle(isMineKept) {
    const theirs = this.trouble.state;
    for (const name of FIELDS.filter((name) => this.edit[name])) {
      if (isMineKept) this.edit[name].was = theirs[name];
      else if (this.trouble.conflicts.includes(name)) delete this.edit[name];
    }
    [this.state, this.trouble] = [theirs, null];
    this.keep();
    this.show();
    save([this]);
  }

  show() {
    for (const name of FIELDS) {
      const value = this.edit[name]?.now ?? this.state[name];
      if (this.field(name).value !== value) this.field(name).value = value;
    }
    this.field("points").ariaInvalid = Boolean(this.trouble?.problem);
    this.field("looked").checked = Boolean(this.edit.looked);
    this.section.querySelector(".outdated").hidden = !this.state.isOutdated;
    this.section.querySelector(".preview").innerHTML = this.state.preview;
    this.section.querySelector("[role=alert]")?.remove();
    if (this.trouble?.problem) {
      this.alert(`Not saved. ${this.trouble.problem}`, { "Discard my change": () => this.discard() });
    } else if (this.trouble) {
      const { points, comment } = this.trouble.state;
      const given = (points || "no mark") + (comment ? `, with the comment:\n${comment}` : ".");
      this.alert(`Not saved. While this page was open, the answer was given ${given}`, {
        "Keep that": () => this.settle(false),
        "Replace it with mine": () => this.settle(true),
      });
    } else if (this.state.version !== this.version) {
      this.alert("A newer answer has come in.", { "Show it": () => location.reload() });
    }
  }

  discard() {
    [this.edit, this.trouble] = [{}, null];
    this.keep();
    this.show();
  }

  alert(text, choices) {
    const box = Object.assign(document.createElement("div"), { role: "alert", className: "notice" });
    box.append(Object.assign(document.createElement("p"), { textContent: text }));
    for (const [textContent, onclick] of Object.entries(choices)) {
      box.append(Object.assign(document.createElement("button"), { textContent, onclick }), " ");
    }
    this.section.append(box);
  }
}

const entries = [...document.querySelectorAll("section[data-state]")].map((s) => new Entry(s));
let queue = Promise.resolve();
let [warning, retry, hasSaved] = ["", 0, false];

function report() {
  const count = entries.filter((entry) => entry.isUnsaved).length;
  const summary = count ? `Not saved yet: ${count}.` : hasSaved ? "Saved." : "";
  status.textContent = `${summary} ${warning}`.trim();
  status.className = warning || entries.some((entry) => entry.trouble) ? "notice" : "";
}

function save(chosen) {
  queue = queue.then(() => send(chosen.filter((entry) => entry.isUnsaved)));
  return queue;
}

async function send(chosen) {
  if (!chosen.length) return;
  const edits = structuredClone(Object.fromEntries(chosen.map((e) => [e.section.id, e.edit])));
  let reply;
  try {
    const response = await fetch(location.pathname, { method: "POST", body: JSON.stringify(edits) });
    reply = await response.json();
  } catch {
    reply = { warning: "`mark` is not running. Start it again, and this page will carry on." };
  }
  warning = reply.warning ?? "";
  clearTimeout(retry);
  if (reply.students) {
    hasSaved = true;
    for (const entry of chosen) entry.receive(edits[entry.section.id], reply.students[entry.section.id]);
  } else {
    retry = setTimeout(() => save(entries), RETRY_AFTER);
  }
  report();
}

document.querySelector("#save").addEventListener("click", async () => {
  await save(entries);
  entries.find((entry) => entry.trouble)?.section.querySelector("[role=alert]").scrollIntoView({ block: "center" });
});

document.querySelector("header a").addEventListener("click", async (event) => {
  event.preventDefault();
  await save(entries);
  location.href = event.target.href;
});

addEventListener("beforeunload", (event) => {
  if (entries.some((entry) => entry.isUnsaved)) event.preventDefault();
});

// Back may bring the page from the browser's cache, with marks that have changed since.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) location.reload();
  else save(entries);
});
