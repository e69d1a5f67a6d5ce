"""Two draggable vectors, and all that their inner product says of them."""
