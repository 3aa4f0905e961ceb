"""Vabanque, by Bruno Faidutti and Leo Colovini."""
