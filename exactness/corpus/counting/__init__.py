"""Counting words, pairs and n-grams, in a whole corpus and in each document."""
