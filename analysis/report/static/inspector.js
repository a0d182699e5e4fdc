"use strict";
// The text beside the floor. Users' names reach the page only through textContent.

// In the order of sim.records.Activity.
const ERRANDS = [
  "No order", "Fetching a load", "Picking up", "Carrying a load", "Setting down",
  "Going to charge", "Charging", "Broken down",
];

function setText(element, text) {
  if (element.textContent !== `${text}`) element.textContent = text;
}

class Inspector {
  constructor(scene) {
    this.scene = scene;
    this.counts = [...document.querySelectorAll("[data-state]")];
    this.details = document.getElementById("details");
  }

  clock(seconds) {
    const { showDays } = this.scene.data;
    const days = showDays ? Math.floor(seconds / 86400) : 0;
    const rest = seconds - days * 86400;
    const parts = [rest / 3600, (rest / 60) % 60, rest % 60];
    const time = parts.map((part) => `${Math.floor(part)}`.padStart(2, "0")).join(":");
    return showDays ? `${days}d ${time}` : time;
  }

  show(chosen) {
    const { vehicles, time, data } = this.scene;
    for (const count of this.counts) {
      setText(count, vehicles.filter(({ state }) => state === +count.dataset.state).length);
    }
    const step = latest(data.rates.time, time, 0, data.rates.finished.length);
    for (const rate of ["released", "finished"]) {
      setText(document.getElementById(rate), data.rates[rate][step].toLocaleString("en"));
    }
    setText(document.getElementById("clock"), this.clock(time));
    document.getElementById("hint").hidden = chosen >= 0;
    this.#list(chosen < 0 ? [] : this.#describe(vehicles[chosen]).filter(([, text]) => text));
  }

  #describe({ state, activity, order }) {
    const { colours, orders } = this.scene.data;
    const rows = [["State", colours.states[state][0]], ["Task", ERRANDS[activity]]];
    if (order < 0) return rows;
    const when = (times) => !Number.isNaN(times[order]) && this.clock(times[order]);
    return [
      ...rows,
      ["Order", `${orders.id[order]}, ${orders.type[order]}`],
      ["SKU", orders.sku[order]],
      ["Flow", orders.flow[order]],
      ["From", orders.from[order]],
      ["To", orders.to[order]],
      ["Released", when(orders.released)],
      ["Due", when(orders.due)],
      ["Finished", when(orders.done)],
    ];
  }

  #list(rows) {
    const listed = JSON.stringify(rows);
    if (listed === this.listed) return;
    this.listed = listed;
    const cell = (textContent, column) =>
      Object.assign(document.createElement(column ? "dd" : "dt"), { textContent });
    this.details.replaceChildren(...rows.flatMap((row) => row.map(cell)));
  }
}
