"use strict";
// What each listing is called, and its columns: a header, a class, and the cell of a row.

const percent = (share) => `${Math.round(share * 1000) / 10}%`;

/** A duel is told from the side of the leader asked about, or else from the winner's. */
const sideOf = (row, filters) =>
  Number(filters.leader ? row.leader.indexOf(filters.leader) >= row.firsts : row.score === 0);

function duelResult(row, filters) {
  const side = sideOf(row, filters);
  const verb = row.score === 0.5 ? "drew with" : row.score === side ? "lost to" : "beat";
  const leader = (index) => el("a", { href: row.pages[index] }, row.names[index]);
  return [leader(side), ` ${verb} `, leader(1 - side), row.map && note(row.map)];
}

function ratingAfter(row, filters) {
  const side = sideOf(row, filters);
  const [before, after] = row.own?.[row.leader.indexOf(filters.leader)] ?? [row.before[side], row.after[side]];
  const change = after - before;
  const style = { class: change < 0 ? "down" : "up" };
  return [after.toFixed(2), " ", el("span", style, change < 0 ? "−" : "+", Math.abs(change).toFixed(1))];
}

function duelOdds(row, filters) {
  return `${Math.round(100 * (sideOf(row, filters) ? 1 - row.expected : row.expected))}%`;
}

const LISTINGS = {
  decisions: {
    noun: "decision",
    columns: [
      [
        "Decision",
        "main",
        (row) => [
          eventLink(row.event, brief(row.text)),
          note(idText(row.label), row.mark.map(tag)),
          row.lesson && note("Lesson: ", brief(row.lesson)),
        ],
      ],
      ["Agent", "", (row) => row.agent],
      ["Confidence", "number", (row) => percent(row.confidence)],
      ["Outcome", "", (row) => tag(row.state[0])],
      ["Right", "labelled", (row) => [row.right].flat().at(-1)],
    ],
  },
  events: {
    noun: "event",
    columns: [
      [
        "Event",
        "main",
        (row) => [
          eventLink(row.event, brief(row.text)),
          note(idText(row.event), row.mark.map(tag), row.undo && [" in ", commitLink(row.undo)]),
        ],
      ],
      ["Actor", "", (row) => row.actor],
      ["Recorded", "date", (row) => row.day],
      ["Commit", "", (row) => row.commit && commitLink(row.commit)],
    ],
  },
  duels: {
    noun: "duel",
    columns: [
      ["Duel", "main", duelResult],
      ["Day", "date", (row) => row.day],
      ["Odds", "number labelled", duelOdds],
      ["Rating after", "number", ratingAfter],
      ["Source", "", (row) => [eventLink(row.event, row.text, { item: row.item }), row.source === "adjudication" && tag("ruled")]],
    ],
  },
  rows: {
    noun: "row",
    columns: [
      ["Game", "main", (row) => [eventLink(row.event, row.text || "(no leaders)", { item: row.row }), note(row.map)]],
      ["Row", "number labelled", (row) => row.row],
      ["Date as typed", "date", (row) => row.date],
      ["Bucket", "", (row) => tag(words(row.bucket))],
      ["Why", "", (row) => row.reason],
    ],
  },
};

function choiceLabel(field, value) {
  if (field === "tenth") return `${value * 10}% to ${value * 10 + 10}%`;
  return field === "bucket" ? words(value) : value;
}
