"""Which mail is owed to whom, and what follows from sending it."""
