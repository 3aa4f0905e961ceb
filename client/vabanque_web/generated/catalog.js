// Written by scripts/generate.py. Do not edit.
/** @type {Record<string, import("../games/contract.js").CatalogEntry>} */
export const GAMES = {"vabanque": {"title": "Vabanque", "pitch": "bluff and cheat your way round a casino", "defaults": {"3": {"free_start": false}, "4": {"free_start": false}, "5": {"free_start": false}, "6": {"free_start": false}}, "labels": {"free_start": "Pick starting tables"}, "values": {}}, "riffifi": {"title": "Riffifi", "pitch": "grab chips with high cards, spoil with low ones", "defaults": {"3": {"last_cards_pay": false, "rounds": 3, "pass_hands": false}, "4": {"last_cards_pay": false, "rounds": 4, "pass_hands": false}, "5": {"last_cards_pay": false, "rounds": 5, "pass_hands": false}}, "labels": {"rounds": "Rounds", "last_cards_pay": "Last cards pay", "pass_hands": "Pass hands"}, "values": {"rounds": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]}}};
/** @type {Record<string, string>} */
export const LEVELS = {"easy": "greedy", "medium": "steady", "hard": "expert"};
/** @type {{name: number, chat: number, wait: number}} */
export const MOST = {"name": 24, "chat": 300, "wait": 120};
