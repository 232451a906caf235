"""What an item accepts, and the form in which it is kept. docs/items.md has the rules."""
