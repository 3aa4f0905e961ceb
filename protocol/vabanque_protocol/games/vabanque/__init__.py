"""This package implements Vabanque, a game by Bruno Faidutti and Leo Colovini."""
