"""`python -m benchmarks` measures the speed goals; `python -m benchmarks wide` surveys the rest."""
