"""Mail to the people of an account. Its phrases have a catalogue of their own."""
