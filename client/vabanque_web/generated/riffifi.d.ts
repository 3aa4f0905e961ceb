// Written by scripts/generate.py. Do not edit.
export interface TimeoutEvent {
  kind: "timeout";
  seat: number;
}
export interface RiffifiMove {
  action: "play";
  colour: "red" | "yellow" | "blue" | "orange" | "green";
  value: number;
}
export interface RoundEvent {
  kind: "round";
  round: number;
  order: Array<number>;
}
export interface PlayEvent {
  kind: "play";
  seat: number;
  colour: "red" | "yellow" | "blue" | "orange" | "green";
  value: number;
}
export interface KnockOutEvent {
  kind: "knock_out";
  seat: number;
  colour: "red" | "yellow" | "blue" | "orange" | "green";
  value: number;
  by: number;
}
export interface CollectEvent {
  kind: "collect";
  seat: number;
  colour: "red" | "yellow" | "blue" | "orange" | "green";
  value: number;
  amount: number;
  from_supply: number;
  from_seats: Array<number>;
}
export interface ScoreEvent {
  kind: "score";
  round: number;
  points: Array<number>;
}
export interface WireCard {
  colour: "red" | "yellow" | "blue" | "orange" | "green";
  value: number;
}
export interface PlayedCard {
  seat: number;
  colour: "red" | "yellow" | "blue" | "orange" | "green";
  value: number;
}
export interface RiffifiView {
  round: number;
  rounds: number;
  supply: Record<string, number>;
  loot: Array<Record<string, number>>;
  face_up: Array<PlayedCard>;
  played: Array<PlayedCard>;
  hand_sizes: Array<number>;
  points: Array<number>;
}
export interface RiffifiPrivate {
  hand: Array<WireCard>;
}
export type RiffifiEvent = RoundEvent | PlayEvent | KnockOutEvent | CollectEvent | ScoreEvent | TimeoutEvent;
