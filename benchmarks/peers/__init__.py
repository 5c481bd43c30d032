"""Other models of team strength, each tuned on seasons before those that are scored."""
