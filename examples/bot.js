// A bot for Node.js. Run `npm install` in this folder, then: node bot.js HOST:PORT ROOM [SEAT]
"use strict";
const net = require("node:net");
const { encode, decode } = require("@msgpack/msgpack");

// Your strategy goes here. PROTOCOL.md says what `view` and `private` hold.
function choose(turn) {
  return turn.legal[Math.floor(Math.random() * turn.legal.length)];
}

function stop(status, text) {
  (status ? console.error : console.log)(text);
  process.exit(status);
}

const [address, room, seat] = process.argv.slice(2);
if (!room) stop(2, "Usage: node bot.js HOST:PORT ROOM [SEAT]");
const [host, port = 7531] = address.split(":");
const server = net.connect({ host, port: Number(port), noDelay: true });

function send(message) {
  const body = encode(message);
  const header = Buffer.alloc(4);
  header.writeUInt32BE(body.length);
  server.write(Buffer.concat([header, body]));
}

function handle(message) {
  if (message.type === "turn") {
    send({ type: "move", room: message.room, step: message.step, move: choose(message) });
  } else if (message.type === "game_over") {
    stop(0, `Scores: ${message.scores}`);
  } else if (message.type === "error") {
    console.error(`${message.code}: ${message.message}`);
    if (message.id === "join") process.exit(1);
  }
}

// A chunk may hold part of a frame, or several.
let pending = Buffer.alloc(0);
server.on("data", (chunk) => {
  pending = Buffer.concat([pending, chunk]);
  while (pending.length >= 4 && pending.length >= 4 + pending.readUInt32BE(0)) {
    const end = 4 + pending.readUInt32BE(0);
    handle(decode(pending.subarray(4, end)));
    pending = pending.subarray(end);
  }
});
server.on("error", (error) => stop(1, error.message));
server.on("close", () => stop(1, "The server closed the connection."));

send({ type: "hello", protocol: 1, name: "JavaScript bot", updates: false });
send({ type: "join", id: "join", room, seat: seat === undefined ? null : Number(seat) });
