// A bot that stays on a server, where people invite it. Run `npm install` here, then:
// node standing_bot.js HOST:PORT|INVITATION [NAME]
"use strict";
const fs = require("node:fs");
const { encode, decode } = require("@msgpack/msgpack");

// Your strategy goes here. It plays several games at once, so keep any memory by `turn.room`.
const choose = (turn) => turn.legal[Math.floor(Math.random() * turn.legal.length)];
const TERMS = {}; // such as { games: ["riffifi"], players: [4], ladder_ms: 60000 }
const FINAL = ["replaced", "banned", "bad_password", "bad_request", "tls_required"];
const TOKENS = "tokens.json"; // the name is its token's: keep this file, and keep it secret

function stop(text) {
  console.error(text);
  process.exit(1);
}

const [address, name = "Standing bot"] = process.argv.slice(2);
if (!address) stop("Usage: node standing_bot.js HOST:PORT|INVITATION [NAME]");
const invited = address.includes("://");
const url = new URL(invited ? address : `tcp://${address}`);
const [host, port] = [url.hostname.replace(/[[\]]/g, ""), Number(url.port || 7531)];
const pin = url.hash.slice(1).toUpperCase();
const tokens = fs.existsSync(TOKENS) ? JSON.parse(fs.readFileSync(TOKENS, "utf8")) : {};
const key = `${name} at ${pin.slice(0, 32) || url.host}`;

function keep(token) {
  tokens[key] = token;
  try {
    fs.writeFileSync(TOKENS, JSON.stringify(tokens, null, 2), { mode: 0o600 });
  } catch (error) {
    console.error(`The name will be lost when the bot stops: ${error.message}`);
  }
}

function handle(message, send) {
  if (message.type === "welcome") {
    if (!message.standing) stop("The name is taken, or the server has no standing bots.");
    if (message.token !== tokens[key]) keep(message.token);
    console.log(`${message.name} is on, and takes invitations.`);
  } else if (message.type === "turn") {
    send({ type: "move", room: message.room, step: message.step, move: choose(message) });
  } else if (message.type === "game_over") {
    console.log(`Room ${message.room}: ${message.scores ?? message.reason}`);
  } else if (message.type === "error") {
    console.error(`${message.code}: ${message.message}`);
    if (message.code === "bad_token") keep(undefined);
    if (FINAL.includes(message.code)) process.exit(1);
  }
}

function connect() {
  const transport = require(invited ? "node:tls" : "node:net");
  // An invitation's pin vouches for the server, in place of an authority.
  const server = transport.connect({ host, port, rejectUnauthorized: false }, () => {
    const seen = invited && server.getPeerCertificate().fingerprint256.replaceAll(":", "");
    if (invited && !(pin.length >= 32 && seen.startsWith(pin))) stop("That is another server.");
    send({ type: "hello", protocol: 1, name, token: tokens[key], updates: false, stand: TERMS });
  });
  function send(message) {
    const frame = Buffer.concat([Buffer.alloc(4), encode(message)]);
    frame.writeUInt32BE(frame.length - 4);
    server.write(frame);
  }
  let pending = Buffer.alloc(0); // a chunk may hold part of a frame, or several
  server.setNoDelay().on("data", (chunk) => {
    pending = Buffer.concat([pending, chunk]);
    while (pending.length >= 4 && pending.length >= 4 + pending.readUInt32BE(0)) {
      const end = 4 + pending.readUInt32BE(0);
      handle(decode(pending.subarray(4, end)), send);
      pending = pending.subarray(end);
    }
  });
  server.setTimeout(45_000, () => server.destroy()); // three heartbeats were missed
  server.on("error", (error) => console.error(error.message));
  server.on("close", () => setTimeout(connect, 1000));
}

connect();
