"""Speed, memory and accuracy beside the peers. Every figure is a ratio within one run."""
