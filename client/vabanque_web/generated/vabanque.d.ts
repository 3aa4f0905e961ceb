// Written by scripts/generate.py. Do not edit.
export interface TimeoutEvent {
  kind: "timeout";
  seat: number;
}
export interface StartMove {
  action: "start";
  table: number;
}
export interface ChipMove {
  action: "chip";
  table: number;
}
export interface CardMove {
  action: "card";
  card: "raise" | "cheat" | "bluff";
  table: number;
}
export interface WalkMove {
  action: "walk";
  steps: number;
}
export interface RoundEvent {
  kind: "round";
  round: number;
  order: Array<number>;
}
export interface StartEvent {
  kind: "start";
  seat: number;
  table: number;
}
export interface ChipEvent {
  kind: "chip";
  seat: number;
  table: number;
  value: number;
}
export interface CardEvent {
  kind: "card";
  seat: number;
  table: number;
}
export interface WalkEvent {
  kind: "walk";
  seat: number;
  steps: number;
  table: number;
}
export interface RevealedCard {
  seat: number;
  table: number;
  card: "raise" | "cheat" | "bluff";
}
export interface RevealEvent {
  kind: "reveal";
  cards: Array<RevealedCard>;
}
export interface PayoutEvent {
  kind: "payout";
  seat: number;
  amount: number;
  table: number;
  pawn: number;
}
export interface FaceDown {
  seat: number;
  table: number;
}
export interface OwnCard {
  card: "raise" | "cheat" | "bluff";
  table: number;
}
export interface VabanqueView {
  round: number;
  phase: "start" | "chips" | "cards" | "walk" | "over";
  order: Array<number>;
  chips: Array<number>;
  chip_value: number;
  chips_left: Array<number>;
  cards: Array<FaceDown>;
  pawns: Array<number>;
  money: Array<number>;
}
export interface VabanquePrivate {
  hand: Array<"raise" | "cheat" | "bluff">;
  laid: Array<OwnCard>;
}
export type VabanqueMove = StartMove | ChipMove | CardMove | WalkMove;
export type VabanqueEvent = RoundEvent | StartEvent | ChipEvent | CardEvent | WalkEvent | RevealEvent | PayoutEvent | TimeoutEvent;
