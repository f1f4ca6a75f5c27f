"""Finding where things stand in a corpus: the nodes that users ask about, and rows' features."""
