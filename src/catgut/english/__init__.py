"""Open English: text to typed words, from the bundled pack and a file of function words."""
