"""A folder for each panel: `analysis` computes without Qt, `figure` draws, `controls` edit."""
