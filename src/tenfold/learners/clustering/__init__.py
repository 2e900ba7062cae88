"""Groups of similar rows, found without a target."""
