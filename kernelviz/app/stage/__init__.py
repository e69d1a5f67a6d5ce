"""The stage, on which lessons are taken and lectures given: figures, a card, and nothing else."""
