"""Making and changing intakes."""
