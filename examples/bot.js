// A bot for Node.js. Run `npm install` here, then: node bot.js HOST:PORT|INVITATION [ROOM [SEAT]]
"use strict";
const { encode, decode } = require("@msgpack/msgpack");

// Your strategy goes here. PROTOCOL.md says what `view` and `private` hold.
const choose = (turn) => turn.legal[Math.floor(Math.random() * turn.legal.length)];

function stop(status, text) {
  (status ? console.error : console.log)(text);
  process.exit(status);
}

const [address = "", given, seat] = process.argv.slice(2);
const invited = address.includes("://");
const url = new URL(invited ? address : `tcp://${address}`);
const room = given || url.pathname.replaceAll("/", "");
if (!room) stop(2, "Usage: node bot.js HOST:PORT|INVITATION [ROOM [SEAT]]");
const [host, port] = [url.hostname.replace(/[[\]]/g, ""), Number(url.port || 7531)];
const transport = require(invited ? "node:tls" : "node:net");
// An invitation's pin vouches for the server, in place of an authority.
const server = transport.connect({ host, port, rejectUnauthorized: false }, () => {
  if (invited && !hasPin()) stop(1, "The server's key is not the one in the invitation.");
  send({ type: "hello", protocol: 1, name: "JavaScript bot", updates: false, program: true });
  send({ type: "join", id: "join", room, seat: seat === undefined ? null : Number(seat) });
});

function hasPin(pin = url.hash.slice(1).toUpperCase()) {
  const fingerprint = server.getPeerCertificate().fingerprint256.replaceAll(":", "");
  return pin.length >= 32 && fingerprint.startsWith(pin);
}

function send(message) {
  const frame = Buffer.concat([Buffer.alloc(4), encode(message)]);
  frame.writeUInt32BE(frame.length - 4);
  server.write(frame);
}

function handle(message) {
  if (message.type === "turn") {
    send({ type: "move", room: message.room, step: message.step, move: choose(message) });
  } else if (message.type === "game_over") {
    stop(0, `Scores: ${message.scores}`);
  } else if (message.type === "error") {
    console.error(`${message.code}: ${message.message}`);
    if (message.id === "join" || message.code === "kicked") process.exit(1);
  }
}

let pending = Buffer.alloc(0); // a chunk may hold part of a frame, or several
server.setNoDelay().on("data", (chunk) => {
  pending = Buffer.concat([pending, chunk]);
  while (pending.length >= 4 && pending.length >= 4 + pending.readUInt32BE(0)) {
    const end = 4 + pending.readUInt32BE(0);
    handle(decode(pending.subarray(4, end)));
    pending = pending.subarray(end);
  }
});
server.on("error", (error) => stop(1, error.message));
server.on("close", () => stop(1, "The server closed the connection."));
