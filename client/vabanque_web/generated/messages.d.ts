// Written by scripts/generate.py. Do not edit.
export interface Welcome {
  type: "welcome";
  protocol: number;
  name: string;
  token: string;
  rooms: Array<string>;
  renamed: boolean;
  fingerprint?: string | undefined;
  member: boolean;
  url?: string | undefined;
  standing?: boolean | undefined;
}
export interface SeatInfo {
  seat: number;
  open: boolean;
  connected: boolean;
  name?: string | undefined;
  bot?: string | undefined;
  stand_in?: boolean | undefined;
  held_for?: string | undefined;
  program?: boolean | undefined;
  browser?: boolean | undefined;
}
export interface FormerHolder {
  seat: number;
  name: string;
  until: number;
}
export interface Joined {
  type: "joined";
  room: string;
  game: string;
  players: number;
  options: Record<string, any>;
  turn_ms: number;
  seats: Array<SeatInfo>;
  seat?: number | undefined;
  creator?: boolean | undefined;
  former?: Array<FormerHolder> | undefined;
  rated?: boolean | undefined;
  tournament?: string | undefined;
}
export interface Ok {
  type: "ok";
}
export interface Pong {
  type: "pong";
}
export interface Error {
  type: "error";
  code: string;
  message: string;
  room?: string | undefined;
  step?: number | undefined;
  seat?: number | undefined;
}
export interface RoomInfo {
  type: "room";
  room: string;
  game: string;
  players: number;
  options: Record<string, any>;
  turn_ms: number;
  state: "waiting" | "playing" | "paused" | "ended";
  locked: boolean;
  seats: Array<SeatInfo>;
  rated?: boolean | undefined;
  creator_starts?: boolean | undefined;
  paused_by?: string | undefined;
  tournament?: string | undefined;
  starter?: string | undefined;
}
export interface RoomList {
  type: "room_list";
  rooms: Array<RoomInfo>;
  total: number;
}
export interface RecordReply {
  type: "record";
  room: string;
  record: Record<string, any>;
}
export interface Update {
  type: "update";
  room: string;
  game: string;
  step: number;
  to_move: Array<number>;
  events: Array<Record<string, any>>;
  view: Record<string, any>;
  ms_left?: number | undefined;
  seat?: number | undefined;
  private?: Record<string, any> | undefined;
}
export interface YourTurn {
  type: "turn";
  room: string;
  game: string;
  step: number;
  to_move: Array<number>;
  events: Array<Record<string, any>>;
  view: Record<string, any>;
  seat: number;
  private: Record<string, any>;
  legal: Array<Record<string, any>>;
  ms_left?: number | undefined;
}
export interface GameOver {
  type: "game_over";
  room: string;
  game: string;
  step: number;
  reason: string;
  events: Array<Record<string, any>>;
  winners: Array<number>;
  view?: Record<string, any> | undefined;
  scores?: Array<number> | undefined;
  seat?: number | undefined;
}
export interface Person {
  name: string;
  member: boolean;
  room?: string | undefined;
  watching?: boolean | undefined;
  program?: boolean | undefined;
}
export interface LobbyChange {
  type: "lobby";
  rooms: Array<RoomInfo>;
  gone: Array<string>;
  total: number;
  players?: Array<Person> | undefined;
  online?: number | undefined;
}
export interface Chat {
  type: "chat";
  room: string;
  name: string;
  text: string;
  seat?: number | undefined;
}
export interface Notice {
  type: "notice";
  room: string;
  kind: "left" | "stand_in" | "back" | "freed" | "taken" | "rematch" | "paused" | "resumed";
  seat: number;
  message: string;
  rematch?: string | undefined;
}
export interface Heartbeat {
  type: "heartbeat";
}
export interface LinkCode {
  type: "link_code";
  code: string;
  ms_left: number;
  qr?: Array<string> | undefined;
}
export interface StandingsRow {
  name: string;
  rating: number;
  games: number;
  wins: number;
  provisional: boolean;
  bot?: boolean | undefined;
  program?: boolean | undefined;
}
export interface StandingsReply {
  type: "standings";
  game: string;
  season: number;
  seasons: number;
  total: number;
  rows: Array<StandingsRow>;
}
export interface RatingChange {
  seat: number;
  name: string;
  rating: number;
  change: number;
}
export interface PastGame {
  room: string;
  game: string;
  names: Array<string>;
  reason: string;
  locked: boolean;
  ended?: string | undefined;
  scores?: Array<number> | undefined;
  winners?: Array<number> | undefined;
  ratings?: Array<RatingChange> | undefined;
  series_games?: number | undefined;
  series_wins?: Array<number> | undefined;
  rated?: boolean | undefined;
}
export interface HistoryReply {
  type: "history";
  games: Array<PastGame>;
  more: boolean;
}
export interface ResultReply {
  type: "result";
  result: PastGame;
}
export interface PlayerRating {
  game: string;
  rating: number;
  place: number;
  games: number;
  wins: number;
  provisional: boolean;
  chart: Array<number>;
}
export interface PlayerReply {
  type: "player";
  name: string;
  member: boolean;
  ratings: Array<PlayerRating>;
  games: Array<PastGame>;
  ahead: number;
  level: number;
  behind: number;
  bot?: boolean | undefined;
  program?: boolean | undefined;
}
export interface WhoReply {
  type: "who";
  players: Array<Person>;
  total: number;
}
export interface AdminReply {
  type: "admin_result";
  text: string;
  next?: string | undefined;
}
export interface ReplayStep {
  step: number;
  to_move: Array<number>;
  events: Array<Record<string, any>>;
  view: Record<string, any>;
  private: Array<Record<string, any>>;
  move?: Record<string, any> | undefined;
  timeout?: boolean | undefined;
  stand_in?: boolean | undefined;
}
export interface ReplayReply {
  type: "replay";
  game: string;
  players: number;
  options: Record<string, any>;
  names: Array<string>;
  reason: string;
  scores: Array<number>;
  winners: Array<number>;
  start: number;
  total: number;
  steps: Array<ReplayStep>;
  forfeits?: Array<Record<string, any>> | undefined;
  room?: string | undefined;
}
export interface HintPush {
  type: "hint";
  room: string;
  step: number;
  move: Record<string, any>;
  text: string;
  chance: number;
  fine: Array<Record<string, any>>;
}
export interface MoveReview {
  step: number;
  played: Record<string, any>;
  best: Record<string, any>;
  loss: number;
  level_loss: number;
  chance: number;
  reason: string;
  points: number;
  points_text: string;
}
export interface ReviewPush {
  type: "review";
  seat: number;
  moves: Array<MoveReview>;
  start: number;
  result: number;
  skipped: Array<number>;
  worst: Array<number>;
  summary: Array<string>;
  room?: string | undefined;
}
export interface ReviewProgress {
  type: "review_progress";
  seat: number;
  done: number;
  total: number;
  place: number;
  room?: string | undefined;
}
export interface LobbyChat {
  type: "lobby_chat";
  name: string;
  text: string;
}
export interface Invited {
  type: "invited";
  room: string;
  game: string;
  name: string;
}
export interface Announcement {
  type: "announcement";
  text: string;
}
export interface Watchers {
  type: "watchers";
  room: string;
  names: Array<string>;
  total: number;
}
export interface ProgramRow {
  name: string;
  rating: number;
  games: number;
  provisional: boolean;
  declines?: string | undefined;
}
export interface ProgramList {
  type: "program_list";
  programs: Array<ProgramRow>;
  house: Array<ProgramRow>;
}
export interface TableInfo {
  room: string;
  names: Array<string>;
  points?: Array<number> | undefined;
}
export interface TournamentRow {
  name: string;
  points: number;
  games: number;
  place: number;
  wins: number;
  out?: boolean | undefined;
  away?: boolean | undefined;
  program?: boolean | undefined;
  removed?: boolean | undefined;
  declines?: string | undefined;
}
export interface TournamentInfo {
  type: "tournament";
  tournament: string;
  game: string;
  rounds: number;
  state: "waiting" | "playing" | "ended";
  round: number;
  tables: Array<TableInfo>;
  standings: Array<TournamentRow>;
  players: number;
  final: boolean;
  options: Record<string, any>;
  turn_ms: number;
  break_ms: number;
  rated: boolean;
  locked: boolean;
  organiser: string;
  paused: boolean;
  name?: string | undefined;
  ms_left?: number | undefined;
}
export interface TournamentSummary {
  tournament: string;
  game: string;
  rounds: number;
  state: "waiting" | "playing" | "ended";
  round: number;
  entrants: number;
  locked: boolean;
  name?: string | undefined;
  ended?: string | undefined;
}
export interface TournamentList {
  type: "tournament_list";
  tournaments: Array<TournamentSummary>;
}
export interface TournamentInvitation {
  type: "tournament_invited";
  tournament: string;
  game: string;
  name: string;
}
export interface Terms {
  games: Array<string>;
  players: Array<number>;
  least_turn_ms: number;
  at_once: number;
  share: number;
  ladder_ms?: number | undefined;
}
export type Message = Welcome | Joined | Ok | Pong | Error | RoomList | RecordReply | Update | YourTurn | GameOver | RoomInfo | LobbyChange | Chat | Notice | Heartbeat | LinkCode | StandingsReply | HistoryReply | ResultReply | PlayerReply | WhoReply | AdminReply | ReplayReply | HintPush | ReviewPush | ReviewProgress | LobbyChat | Invited | Announcement | Watchers | ProgramList | TournamentInfo | TournamentList | TournamentInvitation;
export interface Requests {
  hello: { name: string; protocol?: number; token?: string; password?: string; updates?: boolean; link?: string; social?: boolean; program?: boolean; tournaments?: boolean; screen?: boolean; stand?: Terms | undefined; };
  create: { game: string; players: number; options?: Record<string, any>; turn_ms?: number; password?: string; sit?: boolean; rated?: boolean; creator_starts?: boolean; pausable?: boolean; };
  join: { room: string; seat?: number | undefined; password?: string; };
  play: { game: string; players: number; options?: Record<string, any>; };
  watch: { room: string; password?: string; };
  add_bot: { room: string; strategy?: string | undefined; seat?: number | undefined; };
  move: { room: string; step: number; move: Record<string, any>; };
  leave: { room: string; };
  ping: {  };
  list_rooms: { ended?: boolean; };
  watch_lobby: { on?: boolean; };
  say: { room: string; text: string; };
  get_record: { room: string; password?: string; };
  free_seat: { room: string; seat: number; to?: string | undefined; };
  rematch: { room: string; };
  kick: { room: string; name: string; };
  set_rated: { room: string; rated: boolean; };
  pause: { room: string; on?: boolean; };
  stand_in: { room: string; seat: number; };
  hint: { room: string; step: number; };
  review: { seat: number; room?: string | undefined; password?: string; };
  get_replay: { room?: string | undefined; password?: string; start?: number; };
  replay_record: { text: string; piece?: number; more?: boolean; };
  register: {  };
  link: { qr_prefix?: string; };
  standings: { game: string; season?: number | undefined; start?: number; provisional?: boolean | undefined; program?: boolean | undefined; };
  history: { name?: string | undefined; before?: string | undefined; ladder?: boolean | undefined; };
  get_result: { room: string; };
  get_player: { name: string; };
  who: {  };
  lobby_say: { text: string; };
  invite: { name: string; room?: string | undefined; tournament?: string | undefined; };
  admin: { command: string; argument?: string; };
  create_tournament: { game: string; rounds: number; players?: number; final?: boolean; name?: string | undefined; options?: Record<string, any>; turn_ms?: number; rated?: boolean; break_ms?: number; password?: string; };
  join_tournament: { tournament: string; password?: string; };
  leave_tournament: { tournament: string; };
  watch_tournament: { tournament: string; password?: string; on?: boolean; };
  list_tournaments: { ended?: boolean; watch?: boolean; };
  start_round: { tournament: string; };
  add_round: { tournament: string; };
  finish_tournament: { tournament: string; };
  pause_tournament: { tournament: string; on?: boolean; };
  remove_entrant: { tournament: string; name: string; };
  give_place: { tournament: string; name: string; to: string; };
  finish_game: { room: string; };
  list_programs: { game: string; room?: string | undefined; tournament?: string | undefined; };
}
