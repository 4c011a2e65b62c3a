"""Whether two meshes have the same surface: describe each, align the pair, and measure it."""
