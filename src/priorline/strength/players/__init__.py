"""Who plays, how much, and what their box scores say of them."""
