"""Two draggable vectors, and what their inner product says of them."""
