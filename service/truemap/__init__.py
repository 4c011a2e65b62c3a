"""Project embeddings and measure how far each plot can be trusted."""
